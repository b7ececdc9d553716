import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, html, OPEN, until } from '../worker.fixture.ts';

describeWorker('another host', (rig) => {
  const needing = (cdn, build = 1) => html(`<script src="${cdn.origin}/js/app.${build}.js"></script>`);
  async function siteOn(cdn, settings) {
    const site = await rig.site(settings);
    site.serve(needing(cdn), '/');
    await site.check();
    return site;
  }

  it('is asked once an hour for all the sites that share it, and its block reaches each', async () => {
    const cdn = await rig.server();
    const sites = [await siteOn(cdn), await siteOn(cdn), await siteOn(cdn)];
    const [before, from] = [cdn.fetches(), rig.now()];
    await rig.advance(HOUR);
    for (const site of sites) await until(async () => (await site.evidence()).pagesAt > from);
    expect(cdn.fetches() - before).toBe(1);

    cdn.serve(CLOSED);
    await rig.advance(HOUR);
    for (const site of sites) await until(async () => String(await site.open()) === 'urls-blocked');
  });

  it('is told of once, through new file names, a rule spelt another way and an outage, and then its repair', async () => {
    const channel = await rig.channel();
    const cdn = await rig.server();
    const site = await siteOn(cdn);
    for (const [robots, build] of [
      [CLOSED, 1],
      [CLOSED, 2],
      [`${OPEN}Disallow: /js/`, 2],
      [{ status: 503 }, 3],
    ]) {
      cdn.serve(robots);
      site.serve(needing(cdn, build), '/');
      await site.check();
      expect(await site.open()).toEqual(['urls-blocked']);
    }
    cdn.serve(OPEN);
    await site.check();
    expect(await channel.sent()).toEqual([
      `Warning: crawlers are blocked from 1 file on ${cdn.name} that ${site.name} needs`,
      `Resolved: crawlers are no longer blocked on ${cdn.name} from what ${site.name} needs`,
    ]);
  });

  it('must block twice in a row', async () => {
    const cdn = await rig.server();
    const site = await siteOn(cdn);
    cdn.serve([CLOSED, OPEN]);
    await site.check();
    expect(await site.open()).toEqual([]);
  });

  it('that has always been closed is no news when the site starts to use it, or when it adds a rule', async () => {
    const counter = await rig.server(CLOSED);
    const site = await siteOn(await rig.server());
    site.serve(needing(counter), '/');
    await site.check();
    counter.serve(`${CLOSED}Disallow: /js/`);
    await site.check();
    expect(await site.incidents()).toEqual([]);
  });

  it('that a pinned page redirects to is critical if it blocks that page, even at the first look', async () => {
    const docs = await rig.server('User-agent: Googlebot\nDisallow: /latest/');
    const site = await rig.site({ pinned: ['/docs'] });
    site.serve({ status: 301, headers: { location: `${docs.origin}/latest/` } }, '/docs');
    await site.check();
    expect(await site.incidents()).toMatchObject([
      {
        kind: 'urls-blocked',
        severity: 'critical',
        report: { crawlers: ['Googlebot'], urls: [`${docs.origin}/latest/`] },
      },
    ]);
  });

  it("is news while a block in the site's own file is open, and the incident tells of both", async () => {
    const channel = await rig.channel();
    const cdn = await rig.server();
    const site = await siteOn(cdn, { pinned: ['/pricing'] });
    await site.check(`${OPEN}Disallow: /pricing`);
    cdn.serve(CLOSED);
    await site.check();
    expect((await site.incidents())[0].report).toMatchObject({
      effect: expect.stringContaining('/pricing'),
      note: expect.stringContaining(`Also: Googlebot and Bingbot are blocked from 1 file on \`${cdn.name}\``),
    });
    await site.check(OPEN);
    expect(await channel.sent()).toEqual([
      expect.stringContaining('/pricing'),
      expect.stringContaining(cdn.name),
      expect.stringMatching(/^Warning: .* \(\+1 resolved\)$/),
    ]);
    expect((await channel.deliveries()).at(-1).message.entries[0].effect).toContain(cdn.name);
  });
});
