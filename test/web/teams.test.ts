import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { eventsApi } from '../../packages/channels/src/pagerduty/events-api.fixture.ts';
import { until } from '../support/process.ts';
import { apiClient, OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { addMember, addOutsider, signedIn, visitor } from '../support/visitor.ts';

const password = 'a chosen passphrase';
const statusOf = async (person) => (await person.request('GET', '/me')).status;

describe('with no SMTP server', () => {
  let service;
  const member = (name, role) => addMember(service.url, service, `${name}@example.com`, role);
  const keyOf = async (person, role) =>
    apiClient(service.url, (await person.api('POST', '/keys', { name: 'Key', role })).key);

  beforeAll(async () => (service = await startAnyService()));
  afterAll(() => service.stop());

  test('the inviter is given the link, which works once and not after it is withdrawn', async () => {
    const invite = (email) => service.api('POST', '/invitations', { email, role: 'editor' });
    const [kept, withdrawn] = [await invite('kept@example.com'), await invite('withdrawn@example.com')];
    await service.api('DELETE', `/invitations/${withdrawn.id}`);
    const join = async ({ link }) => (await visitor(service.url).post(link, { password })).status;
    expect([await join(kept), await join(kept), await join(withdrawn)]).toEqual([303, 404, 404]);
  });

  describe('a limit to tags', () => {
    const client = (name, tags) => addMember(service.url, service, `${name}@example.com`, 'viewer', tags);
    const edit = async ({ id }, body) => (await service.request('PATCH', `/members/${id}`, body)).status;
    const seenBy = async ({ api }) => (await api('GET', '/sites')).items.map(({ tags }) => `${tags}`).sort();
    let server, sites;

    beforeAll(async () => {
      server = await startSite();
      const add = (tag, n) =>
        service.api('POST', '/sites', { url: server.originAs(`site${n}.localhost`), tags: [tag] });
      sites = await Promise.all(['Ärzte', 'bakers', 'cooks'].map(add));
    });
    afterAll(async () => {
      await service.api('POST', '/sites/remove', { ids: sites.map(({ id }) => id) });
      await server.close();
    });

    test('holds at once for sessions and for keys made before it, in any letter case', async () => {
      const person = await member('limited-later', 'editor');
      const key = await keyOf(person);
      const { url } = await person.api('POST', '/reports', {});
      const seen = () => Promise.all([person, key].map(seenBy));
      await edit(person, { role: 'viewer', tags: [' äRZTE ', 'bakers'] });
      expect(await seen()).toEqual(Array(2).fill(['bakers', 'Ärzte']));
      expect((await fetch(url)).status, 'The link to the report that they shared').toBe(404);
      await edit(person, { tags: ['on no site'] });
      expect(await seen()).toEqual([[], []]);
      await edit(person, { tags: null });
      expect(await seen()).toEqual(Array(2).fill(['bakers', 'cooks', 'Ärzte']));
    });

    test('is not widened by an empty list, a role or a form', async () => {
      const person = await client('kept-limited', ['cooks']);
      const owner = await signedIn(service.url, OWNER);
      for (const body of [
        {},
        { tags: [] },
        { tags: [' '] },
        { role: 'editor' },
        { role: 'owner', tags: ['cooks'] },
      ])
        expect(await edit(person, body), JSON.stringify(body)).toBe(400);
      expect(await edit(person, { role: 'viewer' })).toBe(204);
      const form = { id: person.id, role: 'client', tags: ' , ' };
      expect((await owner.post('/settings/team?/role', form)).status).toBe(400);
      expect(await seenBy(person)).toEqual(['cooks']);
      expect(await edit(person, { role: 'editor', tags: null })).toBe(204);
      expect(await edit(person, { tags: ['cooks'] })).toBe(400);
    });

    test('is kept when an invitation is sent again, also to somebody with an account', async () => {
      const person = await addOutsider(service.url, service, 'twice@example.com');
      const invite = (more) =>
        service.request('POST', '/invitations', { email: 'Twice@example.com', ...more });
      await invite({ role: 'viewer', tags: ['bakers'] });
      expect((await invite({ role: 'editor' })).status).toBe(400);
      await person.post((await (await invite({ role: 'viewer' })).json()).link);
      expect(await seenBy(person)).toEqual(['bakers']);
    });

    test("leaves a link to another site leading nowhere, and a namesake's owner unnamed", async () => {
      const person = await addOutsider(service.url, service, 'linked@example.com');
      const home = await person.api('PATCH', '/workspace', { name: 'Main' });
      const invitation = { email: person.credentials.email, role: 'viewer', tags: ['bakers'] };
      await person.post((await service.api('POST', '/invitations', invitation)).link);
      await person.api('POST', `/workspaces/${home.id}/switch`);
      expect((await person.api('GET', '/workspaces')).items[1].title).toBe('Main (bakers)');
      expect((await person.send(`/sites/${sites[2].id}`)).status).toBe(404);
      expect((await person.api('GET', '/me')).workspace.id).toBe(home.id);
      expect((await person.send(`/sites/${sites[1].id}`)).status).toBe(200);
      expect((await person.request('POST', '/workspace/leave')).status).toBe(204);
    });
  });

  test("inviting another workspace's user gives no way into their account", async () => {
    const outsider = await addOutsider(service.url, service, 'inviter@example.com');
    const { link } = await outsider.api('POST', '/invitations', { email: OWNER.email, role: 'viewer' });
    const holder = visitor(service.url);
    expect((await holder.post(link, { password })).status).toBe(400);
    expect((await outsider.post(link, { password })).status).toBe(400);
    expect(await statusOf(holder)).toBe(401);

    await holder.post(link, OWNER);
    expect(await holder.api('GET', '/me')).toMatchObject({
      role: 'viewer',
      workspace: { name: 'Workspace of inviter@example.com' },
    });
  });

  test('holding an account under an address does not take up the invitations sent to it', async () => {
    const outsider = await addOutsider(service.url, service, 'squatter@example.com');
    const squatted = await addMember(service.url, outsider, 'expected@example.com', 'viewer');
    await service.api('POST', '/invitations', { email: 'expected@example.com', role: 'owner' });
    expect((await squatted.api('GET', '/workspaces')).items).toHaveLength(1);
  });

  test('a change of role holds at once for sessions and keys, and removal ends both', async () => {
    const editor = await member('demoted', 'editor');
    const key = await keyOf(editor);
    await service.api('PATCH', `/members/${editor.id}`, { role: 'viewer' });
    for (const caller of [editor, key]) expect((await caller.api('GET', '/me')).role).toBe('viewer');
    await service.api('DELETE', `/members/${editor.id}`);
    expect([await statusOf(editor), await statusOf(key)]).toEqual([401, 401]);
    expect((await editor.signIn(editor.credentials)).status).toBe(403);
  });

  test('a key never does more than it was given, and stops when it is revoked', async () => {
    const editor = await member('keyholder', 'editor');
    expect((await editor.request('POST', '/keys', { name: 'Key', role: 'owner' })).status).toBe(403);
    const key = await keyOf(editor, 'viewer');
    expect((await key.request('POST', '/sites', { url: 'a.example' })).status).toBe(403);
    expect((await key.request('POST', '/keys', { name: 'Another' })).status).toBe(403);
    const { items } = await editor.api('GET', '/keys');
    expect(items).toEqual([expect.not.objectContaining({ key: expect.anything() })]);
    await service.api('DELETE', `/keys/${items[0].id}`);
    expect(await statusOf(key)).toBe(401);
  });

  test('a key stays in its workspace when its user switches', async () => {
    const owner = await member('switcher', 'owner');
    const key = await keyOf(owner);
    const { id } = await owner.api('POST', '/workspaces', { name: 'Second' });
    await owner.api('POST', `/workspaces/${id}/switch`);
    expect((await owner.api('GET', '/me')).workspace.name).toBe('Second');
    expect((await key.api('GET', '/workspaces')).items).toMatchObject([{ name: 'Main' }]);
    expect((await key.request('POST', `/workspaces/${id}/switch`)).status).toBe(403);
  });

  test('a workspace keeps an owner, and is removed only by its name', async () => {
    const owner = await member('remover', 'owner');
    const { id } = await owner.api('POST', '/workspaces', { name: 'Brief' });
    await owner.api('POST', `/workspaces/${id}/switch`);
    const site = await startSite();
    onTestFinished(site.close);
    await owner.api('POST', '/sites', { url: site.origin });
    expect((await owner.request('POST', '/workspace/leave')).status).toBe(409);
    expect((await owner.request('DELETE', '/workspace?name=Main')).status).toBe(400);
    await owner.api('DELETE', '/workspace?name=Brief');
    expect((await owner.api('GET', '/me')).workspace.name).toBe('Main');
  });

  test('a workspace is not removed until its alerts on a pager are resolved', async () => {
    const [owner, pager, site] = await Promise.all([
      member('paged', 'owner'),
      eventsApi(),
      startSite(CLOSED),
    ]);
    onTestFinished(site.close);
    const { id } = await owner.api('POST', '/workspaces', { name: 'Paging' });
    await owner.api('POST', `/workspaces/${id}/switch`);
    const channel = await owner.api('POST', '/channels', pager.destination);
    await owner.api('POST', '/sites', { url: site.origin });
    await until(() => pager.pages);
    const remove = () => owner.request('DELETE', '/workspace?name=Paging');
    expect((await (await remove()).json()).detail).toContain('alerts open on PagerDuty');
    await owner.api('DELETE', `/channels/${channel.id}`);
    await until(async () => (await remove()).ok);
    expect(pager.actions()).toEqual(['trigger', 'resolve']);
  });

  test("one user's workspaces have different names, or are told apart by their owners", async () => {
    const owner = await member('namer', 'owner');
    const create = async (name) => (await owner.request('POST', '/workspaces', { name })).status;
    expect((await Promise.all(['Twin', 'twin'].map(create))).sort()).toEqual([201, 409]);
    expect((await owner.request('PATCH', '/workspace', { name: 'TWIN' })).status).toBe(409);

    const outsider = await addOutsider(service.url, service, 'namesake@example.com');
    await outsider.api('PATCH', '/workspace', { name: 'Main' });
    await owner.post(
      (await outsider.api('POST', '/invitations', { email: 'namer@example.com', role: 'viewer' })).link,
    );
    expect((await owner.api('GET', '/workspaces')).items.map(({ title }) => title)).toEqual([
      `Main (${OWNER.email})`,
      expect.stringMatching(/^twin$/i),
      'Main (namesake@example.com)',
    ]);
  });

  test('a mail channel is turned off when its recipient leaves or is removed, unless it is to be kept', async () => {
    async function stateAfter(name, depart) {
      const person = await member(name, 'viewer');
      const { id } = await service.api('POST', '/channels', {
        type: 'email',
        address: person.credentials.email,
      });
      expect((await depart(person)).status).toBe(204);
      return (await service.api('GET', `/channels/${id}`)).state;
    }
    const remove =
      (query) =>
      ({ id }) =>
        service.request('DELETE', `/members/${id}${query}`);
    expect(await stateAfter('left', (person) => person.request('POST', '/workspace/leave'))).toBe('off');
    expect(await stateAfter('removed', remove(''))).toBe('off');
    expect(await stateAfter('retained', remove('?keepChannels=true'))).toBe('active');
  });

  test('another owner cannot shut the first owner out', async () => {
    const rival = await member('rival', 'owner');
    await rival.api('POST', '/workspaces', { name: 'Spare' });
    const { user } = await service.api('GET', '/me');
    expect((await rival.request('DELETE', `/members/${user.id}`)).status).toBe(403);
    expect((await rival.request('PATCH', `/members/${user.id}`, { role: 'viewer' })).status).toBe(403);
    expect((await rival.request('DELETE', '/workspace?name=Main')).status).toBe(403);
  });

  test('the first owner cannot give up the last workspace that they own', async () => {
    await member('heir', 'owner');
    const { user } = await service.api('GET', '/me');
    const response = await service.request('PATCH', `/members/${user.id}`, { role: 'editor' });
    expect(await response.json()).toMatchObject({ status: 409, detail: expect.stringContaining('must own') });
    expect((await service.request('POST', '/workspace/leave')).status).toBe(409);
  });
});

describe('with an SMTP server', () => {
  let service, smtp;
  const mailsTo = (email) => smtp.mails.filter(({ to }) => to.text === email);
  const linkIn = (mail) => mail.text.match(/http\S+\/(invitation|reset-password)\/\S+/)[0];

  async function resetLink(email) {
    const count = mailsTo(email).length;
    await visitor(service.url).post('/reset-password', { email });
    return linkIn(await until(() => mailsTo(email)[count]));
  }

  beforeAll(async () => (service = await startAnyService({ smtp: (smtp = await startSmtp()) })));
  afterAll(() => Promise.all([service.stop(), smtp.close()]));

  test('an invitation goes by mail alone, and is not kept among the deliveries', async () => {
    const email = 'mailed@example.com';
    expect((await service.api('POST', '/invitations', { email, role: 'editor' })).link).toBeNull();
    const person = visitor(service.url);
    await person.post(linkIn(mailsTo(email)[0]), { password });
    expect(await person.api('GET', '/me')).toMatchObject({ role: 'editor', user: { email } });
    expect((await service.api('GET', '/deliveries')).items).toEqual([]);
  });

  test('a reset ends every session and every other link, and keeps the keys', async () => {
    const owner = await signedIn(service.url, OWNER);
    const [older, link] = [await resetLink(OWNER.email), await resetLink(OWNER.email)];
    const use = async (link) => (await visitor(service.url).post(link, { password })).status;
    expect([await use(link), await use(link), await use(older)]).toEqual([303, 400, 400]);
    expect([await statusOf(owner), await statusOf(service)]).toEqual([401, 200]);
    expect((await owner.signIn({ ...OWNER, password })).status).toBe(303);
  });

  test('the holder of an address takes back, by a reset, an account that was made in their name', async () => {
    const email = 'rightful@example.com';
    smtp.onMail = () => Promise.reject(Object.assign(new Error('Refused'), { responseCode: 550 }));
    const squatter = await addMember(service.url, service, email, 'viewer').finally(
      () => (smtp.onMail = null),
    );
    const key = apiClient(service.url, (await squatter.api('POST', '/keys', { name: 'Left behind' })).key);
    await visitor(service.url).post(await resetLink(email), { password });
    expect([await statusOf(squatter), await statusOf(key)]).toEqual([401, 401]);
  });

  test('asking for a link is answered alike for an unknown address, five times an hour', async () => {
    const statuses = [];
    for (let n = 0; n < 6; n++)
      statuses.push(
        (await visitor(service.url).post('/reset-password', { email: 'nobody@example.com' })).status,
      );
    expect(statuses).toEqual([200, 200, 200, 200, 200, 429]);
    expect(mailsTo('nobody@example.com')).toEqual([]);
  });
});
