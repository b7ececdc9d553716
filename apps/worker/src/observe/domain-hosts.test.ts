import { schema } from '@robotswatch/db';
import { eq } from 'drizzle-orm';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, html, NOINDEX, redirectTo, sitemapOf } from '../worker.fixture.ts';

const [SHOP, STAGING] = ['shop.localhost', 'staging.shop.localhost'];
const linking = (...origins) => html(origins.map((origin) => `<a href="${origin}/a">`).join(''));

describeWorker("the other hosts of a site's domain", (rig) => {
  const hostsOf = async (site) =>
    (await site.evidence()).domainHosts.map(({ origin, page }) => `${new URL(origin).hostname} ${page}`);
  const openOf = async (site) =>
    (await rig.db.select().from(schema.findings).where(eq(schema.findings.siteId, site.id))).filter(
      ({ code }) => code === 'staging-open',
    );

  async function shop(settings) {
    const site = await rig.named(await rig.server(), SHOP, settings);
    site.serve(linking(site.originAs(STAGING), site.originAs('other.localhost')), `${SHOP} /`);
    return site;
  }

  it('are taken from its pages and sitemaps, and an open staging host is a finding until it is closed', async () => {
    const site = await shop({ headers: { 'x-key': 'open-sesame-4711' } });
    site.serve(sitemapOf(site.originAs('blog.shop.localhost'), ['/a']), '/sitemap.xml');
    await site.check();
    expect(await hostsOf(site)).toEqual([`${STAGING} /`, 'blog.shop.localhost null']);
    expect(await openOf(site)).toMatchObject([{ message: expect.stringContaining(STAGING) }]);
    expect(await site.incidents()).toEqual([]);
    const elsewhere = site.requests.filter(({ headers }) => !/^(www\.)?shop\./.test(headers.host));
    expect(
      new Set(elsewhere.map(({ headers }) => `${headers.host.split(':')[0]} ${headers['x-key']}`)),
    ).toEqual(new Set([`${STAGING} undefined`]));

    site.serve({ status: 502 }, `${STAGING} /`);
    await site.check();
    expect(await openOf(site)).toHaveLength(1);
    site.serve({ status: 401 }, `${STAGING} /`);
    await rig.pass(HOUR + 60, site);
    expect(await openOf(site)).toEqual([]);
  });

  it('is no finding if it is blocked, says noindex, or leads elsewhere or to a login', async () => {
    const site = await shop();
    const at = (name) => site.originAs(`${name}.shop.localhost`);
    site.serve(linking(...['dev', 'qa', 'uat', 'stg'].map(at)), `${SHOP} /`);
    site.serve(CLOSED, 'dev.shop.localhost /robots.txt');
    site.serve(NOINDEX, 'qa.shop.localhost /');
    site.serve(redirectTo(site.originAs(SHOP)), 'uat.shop.localhost /');
    site.serve({ status: 302, headers: { location: '/login' } }, 'stg.shop.localhost /');
    site.serve(html(), '/login');
    await site.check();
    expect((await site.evidence()).domainHosts.map(({ probe }) => probe.isOpen)).toEqual(
      Array(4).fill(false),
    );
  });

  it('has a staging host that is watched as open find itself, past a redirect to a language', async () => {
    const site = await rig.named(await rig.server(), STAGING);
    site.serve({ status: 302, headers: { location: '/en/' } }, '/');
    site.serve(html(), '/en/');
    await site.check();
    expect(await openOf(site)).toHaveLength(1);
  });

  it('are noticed on a page that is otherwise as it was', async () => {
    const site = await rig.named(await rig.server(), SHOP);
    site.serve(sitemapOf(site.originAs(SHOP), ['/post']), '/sitemap.xml');
    site.serve(html(), '/post');
    await site.check();
    await site.check();
    site.serve(linking(site.originAs('help.shop.localhost')), '/post');
    const before = site.fetches('/post');
    for (let turn = 0; turn < 24 && site.fetches('/post') === before; turn++) await rig.pass(300, site);
    expect(await hostsOf(site)).toEqual(['help.shop.localhost /post']);
  });
});
