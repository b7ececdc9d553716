import { expect, test } from 'vitest';
import { CLOSED } from '../support/site.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

/** Keeps matching requests from the server until `release`. */
async function hold(page, pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

/** Gives the page the chance to do the wrong thing. */
const linger = (page) => page.waitForTimeout(1000);

describeDashboard('a click on a link whose page is slow to come', ({ watch, open }) => {
  test.for([
    { from: '/sites/ID', button: 'Check now' },
    { from: '/sites/ID/settings', button: 'Save settings' },
    { from: '/settings/keys', button: 'Create', name: 'A key' },
  ])('outlasts the answer to $button, and the next page stays live', async ({ from, button, name }) => {
    const site = await watch();
    const page = await open(from.replace('ID', site.id));
    const [answer, arrive] = [await hold(page, /\?\/\w+$/), await hold(page, /\/inbox\/__data/)];
    if (name) await page.getByLabel('Name').fill(name);
    await press(page, button);
    await page.getByRole('link', { name: 'Inbox' }).click();
    await linger(page);
    await Promise.all([page.waitForResponse(/\?\/\w+$/), answer()]);
    await linger(page);
    arrive();

    await sees(page, 'No open incidents');
    await site.check(CLOSED);
    await sees(page.getByRole('list', { name: 'Incidents' }), `blocked from all of ${site.name}`);
  });

  test('outlasts a search that was typed just before', async () => {
    await watch();
    await watch();
    const page = await open('/');
    const arrive = await hold(page, /\/inbox\/__data/);
    await page.getByLabel('Search sites').evaluate((box) => {
      box.value = '127';
      box.dispatchEvent(new Event('input', { bubbles: true }));
      document.querySelector('a[href="/inbox"]').click();
    });
    await linger(page);
    arrive();

    await sees(page, 'No open incidents');
    expect(new URL(page.url()).search).toBe('');
  });
});
