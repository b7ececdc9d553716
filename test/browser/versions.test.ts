import { expect, onTestFinished, test } from 'vitest';
import { visit } from '../support/browser.ts';
import { CLOSED, html, OPEN, sitemapOf, startSite } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: 'Just a moment' };
const plain = (prose) => prose.replaceAll('`', '');

describeDashboard('versions and known URLs', ({ api, watch, open }) => {
  const change = (before, after, settings) => async () => {
    const site = await watch(before, settings);
    await site.check(after);
    return site;
  };
  async function pinBlocked() {
    const site = await watch();
    await api('PATCH', site.path, { pinned: ['/basket/view'] });
    await site.check();
    return site;
  }
  async function dropSitemap() {
    const site = await watch();
    await site.check(`${OPEN}Sitemap: ${site.origin}/sitemap.xml\n`);
    await site.check(OPEN);
    return site;
  }
  async function alternate() {
    const site = await watch();
    site.serve([CLOSED, OPEN]);
    for (let n = 0; n < 6; n++) await site.check();
    return site;
  }
  const incidentsOf = async (site) => (await api('GET', `/incidents?site=${site.id}&state=open`)).items;
  const cardOf = (page, { id }) =>
    page.getByRole('article').filter({ has: page.locator(`[href="/incidents/${id}"]`) });

  test.each([
    ['a block', 'site-blocked', change(OPEN, CLOSED)],
    ['a block at the first check', 'site-blocked', () => watch(CLOSED)],
    ['blocked URLs', 'urls-blocked', change(OPEN, `${OPEN}Disallow: /p\n`)],
    ['a newly pinned URL', 'urls-blocked', pinBlocked],
    ['an outage', 'unreachable', change(OPEN, { status: 503 })],
    ['a 404', 'rules-lost', change(OPEN, { status: 404 })],
    ['a challenge', 'blind', change(OPEN, CHALLENGE)],
    ['open staging', 'exposed', change(CLOSED, OPEN, { intent: 'closed' })],
    ['a lost sitemap', 'sitemap-lost', dropSitemap],
    [
      'a breach',
      'ai-policy',
      change(OPEN, `${OPEN}\nUser-agent: GPTBot\nDisallow: /\n`, { aiPolicy: { 'ai-training': 'allow' } }),
    ],
    ['alternating files', 'unstable', alternate],
  ])('the version page of %s has its cause, fix and actions', async (_, kind, arrange) => {
    const site = await arrange();
    const incident = (await incidentsOf(site)).find((each) => each.kind === kind);
    const page = await open(`${site.path}/versions/${incident.version}`);
    const card = cardOf(page, incident);
    await sees(card, plain(incident.report.cause));
    await sees(card, plain(incident.report.fix));
    expect(await page.getByRole('heading', { name: plain(incident.report.effect) }).count()).toBe(1);
    await press(card, 'Acknowledge');
    await sees(card, 'acknowledged');
    expect((await api('GET', `/incidents/${incident.id}`)).acknowledgedAt).not.toBeNull();
  });

  test('every version that an incident alerted on leads to it, and no other does', async () => {
    const site = await change(OPEN, `${OPEN}Disallow: /products/\n`, { pinned: ['/about'] })();
    await site.check(`${OPEN}Disallow: /products/\nDisallow: /about\n`);
    const [{ id }] = await incidentsOf(site);
    await site.check(OPEN);
    await site.check(`${OPEN}Disallow: /cart/\n`);
    const page = await open('/');
    const links = [];
    for (const version of [1, 2, 3, 4, 5]) {
      await visit(page, `${site.path}/versions/${version}`);
      links.push(await page.locator(`main [href="/incidents/${id}"]`).count());
    }
    expect(links).toEqual([0, 1, 1, 1, 0]);
    await expect(api('GET', '/incidents?version=2')).rejects.toThrow('A version needs its site');
  });

  test('a fix is offered only while its file is live', async () => {
    const site = await change(OPEN, CLOSED)();
    const [{ id }] = await incidentsOf(site);
    const page = await open(`${site.path}/versions/2`);
    await sees(page, 'Copy the fixed file');
    await sees(page, 'What to do');
    await sees(page, 'The home page: /');

    await site.check(`${OPEN}Disallow: /cart/\n`);
    for (const path of [`${site.path}/versions/2`, `/incidents/${id}`]) {
      await visit(page, path);
      await sees(page, 'Fix at the time');
      expect(await page.getByText(/Copy the fixed file|What to do/).count(), path).toBe(0);
    }
  });

  test('a download has the bytes that are on the screen', async () => {
    const site = await watch();
    const builds = ['1', '22', '333'].map((build) => `${OPEN}# build ${build}\n`);
    for (const build of builds) await site.check(build);
    const page = await open('/');
    for (const [path, shown] of [
      ['/file', builds[2]],
      ['/versions/2', builds[0]],
      ['/versions/2?from=2', builds[2]],
    ]) {
      await visit(page, site.path + path);
      await sees(page, shown.split('\n').at(-2));
      await sees(page, `${shown.length} bytes`);
      expect(String(await downloaded(page, 'Download as served')), path).toBe(shown);
    }
  });

  test.each([
    [503, 'robots.txt answers with a server error (HTTP 503)'],
    [403, 'The site refuses access to robots.txt (HTTP 403)'],
    [404, 'The site has no robots.txt (HTTP 404)'],
  ])('a new site that answers %i is said to, wherever it is shown', async (status, words) => {
    const site = await watch({ status });
    const page = await open('/?search=127');
    const row = await page.getByRole('row').filter({ hasText: site.name }).innerText();
    expect(row).toMatch(status === 503 ? 'unreachable' : `HTTP ${status}`);
    expect(row).not.toMatch(/New|No change|No file: /);
    for (const path of status === 503 ? ['/versions/1', '/file?version=1'] : ['', '/versions/1', '/file']) {
      await visit(page, site.path + path);
      await sees(page, words);
      expect(await page.getByText('has no robots.txt').count(), path).toBe(Number(status === 404));
    }
  });

  test('a new site that fails is not called new or unchanged while its incident waits', async () => {
    const site = await startSite({ status: 503 });
    onTestFinished(site.close);
    // Check now would open the incident at once. The schedule waits a minute.
    const { id } = await api('POST', '/sites', { url: site.origin });
    const page = await open('/?search=127');
    const row = page.getByRole('row').filter({ hasText: site.name });
    await sees(row, 'Failing');
    await sees(row, 'Unreachable: HTTP 503');
    await visit(page, `/sites/${id}`);
    await sees(page, /robots.txt answers.*HTTP 503/);
    expect(await page.getByText('New', { exact: true }).count()).toBe(0);
  });

  test('crawlers, made-up URLs, a sitemap index and a training preference are called what they are', async () => {
    const site = await watch(OPEN, { aiPolicy: { 'ai-training': 'allow' } });
    const entries = [1, 2, 3].map((n) => `<sitemap><loc>${site.origin}/${n}.xml</loc></sitemap>`);
    site.serve(`<sitemapindex>${entries.join('')}</sitemapindex>`, '/sitemap.xml');
    for (const n of [1, 2, 3]) site.serve(sitemapOf(site.origin, [`/page/${n}`]), `/${n}.xml`);
    site.serve(html(), '/page/*');
    const closedTo = (name) => `\nUser-agent: ${name}\nDisallow: /\n`;
    await site.check(
      `${OPEN}Disallow: /*wr=1\n${closedTo('Screaming Frog')}${closedTo('__usage_ai-training')}`,
    );
    const page = await open(`${site.path}/versions/2`);
    const effect = page.locator('section').filter({ hasText: 'Effect per crawler' });
    await sees(effect, 'Screaming Frog');
    await sees(effect, 'Made-up example: /examplewr=1');
    await visit(page, `${site.path}#watched`);
    await press(page, 'Sitemaps');
    await sees(page.getByRole('listitem').filter({ hasText: '/sitemap.xml' }), '3 sitemaps');
    const { report } = (await incidentsOf(site)).find(({ kind }) => kind === 'ai-policy');
    await visit(page, '/ai?breaching=on');
    const breaches = await page
      .locator('td.breach')
      .evaluateAll((cells) => cells.map(({ title }) => title.split(':')[0]));
    expect(breaches).toEqual(['__usage_ai-training']);
    expect(report.crawlers).toEqual(breaches);
  });

  test('known URLs are found by section, by full URL and by their letters', async () => {
    const site = await watch();
    const sections = Array.from({ length: 14 }, (_, n) => `/s${n}/page`);
    site.serve(
      sitemapOf(site.origin, ['/blog/1', '/blog/2', '/de/blog/3', '/de/über', ...sections]),
      '/sitemap.xml',
    );
    await site.check();
    const page = await open(`${site.path}/urls`);
    const lists = (paths) =>
      expect
        .poll(() => page.locator('tbody td:first-child').allInnerTexts(), { timeout: 30_000 })
        .toEqual(paths);
    const chip = (name) =>
      page.getByRole('list', { name: 'Sections' }).getByRole('link', { name, exact: true }).click();

    await chip('/blog/');
    await lists(['/blog/1', '/blog/2']);
    await press(page.getByRole('navigation', { name: 'More sections' }), 'Next');
    await chip('/s13/');
    await lists(['/s13/page']);
    await chip('All sections');
    await page.waitForURL(`${site.path}/urls`);
    await page.getByLabel('Find a URL').fill(`${site.origin}/blog/2`);
    await lists(['/blog/2']);
    await page.getByLabel('Find a URL').fill('über');
    await lists(['/de/%C3%BCber']);
    await page.getByLabel('Find a URL').fill('https://other.example/blog/2');
    await sees(page, 'That URL is on https://other.example');
  });
});
