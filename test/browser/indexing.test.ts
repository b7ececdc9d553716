import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { visit } from '../support/browser.ts';
import { html, sitemapOf, startSite } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

describeDashboard('whether pages can be indexed', ({ api, watch, open }) => {
  test('is counted on the overview, which leads to the URLs and their export', async () => {
    const site = await watch();
    site.serve(html('<meta name="robots" content="noindex">'), '/about');
    await site.check();
    site.serve(sitemapOf(site.origin, ['/', '/about', '/basket/1']), '/sitemap.xml');
    await site.check();

    const page = await open(site.path);
    await sees(page, '33 pages');
    await page.getByRole('link', { name: "1 Excluded by 'noindex' tag" }).click();
    await sees(page, 'It has a meta tag that says');
    expect(await page.getByRole('link', { name: '/about', exact: true }).getAttribute('href')).toBe(
      `${site.path}/inspect?url=%2Fabout&crawler=Googlebot`,
    );
    expect(parse(await downloaded(page, 'Export 1 URL as CSV'), { columns: true, bom: true })).toMatchObject([
      { url: `${site.origin}/about`, standing: 'noindex', robots_txt: 'allowed' },
    ]);

    await page.getByRole('link', { name: 'All URLs' }).click();
    await sees(page, 'Remembered: it left the sitemap on');
    await page.getByLabel('Reason').selectOption('blocked');
    await sees(page, 'Export 1 URL as CSV');
    await sees(page, 'It is blocked by line 2');
  });

  test('is read at a pace that can be set for one site or many', async () => {
    const site = await watch();
    const page = await open(`${site.path}/settings`);
    await page.getByLabel('Pages read a day').fill('1000');
    await press(page, 'Save settings');
    await sees(page, 'Saved.');
    expect(await api('GET', site.path)).toMatchObject({ pagesPerDay: 1000 });

    await visit(page, '/?search=127');
    await page.getByLabel(`Select http://${site.name}`).check();
    await press(page, 'Checks');
    await page.getByLabel('Pages read a day').fill('48');
    await press(page, 'Change checks');
    await sees(page, 'Changed 1 site');
    expect(await api('GET', site.path)).toMatchObject({ pagesPerDay: 48, intervalSeconds: 300 });
  });

  test('explains a warning that has no incident, which dismissing the finding ends', async () => {
    const site = await startSite();
    onTestFinished(site.close);
    const lost = Array.from({ length: 20 }, (_, n) => `/lost/${n}`);
    site.serve(sitemapOf(site.origin, ['/', ...lost]), '/sitemap.xml');
    const { id } = await api('POST', '/sites', { url: site.origin });
    expect(await api('POST', `/sites/${id}/check`)).toMatchObject({
      state: 'warning',
      graveFinding: expect.stringContaining('/lost/'),
    });

    const page = await open('/?state=warning');
    await sees(page, 'dismiss the finding');
    await visit(page, `/sites/${id}`);
    await sees(page, 'or dismiss the finding if it is intended');
    await press(page.locator('#findings'), 'Dismiss');
    await sees(page, /No (new )?problem/);
  });

  test('gives the time of announced maintenance', async () => {
    const site = await watch();
    await site.check({ status: 503, headers: { 'retry-after': '1800' } });
    const { state, maintenanceUntil } = await api('GET', site.path);
    expect(state).toBe('maintenance');

    const page = await open('/?state=maintenance');
    await sees(page, '1 maintenance');
    await sees(page, 'Announced maintenance until');
    await visit(page, site.path);
    await page.locator(`time[datetime="${maintenanceUntil}"]`).first().waitFor();
  });
});
