import { updateSites } from '@robotswatch/db';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, html, MINUTE, NOINDEX, OPEN, until } from '../worker.fixture.ts';

const FORBIDDEN = { status: 403, body: 'Forbidden' };
const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

describeWorker('a watched page', (rig) => {
  async function nextReading(site, seconds) {
    const { pagesAt } = await site.evidence();
    await rig.advance(seconds);
    await until(async () => (await site.evidence()).pagesAt > pagesAt, 'a reading of the pages');
    await until(async () => (await site.schedule()).dueAt > rig.now(), 'the check that it asked for');
  }

  it('that is lost is told, and so is its return', async () => {
    const channel = await rig.channel();
    const site = await rig.site({ pinned: ['/pricing', '/never'] });
    site.serve(html(), '/pricing');
    await site.check();
    site.serve({ status: 410 }, '/pricing');
    await site.check();
    site.serve(html(), '/pricing');
    await site.check();
    expect(await channel.sent()).toEqual([
      `Warning: ${site.name} no longer serves /pricing (HTTP 410)`,
      `Resolved: ${site.name} serves /pricing again`,
    ]);
  });

  it('that is lost and then unpinned is not said to be back', async () => {
    const channel = await rig.channel();
    const site = await rig.site({ pinned: ['/pricing'] });
    site.serve(html(), '/pricing');
    await site.check();
    site.serve({ status: 404 }, '/pricing');
    await site.check();
    await updateSites(rig.db, rig.workspaceId, [site.id], { pinned: [] }, rig.act());
    await site.check();
    expect((await channel.sent())[1]).toBe(`Resolved: An incident on ${site.name} no longer applies`);
  });

  it('must fail for a minute on the schedule, and its repair is seen five minutes later', async () => {
    const site = await rig.site({ intervalSeconds: 86_400 });
    await site.check();
    site.serve({ status: 503 }, '/');
    await nextReading(site, HOUR);
    site.serve(html(), '/');
    await nextReading(site, MINUTE + 1);
    expect(await site.incidents()).toEqual([]);

    site.serve({ status: 503 }, '/');
    await nextReading(site, HOUR);
    await nextReading(site, MINUTE + 1);
    expect(await site.open()).toEqual(['page-lost']);
    site.serve(html(), '/');
    await nextReading(site, 5 * MINUTE + 1);
    expect(await site.open()).toEqual([]);
  });

  it('is not called lost during an outage of the whole site, or after it', async () => {
    const site = await rig.site();
    await site.check();
    site.serve({ status: 503 }, '/');
    await site.check({ status: 503 });
    await nextReading(site, HOUR);
    site.serve(html(), '/');
    site.serve(OPEN);
    await rig.pass(5 * MINUTE, site);
    expect(await site.incidents()).toMatchObject([{ kind: 'unreachable', state: 'resolved' }]);
  });

  it('is read at once when the file changes, though the change is harmless', async () => {
    const site = await rig.site({ intervalSeconds: 60 });
    await site.check();
    site.serve(NOINDEX, '/');
    site.serve(`${OPEN}Disallow: /tmp/`);
    await rig.pass(MINUTE, site);
    await until(async () => String(await site.open()) === 'noindex');
  });

  it('is not read for each check of a file that only has a new timestamp', async () => {
    const site = await rig.site({ intervalSeconds: 60, pagesPerDay: 24 }, (_, response) =>
      response.end(`# ${Math.random()}\n${OPEN}`),
    );
    await site.check();
    for (let check = 0; check < 6; check++) await rig.pass(MINUTE, site);
    expect(site.fetches('/')).toBeLessThanOrEqual(3);
  });

  it.each([
    ['refuses', FORBIDDEN],
    ['challenges', CHALLENGE],
  ])(
    'and the file, behind a firewall that %s, are one warning and one all-clear on the schedule',
    async (_, wall) => {
      const channel = await rig.channel();
      const site = await rig.site();
      await site.check();
      site.serve(wall, '/');
      site.serve(wall);
      await rig.pass(5 * MINUTE, site);
      await nextReading(site, HOUR);
      expect([await site.open(), (await site.row()).currentVersion]).toEqual([['blind'], 1]);

      site.serve(html(), '/');
      site.serve(OPEN);
      await rig.pass(5 * MINUTE, site);
      expect(await channel.told()).toEqual(['Warning', 'Resolved']);
    },
  );

  it('that is refused makes a site blind whose file was always refused', async () => {
    const site = await rig.site({}, FORBIDDEN);
    await site.check();
    expect(await site.open()).toEqual([]);
    site.serve(FORBIDDEN, '/');
    await nextReading(site, HOUR);
    expect(await site.open()).toEqual(['blind']);
  });

  it('that is still hidden when the file is let through stays a warning', async () => {
    const site = await rig.site({}, CHALLENGE);
    site.serve(CHALLENGE, '/');
    await site.check();
    await site.check(OPEN);
    expect((await site.incidents()).at(-1)).toMatchObject({
      kind: 'blind',
      state: 'open',
      report: { urls: ['/'] },
    });
  });

  it("of a closed site is asked without the site's login, as a crawler would ask", async () => {
    const headers = { Authorization: 'Basic c2VjcmV0' };
    const behindLogin = (answer) => ({
      ...answer,
      when: { authorization: 'Basic' },
      otherwise: { status: 401 },
    });
    const site = await rig.site({ intent: 'closed', headers }, behindLogin({ body: OPEN }));
    site.serve(behindLogin(html()), '/');
    await site.check();
    expect([await site.open(), await site.versions()]).toMatchObject([[], [{ status: 200 }]]);
  });

  it("takes the site's headers to the site alone", async () => {
    const other = await rig.server(CLOSED);
    const site = await rig.site(
      { headers: { 'X-Pass': 'sesame' }, pinned: ['/out'] },
      `${OPEN}Sitemap: ${other.origin}/map.xml`,
    );
    site.serve(html(`<script src="${other.origin}/app.js"></script>`), '/');
    site.serve({ status: 302, headers: { location: `${other.origin}/in` } }, '/out');
    await site.check();
    const passes = ({ requests }) => new Set(requests.map(({ headers }) => headers['x-pass']));
    expect([passes(site), passes(other)]).toEqual([new Set(['sesame']), new Set([undefined])]);
    expect(new Set(other.requests.map(({ path }) => path))).toEqual(
      new Set(['/map.xml', '/in', '/robots.txt']),
    );
  });
});
