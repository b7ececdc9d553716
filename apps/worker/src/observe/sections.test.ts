import { expect, it } from 'vitest';
import { describeWorker, HOUR, html, MINUTE, NOINDEX, pathsIn, sitemapOf } from '../worker.fixture.ts';

const SIZES = { '/news/': 60, '/shop/': 20, '/help/': 15, '/tags/': 5 };

describeWorker('a sampled section', (rig) => {
  const list = (site, sizes) =>
    site.serve(
      sitemapOf(
        site.origin,
        Object.entries(sizes).flatMap((entry) => pathsIn(...entry)),
      ),
      '/sitemap.xml',
    );
  const hide = (site, ...names) => names.forEach((name) => site.serve(NOINDEX, `${name}*`));

  async function watched(...hidden) {
    const site = await rig.site();
    list(site, SIZES);
    for (const name of Object.keys(SIZES)) site.serve(html(), `${name}*`);
    hide(site, ...hidden);
    await site.check();
    return site;
  }

  it('is found by the schedule alone, and its repair five minutes later', async () => {
    const site = await watched();
    hide(site, '/news/');
    await rig.pass(HOUR - MINUTE, site);
    expect(await site.incidents()).toMatchObject([{ kind: 'noindex', severity: 'critical' }]);
    site.serve(html(), '/news/*');
    await rig.pass(5 * MINUTE + 1, site);
    expect(await site.open()).toEqual([]);
  });

  it('is a finding if small at the first look, a warning if it turns, and critical with others that make a quarter', async () => {
    const channel = await rig.channel();
    const site = await watched('/tags/');
    expect(await site.incidents()).toEqual([]);
    hide(site, '/help/');
    await site.check();
    hide(site, '/shop/');
    await site.check();
    site.serve(html(), '/shop/*');
    await site.check();
    expect(await channel.sent()).toEqual([
      expect.stringMatching(/^Warning: .* the pages in \/help\/ of/),
      expect.stringMatching(/^Critical: .* the pages in \/help\/ and \/shop\//),
      expect.stringMatching(/^Warning: .* the pages in \/help\/ of .* \(\+1 resolved\)$/),
    ]);
  });

  it('is critical at the first look if it is large', async () => {
    expect(await (await watched('/news/')).incidents()).toMatchObject([{ severity: 'critical' }]);
  });

  it('is not judged by one page of it', async () => {
    const site = await watched();
    site.serve(NOINDEX, (await site.evidence()).plan.sections[0].samples[0]);
    await site.check();
    expect(await site.incidents()).toMatchObject([{ severity: 'warning', report: { urlCount: 1 } }]);
  });

  it('joins the home page in one alert when the whole site says noindex', async () => {
    const channel = await rig.channel();
    const site = await watched();
    hide(site, ...Object.keys(SIZES));
    site.serve(NOINDEX, '/');
    await site.check();
    expect(await channel.sent()).toEqual([
      `Critical: crawlers are told not to index the home page and the inner pages of ${site.name}`,
    ]);
  });

  it('stays an incident when the CMS drops it from the sitemap or it fails, and ends when it can be indexed', async () => {
    const site = await watched();
    const noindex = async () => (await site.incidents()).filter(({ kind }) => kind === 'noindex');
    hide(site, '/news/');
    list(site, { '/shop/': 20 });
    await site.check();
    for (const status of [503, 404]) {
      site.serve({ status }, '/news/*');
      await site.check();
      expect(await noindex()).toMatchObject([{ state: 'open', severity: 'critical', alerts: 1 }]);
    }
    site.serve(html(), '/news/*');
    await site.check();
    expect(await site.open()).toEqual(['sitemap-lost']);
  });
});
