import { expect, test } from 'vitest';
import { visit } from '../support/browser.ts';
import { CLOSED, html, OPEN } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

const tab = (page, name) => page.getByRole('main').getByRole('link', { name, exact: true }).click();

describeDashboard('the pages of a site', ({ api, watch, open }) => {
  test('explain a change above its text, and compare any two versions', async () => {
    const site = await watch();
    await site.check(`${OPEN}Disallow: /cart/\n`);
    await site.check(`${OPEN}Disallow: /cart/\nDisallow: /p\n`);
    const page = await open(`${site.path}/versions/3`);
    await sees(page.getByRole('article'), 'change line 4 to Disallow: /p/');
    await sees(page, 'Newly blocked: 30 of 32 URLs');
    await sees(page, 'Made-up example: /p');
    await sees(page.getByRole('term'), '/products/');
    expect(await page.locator('ins').allInnerTexts()).toEqual(['Disallow: /p']);

    await page.getByLabel('From version').fill('1');
    await press(page, 'Compare');
    await sees(page, '2 lines added');
    await page.getByRole('link', { name: 'Side by side' }).click();
    await page.waitForURL(/from=1&view=split/);
    expect(await page.getByText('User-agent: *', { exact: true }).and(page.locator('.same')).count()).toBe(2);

    expect(String(await downloaded(page, 'Download as served'))).toBe(
      `${OPEN}Disallow: /cart/\nDisallow: /p\n`,
    );
  });

  test('never show an outage as an emptied file', async () => {
    const site = await watch();
    await site.check({ status: 503, body: 'Down' });
    const page = await open(`${site.path}/versions/2`);
    await sees(page, 'The rules are unknown during an outage');
    expect(await page.locator('del').count()).toBe(0);
    await tab(page, 'robots.txt');
    await sees(page, 'Disallow: /basket/');
    await tab(page, 'History');
    await sees(page, /^Unreachable from/);
    await tab(page, 'Overview');
    await sees(page, 'Disallow: /basket/');
  });

  test('fold changes of no effect, and show the latest bytes with their findings and dates', async () => {
    const site = await watch(`${OPEN}Dissalow: /x\n`);
    for (const build of [1, 2, 3]) await site.check(`${OPEN}Dissalow: /x\n# build ${build}\n`);
    const page = await open(`${site.path}/versions`, { timezoneId: 'Pacific/Kiritimati' });
    await sees(page, '3 changes with no effect');
    const { seenAt } = await api('GET', `${site.path}/versions/1`);
    const there = new Date(seenAt).toLocaleTimeString('en-GB', {
      timeZone: 'Pacific/Kiritimati',
      timeStyle: 'short',
    });
    await sees(page.getByRole('link', { name: 'First version' }), there);

    await tab(page, 'robots.txt');
    await sees(page.locator('#line-3'), 'forgiven-typo');
    await sees(page.locator('#line-4'), '# build 3');
    expect(await page.locator('#line-4 a').getAttribute('href')).toBe(`${site.path}/versions/2`);
  });

  test('stay small for a 500 KiB file', async () => {
    const rules = (name) => Array.from({ length: 20_500 }, (_, n) => `Disallow: /${name}/${n}/\n`).join('');
    const site = await watch(`User-agent: *\n${rules('folder')}`);
    await site.check(`User-agent: *\n${rules('binder')}`);
    const page = await open(`${site.path}/versions/2`);
    await sees(page, '1 to 500 of 41,001 rows');
    expect(await page.locator('*').count()).toBeLessThan(5000);
    await tab(page, 'robots.txt');
    await page.getByLabel('Find in the file').fill('/20000/');
    await sees(page.locator('#line-20002'), '/binder/20000/');

    await tab(page, 'Try a change');
    await sees(page, 'This is the live file');
    await page.getByLabel('Draft of robots.txt').press('Control+Home');
    await page.keyboard.insertText(CLOSED);
    await sees(page, 'This draft would cause a problem');
  });

  test('try a change in the browser alone, and apply the fix', async () => {
    const site = await watch();
    const page = await open(`${site.path}/try`);
    await sees(page, 'This is the live file');
    await page.context().setOffline(true);
    const draft = page.getByLabel('Draft of robots.txt');
    await draft.fill(`${OPEN}Disallow: /p\n`);
    await page.getByLabel('URLs or paths').fill(`${site.origin}/products/7`);
    await page.getByLabel('Crawlers').fill('GPTBot');
    await sees(page, 'Newly blocked: 30 of 32 URLs');
    await sees(page.getByRole('list', { name: 'Verdicts' }), /Blocked\s*\/products\/7 for GPTBot[^]*Line 3/);

    await press(page, 'Apply the fix');
    await sees(page, 'No new problem');
    await page.context().setOffline(false);
    await visit(page, `${site.path}/try`);
    await sees(page, 'No new problem');
    expect(await draft.inputValue()).toBe(`${OPEN}Disallow: /p/\n`);
    await sees(page.getByRole('list', { name: 'Verdicts' }), '/products/7 for GPTBot');
  });

  test('save settings, refuse bad ones by name, and show what a pinned page says', async () => {
    const site = await watch();
    site.serve(html('<meta name="robots" content="noindex">'), '/about');
    const page = await open(`${site.path}/settings`);
    await page.getByLabel('Pinned URLs').fill('https://other.example/about');
    await page.getByLabel('Check every').selectOption('1 h');
    await page.getByLabel('AI search').selectOption('Allow');
    await press(page, 'Save settings');
    await sees(page.getByRole('alert'), 'other.example');
    await page.getByLabel('Pinned URLs').fill('/about\n\n');
    await page.waitForResponse(/__data/);
    await press(page, 'Save settings');
    await sees(page, 'Saved.');
    const saved = { pinned: ['/about'], intervalSeconds: 3600, aiPolicy: { 'ai-search': 'allow' } };
    expect(await api('GET', site.path)).toMatchObject(saved);

    site.serve({ status: 500 }, '/sitemap.xml');
    await site.check();
    await tab(page, 'Overview');
    await press(page, 'What is watched');
    const watched = page.getByRole('region', { name: 'What is watched' });
    await press(watched, 'Pages');
    await sees(watched.getByRole('listitem').filter({ hasText: '/about' }), 'It has a meta tag that says');
    await press(watched, 'Sitemaps');
    await sees(watched.getByRole('listitem').filter({ hasText: 'sitemap.xml' }), '500');
    await tab(page, 'Pages');
    await sees(page, '32 pages, for Googlebot');
  });

  test('say which siblings answer, and add one in a click', async () => {
    const { name } = await watch();
    const port = name.split(':')[1];
    const { id } = await api('POST', '/sites', { url: `http://shop.localhost:${port}`, tags: ['shops'] });
    const page = await open(`/sites/${id}#watched`);
    await press(page, 'Test them');
    await sees(page, 'Serves a robots.txt of its own');
    await press(page, 'Watch');
    await page.getByRole('link', { name: 'Watched', exact: true }).waitFor();
    const [added] = (await api('GET', '/sites')).items;
    expect(added).toMatchObject({ origin: `http://www.shop.localhost:${port}`, tags: ['shops'] });
  });
});
