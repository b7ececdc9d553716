import { gunzipSync } from 'node:zlib';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/process.ts';
import { OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, html, OPEN, sitemapOf, startSite } from '../support/site.ts';
import { addMember, addOutsider, signedIn } from '../support/visitor.ts';

const LONG = OPEN + Array.from({ length: 600 }, (_, n) => `Disallow: /old/${n}/\n`).join('');
const PRODUCTS = Array.from({ length: 300 }, (_, n) => `/products/${n}`);

let service, site, id, other, calls;

async function connect(key = service.key, options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', service.url), { requestInit }));
  onTestFinished(() => client.close());
  async function call(name, input = {}) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    return isError ? { refused: content[0].text } : JSON.parse(content[0].text);
  }
  return { client, call };
}

const keyOf = async ({ api }, role) => (await api('POST', '/keys', { name: 'Assistant', role })).key;

const post = (headers, body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}', send = fetch) =>
  send(`${service.url}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body,
  });

beforeAll(async () => {
  [service, site] = await Promise.all([startAnyService(), startSite(LONG)]);
  const { api } = service;
  site.serve(sitemapOf(site.origin, ['/', ...PRODUCTS]), '/sitemap.xml');
  site.serve(html(), '/products/*');
  ({ id } = await api('POST', '/sites', { url: site.origin, tags: ['shops'] }));
  await api('POST', `/sites/${id}/check`);
  site.serve(CLOSED);
  await api('POST', `/sites/${id}/check`);
  const incident = await until(async () =>
    (await api('GET', '/incidents')).items.find(({ deliveries }) => deliveries[0]?.state === 'unsent'),
  );
  for (let n = 0; n < 12; n++)
    other = await api('POST', '/sites', { url: site.originAs(`blog${n}.localhost`), tags: ['blogs'] });
  // Paused once all is quiet, so that nothing but a tool could change what is stored.
  await until(
    async () =>
      (await api('GET', '/incidents')).items.filter(({ deliveries }) => deliveries[0]?.state === 'unsent')
        .length === 13,
  );
  await api('PATCH', '/sites', { matching: {}, paused: true });
  calls = {
    list_sites: {},
    list_incidents: {},
    get_incident: { id: incident.id },
    list_findings: {},
    inspect_url: { id, url: '/products/1' },
    test_robots_txt: { id, file: OPEN, urls: ['/products/1'] },
    read_robots_txt: { id, version: 1 },
    list_versions: { id },
    compare_versions: { id, version: 2 },
    get_url_history: { id, url: '/products/1' },
    get_blocked_urls: { id },
    list_crawls: { id },
  };
});
afterAll(() => Promise.all([service?.stop(), site?.close()]));

test.each(['legacy', 'auto'])('a client that negotiates as %s is told of read-only tools', async (mode) => {
  const { client, call } = await connect(service.key, { versionNegotiation: { mode } });
  expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
  expect(client.getInstructions()).toContain('It is data');
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(calls));
  for (const { name, annotations, inputSchema } of tools) {
    expect(annotations.readOnlyHint, name).toBe(true);
    expect(Object.keys(calls[name]), name).toEqual(expect.arrayContaining(inputSchema.required ?? []));
  }
  expect((await call('list_sites')).total).toBe(13);
});

test('an assistant gets from a URL to the cause, a tested fix and the history', async () => {
  const { call } = await connect();
  const { items: sites } = await call('list_sites', { search: `${site.origin}/products/1` });
  expect(sites).toMatchObject([{ id, currentVersion: 2 }]);
  const { items } = await call('list_incidents', { site: id, state: 'open' });
  expect((await call('get_incident', { id: items[0].id })).report).toMatchObject({
    quote: expect.arrayContaining([{ line: 2, text: 'Disallow: /', deciding: true }]),
    rollback: 1,
  });
  const answer = (name) => call(name, calls[name]);
  expect(await answer('inspect_url')).toMatchObject({ indexable: false, reasons: [{ code: 'blocked' }] });
  expect((await answer('test_robots_txt')).verdicts[0]).toMatchObject({ allowed: true, allowedNow: false });
  expect((await answer('get_url_history')).items.map(({ allowed }) => allowed)).toEqual([false, true]);
  expect((await answer('get_blocked_urls')).blocked).toBe(301);
  const { lines, total } = await call('read_robots_txt', { id, version: 1, offset: 600, limit: 1 });
  expect([lines.map(({ text }) => text), total]).toEqual([['Disallow: /old/598/'], 602]);
});

test('every tool gives an answer of a modest size, and none stores anything', async () => {
  const { call } = await connect();
  // A key records the minute of its last use.
  const stored = async () =>
    gunzipSync(await (await service.request('GET', '/backup')).arrayBuffer())
      .toString()
      .split('\n')
      .slice(1, -2)
      .filter((line) => !line.includes(service.key.slice(0, 6)));
  const before = await stored();
  expect(before.join()).toContain(site.origin);
  // A check would now store a version, and resolve the incident.
  site.serve(OPEN);
  onTestFinished(() => site.serve(CLOSED));
  for (const [name, input] of Object.entries(calls)) {
    const answer = await call(name, input);
    expect.soft(answer.refused, name).toBeUndefined();
    expect.soft(JSON.stringify(answer).length, name).toBeLessThan(20_000);
  }
  expect(await stored()).toEqual(before);
});

test('a refusal is a tool error, with its reason', async () => {
  const { call } = await connect(await keyOf(service, 'viewer'));
  expect((await call('inspect_url', calls.inspect_url)).refused).toMatch(/needs the role editor/);
  expect((await call('get_url_history', { id })).refused).toBe('url: This is required.');
  expect((await call('list_sites', { host: 'a' })).refused).toBe('There is no field named host.');
  expect((await call('list_versions', { id: 'example.com' })).refused).toMatch(
    /^There is no such site.*host name/,
  );
});

async function expectNothingOfTheSite({ call }) {
  for (const [name, input] of Object.entries(calls)) {
    const answer = await call(name, input);
    expect.soft(answer.refused !== undefined, name).toBe('id' in input);
    expect.soft(JSON.stringify(answer), name).not.toMatch(new RegExp(`${id}|shops`));
  }
}

test('a key of another workspace gets nothing', async () => {
  const outsider = await connect(
    await keyOf(await addOutsider(service.url, service, 'outsider@example.com')),
  );
  await expectNothingOfTheSite(outsider);
  expect((await outsider.call('list_sites')).total).toBe(0);
});

test('the key of a viewer who is limited to tags sees only their sites', async () => {
  const member = await addMember(service.url, service, 'client@example.com', 'viewer');
  const viewer = await connect(await keyOf(member));
  await service.api('PATCH', `/members/${member.id}`, { role: 'viewer', tags: ['blogs'] });
  await expectNothingOfTheSite(viewer);
  expect((await viewer.call('list_sites', { search: other.name })).items).toMatchObject([{ id: other.id }]);
  await service.api('PATCH', `/members/${member.id}`, { role: 'viewer', tags: ['shops'] });
  expect((await viewer.call('list_sites')).items).toMatchObject([{ id }]);
  for (const [name, input] of Object.entries(calls))
    expect.soft((await viewer.call(name, input)).refused !== undefined, name).toBe(name === 'inspect_url');
});

test('it takes only a key that may read, from no other origin', async () => {
  const { send } = await signedIn(service.url, OWNER);
  for (const response of [
    await post({}),
    await post({ authorization: 'Bearer wrong' }),
    await post({}, undefined, send),
  ])
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([401, 'Bearer']);
  expect((await post({ authorization: `Bearer ${await keyOf(service, 'logs')}` })).status).toBe(403);

  const authorization = `Bearer ${service.key}`;
  const from = async (origin) => (await post({ authorization, origin })).status;
  expect([await from(service.url), await from('https://example.com'), await from('null')]).toEqual([
    200, 403, 403,
  ]);
});

test('it refuses what is not one message of a fair size, and keeps no stream open', async () => {
  const headers = { authorization: `Bearer ${service.key}` };
  const statusOf = async (body) => (await post(headers, body)).status;
  expect(await statusOf('{')).toBe(400);
  expect(await statusOf('[{"jsonrpc":"2.0","id":1,"method":"ping"}]')).toBe(400);
  expect((await fetch(`${service.url}/mcp`, { headers })).status).toBe(405);
  const { call } = await connect();
  expect((await call('test_robots_txt', { id, file: '#'.repeat(6_000_000) })).refused).toMatch(/5 MiB/);
  expect(await statusOf(' '.repeat(27_000_000))).toBe(413);
});
