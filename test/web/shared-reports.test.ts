import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { POSTGRES_URL } from '../../packages/db/src/database.fixture.ts';
import { PNG } from '../support/images.ts';
import { administer } from '../support/postgres.ts';
import { until } from '../support/process.ts';
import { OWNER, startAnyService } from '../support/service.ts';
import { OPEN } from '../support/site.ts';
import { addMember, signedIn } from '../support/visitor.ts';
import { watchSite } from '../support/watched-site.ts';

describe('what a member has shared', () => {
  let service, api, channel;
  beforeAll(async () => {
    service = await startAnyService();
    ({ api } = service);
    channel = (
      await api('POST', '/channels', { type: 'email', address: 'client@example.com', tags: ['none'] })
    ).id;
  });
  afterAll(() => service?.stop());

  const tagged = async (tag) => (await watchSite(service, OPEN, { tags: [tag] })).id;
  const editor = (name) => addMember(service.url, service, `${name}@example.com`, 'editor');
  const statuses = (...shared) => Promise.all(shared.map(async ({ url }) => (await fetch(url)).status));
  const listed = async ({ id }) => (await api('GET', '/reports')).items.find((item) => item.id === id);

  async function renew(person, { id }) {
    await person.api('PATCH', `/reports/${id}`, { link: false });
    return person.api('PATCH', `/reports/${id}`, { link: true });
  }

  it('ends when they are removed, stays so if they come back, and can be taken over', async () => {
    const [ann] = [await editor('ann'), await tagged('a')];
    const link = await ann.api('POST', '/reports', {});
    const weekly = await ann.api('POST', '/reports', { tag: 'a', every: 'week', channel });
    const others = await api('POST', '/reports', {});
    expect([link, weekly]).toMatchObject([
      { madeBy: 'ann@example.com', covers: 'every site in the workspace Main' },
      { covers: 'the sites tagged a' },
    ]);
    const removal = await (await signedIn(service.url, OWNER)).post('/settings/team?/remove', { id: ann.id });
    expect(await removal.text()).toContain('2 shared reports have');
    await editor('ann');
    expect(await statuses(link, weekly, others)).toEqual([404, 404, 200]);
    expect(await listed(weekly)).toMatchObject({
      madeBy: 'ann@example.com',
      stopped: 'maker-left',
      url: null,
      dueAt: null,
    });

    const again = await api('PATCH', `/reports/${weekly.id}`, { link: true });
    expect(again).toMatchObject({ madeBy: 'owner@example.com', stopped: null, dueAt: weekly.dueAt });
    expect(await statuses(weekly, again)).toEqual([404, 200]);
  });

  it("includes a link that they renewed, but not its schedule, which is another's", async () => {
    const [bob] = [await editor('bob'), await tagged('b')];
    const weekly = await renew(bob, await api('POST', '/reports', { tag: 'b', every: 'week', channel }));
    expect(weekly).toMatchObject({ madeBy: 'owner@example.com', linkMadeBy: 'bob@example.com' });
    const takenOver = await renew(service, await bob.api('POST', '/reports', {}));
    const untouched = await bob.api('PATCH', `/reports/${takenOver.id}`, { link: true });
    await bob.api('POST', '/workspace/leave');
    expect(await statuses(weekly, takenOver, untouched)).toEqual([404, 200, 200]);
    expect(await listed(weekly)).toMatchObject({ stopped: null, url: null, dueAt: weekly.dueAt });
  });

  it.runIf(POSTGRES_URL)('has a link that a viewer cannot copy from its delivery', async () => {
    const { id, url } = await api('POST', '/reports', { every: 'week', channel });
    await administer(service.env.DATABASE_URL, `update sites set created_at = now() - interval '30 days'`);
    await administer(
      service.env.DATABASE_URL,
      `update reports set due_at = now() - interval '2 hours' where id = '${id}'`,
    );
    const delivery = await until(async () => (await api('GET', `/deliveries?channel=${channel}`)).items[0]);
    const holdsLink = (person) =>
      Promise.all(
        ['', '/mail'].map(async (form) => {
          const text = await (await person.request('GET', `/deliveries/${delivery.id}${form}`)).text();
          expect(text).toContain('Report for Main');
          return text.includes(new URL(url).pathname);
        }),
      );
    expect(await holdsLink(service)).toEqual([true, true]);
    expect(await holdsLink(await addMember(service.url, service, 'cat@example.com', 'viewer'))).toEqual([
      false,
      false,
    ]);
  });

  it('says that it is not sent while its channel is off, or once that is removed', async () => {
    await tagged('c');
    const { id } = await api('POST', '/channels', {
      type: 'email',
      address: 'c@example.com',
      tags: ['none'],
    });
    const monthly = await api('POST', '/reports', { tag: 'c', every: 'month', channel: id });
    expect(monthly.channelProblem).toBe('no-mail-server');
    await api('PATCH', `/channels/${id}`, { state: 'off' });
    expect(await listed(monthly)).toMatchObject({ channelProblem: 'off', dueAt: null });
    const page = await (await (await signedIn(service.url, OWNER)).send('/reports')).text();
    expect(page).toContain('Not sent, because the channel c@example.com is off.');
    await api('DELETE', `/channels/${id}`);
    expect(await listed(monthly)).toMatchObject({ channelProblem: 'removed', dueAt: null });
  });

  it('says so when its tag is renamed, and can follow it', async () => {
    const site = await tagged('old');
    const weekly = await api('POST', '/reports', { tag: 'Old', every: 'week', channel });
    const follow = async (tag) => (await service.request('PATCH', `/reports/${weekly.id}`, { tag })).status;
    const owner = await signedIn(service.url, OWNER);
    const isToldAtHome = async () => (await (await owner.send('/')).text()).includes('no site is tagged Old');
    expect([weekly.empty, await follow('a'), await isToldAtHome()]).toEqual([false, 400, false]);

    await api('PATCH', `/sites/${site}`, { tags: ['new'] });
    expect([await listed(weekly), await isToldAtHome()]).toMatchObject([{ empty: true, dueAt: null }, true]);
    expect(await (await fetch(weekly.url)).text()).toContain('This report covers no site');
    expect([await follow('typo'), await follow('new'), await isToldAtHome()]).toEqual([400, 200, false]);
    expect(await listed(weekly)).toMatchObject({ empty: false, url: weekly.url, dueAt: weekly.dueAt });
  });

  const upload = (body, type = 'image/png') =>
    fetch(`${service.url}/api/v1/brand/logo`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${service.key}`, 'content-type': type },
      body,
    });

  it("bears the agency's name and logo, and its own title and note, as text", async () => {
    await api('PATCH', '/brand', { name: '<i>Agency' });
    expect((await upload(PNG, 'image/svg+xml')).status).toBe(204);
    const { id, url } = await api('POST', '/reports', { title: '<b>March', note: '<u>Dear\r\nclient' });
    const page = await (await fetch(`${url}?title=Forged`)).text();
    for (const part of [
      '&lt;i>Agency',
      '&lt;b>March',
      '&lt;u>Dear\nclient',
      `src="data:image/png;base64,${PNG.toString('base64')}"`,
    ])
      expect(page).toContain(part);
    expect(page).not.toContain('Forged');
    expect(await api('PATCH', `/reports/${id}`, { title: '' })).toMatchObject({
      title: 'Main',
      note: '<u>Dear\nclient',
      url,
    });
  });

  it.each([
    ['too large', Buffer.concat([PNG, Buffer.alloc(300_000)])],
    ['too large', Buffer.alloc(400_000)],
    ['not an image', '<html>A page</html>'],
    ['not an image', PNG.subarray(0, 18)],
    ['is SVG', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>1</script></svg>'],
    ['65536 by 1', Buffer.concat([PNG.subarray(0, 16), Buffer.from([0, 1, 0, 0]), PNG.subarray(20)])],
    ['empty', ''],
  ])('keeps its logo if a new one is refused as: %s', async (why, body) => {
    await upload(PNG);
    const before = await api('GET', '/brand');
    expect((await (await upload(body)).json()).detail).toContain(why);
    expect(await api('GET', '/brand')).toEqual(before);
  });

  it('is never the whole workspace because a tag was empty', async () => {
    const response = await service.request('POST', '/reports', { tag: '' });
    expect([response.status, (await response.json()).detail]).toEqual([
      400,
      expect.stringContaining('empty'),
    ]);
  });
});
