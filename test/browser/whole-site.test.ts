import { expect, onTestFinished, test } from 'vitest';
import { axeViolations, overflow, PHONE, visit } from '../support/browser.ts';
import { CLOSED, html, OPEN, sitemapOf, startSite } from '../support/site.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

const reply = (response, { status = 200, headers, body = '' }) =>
  response.writeHead(status, headers).end(body);
const pathsIn = (section) => Array.from({ length: 6 }, (_, n) => `/${section}/${n}`);
const watchedOn = (page) => page.getByRole('region', { name: 'What is watched' });

async function started(robots) {
  const site = await startSite(robots);
  onTestFinished(site.close);
  return site;
}

describeDashboard('the whole site', ({ api, watch, open }) => {
  test('add, replace and remove one header, without typing the others', async () => {
    const site = await watch(OPEN, { headers: { 'X-Pass': 'one', Cookie: 'a=1' } });
    const page = await open(`${site.path}/settings`);
    async function save(notice) {
      await Promise.all([page.waitForResponse(/\?\/save/), press(page, 'Save settings')]);
      await sees(page, notice);
      await page.locator('form[aria-busy]').waitFor({ state: 'detached' });
    }
    async function sent() {
      await site.check();
      const { headers } = site.requests.findLast(({ path }) => path === '/robots.txt');
      return [headers['x-pass'], headers.cookie, headers.authorization];
    }

    await save('Nothing was changed.');
    await page.getByLabel('Name of a header to add').fill('Host');
    await page.getByLabel('Value of a header to add').fill('Basic dXNlcg==');
    await save('Host cannot be set');
    await page.getByLabel('Name of a header to add').fill('Authorization');
    await page.getByLabel('New value of X-Pass').fill('two');
    await save('Saved.');
    expect(await sent()).toEqual(['two', 'a=1', 'Basic dXNlcg==']);
    for (const label of ['New value of X-Pass', 'New value of Authorization', 'Value of a header to add'])
      expect(await page.getByLabel(label).inputValue(), label).toBe('');

    await page.getByLabel('Remove Cookie').check();
    await save('Saved.');
    expect(await sent()).toEqual(['two', undefined, 'Basic dXNlcg==']);
    for (const askAsCrawler of [true, false]) {
      await page.getByLabel('Ask as a crawler').setChecked(askAsCrawler);
      await save('Saved.');
      await save('Nothing was changed.');
      expect(await api('GET', site.path)).toMatchObject({
        askAsCrawler,
        headers: ['Authorization', 'X-Pass'],
      });
    }
    expect(await axeViolations(page)).toEqual([]);
  });

  test('the overview says what is watched, and what could not be seen', async () => {
    const [site, cdn, down] = await Promise.all([started(), started(CLOSED), started({ status: 503 })]);
    const port = site.name.split(':')[1];
    const [typed, twin] = [`http://shop.localhost:${port}`, `http://www.shop.localhost:${port}`];
    const serve = (answer, path) =>
      site.serve((request, response) => {
        const moved = { status: 301, headers: { location: twin + path } };
        reply(response, request.headers.host.startsWith('www.') ? answer : moved);
      }, path);
    const [products, news, help] = ['products', 'news', 'help'].map(pathsIn);
    const images = `<url><loc>${twin}/</loc><image:image><image:loc>${twin}/hero.jpg</image:loc></image:image></url>`;
    const map = sitemapOf(twin, [...products, ...news, ...help]);
    serve({ body: `${OPEN}Sitemap: ${twin}/map.xml\nSitemap: ${twin}/gone.xml\n` }, '/robots.txt');
    serve({ ...map, body: map.body.replace('</urlset>', `${images}</urlset>`) }, '/map.xml');
    const scripts = [cdn, down].map(({ origin }) => `<script src="${origin}/app.js"></script>`).join('');
    serve(html(`${scripts}<link rel="icon" href="/icon.png">`), '/');
    for (const path of products) serve(html(), path);
    for (const path of news) serve(html('<meta name="robots" content="noindex">'), path);
    for (const path of help) serve({ status: 403 }, path);
    const { id } = await api('POST', '/sites', {
      url: typed,
      pinned: ['/pricing'],
      headers: { 'X-Pass': 'a' },
    });
    expect(await api('POST', `/sites/${id}/check`)).toMatchObject({ origin: typed, twin });

    const page = await open(`/sites/${id}#watched`, PHONE);
    const watched = watchedOn(page);
    await sees(watched, `${typed} redirects to ${twin}, which is monitored in its place.`);
    await sees(watched, '19 URLs are watched. 1 sitemap could not be read.');
    await sees(watched, 'There is a problem with /pricing.');
    await sees(watched, 'There is a problem with /news/ and /help/.');
    await sees(watched, `The robots.txt of ${down.name} could not be read.`);
    await sees(watched, 'Requests carry X-Pass.');
    expect(await watched.getByRole('listitem').count()).toBe(0);
    for (const topic of ['Sitemaps', 'Pages', 'Sections', 'Other hosts']) await press(watched, topic);
    const detail = (text) => watched.getByRole('listitem').filter({ hasText: text });
    await sees(detail('/products/'), 'Nothing in it keeps it out of search.');
    await sees(detail(cdn.origin), 'Disallow: /, blocks 1 style, script or icon for Googlebot and Bingbot.');
    await sees(detail(down.origin), '503');
    expect([await overflow(page), await axeViolations(page)]).toEqual([0, []]);

    await page.setViewportSize({ width: 1280, height: 800 });
    await visit(page, `/sites/${id}/urls`);
    await sees(page.getByRole('row').filter({ hasText: '/icon.png' }), 'Icon');
    await sees(page.getByRole('row').filter({ hasText: '/hero.jpg' }), 'Sitemap image');
    const urls = [`${typed}/basket/1`, `${twin}/basket/1`];
    const tested = await api('POST', `/sites/${id}/test`, { file: OPEN, urls, crawlers: ['Googlebot'] });
    expect(tested).toMatchObject({ elsewhere: [], verdicts: [{ allowed: false }, { allowed: false }] });
    expect(await api('PATCH', `/sites/${id}`, { pinned: [`${twin}/a`] })).toMatchObject({ pinned: ['/a'] });
  });

  test('a list of known URLs that is a sample says so', async () => {
    const site = await watch();
    const files = ['a', 'b', 'c'];
    const entries = files.map((name) => `<sitemap><loc>${site.origin}/${name}.xml</loc></sitemap>`);
    site.serve(`<sitemapindex>${entries.join('')}</sitemapindex>`, '/sitemap.xml');
    for (const name of files) {
      const paths = Array.from({ length: 20_000 }, (_, n) => `/${name}/${n}`);
      site.serve(sitemapOf(site.origin, paths), `/${name}.xml`);
    }
    await site.check();
    const page = await open(`${site.path}#watched`);
    await sees(watchedOn(page), /A sample of [\d,]+ of about 60,000 URLs is watched/);
    await sees(page.getByRole('region', { name: 'Indexable pages' }), 'These counts are of a sample');
    await visit(page, `${site.path}/urls`);
    await sees(page, /These counts are of a sample:\s+[\d,]+\s+of\s+about 60,000/);
  });

  test('nothing is green about a site that refuses every request', async () => {
    const site = await started({ status: 403 });
    for (const path of ['/', '/sitemap.xml']) site.serve({ status: 403 }, path);
    const { id } = await api('POST', '/sites', { url: site.origin });
    await api('POST', `/sites/${id}/check`);
    const page = await open(`/sites/${id}#watched`);
    await sees(watchedOn(page), 'There is a problem with the home page.');
    expect(await page.locator('main .tone-good').count()).toBe(0);
    await visit(page, `/sites/${id}/versions/${(await api('GET', `/sites/${id}`)).latestVersion}`);
    await sees(page, 'The site refuses both robots.txt and the home page (HTTP 403)');
  });

  test('a crawler that robots.txt allows and the firewall refuses is shown as both', async () => {
    const site = await watch(OPEN, { aiPolicy: { 'ai-search': 'allow' } });
    site.serve((request, response) => {
      reply(response, /PerplexityBot/.test(request.headers['user-agent']) ? { status: 403 } : html());
    }, '/');
    site.serve((request, response) => {
      reply(response, { body: /bingbot/.test(request.headers['user-agent']) ? CLOSED : OPEN });
    });
    await api('PATCH', site.path, { askAsCrawler: true });
    await site.check();
    const page = await open(site.path, PHONE);
    const asked = page.getByRole('region', { name: 'Asked as a crawler' });
    const rowOf = (crawler) => asked.getByRole('row').filter({ hasText: crawler }).innerText();
    expect(await rowOf('PerplexityBot')).toMatch(
      /The home page is refused: HTTP 403.*Open, except 1 path.*Refused/s,
    );
    expect(await rowOf('Googlebot')).toMatch(/Open, except 1 path.*Served/s);
    expect(await rowOf('Bingbot')).toMatch(/other rules.*Its own.*Differs/s);
    await sees(asked, 'A refusal proves little');
    expect([await overflow(page), await axeViolations(page)]).toEqual([0, []]);

    await visit(page, '/ai');
    await sees(page, '1 refused');
    await sees(page, 'A refusal proves little');
    expect(await page.locator('td:has(.answer)').getAttribute('title')).toBe(
      'PerplexityBot: Open, except 1 path (Disallow: /basket/). The home page is refused: HTTP 403.',
    );

    await api('PATCH', site.path, { askAsCrawler: false });
    expect((await api('GET', '/ai-access')).items[0].crawlerAnswers).toEqual([]);
  });
});
