import { expect, test } from 'vitest';
import { visit } from '../support/browser.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

async function book(page, fields) {
  const field = (label) => page.getByLabel(label).filter({ visible: true });
  for (const [label, value] of Object.entries(fields))
    await (label === 'Repeats' ? field(label).selectOption(value) : field(label).fill(value));
  await press(page, 'Book the window');
}

describeDashboard('maintenance windows', ({ api, watch, open }) => {
  test("are booked for a site and a tag in the browser's time zone, and from an outage", async () => {
    const site = await watch();
    await api('PATCH', site.path, { tags: ['shops'] });
    const page = await open(site.path, { timezoneId: 'Europe/Berlin' });
    await press(page, 'Snooze');
    await press(page, 'Book a maintenance window…');
    await book(page, { Starts: '2020-07-05T02:00', Length: '2', Repeats: 'week' });
    await sees(page, 'The start is in the past');
    await book(page, { Starts: '2099-07-05T02:00' });
    await sees(page, /maintenance on 5 Jul 2099, 02:00/);

    await visit(page, '/settings/maintenance');
    await book(page, { Tag: 'Shops', Starts: '2099-08-01T22:00', Length: '1.5', 'Time zone': 'Asia/Tokyo' });
    await sees(page, '2099-08-01 22:00-23:30 Asia/Tokyo');

    await visit(page, `${site.path}/settings#windows`);
    await sees(page, 'For the tag Shops');
    await page.getByLabel('Remove Sun 02:00-04:00 Europe/Berlin from 2099-07-05').click();
    await sees(page, 'Removed the window');
    expect((await api('GET', site.path)).windows).toEqual([]);

    await site.check({ status: 503 });
    await visit(page, '/inbox');
    await press(page, 'Planned maintenance');
    await book(page, { Length: '1' });
    await sees(page, 'snoozed until');
    await visit(page, `${site.path}/versions`);
    await page.getByTitle(/^Maintenance from/).waitFor();
  });
});
