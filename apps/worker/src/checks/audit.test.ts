import { listFindings, replaceUrlList, schema, setDismissed } from '@robotswatch/db';
import { expect, it } from 'vitest';
import {
  CLOSED,
  describeWorker,
  HOUR,
  html,
  MINUTE,
  NOINDEX,
  OPEN,
  pathsIn,
  sitemapOf,
  until,
} from '../worker.fixture.ts';

const PATHS = [...pathsIn('/news/', 45), ...pathsIn('/help/', 5)];

describeWorker('the audit of a site', (rig) => {
  const findings = () =>
    rig.db.select().from(schema.findings).orderBy(schema.findings.rank, schema.findings.code);
  const codes = async () => (await findings()).filter(({ rank }) => rank < 2).map(({ code }) => code);

  async function withSitemap(site, robots) {
    site.serve(sitemapOf(site.origin, PATHS), '/sitemap.xml');
    for (const name of ['/news/*', '/help/*', '/guide/*']) site.serve(html(), name);
    await site.check(robots);
    return site;
  }

  it('finds on the schedule what stood from the start, and sends nothing', async () => {
    const channel = await rig.channel();
    const site = await rig.site({ pinned: ['/never'] });
    site.serve(
      `${OPEN}Disallow: /help/\nDisallow: /js/\nSitemap: ${site.origin}/sitemap.xml\nSitemap: ${site.origin}/old.xml\n\nUser-agent: Goglebot\nAllow: /\n`,
    );
    site.serve(sitemapOf(site.origin, PATHS), '/sitemap.xml');
    site.serve(html('<script src="/js/app.js"></script>'), '/');
    site.serve(NOINDEX, '/help/*');
    site.serve(html(), '/news/*');
    await rig.pass(2 * MINUTE, site);
    const expected = [
      'assets-blocked',
      'misspelt-crawler',
      'page-not-seen',
      'section-noindex',
      'sitemap-fails',
      'urls-blocked',
    ];
    await until(async () => (await codes()).length === expected.length);
    expect(await codes()).toEqual(expected);
    expect((await findings()).find(({ code }) => code === 'urls-blocked')).toMatchObject({
      line: 3,
      message:
        '`Disallow: /help/` blocks 5 URLs from the sitemap for Googlebot and Bingbot, such as `/help/0`.',
    });
    expect([await site.incidents(), await channel.told()]).toEqual([[], []]);
  });

  it('has one finding for each problem, with every case, the costliest first', async () => {
    const site = await rig.site();
    const paths = pathsIn('/news/', 300);
    const lines = paths.slice(0, 60).map((path) => `Disallow: ${path}$\nNoindex: ${path}\n`);
    site.serve(sitemapOf(site.origin, [...paths, ...pathsIn('/help/', 5)]), '/sitemap.xml');
    await site.check(`${OPEN}${lines.join('')}Disallow: /help/\n`);
    const found = await listFindings(rig.db, rig.workspaceId, { upToRank: 1, dismissed: false, limit: 9 });
    const [blocked, noindex] = ['urls-blocked', 'noindex'].map((code) =>
      found.find((row) => row.code === code),
    );
    expect(found.indexOf(blocked)).toBeLessThan(found.indexOf(noindex));
    expect(blocked).toMatchObject({ count: 61, urls: 65, line: 123, others: { length: 60 } });
    expect(blocked.message).toMatch(
      /^`Disallow: \/help\/` .* With 60 more cases like it, 65 URLs are affected.$/,
    );
    expect(noindex).toMatchObject({ count: 60, lines: { length: 60, 0: 4, 1: 6 }, others: [] });
  });

  it('brings a dismissed finding back while it is materially worse', async () => {
    const fileOf = (count) =>
      OPEN +
      pathsIn('/old/', count)
        .map((path) => `Noindex: ${path}\n`)
        .join('');
    const site = await withSitemap(await rig.site(), fileOf(8));
    const [{ id }] = await findings();
    await setDismissed(rig.db, rig.workspaceId, [id], true);
    for (const [count, dismissed] of [
      [9, true],
      [10, false],
      [8, true],
    ]) {
      await site.check(fileOf(count));
      expect(await findings()).toMatchObject([{ id, count, dismissed }]);
    }
  });

  it('keeps a dismissal while the line moves and through an outage or a bad deploy, and forgets it after a repair', async () => {
    const site = await withSitemap(await rig.site(), `${OPEN}Noindex: /a\n`);
    const [{ id }] = await findings();
    await setDismissed(rig.db, rig.workspaceId, [id], true);
    await site.check({ status: 503 });
    await site.check(CLOSED);
    await site.check(`# moved\n${OPEN}Noindex: /a\n`);
    expect(await findings()).toMatchObject([{ id, line: 4, dismissed: true }]);
    await site.check(OPEN);
    expect(await findings()).toEqual([]);
    await site.check(`${OPEN}Noindex: /a\n`);
    expect(await findings()).toMatchObject([{ dismissed: false }]);
  });

  it("sees a twin's own file disagree, and its repair within the hour", async () => {
    const server = await rig.server();
    server.serve(CLOSED, 'www.shop.localhost /robots.txt');
    const site = await rig.named(server, 'shop.localhost');
    await site.check();
    expect((await findings())[0]).toMatchObject({
      code: 'twins-disagree',
      message: expect.stringContaining('closes it to Googlebot'),
    });
    server.serve(`# the same rules\n${OPEN}`, 'www.shop.localhost /robots.txt');
    await rig.advance(HOUR);
    await until(async () => (await codes()).length === 0);
  });

  it('takes an uploaded list as a first look: a small block is a finding, and a large one an alert', async () => {
    const channel = await rig.channel();
    const site = await withSitemap(await rig.site(), `${OPEN}Disallow: /guide/\n`);
    const upload = async (...values) => {
      const list = { paths: ['/', '/guide/tents'], weights: { unit: 'clicks', values } };
      await replaceUrlList(rig.db, rig.workspaceId, site.id, list, rig.act());
      await site.check();
    };
    await upload(90, 10);
    expect([await findings(), await channel.told()]).toMatchObject([
      [{ message: expect.stringContaining('10% of your clicks'), traffic: 10 }],
      [],
    ]);
    await upload(60, 40);
    expect(await channel.sent()).toEqual([
      `Critical: Googlebot and Bingbot are blocked from /guide/tents on ${site.name}`,
    ]);
  });
});
