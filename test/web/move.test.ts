import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../support/process.ts';
import { startAnyService } from '../support/service.ts';
import { html, sitemapOf, startSite } from '../support/site.ts';
import { addMember } from '../support/visitor.ts';

let service, server, api;

const at = (name) => server.originAs(`${name}.localhost`);
const add = (name, settings = {}) => api('POST', '/sites', { url: at(name), ...settings });
const move = ({ id }, name) => api('PATCH', `/sites/${id}`, { movedTo: name && at(name) });
const refusal = async (...request) => (await (await service.request(...request)).json()).detail;
const all = async () => (await api('GET', '/sites')).items;
const siteAt = async (name) => (await all()).find(({ origin }) => origin === at(name));
const moves = async () => Object.fromEntries((await all()).map(({ origin, movedTo }) => [origin, movedTo]));
const list = (...rows) =>
  ['URL,Moved to', ...rows.map(([from, to]) => `${at(from)},${to ? at(to) : ''}`)].join('\n');

beforeAll(async () => {
  [service, server] = await Promise.all([startAnyService(), startSite()]);
  ({ api } = service);
});
afterEach(() => api('POST', '/sites/remove', { matching: {} }));
afterAll(() => Promise.all([service?.stop(), server?.close()]));

describe('setting a move', () => {
  test('adds the new site with the settings and clicks of the old, and its secrets only for a twin', async () => {
    const settings = { pinned: ['/pricing'], tags: ['shop'], pagesPerDay: 500 };
    const old = await add('old', { ...settings, headers: { 'X-Pass': 'secret' } });
    await api('PUT', `/sites/${old.id}/urls`, { file: 'Page,Clicks\n/a,7' });
    await move(old, 'new');
    const fresh = await siteAt('new');
    expect(fresh).toMatchObject({ ...settings, headers: [], movedTo: null, paused: true, awaitsMove: true });
    expect((await api('GET', `/sites/${fresh.id}/urls`)).list).toMatchObject({ urls: 1, total: 7 });
    expect((await api('GET', `/sites/${old.id}/move/links`)).to.id).toBe(fresh.id);
    expect((await api('GET', `/sites/${fresh.id}/move/links`)).from).toMatchObject([{ id: old.id }]);

    await move(old, 'www.old');
    expect([await siteAt('new'), (await siteAt('www.old')).headers]).toEqual([undefined, ['X-Pass']]);
  });

  test('leaves a site that is watched already as it is, also when it is undone', async () => {
    await add('new', { tags: ['own'] });
    await move(await add('old', { tags: ['shop'], movedTo: at('new') }), null);
    expect(await siteAt('new')).toMatchObject({ tags: ['own'], paused: false });
  });

  test('resumes the new site once no old one is watched for it, unless both are paused together', async () => {
    const isPaused = async (name) => (await siteAt(name)).paused;
    const [a, b] = [await add('a', { movedTo: at('new') }), await add('b', { movedTo: at('new') })];
    await api('DELETE', `/sites/${a.id}`);
    expect(await isPaused('new')).toBe(true);
    await api('DELETE', `/sites/${b.id}`);
    expect(await isPaused('new')).toBe(false);

    const [c, e] = [await add('c', { movedTo: at('d') }), await add('e', { movedTo: at('f') })];
    await api('PATCH', '/sites', { ids: [c.id, e.id, (await siteAt('f')).id], paused: true });
    expect([await isPaused('d'), await isPaused('f')]).toEqual([false, true]);
  });

  test('to the site itself or in a circle says why, and changes nothing', async () => {
    const a = await add('a', { movedTo: at('b') });
    const b = await move(await siteAt('b'), 'c');
    const [c, before] = [await siteAt('c'), await moves()];
    const edit = (site, movedTo) => refusal('PATCH', `/sites/${site.id}`, { movedTo, tags: ['changed'] });
    expect(await edit(a, `${at('a')}/page`)).toContain('cannot move to itself');
    expect(await edit(a, 'no site')).toContain('The new address cannot be used');
    expect(await edit(c, at('a'))).toContain(
      `circle: ${at('c')} to ${at('a')}, and ${at('a')} to ${at('b')}`,
    );
    expect(await edit(b, at('www.a'))).toContain('www and https addresses move with it');
    expect(await refusal('POST', '/sites', { url: at('d'), movedTo: at('d') })).toContain('itself');
    expect(await refusal('PATCH', '/sites', { matching: {}, movedTo: at('c') })).toContain('itself');
    const imported = (text, update) => refusal('POST', '/sites/import', { text, update });
    expect(await imported(list(['x', 'y'], ['y', 'x']))).toContain('circle');
    expect(await imported(list(['z'], ['c', 'a']), true)).toContain('circle');
    expect([await moves(), (await api('GET', '/tags')).items]).toEqual([before, []]);
  });

  test('by import is exported again, can be reversed, and keeps its new site from pruning', async () => {
    const text = list(['a', 'b'], ['c', 'd'], ['d'], ['e', 'e']);
    expect((await api('POST', '/sites/import', { text })).rejected).toMatchObject([{ line: 5 }]);
    expect([(await siteAt('b')).awaitsMove, (await siteAt('d')).awaitsMove]).toEqual([true, false]);
    const exported = await (await service.request('GET', '/sites/export')).text();
    expect(exported).toContain('moved_to');
    expect((await api('POST', '/sites/import', { text: exported, update: true })).plan).toEqual([]);

    await api('POST', '/sites/import', {
      text: list(['a', 'b'], ['d', 'c'], ['c']),
      update: true,
      prune: true,
    });
    expect(await moves()).toEqual({
      [at('a')]: at('b'),
      [at('b')]: null,
      [at('c')]: null,
      [at('d')]: at('c'),
    });
  });
});

