import { expect, onTestFinished, test } from 'vitest';
import { axeViolations, describeInBrowser, launchBrowser, openPage, visit } from '../support/browser.ts';
import { until } from '../support/process.ts';
import { OWNER, startService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { press, sees } from './dashboard.fixture.ts';

describeInBrowser('a first start', () => {
  test('leads from the printed link to an owner, a site, a block, its mail and the timeline', async () => {
    const [smtp, site, browser] = await Promise.all([startSmtp(), startSite(), launchBrowser()]);
    const service = await startService({ smtp, owner: false });
    onTestFinished(() => Promise.all([browser.close(), service.stop(), smtp.close(), site.close()]));
    const page = await openPage(browser, service.url);

    await visit(page, await until(service.setupLink));
    await page.getByLabel('Mail address').fill(OWNER.email);
    await page.getByLabel('Password').fill(OWNER.password);
    await press(page, 'Create the owner');
    await sees(page, 'Watch your first site');
    expect(await axeViolations(page)).toEqual([]);

    await page.getByLabel('Domain to watch').fill('not a domain');
    await press(page, 'Watch site');
    await sees(page, 'This is not a domain or URL');
    await page.getByLabel('Domain to watch').fill(`${site.origin}/some/page?x=1`);
    await press(page, 'Watch site');
    await sees(page, 'Who may crawl');
    await sees(page.getByRole('listitem').filter({ hasText: 'Bingbot' }), 'Disallow: /basket/');

    site.serve(CLOSED);
    await press(page, 'Check now');
    await sees(page.getByRole('article'), `Googlebot and Bingbot are blocked from all of ${site.name}`);
    await page.getByRole('link', { name: 'History' }).click();
    await sees(page, 'Access over time');
    expect(await page.getByRole('list', { name: 'Versions' }).getByRole('link').allInnerTexts()).toEqual([
      expect.stringMatching(/v2[^]*Critical/),
      expect.stringMatching(/v1[^]*First/),
    ]);
    await sees(page, /^Open, except some paths from .*; Closed from/);

    const mail = await until(() => smtp.about(site)[0]);
    await visit(page, mail.text.match(/http\S+\/incidents\/\S+/)[0]);
    await page.getByRole('link', { name: 'See the change' }).click();
    await sees(page, 'Effect per crawler');
    expect(await page.locator('del, ins').allInnerTexts()).toEqual(['Disallow: /basket/', 'Disallow: /']);
  });
});
