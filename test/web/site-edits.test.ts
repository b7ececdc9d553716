import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startAnyService } from '../support/service.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';
import { watchSite } from '../support/watched-site.ts';

let service, server, api, port;
let count = 0;

const addSite = (settings = {}) =>
  api('POST', '/sites', { url: `s${++count}.localhost:${port}`, ...settings });
const edit = ({ id }, changes) => api('PATCH', `/sites/${id}`, changes);
const refusal = async (...request) => (await (await service.request(...request)).json()).detail;

beforeAll(async () => {
  [service, server] = await Promise.all([startAnyService(), startSite()]);
  ({ api } = service);
  ({ port } = new URL(server.origin));
});
afterEach(() => api('POST', '/sites/remove', { matching: {} }));
afterAll(() => Promise.all([service?.stop(), server?.close()]));

test('a site is known by the www name that it redirects to', async () => {
  const [apex, www] = ['moves.localhost', 'www.moves.localhost'].map(server.originAs);
  server.serve(
    (request, response) => response.writeHead(301, { location: www + request.url }).end(),
    'moves.localhost /*',
  );
  const { id } = await addSite({ url: apex });
  await addSite({ url: server.originAs('shop.moves.localhost'), tags: ['shop'] });
  await api('POST', `/sites/${id}/check`);

  expect((await api('GET', `/sites?search=${www}/page`)).items).toMatchObject([{ id }]);
  expect(await refusal('POST', '/sites', { url: www })).toContain(`as ${apex}, which redirects to it`);
  expect(await api('POST', '/sites/import', { text: www })).toMatchObject({ added: 0, existing: 1 });
  for (const text of [`${apex}\n${www}`, `url,moved_to\n${www},${apex}`])
    for (const update of [false, true])
      expect((await api('POST', '/sites/import', { text, update, dryRun: true })).added).toBe(1);
  const { plan } = await api('POST', '/sites/import', {
    text: `url,tags\n${www},new`,
    update: true,
    prune: true,
  });
  expect(plan.map(({ action }) => action)).toEqual(['change', 'remove']);
  expect((await api('GET', '/sites')).items).toMatchObject([{ id, tags: ['new'] }]);
});

test('an incident is not acknowledged, alone or in bulk, if it has alerted since it was seen', async () => {
  await watchSite(service, CLOSED);
  const [{ id, alerts }] = (await api('GET', '/incidents')).items;
  const acknowledged = async (more) =>
    (await api('POST', '/incidents/acknowledge', { ids: [id], ...more })).ids;
  expect(await acknowledged({ alerts: { [id]: alerts - 1 } })).toEqual([]);
  const alone = async (alerts) =>
    (await service.request('POST', `/incidents/${id}/acknowledge`, { alerts })).status;
  expect(await alone(alerts - 1)).toBe(409);
  expect((await api('GET', `/incidents/${id}`)).acknowledgedAt).toBeNull();
  expect(await alone(alerts)).toBe(200);
  expect(await acknowledged({ alerts: { [id]: alerts } })).toEqual([id]);
  expect(await acknowledged()).toEqual([id]);
});

