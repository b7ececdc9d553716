import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startArchive } from '../support/archive.ts';
import {
  axeViolations,
  describeInBrowser,
  launchBrowser,
  openPage,
  overflow,
  PHONE,
  visit,
} from '../support/browser.ts';
import { startAnyService } from '../support/service.ts';
import { OPEN } from '../support/site.ts';
import { watchSite } from '../support/watched-site.ts';
import { downloaded, press, sees, signIn } from './dashboard.fixture.ts';

describeInBrowser('on the first day, on a phone', () => {
  let browser;
  afterAll(() => browser?.close());

  test('an owner finds out why traffic fell on 3 March, and what is wrong today', async () => {
    const archive = await startArchive();
    const service = await startAnyService({ env: { ARCHIVE_URL: archive.url } });
    onTestFinished(service.stop);
    browser = await launchBrowser();
    const site = await watchSite(service, `${OPEN}Noindex: /a\n`);
    archive.add(
      site,
      ['2024-01-01', OPEN],
      ['2024-03-02', `${OPEN}Disallow: /products/\n`],
      ['2024-03-11', OPEN],
    );
    const page = await openPage(browser, service.url, PHONE);
    const expectSound = async () =>
      expect([await overflow(page), await axeViolations(page)], page.url()).toEqual([0, []]);
    await signIn(page);

    await sees(page, 'Noindex does nothing');
    await page.getByRole('link', { name: 'See its pages' }).click();
    await page.getByRole('link', { name: 'History', exact: true }).click();
    await press(page, 'Import its past');
    await sees(page, '3 versions from the Wayback Machine');
    await sees(page.getByRole('list', { name: 'Versions' }), 'first captured');
    await expectSound();

    await page.getByRole('link', { name: 'Pages', exact: true }).click();
    const choose = (text) =>
      page
        .getByLabel('Choose a file')
        .setInputFiles({ name: 'Pages.csv', mimeType: 'text/csv', buffer: Buffer.from(text) });
    await choose('Top queries,Clicks\ntents,3\n');
    await sees(page, 'not of queries');
    await choose(
      `Top pages,Clicks\n${site.origin}/,350\n${site.origin}/products/7,650\nhttps://other.example/,1\n`,
    );
    await sees(page, '1 row on other sites');
    await expectSound();
    await page.route('**/urls?dryRun=false', (route) => route.abort(), { times: 1 });
    await press(page, 'Use this list');
    await press(page, 'Try again');
    await sees(page, 'Your list has 2 URLs, with 1,000 clicks');

    await page.getByRole('link', { name: 'History', exact: true }).click();
    await page.getByRole('link', { name: 'What was blocked' }).click();
    await page.getByLabel('From (UTC)').fill('2024-03-01');
    await page.getByLabel('To', { exact: true }).fill('2024-03-31');
    await press(page, 'Show');
    await sees(page, 'robots.txt kept Googlebot from 30 known URLs in this period, with 650 clicks (65%).');
    await sees(page.getByRole('list', { name: 'What happened' }), 'about 9 days');
    expect(String(await downloaded(page, 'Export as CSV'))).toContain(
      `"${site.origin}/products/7","Googlebot",650,216,1`,
    );
    await page.getByRole('link', { name: '/products/7' }).click();
    await sees(page.getByRole('list', { name: 'Verdicts' }), 'Blocked');
    await expectSound();
    await page.getByRole('link', { name: 'See the change' }).click();
    await sees(page, 'First captured by the Wayback Machine');
    expect(await page.locator('ins').allInnerTexts()).toEqual(['Disallow: /products/']);

    await page.getByRole('link', { name: 'robots.txt', exact: true }).click();
    await page.getByLabel('As it stood').fill('2024-03-03');
    await press(page, 'Show');
    await sees(page, 'Version -2');

    await page.getByRole('link', { name: 'Findings', exact: true }).click();
    await sees(page, 'worst first');
    await expectSound();
    await press(page, 'Dismiss');
    await sees(page, 'No findings');

    await visit(page, '/reports');
    await press(page, 'Make a read-only link');
    await page.getByRole('button', { name: 'Share the report on every site' }).click();
    const link = await page.locator('[href*="/report/"]').getAttribute('href');
    await expectSound();
    await page.context().clearCookies();
    await visit(page, link);
    await sees(page, site.name);
    expect(await page.getByRole('link').count()).toBe(0);
    await expectSound();
  });
});
