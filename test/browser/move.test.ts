import { expect, test } from 'vitest';
import { html, sitemapOf } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

describeDashboard('a move', ({ watch, open }) => {
  test('is set with one press on its incident, shows its URLs by outcome, and can be cleared', async () => {
    const site = await watch();
    const target = site.originAs('new.localhost');
    site.serve(sitemapOf(site.origin, ['/a', '/b']), '/sitemap.xml');
    site.serve(html(), '/*');
    await site.check();
    site.serve({ status: 404 }, '127.0.0.1 /b');
    site.serve(
      (request, response) => response.writeHead(301, { location: target + request.url }).end(),
      '127.0.0.1 /*',
    );
    await site.check();

    const page = await open(site.path, { viewport: { width: 360, height: 740 } });
    await press(page, 'This site has moved');
    await sees(page, `Watching the move to ${target}`);
    await press(page, 'Check now');
    await sees(page, 'answers HTTP 404 for /b, in place of a redirect');
    expect(await page.getByLabel('Indexable pages').count()).toBe(0);

    await page.getByRole('link', { name: 'Not found (404)', exact: true }).click();
    await sees(page.getByRole('table', { name: 'Old URLs', exact: true }), 'It answers HTTP 404.');
    expect(String(await downloaded(page, 'Export 1 URL as CSV'))).toContain('/b","missing"');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await page.getByRole('link', { name: 'the later history' }).click();
    await sees(page, 'Moved here from');
    await page.getByRole('link', { name: 'the earlier history' }).click();
    await page.waitForURL(`${site.path}/history`);

    await page.getByRole('navigation', { name: 'This site' }).getByText('Settings').click();
    await press(page, 'Move');
    page.on('dialog', (dialog) => dialog.accept());
    await press(page, 'Clear the move');
    await sees(page, 'The move is cleared.');
  });
});
