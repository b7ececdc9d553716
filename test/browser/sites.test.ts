import { expect, test } from 'vitest';
import { until } from '../support/process.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

const rows = (page) => page.locator('tbody tr');
const rowOf = (page, site) => rows(page).filter({ has: page.locator(`a[href="${site.path}"]`) });
const hasRows = (page, count) => until(async () => (await rows(page).count()) === count, `${count} rows`);

describeDashboard('the list of sites', ({ api, watch, open }) => {
  test('brings a site that breaks to the top without a reload, and keeps what was being typed', async () => {
    const [, last] = [await watch(), await watch()].sort((a, b) => a.name.localeCompare(b.name));
    const page = await open('/');
    await page.getByLabel('Domain to watch').fill('half-typed');
    await last.check(CLOSED);
    await sees(rows(page).first(), `blocked from all of ${last.name}`);
    await sees(rows(page).first(), '1 unseen');
    expect(await page.getByLabel('Domain to watch').inputValue()).toBe('half-typed');

    const noted = page.waitForResponse('**/sites/seen');
    await rows(page).first().getByRole('rowheader').getByRole('link').click();
    await noted;
    await page.getByRole('link', { name: 'Sites', exact: true }).click();
    await sees(rows(page).first(), 'Critical');
    expect(await page.getByText('unseen').count()).toBe(0);
  });

  test('is searched from the keyboard, and filtered by state and tag', async () => {
    const [shop, broken] = [await watch(OPEN, { tags: ['shops'] }), await watch(CLOSED), await watch()];
    const page = await open('/');
    await page.keyboard.press('/');
    await page.keyboard.type(`${shop.origin.toUpperCase()}/page`);
    await hasRows(page, 1);
    await rowOf(page, shop).waitFor();
    await page.getByLabel('Search sites').fill('nothing');
    await page.getByRole('link', { name: 'Show all sites' }).click();
    await hasRows(page, 3);
    expect(await page.getByLabel('Search sites').inputValue()).toBe('');

    await page.getByRole('link', { name: '1 critical' }).click();
    await hasRows(page, 1);
    await rowOf(page, broken).waitFor();
    await page.getByLabel('Tag', { exact: true }).selectOption('shops');
    await sees(page, 'No site matches');
  });

  test('is paged on the server', async () => {
    const sites = [await watch(), await watch(), await watch()];
    const page = await open('/?limit=2');
    const names = await page.getByRole('rowheader').allInnerTexts();
    await page.getByRole('link', { name: 'Next page' }).click();
    await hasRows(page, 1);
    names.push(...(await page.getByRole('rowheader').allInnerTexts()));
    expect(names.map((name) => name.trim()).sort()).toEqual(sites.map(({ origin }) => origin).sort());
  });

  test('edits just the selected sites in bulk', async () => {
    const [a, b, other] = [await watch(OPEN, { tags: ['old'] }), await watch(), await watch()];
    const page = await open('/');
    for (const site of [a, b]) await rowOf(page, site).getByRole('checkbox').check();
    await press(page, 'Tags');
    await page.getByLabel('Add tags').fill('client a, eu');
    await page.getByLabel('Remove tags').fill('old');
    await press(page, 'Change tags');
    await sees(rowOf(page, b), 'client a');
    await press(page, 'Pause');
    await sees(rowOf(page, b), 'Paused');
    expect(await api('GET', a.path)).toMatchObject({ tags: ['client a', 'eu'], paused: true });
    expect(await api('GET', other.path)).toMatchObject({ tags: [], paused: false });

    await press(page, 'Remove');
    await press(page, 'Remove 2 sites');
    await page.getByRole('heading', { name: other.name }).waitFor();
  });

  test('takes a domain that is watched already to its page, and says so', async () => {
    const site = await watch();
    const page = await open('/');
    await page.getByLabel('Domain to watch').fill(site.name);
    await page.keyboard.press('Enter');
    await page.waitForURL(({ pathname }) => pathname === site.path);
    await sees(page, 'being watched already');
  });

  test('says so when the server stops answering, and catches up afterwards', async () => {
    const site = await watch();
    const page = await open('/?search=127');
    await page.context().setOffline(true);
    await sees(page, 'robotswatch does not answer');
    await site.check(CLOSED);
    await page.context().setOffline(false);
    await sees(rowOf(page, site), 'Critical');
    expect(await page.getByText('robotswatch does not answer').count()).toBe(0);
  });

  test('has a grid that marks breaches of an AI policy', async () => {
    const aiPolicy = { 'ai-search': 'allow' };
    const site = await watch(`${OPEN}\nUser-agent: PerplexityBot\nUser-agent: GPTBot\nDisallow: /\n`, {
      aiPolicy,
    });
    await watch(OPEN, { aiPolicy });
    const page = await open('/ai');
    await page.getByLabel('Breaches only').check();
    await hasRows(page, 1);
    const breaches = rowOf(page, site).getByRole('cell', { name: 'against policy' });
    expect(await breaches.getAttribute('title')).toBe('PerplexityBot: Closed, against policy');
  });

  test('counts the minor crawlers in the grid, and names those in breach', async () => {
    const site = await watch(`${OPEN}\nUser-agent: omgili\nUser-agent: PanguBot\nDisallow: /\n`, {
      aiPolicy: { 'ai-training': 'block' },
    });
    const page = await open(`/ai?search=${site.name}`);
    expect(await rowOf(page, site).getByRole('cell', { name: 'In breach' }).getAttribute('title')).toMatch(
      /^Closed to 2 of \d+ minor crawlers. In breach: FacebookBot, /,
    );
  });
});
