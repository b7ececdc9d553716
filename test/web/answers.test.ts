import { parse } from 'csv-parse/sync';
import { strToU8, zipSync } from 'fflate';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { DATABASE_KINDS } from '../../packages/db/src/database.fixture.ts';
import { startService } from '../support/service.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { watchSite } from '../support/watched-site.ts';

const rule = (path) => `${OPEN}Disallow: ${path}\n`;

describe.each(DATABASE_KINDS)('the answers, on %s', (kind) => {
  let service;
  const api = (...request) => service.api(...request);
  beforeAll(async () => void (service = await startService({ kind })));
  afterEach(() => api('POST', '/sites/remove', { matching: {} }));
  afterAll(() => service?.stop());

  async function put(path, body, type = 'text/csv') {
    const headers = { authorization: `Bearer ${service.key}`, 'content-type': type };
    return (await fetch(`${service.url}/api/v1${path}`, { method: 'PUT', headers, body })).json();
  }
  const csv = async (path) =>
    parse(await (await service.request('GET', path)).text(), { bom: true, columns: true });
  const refusal = async (...request) => (await (await service.request(...request)).json()).detail;

  it('previews a list, stores it, and keeps it through a bad upload', async () => {
    const site = await watchSite(service);
    const pages = `Top pages,Clicks\n${site.origin}/a,30\nhttps://other.example/b,9\n${site.origin}/a#x,5\n`;
    const zip = zipSync({ 'Pages.csv': strToU8(pages) });
    expect(await put(`${site.path}/urls?dryRun=true`, zip, 'application/zip')).toMatchObject({
      file: 'Pages.csv',
      columns: { url: 'Top pages', weight: 'Clicks' },
      sites: [{ urls: 1, total: 35 }],
      elsewhere: 1,
    });
    expect((await api('GET', `${site.path}/urls`)).list).toBeNull();
    await put(`${site.path}/urls`, pages);
    expect((await put(`${site.path}/urls`, 'https://other.example/\n')).detail).toContain(
      'They are on https://other.example',
    );
    const tooMany = Array.from({ length: 100_001 }, (_, n) => `/${n}`).join('\n');
    expect((await put(`${site.path}/urls`, tooMany)).detail).toContain('at most 100,000');
    expect((await api('GET', `${site.path}/coverage?find=/a`)).urls[0]).toMatchObject({
      path: '/a',
      source: 'list',
      weight: 35,
    });
    await api('DELETE', `${site.path}/urls`);
    expect((await api('GET', `${site.path}/urls`)).list).toBeNull();
  });

  it('shares one list out among many sites', async () => {
    const [a, b, untouched] = [await watchSite(service), await watchSite(service), await watchSite(service)];
    await put(`${untouched.path}/urls`, '/kept');
    const { sites, elsewhere } = await put(
      '/urls',
      `${a.origin}/1\n${b.origin}/2\n${a.origin}/3\nhttps://other.example/\n/path\n`,
    );
    expect([sites.map(({ id, urls }) => [id, urls]), elsewhere]).toEqual([
      [
        [a.id, 2],
        [b.id, 1],
      ],
      2,
    ]);
    expect((await api('GET', `${untouched.path}/urls`)).list.urls).toBe(1);
    expect((await put('/urls', '/a\n')).detail).toContain('only paths');
  });

  it('says what was blocked when, by which line, and with how many clicks', async () => {
    const site = await watchSite(service);
    await put(`${site.path}/urls`, 'Page,Clicks\n/,60\n/products/7,30\n/basket/=1,10\n');
    for (const answer of [rule('/products/'), { status: 503 }, rule('/prod'), OPEN]) await site.check(answer);
    const seen = (await api('GET', `${site.path}/versions`)).items.reverse().map(({ seenAt }) => seenAt);

    expect(
      (await api('GET', `${site.path}/url-history?url=${site.origin}/products/new`)).items,
    ).toMatchObject([
      { allowed: true, from: seen[4], to: null, version: 5 },
      { allowed: false, from: seen[3], to: seen[4], version: 4, rule: { text: 'Disallow: /prod' } },
      {
        allowed: false,
        from: seen[1],
        to: seen[3],
        version: 2,
        rule: { line: 3, text: 'Disallow: /products/' },
      },
      { allowed: true, from: seen[0], to: seen[1], rule: null },
    ]);
    expect(await refusal('GET', `${site.path}/url-history?url=https://other.example/`)).toContain(
      'is on https://other.example',
    );

    const answer = await api('GET', `${site.path}/blocked-urls`);
    expect(answer).toMatchObject({
      summary: expect.stringMatching(/^robots.txt was unreachable .* from 30 known URLs .* 1 more was/),
      blocked: 31,
      standing: 1,
      traffic: { total: 100, blocked: 40 },
      blocks: [
        { urls: 30, weight: 30, example: '/products/7', version: 2, endVersion: 4, standing: false },
        { urls: 30, rule: { text: 'Disallow: /prod' }, version: 4, endVersion: 5 },
        { urls: 1, standing: true },
      ],
      outages: [{ from: seen[2], to: seen[3] }],
    });
    expect(answer.urls[0]).toMatchObject({
      path: '/products/7',
      seconds: (Date.parse(seen[4]) - Date.parse(seen[1])) / 1000,
    });
    expect((await api('GET', `${site.path}/blocked-urls?from=${seen[4]}`)).blocked).toBe(1);
    expect((await api('GET', `${site.path}/blocked-urls?to=2020-03-03`)).knownFrom).toBeNull();
    expect(await refusal('GET', `${site.path}/blocked-urls?from=2020-03-04&to=2020-03-03`)).toContain(
      'ends before it begins',
    );
    const rows = await csv(`${site.path}/blocked-urls/export`);
    expect([rows.length, rows[0], rows[1]]).toMatchObject([
      61,
      {
        url: `${site.origin}/products/7`,
        clicks: '30',
        line: '3',
        rule: 'Disallow: /products/',
        to: seen[3],
      },
      { url: `${site.origin}/products/7`, rule: 'Disallow: /prod', from: seen[3], to: seen[4] },
    ]);

    const versionAt = async (at) => (await api('GET', `${site.path}/version-at?at=${at}`)).version?.id;
    expect([await versionAt(seen[2]), await versionAt(seen[3]), await versionAt('2020-03-03')]).toEqual([
      2,
      4,
      undefined,
    ]);
  });

  it('gives every URL of an incident, while it is open and after', async () => {
    const site = await watchSite(service);
    await put(`${site.path}/urls`, '/basket/old\n');
    await site.check();
    await site.check(rule('/products/'));
    const [{ id }] = (await api('GET', `/incidents?site=${site.id}`)).items;
    const urls = async () =>
      (await csv(`/incidents/${id}/urls`)).map(({ url }) => url).filter((url) => url.includes('/products/'));
    expect(await urls()).toHaveLength(30);
    await site.check(OPEN);
    expect(await csv(`/incidents/${id}/urls`)).toHaveLength(30);
  });

  it('lists findings worst first across sites, with counts, filters and CSV', async () => {
    const noindex = `${OPEN}Noindex: /a\nCrawl-delay: 5\nDisallow: tmp\n`;
    const [a, b] = [await watchSite(service, noindex, { tags: ['Shop'] }), await watchSite(service, noindex)];
    const codes = async (query) => (await api('GET', `/findings?${query}`)).items.map(({ code }) => code);
    const first = await api('GET', '/findings?limit=3');
    expect([...first.items.map(({ code }) => code), ...(await codes(`cursor=${first.next}`))]).toEqual([
      'no-leading-slash',
      'no-leading-slash',
      'noindex',
      'noindex',
    ]);
    expect(await codes('tag=shop&severity=warning')).toEqual(['no-leading-slash', 'noindex']);

    const ids = (await api('GET', `/findings?site=${a.id}&code=noindex`)).items.map(({ id }) => id);
    expect([
      await api('POST', '/findings/dismiss', { ids, severity: 'notice' }),
      await api('POST', '/findings/dismiss', { ids, severity: 'warning' }),
      await api('POST', '/findings/dismiss', { ids }),
    ]).toEqual([{ changed: 0 }, { changed: 1 }, { changed: 0 }]);
    expect((await api('GET', '/findings/tally')).groups.map(({ code, count }) => [code, count])).toEqual([
      ['no-leading-slash', 2],
      ['noindex', 1],
    ]);
    expect(await api('GET', '/findings/tally?tag=shop')).toMatchObject({
      groups: [{ count: 1 }],
      cut: false,
    });
    expect(await csv('/findings/export?dismissed=true')).toMatchObject([
      { site: a.name, code: 'noindex', line: '3', count: '1', lines: '3' },
    ]);
    const counts = Object.fromEntries(
      (await api('GET', '/overview')).items.map(({ id, findings }) => [id, findings]),
    );
    expect(counts).toEqual({ [a.id]: 1, [b.id]: 2 });
  });

  it('counts and exports what AI crawlers may fetch', async () => {
    await watchSite(
      service,
      `${OPEN}Content-Signal: / ai-train=no\nContent-Usage: /blog/ train-ai=y\n\nUser-agent: GPTBot\nDisallow: /products/\n`,
      { tags: ['a'] },
    );
    await watchSite(service, `${OPEN}\nUser-agent: GPTBot\nDisallow: /\n`);
    const { crawlers } = await api('GET', '/ai-access/totals');
    expect([crawlers.GPTBot, crawlers.CCBot.partial]).toEqual([
      { open: 0, partial: 0, 'mostly-blocked': 1, closed: 1 },
      2,
    ]);
    expect(await csv('/ai-access/export?tag=a')).toMatchObject([
      {
        GPTBot: 'mostly-blocked',
        CCBot: 'partial',
        signal_ai_train: 'no',
        signals_by_path: '/blog/ ai-train=yes',
      },
    ]);
  });

  it('shares a report by a link that shows nothing else, until it is revoked', async () => {
    const [site, other] = [await watchSite(service, OPEN, { tags: ['client'] }), await watchSite(service)];
    await site.check(CLOSED);
    await site.check(OPEN);
    const { totals, sites } = await api('GET', '/report?tag=Client');
    expect([totals, sites[0].incidents]).toMatchObject([
      { sites: 1, incidents: 1, changes: 2 },
      [{ severity: 'critical', ongoing: false }],
    ]);
    expect(totals.openShare).toBeGreaterThan(0);
    expect(totals.openShare).toBeLessThan(1);

    const { id, url } = await api('POST', '/reports', { tag: 'client' });
    const page = await (await fetch(`${url}?tag=&site=${other.id}`)).text();
    expect([page.includes(site.name), page.includes(other.name), page.includes('owner@')]).toEqual([
      true,
      false,
      false,
    ]);
    await api('PATCH', `/reports/${id}`, { link: false });
    const renewed = await api('PATCH', `/reports/${id}`, { link: true });
    expect([(await fetch(url)).status, (await fetch(renewed.url)).status]).toEqual([404, 200]);
    await api('DELETE', `/reports/${id}`);
    expect((await fetch(renewed.url)).status).toBe(404);

    const channel = await api('POST', '/channels', {
      type: 'email',
      address: 'client@example.com',
      tags: ['none'],
    });
    const regular = { site: site.id, every: 'week', channel: channel.id };
    const weekly = await api('POST', '/reports', regular);
    expect(await refusal('POST', '/reports', regular)).toContain('every week already');
    expect((await api('GET', '/channels/coverage')).idleChannels).toEqual([]);
    expect([(await fetch(weekly.url)).status, (await fetch(`${weekly.url}?on=2020-03-03`)).status]).toEqual([
      200, 404,
    ]);
  });

  it('makes the sites match a list, with a plan first, and never prunes by a list with a bad row', async () => {
    const [kept, gone] = [
      await watchSite(service, OPEN, {
        tags: ['old'],
        pinned: ['/about'],
        aiPolicy: { 'ai-search': 'allow' },
      }),
      await watchSite(service),
    ];
    const text = `url,tags,ai_training\n${kept.origin},,block\nhttp://new.localhost:1,x,\n`;
    const sync = { text, update: true, prune: true };
    const plan = [
      { action: 'add', origin: 'http://new.localhost:1' },
      { action: 'change', origin: kept.origin, detail: expect.stringContaining('Tags: none, was `old`') },
      { action: 'remove', origin: gone.origin },
    ];
    expect(await refusal('POST', '/sites/import', { ...sync, text: `${text}not a site,,\n` })).toContain(
      'Nothing was changed',
    );
    expect(await refusal('POST', '/sites/import', { text, prune: true })).toContain('part of an update');
    expect((await api('POST', '/sites/import', { ...sync, dryRun: true })).plan).toMatchObject(plan);

    const withoutNew = { ...sync, text: text.replace(/.*new\.localhost.*\n/, '') };
    expect((await api('POST', '/sites/import', withoutNew)).plan).toMatchObject(plan.slice(1));
    expect((await api('GET', '/sites')).items).toMatchObject([
      {
        id: kept.id,
        tags: [],
        pinned: ['/about'],
        aiPolicy: { 'ai-search': 'allow', 'ai-training': 'block' },
      },
    ]);
    expect((await api('POST', '/sites/import', withoutNew)).plan).toEqual([]);
  });
});