describe('an edit', () => {
  test('replaces an AI policy with aiPolicy, and keeps the other stances with mergeAiPolicy', async () => {
    const site = await addSite({ aiPolicy: { 'ai-search': 'allow', 'ai-user': 'allow' } });
    const merged = await edit(site, { mergeAiPolicy: { 'ai-training': 'block', 'ai-user': null } });
    expect(merged.aiPolicy).toEqual({ 'ai-training': 'block', 'ai-search': 'allow' });
    expect((await edit(site, { aiPolicy: { 'ai-user': 'block' } })).aiPolicy).toEqual({ 'ai-user': 'block' });
    expect((await edit(site, { mergeAiPolicy: { 'ai-user': null } })).aiPolicy).toBeNull();
  });

  test('adds and removes single pins, up to the limit', async () => {
    const site = await addSite({ pinned: ['/a', '/b', '/c'] });
    const edited = await edit(site, { addPinned: ['/d', '/a'], removePinned: ['/b', `${site.origin}/c`] });
    expect(edited.pinned).toEqual(['/a', '/d']);
    const addPinned = Array.from({ length: 49 }, (_, n) => `/${n}`);
    expect(await refusal('PATCH', `/sites/${site.id}`, { addPinned })).toContain('at most 50 pinned URLs');
  });

  test('counts only the sites that it changed', async () => {
    const ids = [(await addSite({ intent: 'closed' })).id, (await addSite()).id];
    expect((await api('PATCH', '/sites', { ids, intent: 'closed' })).changed).toBe(1);
    expect(await api('PATCH', '/sites', { ids })).toEqual({ ids: expect.arrayContaining(ids), changed: 0 });
    expect((await api('POST', '/sites/snooze', { ids, minutes: 0 })).changed).toBe(0);
  });

  test('reaches every site that a filter matches, past the size of a batch', async () => {
    const rows = Array.from({ length: 1001 }, (_, n) => `many${n}.localhost:${port},Many,1d`);
    const other = await addSite();
    await api('POST', '/sites/import', { text: ['url,tags,interval', ...rows].join('\n') });
    expect((await api('PATCH', '/sites', { matching: { tag: 'many' }, paused: true })).changed).toBe(1001);
    expect((await api('GET', `/sites/${other.id}`)).paused).toBe(false);
  });

  test.each([
    [{}, 'Choose at least one site.'],
    [{ matching: { tags: 'misspelt' } }, 'no field named tags'],
    [{ matching: {}, ids: [crypto.randomUUID()] }, 'not both'],
  ])('never takes %j for every site', async (body, cause) => {
    expect(await refusal('POST', '/sites/remove', body)).toContain(cause);
  });

  test('names an item of a list by its place', async () => {
    const { id } = await addSite();
    expect(await refusal('PATCH', `/sites/${id}`, { addTags: ['ok', ''] })).toBe(
      'addTags, item 2: A tag cannot be empty.',
    );
  });
});

describe('a likely slip', () => {
  test('is read as meant where that is plain', async () => {
    const pinned = ['/checkout, /account /basket', '/a,b', '/my page'];
    expect(await addSite({ pinned, primary: ['Google', 'bing', 'Googlebot'] })).toMatchObject({
      pinned: ['/checkout', '/account', '/basket', '/a,b', '/my%20page'],
      primary: ['Googlebot', 'Bingbot'],
      warnings: [],
    });
  });

  test('is otherwise taken with a warning, and refused only if the caller is strict and it is new', async () => {
    const site = await addSite({ primary: ['AcmeBot'] });
    expect(site.warnings).toMatchObject([{ field: 'primary', value: 'AcmeBot' }]);
    expect((await edit(site, { primary: ['AcmeBot', 'Googlebot'], strict: true })).changed).toBe(true);
    expect(await refusal('PATCH', `/sites/${site.id}`, { pinned: ['/blog/*'], strict: true })).toContain(
      'pattern',
    );
    expect((await edit(site, { pinned: ['/blog/*'] })).warnings).toHaveLength(2);
  });

  test('of two sites in one address is refused', async () => {
    const url = `http://a.localhost:${port}/ b.localhost:${port}/`;
    expect(await refusal('POST', '/sites', { url })).toContain('several addresses');
  });
});

describe('a tag in another letter case', () => {
  test('is not added twice, is removed, and can be respelt', async () => {
    const site = await addSite({ tags: ['Shop', 'shop', 'EU'] });
    expect(await edit(site, { addTags: ['SHOP'] })).toMatchObject({ tags: ['EU', 'Shop'], changed: false });
    expect((await edit(site, { removeTags: ['eu', 'Shop'], addTags: ['shop'] })).tags).toEqual(['shop']);
  });

  test('is listed once, on one page unless a limit is given', async () => {
    for (const tags of [['shop', 'b'], ['Shop', 'A'], ['shop']]) await addSite({ tags });
    expect(await api('GET', '/tags')).toEqual({ items: ['A', 'b', 'shop'], next: null });
    const { items, next } = await api('GET', '/tags?limit=2');
    expect([items, (await api('GET', `/tags?limit=2&cursor=${next}`)).items]).toEqual([['A', 'b'], ['shop']]);
  });

  test('finds the same sites in every list', async () => {
    await watchSite(service, CLOSED, { tags: ['Über'] });
    await watchSite(service, CLOSED, { tags: ['über'] });
    await watchSite(service, OPEN);
    for (const list of ['sites', 'overview', 'ai-access', 'incidents'])
      expect((await api('GET', `/${list}?tag=ÜBER`)).items, list).toHaveLength(2);
    expect(await api('GET', '/overview?tag=ÜBER')).toMatchObject({
      tally: { critical: 2, healthy: 1 },
      filteredTally: { critical: 2, healthy: 0 },
      total: 2,
    });
  });
});