test('a move that is set late lists its URLs by outcome and clicks, and is no harm in a report', async () => {
  const redirect = (status, path) => (request, response) =>
    response.writeHead(status, { location: at('there') + (path ?? request.url) }).end();
  const answers = new Map();
  server.serve(sitemapOf(at('here'), ['/good', '/soft', '/gone', '/brief']), 'here.localhost /sitemap.xml');
  server.serve(html(), '/*');
  const { id } = await add('here');
  await api('PUT', `/sites/${id}/urls`, { file: 'Page,Clicks\n/good,900\n/gone,60\n/soft,40' });
  await api('POST', `/sites/${id}/check`);
  expect(await refusal('GET', `/sites/${id}/move`)).toContain('No move is set');

  server.serve(
    (request, response) => (answers.get(request.url) ?? redirect(301))(request, response),
    'here.localhost /*',
  );
  await api('POST', `/sites/${id}/check`);
  const open = async () => (await api('GET', `/incidents?site=${id}&state=open`)).items;
  const [{ report }] = await open();
  await api('PATCH', `/sites/${id}`, { movedTo: report.movedTo });
  expect(await api('POST', `/sites/${id}/check`)).toMatchObject({ state: 'healthy', movedTo: at('there') });
  await until(async () => (await siteAt('there')).state === 'healthy');
  expect((await api('GET', `/report?site=${id}`)).totals).toMatchObject({ openShare: 1, incidents: 0 });

  answers.set('/soft', redirect(301, '/')).set('/brief', redirect(302));
  answers.set('/gone', (_, response) => response.writeHead(404).end());
  await api('POST', `/sites/${id}/check`);
  expect(await open()).toMatchObject([{ kind: 'move-broken' }]);
  const { outcomes, urls } = await api('GET', `/sites/${id}/move`);
  expect(outcomes.filter(({ urls }) => urls > 0)).toEqual([
    { outcome: 'moved', urls: 2, weight: 900 },
    { outcome: 'missing', urls: 1, weight: 60 },
    { outcome: 'one-page', urls: 1, weight: 40 },
    { outcome: 'temporary', urls: 1, weight: 0 },
  ]);
  await api('PATCH', `/sites/${id}`, { tags: ['here'] });
  const client = await addMember(service.url, service, 'client@example.com', 'viewer', ['here']);
  expect(
    (await client.api('GET', `/sites/${id}/move`)).outcomes,
    'To a viewer of the old site alone',
  ).toEqual(outcomes);
  expect((await client.api('GET', `/sites/${id}/move/links`)).to).toBeNull();
  expect(urls.slice(0, 3).map(({ path }) => path)).toEqual(['/good', '/gone', '/soft']);
  const csv = await (await service.request('GET', `/sites/${id}/move/export?outcome=one-page`)).text();
  expect(csv.trim().split('\r\n')).toEqual([
    'url,outcome,target,evidence,read_at,clicks',
    expect.stringMatching(`^"${at('here')}/soft","one-page","${at('there')}/",.*,40$`),
  ]);
});
