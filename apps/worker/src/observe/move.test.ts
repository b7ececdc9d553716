import { addNewSite, findSite, restartMove, schema, updateSites } from '@robotswatch/db';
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
  redirectTo,
  sitemapOf,
} from '../worker.fixture.ts';

const [OLD, WWW, NEW, THIRD] = ['shop.localhost', 'www.shop.localhost', 'new.localhost', 'third.localhost'];
const PATHS = [...pathsIn('/news/', 7), ...pathsIn('/help/', 3)];
const DAY = 24 * HOUR;

describeWorker('a site that moves', (rig) => {
  async function shop() {
    const server = await rig.server(OPEN);
    server.serve(sitemapOf(server.originAs(OLD), PATHS), '/sitemap.xml');
    server.serve(html(), '/*');
    const site = await rig.named(server, OLD);
    await site.check();
    return site;
  }

  async function setMove(site, host) {
    const { movedTo: was } = await site.row();
    await updateSites(
      rig.db,
      rig.workspaceId,
      [site.id],
      { movedTo: host && site.originAs(host) },
      rig.act(),
    );
    await restartMove(rig.db, await findSite(rig.db, rig.workspaceId, site.id, rig.now()), was, rig.act());
  }

  function goLive(site, host) {
    site.serve(redirectTo(site.originAs(host)), `${OLD} /*`);
    site.serve(sitemapOf(site.originAs(host), PATHS), '/sitemap.xml');
  }

  it('is quiet on the schedule, and still knows its old URLs after 30 days', async () => {
    const [channel, site] = [await rig.channel(), await shop()];
    await setMove(site, NEW);
    await rig.pass(HOUR, site);
    expect((await site.row()).moveBegunAt).toBeNull();
    goLive(site, NEW);
    for (const seconds of [5 * MINUTE, HOUR, 20 * DAY, 20 * DAY, HOUR]) await rig.pass(seconds, site);
    expect(await site.row()).toMatchObject({ state: 'healthy', moveBegunAt: expect.any(Date) });
    expect(await channel.told()).toEqual([]);

    const moved = redirectTo(site.originAs(NEW));
    const lost = (request, response) =>
      request.url.startsWith('/news/') ? response.writeHead(404).end() : moved(request, response);
    site.serve(lost, `${OLD} /*`);
    for (const seconds of [HOUR, 5 * MINUTE]) await rig.pass(seconds, site);
    expect(await site.incidents()).toMatchObject([
      { kind: 'move-broken', severity: 'critical', report: { impact: expect.stringContaining('7 of 10') } },
    ]);
  });

  it('to its twin is judged by its own URLs again, and as the twin once that is undone', async () => {
    const site = await shop();
    goLive(site, WWW);
    await site.check();
    expect((await site.row()).twin).toBe(site.originAs(WWW));
    await setMove(site, WWW);
    await site.check();
    expect([await site.row(), await site.open()]).toMatchObject([
      { twin: null, moveBegunAt: expect.any(Date) },
      [],
    ]);

    site.serve(html(`<link rel="canonical" href="${site.originAs(OLD)}/news/1">`), `${WWW} /news/1`);
    await site.check();
    expect(await site.incidents()).toMatchObject([{ kind: 'move-broken', report: { urls: ['/news/1'] } }]);

    await setMove(site, null);
    await site.check();
    expect([(await site.row()).twin, await site.open()]).toEqual([site.originAs(WWW), []]);
  });

  it('goes by every redirect on the way to the new site, and by none after it', async () => {
    const site = await shop();
    const answer = (status, location) => ({ status, headers: { location } });
    await setMove(site, NEW);
    goLive(site, NEW);
    site.serve(answer(302, '/en/'), `${NEW} /`);
    await site.check();
    expect(await site.open()).toEqual([]);
    site.serve(answer(301, '/hop'), `${OLD} /help/1`);
    site.serve(answer(307, `${site.originAs(NEW)}/help/1`), `${OLD} /hop`);
    await site.check();
    expect((await site.incidents())[0].report.cause).toContain('`/help/1` redirects with HTTP 307');
  });

  it('follows its new site when that moves on', async () => {
    const site = await shop();
    await setMove(site, NEW);
    goLive(site, NEW);
    await setMove(await rig.named(site, NEW), THIRD);
    site.serve(redirectTo(site.originAs(THIRD)), `${NEW} /*`);
    await site.check();
    expect([await site.open(), (await site.row()).moveBegunAt]).toEqual([[], expect.any(Date)]);
  });

  /** Moves it, and returns its new site, which is then watched. */
  async function movedSite(site) {
    await setMove(site, NEW);
    await addNewSite(rig.db, await site.row(), { origin: site.originAs(NEW) }, true, rig.act());
    const [row] = await rig.db.select().from(schema.sites).where(schema.sites.awaitsMove);
    const fresh = rig.watch({ ...site }, row.id);
    goLive(site, NEW);
    site.serve(OPEN, `${OLD} /robots.txt`);
    await site.check();
    expect(await fresh.row()).toMatchObject({ paused: false, awaitsMove: false });
    await rig.pass(5 * MINUTE, site, fresh);
    return fresh;
  }

  it.each([
    ['site-blocked', CLOSED, OPEN, '/robots.txt'],
    ['noindex', NOINDEX, html(), '/'],
  ])('and its new site send one alert and one all-clear for %s there', async (kind, bad, good, path) => {
    const [channel, site] = [await rig.channel(), await shop()];
    const fresh = await movedSite(site);

    site.serve(bad, `${NEW} ${path}`);
    await fresh.check();
    await rig.settle();
    expect([await fresh.open(), await site.open()]).toEqual([[kind], ['move-broken']]);
    site.serve(good, `${NEW} ${path}`);
    await fresh.check();
    await rig.settle();
    expect(await site.open()).toEqual([]);
    expect((await channel.sent()).map((subject) => subject.split(':')[0])).toEqual(['Critical', 'Resolved']);
  });

  it('tells of its broken move once the new site, whose alert stood for both, is paused', async () => {
    const [channel, site] = [await rig.channel(), await shop()];
    const fresh = await movedSite(site);
    site.serve(CLOSED, `${NEW} /robots.txt`);
    await fresh.check();
    await rig.settle();
    await updateSites(rig.db, rig.workspaceId, [fresh.id], { paused: true }, rig.act());
    await rig.settle();
    site.serve(OPEN, `${NEW} /robots.txt`);
    await site.check();
    expect((await channel.sent()).map((subject) => subject.split(':')[0])).toEqual([
      'Critical',
      'Still critical',
      'Resolved',
    ]);
  });
});
