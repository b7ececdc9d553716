import { expect, test } from 'vitest';
import { PHONE, visit } from '../support/browser.ts';
import { CLOSED, html } from '../support/site.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

const WORDPRESS = 'User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n';
const NO_ABOUT = `${WORDPRESS}Disallow: /about\n`;
const SCREENS = [{ width: 1280, height: 720 }, PHONE.viewport];

// No mail server is set, so each page also has to find room for saying so.
describeDashboard('the owner of one site', ({ api, watch, open }) => {
  const after = (change) => async () => {
    const site = await watch(WORDPRESS);
    await change(site);
    return site;
  };

  test.each([
    ['is fine', () => watch(WORDPRESS), ['All is well: Googlebot and Bingbot can crawl and index this site']],
    [
      'is wholly blocked',
      after((site) => site.check(CLOSED)),
      [
        'are blocked from all of',
        'Blocked by robots.txt',
        'Line 2, Disallow: /,',
        'Fix, checked against the same URLs',
      ],
    ],
    ['has a warning', after((site) => site.check(NO_ABOUT)), ['Line 4, Disallow: /about', 'remove line 4']],
    [
      'has two faults',
      after(
        (site) => (site.serve(html('<meta name="robots" content="noindex">'), '/'), site.check(NO_ABOUT)),
      ),
      ["Excluded by 'noindex' tag", 'has a meta tag', 'remove noindex', /Also:.*blocked from/s],
    ],
    [
      'is down',
      after((site) => site.check({ status: 503 })),
      ['stops Google crawling it', 'answers HTTP 503', 'have robots.txt answer 200'],
    ],
    [
      'has only a finding',
      () => watch(NO_ABOUT),
      ['1 problem to look at', 'or dismiss the finding', 'Line 4'],
    ],
    [
      'is paused',
      after((site) => api('PATCH', site.path, { paused: true })),
      ['would go unnoticed', 'Resume it'],
    ],
  ])('learns without scrolling that it %s', async (state, arrange, phrases) => {
    const site = await arrange();
    const page = await open('/');
    for (const path of ['/', site.path]) {
      await visit(page, path);
      for (const screen of SCREENS) {
        await page.setViewportSize(screen);
        for (const phrase of phrases) {
          const { y, height } = await page.getByText(phrase).first().boundingBox();
          expect(y + height, `${phrase} on ${path}, ${screen.width} wide`).toBeLessThanOrEqual(screen.height);
        }
      }
      expect(await page.getByText('All is well').count()).toBe(Number(state === 'is fine'));
      expect(await page.getByRole('checkbox').or(page.getByLabel('Search sites')).count()).toBe(0);
    }
  });

  test('gets the list with a second site', async () => {
    const { name } = await watch();
    const page = await open('/');
    await page.getByLabel('Domain to watch').fill(`http://shop.localhost:${name.split(':')[1]}`);
    await press(page, 'Watch site');
    await page.waitForURL(/sites/);
    await page.getByRole('link', { name: 'Sites', exact: true }).click();
    await page.getByLabel('Search sites').waitFor();
    expect(await page.getByRole('rowheader').count()).toBe(2);
  });

  test('reads that /wp-admin/ is one path, and sees nothing open once the whole site is blocked', async () => {
    const site = await watch(WORDPRESS);
    const page = await open(site.path);
    await sees(page.getByRole('listitem').filter({ hasText: 'Bingbot' }), 'Open, except 1 path');
    await visit(page, '/ai');
    await page.getByTitle('GPTBot: Open, except 1 path').waitFor();

    await site.check(CLOSED);
    for (const path of [site.path, `${site.path}/versions`, `${site.path}/versions/2`, '/ai']) {
      await visit(page, path);
      expect(await page.locator('.access.closed, .bar.blocked').count(), path).toBeGreaterThan(0);
      expect(await page.locator(':is(li, td) .access.open, .bar.open').count(), path).toBe(0);
    }
  });

  test('gives a user name and password, and the site gets them as Basic authentication', async () => {
    const site = await watch();
    const page = await open(`${site.path}/settings`);
    await page.getByLabel('User name').fill('me');
    await page.getByLabel('Password').fill('pä:ss ');
    await press(page, 'Save settings');
    await sees(page, 'An Authorization header is saved');
    expect(await page.getByLabel('Password').inputValue()).toBe('');
    await site.check();
    expect(site.requests.at(-1).headers.authorization).toBe('Basic bWU6cMOkOnNzIA==');
  });
});
