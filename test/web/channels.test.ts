import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/process.ts';
import { OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { watchSite } from '../support/watched-site.ts';

let service, smtp, api, request;

beforeAll(
  async () => ({ api, request } = service = await startAnyService({ smtp: (smtp = await startSmtp()) })),
);
afterAll(() => Promise.all([service.stop(), smtp.close()]));

async function startHook() {
  const site = await startSite();
  onTestFinished(site.close);
  const hook = { url: `${site.origin}/secret-path`, status: 200, posts: [] };
  site.serve(async (request, response) => {
    hook.posts.push({ headers: request.headers, body: await text(request) });
    response.writeHead(hook.status).end();
  }, '/secret-path');
  return hook;
}

async function block(tags, robots = CLOSED) {
  const site = await startSite(robots);
  onTestFinished(site.close);
  await api('POST', `/sites/${(await api('POST', '/sites', { url: site.origin, tags })).id}/check`);
}

const deliveryTo = ({ id }, state) =>
  until(async () => (await api('GET', `/deliveries?channel=${id}&state=${state}`)).items[0]);

test("a webhook's secret signs its messages until it is replaced, and is never shown again", async () => {
  const hook = await startHook();
  const { id, secret } = await api('POST', '/channels', { type: 'webhook', url: hook.url, tags: ['none'] });
  const verify = async (key) => {
    await api('POST', `/channels/${id}/test`);
    return new Webhook(key).verify(hook.posts.at(-1).body, hook.posts.at(-1).headers);
  };
  const edited = await api('PATCH', `/channels/${id}`, { url: hook.url, name: 'Renamed' });
  await verify(secret);
  expect(JSON.stringify([edited, await api('GET', '/channels')])).not.toMatch(/whsec_|secret-path/);

  await verify((await api('POST', `/channels/${id}/secret`)).secret);
  await expect(verify(secret)).rejects.toThrow();
});

test('a failed test shows as the last error, without the URL, until one succeeds', async () => {
  const hook = Object.assign(await startHook(), { status: 403 });
  const { id } = await api('POST', '/channels', { type: 'slack', url: hook.url, tags: ['none'] });
  expect(await api('POST', `/channels/${id}/test`)).toMatchObject({ outcome: 'failed' });
  const { lastError } = await api('GET', `/channels/${id}`);
  expect(lastError).toContain('403');
  expect(lastError + service.process.stdout).not.toContain('secret-path');
  hook.status = 200;
  expect(await api('POST', `/channels/${id}/test`)).toEqual({ outcome: 'sent' });
  expect((await api('GET', `/channels/${id}`)).lastError).toBeNull();
});

test('a failing channel counts as failing through every edit, until a test gets through', async () => {
  const hook = Object.assign(await startHook(), { status: 500 });
  const { id } = await api('POST', '/channels', { type: 'webhook', url: hook.url, tags: ['none'] });
  await api('POST', `/channels/${id}/test`);
  await api('POST', `/channels/${id}/secret`);
  for (const edit of [
    { url: `${hook.url}?2` },
    { url: hook.url },
    { headers: { A: 'b' } },
    { state: 'off' },
    { state: 'active' },
  ])
    await api('PATCH', `/channels/${id}`, edit);
  expect((await api('GET', `/channels/${id}`)).health).toBe('failing');
  hook.status = 200;
  await api('POST', `/channels/${id}/test`);
  expect((await api('GET', `/channels/${id}`)).health).toBe('working');
});

test("a webhook's own headers are sent, and never shown", async () => {
  const hook = await startHook();
  const headers = { Authorization: 'Bearer hidden-value', 'User-Agent': 'mine' };
  const added = await api('POST', '/channels', { type: 'webhook', url: hook.url, tags: ['none'], headers });
  await api('POST', `/channels/${added.id}/test`);
  expect(hook.posts[0].headers).toMatchObject({ authorization: headers.Authorization, 'user-agent': 'mine' });
  expect(added.headers).toEqual(Object.keys(headers));
  const shown = [
    added,
    await api('GET', '/channels'),
    await api('GET', '/deliveries'),
    service.process.stdout,
  ];
  expect(JSON.stringify(shown)).not.toContain('hidden-value');
  expect((await request('PATCH', `/channels/${added.id}`, { url: (await startHook()).url })).status).toBe(
    400,
  );
});

test('channels that are given no name get distinct ones', async () => {
  const add = async (tag) =>
    (await api('POST', '/channels', { type: 'email', address: 'named@example.com', tags: [tag] })).name;
  expect([await add('one'), await add('two')]).toEqual(['named@example.com', 'named@example.com (2)']);
  const hooks = (await api('GET', '/channels')).items.filter(({ name }) => name.startsWith('127.0.0.1'));
  expect(new Set(hooks.map(({ name }) => name)).size).toBe(Math.max(2, hooks.length));
});

test('a removed channel stays in the history', async () => {
  const hook = await startHook();
  const channel = await api('POST', '/channels', {
    type: 'slack',
    url: hook.url,
    tags: ['removed'],
    name: 'Old',
  });
  const site = await watchSite(service, CLOSED, { tags: ['removed'] });
  const { id } = await deliveryTo(channel, 'sent');
  await request('DELETE', `/channels/${channel.id}`);
  await site.check(OPEN);
  const [incident] = (await api('GET', `/incidents?site=${site.id}`)).items;
  const { deliveries } = await api('GET', `/incidents/${incident.id}`);
  expect(deliveries.filter(({ channel }) => channel === 'Old')).toMatchObject([{ id, channelRemoved: true }]);
  expect((await api('GET', `/deliveries/${id}`)).channel).toMatchObject({
    typeLabel: 'Slack',
    removed: true,
  });
  expect((await request('PATCH', `/channels/${channel.id}`, { state: 'active' })).status).toBe(404);
  expect((await api('GET', '/channels')).items.map(({ id }) => id)).not.toContain(channel.id);
});

const PAGER = { type: 'pagerduty', routingKey: 'a1'.repeat(16), server: 'http://127.0.0.1', tags: ['none'] };

test('a pager and a channel that escalates get criticals only, and the pager no report', async () => {
  const { id, leastSeverity } = await api('POST', '/channels', PAGER);
  expect(leastSeverity).toBe('critical');
  expect((await request('POST', '/reports', { every: 'week', channel: id })).status).toBe(400);
  const mail = await api('POST', '/channels', {
    type: 'email',
    address: 'late@example.com',
    tags: ['none'],
    everyChange: true,
  });
  expect(await api('PATCH', `/channels/${mail.id}`, { escalateAfterMinutes: 5 })).toMatchObject({
    leastSeverity: 'critical',
    everyChange: false,
  });
});

test.each([
  [{ ...PAGER, leastSeverity: 'notice' }, 'no digest'],
  [{ ...PAGER, everyChange: true }, 'not every change'],
  [{ ...PAGER, escalateAfterMinutes: 0 }, 'from 1 to 1,440'],
  [{ ...PAGER, escalateAfterMinutes: 5, leastSeverity: 'warning' }, 'critical incidents only'],
  [{ type: 'email' }, 'takes an address'],
  [{ type: 'email', address: 'a@example.com, b@example.com' }, 'not a mail address'],
  [{ type: 'email', address: 'a@example.com\r\nBcc: b@example.com' }, 'not a mail address'],
  [{ type: 'teams', address: 'a@example.com' }, 'takes a URL'],
  [{ type: 'webhook', url: 'file:///etc/hosts' }, 'https://'],
  [{ type: 'pigeon' }, 'type'],
])('the channel %j is refused', async (body, cause) => {
  expect(await (await request('POST', '/channels', body)).json()).toMatchObject({
    status: 400,
    detail: expect.stringContaining(cause),
  });
});

test('a delivery that failed says why, and goes under the same id when it is retried', async () => {
  const hook = Object.assign(await startHook(), { status: 410 });
  const channel = await api('POST', '/channels', { type: 'webhook', url: hook.url, tags: ['retried'] });
  await block(['retried']);
  const { id, error } = await deliveryTo(channel, 'failed');
  expect(error).toContain('410');
  expect((await request('POST', `/deliveries/${id}/retry`)).status).toBe(409);

  hook.status = 200;
  await api('PATCH', `/channels/${channel.id}`, { state: 'active' });
  await api('POST', `/deliveries/${id}/retry`);
  await deliveryTo(channel, 'sent');
  expect(hook.posts.map(({ headers }) => headers['webhook-id'])).toEqual(
    Array(2).fill(expect.stringContaining(id)),
  );
  expect((await request('POST', `/deliveries/${id}/retry`)).status).toBe(409);
});

test('the mail of a delivery is served so that nothing in it can run', async () => {
  const channel = await api('POST', '/channels', {
    type: 'email',
    address: 'shown@example.com',
    tags: ['shown'],
  });
  await block(['shown'], 'User-agent: *\nDisallow: / # <script>alert(1)</script>\n');
  const response = await request('GET', `/deliveries/${(await deliveryTo(channel, 'sent')).id}/mail`);
  expect(response.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'.*; sandbox (?!.*allow-scripts)/,
  );
  const html = await response.text();
  expect(html).toContain('&lt;script&gt;');
  expect(html).toContain('<base target="_top">');
  expect(html).not.toContain('/unsubscribe/');
});

async function subscribe(address) {
  const { id } = await api('POST', '/channels', { type: 'email', address, tags: ['none'] });
  await api('POST', `/channels/${id}/test`);
  const link = smtp.mails.find(({ to }) => to.text === address).headers.get('list').unsubscribe.url;
  return { id, link, state: async () => (await api('GET', `/channels/${id}`)).state };
}

test.each([URLSearchParams, FormData])(
  'one click unsubscribes, with %o and no cookie or origin',
  async (Form) => {
    const { id, link, state } = await subscribe(`${Form.name.toLowerCase()}@example.com`);
    expect([(await fetch(link)).status, await state()]).toEqual([200, 'active']);
    const body = new Form();
    body.set('List-Unsubscribe', 'One-Click');
    const { status } = await fetch(link, { method: 'POST', body, redirect: 'manual' });
    expect([status, await state()]).toEqual([200, 'unsubscribed']);
    expect((await request('POST', `/channels/${id}/test`)).status).toBe(409);
  },
);

test('an unsubscribe page says so if another channel goes on mailing the address', async () => {
  const address = 'two-lists@example.com';
  const { link } = await subscribe(address);
  const says = async (init) => (await (await fetch(link, init)).text()).includes('Another channel');
  expect(await says()).toBe(false);
  const { id } = await api('POST', '/channels', { type: 'email', address, tags: ['other'] });
  expect(await says()).toBe(true);
  await fetch(link, { method: 'POST', body: new FormData() });
  expect(await says()).toBe(true);
  await api('PATCH', `/channels/${id}`, { state: 'off' });
  expect(await says()).toBe(false);
});

test("an earlier recipient's link does not unsubscribe the channel's new one", async () => {
  const { id, link, state } = await subscribe('earlier@example.com');
  expect((await api('PATCH', `/channels/${id}`, { address: 'later@example.com' })).name).toBe(
    'later@example.com',
  );
  expect([(await fetch(link, { method: 'POST', body: new FormData() })).status, await state()]).toEqual([
    404,
    'active',
  ]);
});

test('an address or URL gets a second channel only for other tags, in any letter case', async () => {
  const add = (body) => request('POST', '/channels', { type: 'email', ...body });
  const statuses = (
    await Promise.all(
      ['twice@example.com', 'Twice@Example.com'].map((address) => add({ address, tags: ['Pair'] })),
    )
  ).map(({ status }) => status);
  expect(statuses.sort()).toEqual([201, 409]);
  expect((await add({ address: 'twice@example.com', tags: ['PAIR', 'more'] })).status).toBe(409);
  expect(await (await add({ address: 'TWICE@example.com' })).json()).toMatchObject({
    detail: expect.stringContaining('twice@example.com has a channel'),
    existingId: expect.any(String),
  });
  const { id } = await (await add({ address: 'twice@example.com', tags: ['apart'] })).json();
  expect((await request('PATCH', `/channels/${id}`, { tags: [] })).status).toBe(409);

  const hook = { type: 'slack', url: (await startHook()).url, tags: ['none'] };
  expect([(await add(hook)).status, (await add(hook)).status]).toEqual([201, 409]);
  expect((await add({ ...hook, url: hook.url.replace('http', 'HTTP') })).status).toBe(409);
  expect((await add({ ...hook, url: hook.url.replace('secret', 'SECRET') })).status).toBe(201);
});

test.each(['after', 'during'])(
  'an address that is changed %s the sending of an alert gets no recovery for it',
  async (when) => {
    const [before, now] = [`old-${when}@example.com`, `new-${when}@example.com`];
    const channel = await api('POST', '/channels', {
      type: 'email',
      address: before,
      tags: [when.toUpperCase()],
    });
    const move = () => api('PATCH', `/channels/${channel.id}`, { address: now });
    smtp.onMail = ({ to }) => when === 'during' && to.text === before && move();
    onTestFinished(() => (smtp.onMail = null));
    const site = await watchSite(service, CLOSED, { tags: [when] });
    const alert = await deliveryTo(channel, 'sent');
    await until(() => smtp.about(site).some(({ to }) => to.text === OWNER.email));
    if (when === 'after') await move();
    await site.check(OPEN);
    await until(() => smtp.about(site).some(({ subject }) => subject.startsWith('Resolved')));

    const { items } = await api('GET', `/deliveries?channel=${channel.id}`);
    expect(items).toMatchObject([{ id: alert.id, address: before }]);
    expect(smtp.mails.filter(({ to }) => to.text === now)).toEqual([]);
  },
);
