import { expect, test } from 'vitest';
import { OWNER } from '../support/service.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { describeDashboard, press, sees } from './dashboard.fixture.ts';

const focused = (page) => page.evaluate(() => document.activeElement.textContent.trim());

const bulkBar = (page) => page.getByRole('group', { name: 'Act on the selected incidents' });

async function tabTo(page, words) {
  for (let presses = 0; presses < 50 && (await focused(page)) !== words; presses++)
    await page.keyboard.press('Tab');
  expect(await focused(page)).toBe(words);
}

describeDashboard('the inbox', ({ api, watch, open }) => {
  test('acknowledges, snoozes and accepts, and the log says who did', async () => {
    const site = await watch(CLOSED);
    const page = await open('/inbox');
    await sees(page, 'Not sent');
    await press(page, 'Acknowledge');
    await sees(page.getByRole('list', { name: 'Incidents' }), 'acknowledged');
    await press(page, 'Snooze');
    await press(page, 'For 4 hours');
    await sees(page, 'snoozed until');
    await press(page, 'Accept');
    await press(page, 'Accept as intended');
    await sees(page, 'No open incidents');

    await page.getByRole('link', { name: 'Accepted' }).click();
    await page.getByRole('link', { name: /blocked from all/ }).click();
    await sees(page, `Accepted by ${OWNER.email}`);
    await sees(page, `Alert to ${OWNER.email}`);
    await page.getByRole('link', { name: 'Open the site' }).click();
    await sees(page, 'Accepted as intended:');
    for (const name of ['History', 'Activity']) await page.getByRole('link', { name, exact: true }).click();
    await sees(page, /Snoozed\s+until .*\s+by owner@example.com/);
    expect(await api('GET', site.path)).toMatchObject({ state: 'healthy' });
  });

  test('takes back an acceptance', async () => {
    const site = await watch(CLOSED);
    const [{ id }] = (await api('GET', '/incidents')).items;
    await api('POST', `/incidents/${id}/accept`);
    const page = await open('/inbox?state=accepted');
    await press(page, 'Reopen');
    await sees(page, 'No accepted incidents');
    expect(await api('GET', site.path)).toMatchObject({ state: 'critical' });
  });

  test('offers Reopen only while no other incident of the kind is open', async () => {
    const shut = (...names) => OPEN + names.map((name) => `\nUser-agent: ${name}\nDisallow: /\n`).join('');
    const site = await watch();
    await site.check(shut('Baiduspider'));
    const [{ id }] = (await api('GET', '/incidents')).items;
    await api('POST', `/incidents/${id}/accept`);
    await site.check(shut('Baiduspider', 'YandexBot'));
    const page = await open(`/incidents/${id}`);
    await sees(page, 'It can be reopened once');
    expect(await page.getByRole('button', { name: 'Reopen' }).count()).toBe(0);
    await site.check(shut('Baiduspider'));
    expect(await api('GET', `/incidents/${id}`)).toMatchObject({ mayReopen: true });
  });

  test('makes a block of an AI search crawler the policy', async () => {
    const site = await watch(OPEN, { aiPolicy: { 'ai-training': 'allow' } });
    await site.check(`${OPEN}\nUser-agent: PerplexityBot\nDisallow: /\n`);
    const [{ id }] = (await api('GET', '/incidents')).items;
    const page = await open(`/incidents/${id}`);
    await press(page, 'Make it the policy');
    await sees(page, 'now blocks AI search');
    expect((await api('GET', site.path)).aiPolicy).toEqual({ 'ai-training': 'allow', 'ai-search': 'block' });
    await site.check();
    expect(await api('GET', `/incidents/${id}`)).toMatchObject({ state: 'resolved' });
  });

  test("acknowledges one tag's incidents together", async () => {
    const [, , other] = [
      await watch(CLOSED, { tags: ['shop'] }),
      await watch(CLOSED, { tags: ['shop'] }),
      await watch(CLOSED),
    ];
    const page = await open('/inbox');
    await page.getByLabel('Tag').selectOption('shop');
    await page.waitForURL(/tag=shop/);
    await page.getByLabel('Select every incident').check();
    await sees(page, '2 incidents selected');
    await press(bulkBar(page), 'Acknowledge');
    await sees(page, 'no more reminders');
    const left = (await api('GET', '/incidents')).items.filter(({ acknowledgedAt }) => !acknowledgedAt);
    expect(left).toMatchObject([{ siteId: other.id }]);
  });

  test('accepts many, but not one that has got worse, nor a closed site as launched unless asked to', async () => {
    const noYandex = `${OPEN}\nUser-agent: Yandex\nDisallow: /\n`;
    const [worsens, stays] = [await watch(), await watch()];
    for (const site of [worsens, stays]) await site.check(noYandex);
    const staging = await watch(OPEN, { intent: 'closed' });
    const stillOpen = async (query = '') =>
      (await api('GET', `/incidents?state=open${query}`)).items.map(({ siteId }) => siteId);
    const page = await open('/inbox');
    await page.getByLabel('Select every incident').check();
    await worsens.check(CLOSED);
    await sees(page, 'worse since');
    await press(bulkBar(page), 'Accept');
    await press(page, 'Accept 3 incidents');
    await sees(
      page,
      /Accepted 1 incident .* gone wrong since you selected them: 1\. .* meant to be closed: 1/,
    );
    // The oldest has turned critical, and so comes first.
    expect(await stillOpen()).toEqual([worsens.id, staging.id]);
    expect(await stillOpen('&kind=exposed')).toEqual([staging.id]);

    await page.getByLabel('Kind').selectOption('exposed');
    await page.waitForURL(/kind=exposed/);
    await page.getByLabel('Select every incident').check();
    await press(bulkBar(page), 'Accept');
    await page.getByLabel(/as launched/).check();
    await press(page, 'Accept 1 incident');
    await sees(page, 'No incident matches');
    expect([await stillOpen(), (await api('GET', staging.path)).intent]).toEqual([[worsens.id], 'open']);
  });

  test('snoozes the sites of all that match, on other pages too', async () => {
    await Promise.all([watch(CLOSED), watch(CLOSED), watch(CLOSED), watch()]);
    const { next } = await api('GET', '/incidents?state=open&limit=2');
    const page = await open(`/inbox?cursor=${next}`);
    await page.getByLabel('Select every incident').check();
    await press(page, 'Select all 3 that match');
    await press(bulkBar(page), 'Snooze');
    await press(bulkBar(page), 'For 1 hour');
    await sees(page, 'Snoozed 3 sites');
    expect((await api('GET', '/sites')).items.filter(({ snoozedUntil }) => snoozedUntil)).toHaveLength(3);
  });

  test('moves an incident to the resolved ones as the site recovers', async () => {
    const site = await watch(CLOSED);
    const page = await open('/inbox');
    await site.check(OPEN);
    await sees(page, 'No open incidents');
    await page.getByRole('link', { name: 'Resolved' }).click();
    await sees(page, 'Lasted');
  });

  test('is worked with the keyboard alone, and the focus is never dropped', async () => {
    const site = await watch(CLOSED);
    const page = await open('/inbox');
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('Skip to the content');
    await page.keyboard.press('Enter');

    await tabTo(page, 'Acknowledge');
    await page.keyboard.press('Enter');
    await sees(page, 'no more reminders');
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('Accept');
    await page.keyboard.press('Enter');
    await tabTo(page, 'Accept as intended');
    await page.keyboard.press('Escape');
    expect(await focused(page)).toBe('Accept');

    await tabTo(page, 'Snooze');
    await page.keyboard.press('Space');
    await tabTo(page, 'For 1 day');
    await page.keyboard.press('Enter');
    await sees(page, 'snoozed until');
    expect(await focused(page)).toBe('Snooze');
    expect((await api('GET', site.path)).snoozedUntil).not.toBeNull();
  });

  // A browser tells of an opened menu in a later task, and on a busy machine the next key comes first.
  test.for(['Escape', 'leaving'])('closes a menu on %s in the instant after it opens', async (how) => {
    await watch(CLOSED);
    const page = await open('/inbox');
    const states = await page.locator('summary', { hasText: 'Snooze' }).evaluate((summary, how) => {
      summary.click();
      const opened = summary.parentElement.open;
      if (how === 'Escape') summary.dispatchEvent(new KeyboardEvent('keydown', { key: how, bubbles: true }));
      else document.querySelector('main a').focus();
      return [opened, summary.parentElement.open];
    }, how);
    expect(states).toEqual([true, false]);
  });
});
