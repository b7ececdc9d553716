import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { PHONE, visit } from '../support/browser.ts';
import { OWNER } from '../support/service.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { describeDashboard, press, sees, signIn } from './dashboard.fixture.ts';

const bar = (page) => page.getByRole('group', { name: 'Change the selected sites' });
const tick = (page, site) => page.getByLabel(`Select ${site.origin}`, { exact: true }).check();
const localList = (site, count, rest = '') =>
  Array.from({ length: count }, (_, n) => `s${n}.localhost:${new URL(site.origin).port}${rest}`).join('\n');

describeDashboard('a form', ({ api, watch, open }) => {
  test('outlasts a cut network and an ended session, refreshes included, and is then sent', async () => {
    const site = await watch();
    const page = await open('/sign-in', { storageState: undefined });
    await signIn(page);
    await visit(page, `${site.path}/settings`);
    await page.getByLabel('Pinned URLs').fill('/about');
    await page.waitForResponse(/__data/);

    await page.context().setOffline(true);
    await press(page, 'Save settings');
    await sees(page, 'will refresh automatically');
    await page.context().clearCookies();
    await page.context().setOffline(false);
    await page.waitForResponse((response) => response.status() === 401);
    await press(page, 'Try again');
    await sees(page, 'Your session has ended');

    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByText('Sign in again').click(),
    ]);
    await tab.getByLabel('Mail address').fill(OWNER.email);
    await tab.getByLabel('Password').fill(OWNER.password);
    await press(tab, 'Sign in');
    await tab.waitForURL(`/?workspace=${(await api('GET', '/me')).workspace.id}`);
    await press(page, 'Try again');
    await sees(page, /^Saved\./);
    expect((await api('GET', site.path)).pinned).toEqual(['/about']);
  });

  test("saves only what was edited of a site's settings", async () => {
    const site = await watch(OPEN, { pinned: ['/old', '/kept'], tags: ['old'] });
    const page = await open(`${site.path}/settings`);
    const elsewhere = { intent: 'closed', primary: ['GPTBot'], aiPolicy: { 'ai-user': 'allow' } };
    await api('PATCH', site.path, { ...elsewhere, addPinned: ['/theirs'], addTags: ['theirs'] });
    await page.getByLabel('Check every').selectOption('1 h');
    await press(page, 'Save settings');
    await sees(page, /^Saved\./);
    expect(await api('GET', site.path)).toMatchObject({
      ...elsewhere,
      intervalSeconds: 3600,
      pinned: ['/old', '/kept', '/theirs'],
      tags: ['old', 'theirs'],
    });
    expect(await page.getByLabel('Tags').inputValue()).toBe('old, theirs');

    await page.getByLabel('Pinned URLs').fill('/kept\n/theirs\n/mine');
    await page.getByLabel('Tags').fill('theirs, mine');
    await page.getByLabel('AI training').selectOption('Block');
    await api('PATCH', site.path, {
      addPinned: ['/later'],
      addTags: ['later'],
      mergeAiPolicy: { 'ai-search': 'allow' },
    });
    await press(page, 'Check now');
    await sees(page, 'Checked.');
    await press(page, 'Save settings');
    await sees(page, /^Saved\./);
    expect(await api('GET', site.path)).toMatchObject({
      pinned: ['/kept', '/theirs', '/later', '/mine'],
      tags: ['later', 'mine', 'theirs'],
      aiPolicy: { 'ai-training': 'block', 'ai-search': 'allow', 'ai-user': 'allow' },
    });
    await press(page, 'Save settings');
    await sees(page, 'Nothing was changed');
  });

  test('saves only what was edited of a channel', async () => {
    const { id } = await api('POST', '/channels', {
      type: 'email',
      address: 'first@example.com',
      name: 'Old',
    });
    const page = await open(`/channels/${id}`);
    await api('PATCH', `/channels/${id}`, {
      address: 'second@example.com',
      tags: ['shop'],
      leastSeverity: 'critical',
    });
    await page.getByLabel('Name', { exact: true }).fill('New');
    await press(page, 'Save');
    await page.waitForURL('/channels');
    const saved = { name: 'New', target: 'second@example.com', tags: ['shop'], leastSeverity: 'critical' };
    expect(await api('GET', `/channels/${id}`)).toMatchObject(saved);
  });

  test('reads a slip as meant, or questions it until it is insisted on', async () => {
    const site = await watch(OPEN, { primary: ['YandexBot'] });
    const page = await open(`${site.path}/settings`);
    await page.getByLabel('Primary crawlers').fill('Google, Bing');
    await page.getByLabel('Pinned URLs').fill('/checkout, /account,/basket');
    await press(page, 'Save settings');
    await sees(page, /^Saved\./);
    const meant = { primary: ['Googlebot', 'Bingbot'], pinned: ['/checkout', '/account', '/basket'] };
    expect(await api('GET', site.path)).toMatchObject(meant);
    expect(await page.getByLabel('Primary crawlers').inputValue()).toBe('Googlebot, Bingbot');

    await page.getByLabel('Primary crawlers').fill('Googelbot, AcmeBot');
    await page.getByLabel('Pinned URLs').fill('/blog/*');
    await press(page, 'Save settings');
    for (const doubt of ['Did you mean Googlebot?', 'AcmeBot is not a crawler', 'looks like a pattern'])
      await sees(page.getByRole('alert'), doubt);
    expect(await api('GET', site.path)).toMatchObject(meant);
    await page.getByLabel('Primary crawlers').fill('Googlebot, AcmeBot');
    await press(page, 'Save as typed');
    await sees(page, /^Saved\./);
    expect(await api('GET', site.path)).toMatchObject({
      primary: ['Googlebot', 'AcmeBot'],
      pinned: ['/blog/*'],
    });
    await sees(page, 'looks like a pattern');
  });

  test('imports the list as it is now, with all its settings in the preview', async () => {
    const site = await watch();
    const page = await open('/import');
    const table = (count) =>
      `url,interval,pinned,ai_training\n${localList(site, count, ',1h,/blog/*,block')}`;
    await page.getByLabel('Paste a list').fill(table(1));
    await page.route('**/import?*', (route) => route.abort(), { times: 1 });
    await press(page, 'Preview');
    await press(page, 'Try again');
    for (const setting of ['every 1 h', '/blog/*', 'AI training: block'])
      await sees(page.getByRole('list', { name: 'New sites' }), setting);
    await sees(page, 'looks like a pattern');

    await page.getByLabel('Paste a list').fill(table(2));
    await sees(page, 'The list has changed');
    expect(await page.getByRole('button', { name: /^Add/ }).count()).toBe(0);
    await press(page, 'Preview');
    await press(page, 'Add 2 sites');
    await sees(page, 'Added 2 sites');

    await page.getByLabel('Paste a list').fill(table(3).replace('1h', '2h'));
    await press(page, 'Preview');
    await sees(page.getByRole('list', { name: 'Changes to watched sites' }), '7200 s');
    await press(page, 'Add 1 site and update 1');
    await sees(page, 'Updated 1 site');
    const { items } = await api('GET', '/sites?search=.localhost');
    expect(items.map(({ intervalSeconds }) => intervalSeconds).sort()).toEqual([3600, 3600, 7200]);
  });
});

describeDashboard('a bulk action', ({ api, watch, open }) => {
  /** Every control of the bar, with what to do there and what it then says of `sites`. */
  const ACTIONS = {
    Tags: { fill: (page) => page.getByLabel('Add tags').fill('new'), button: 'Change tags', says: 'Changed' },
    Checks: {
      fill: (page) => page.getByLabel('Check every').selectOption('1 h'),
      button: 'Change checks',
      says: 'Changed',
    },
    'AI policy': {
      fill: (page) => page.getByLabel('AI training').selectOption('Allow'),
      button: 'Set the policy',
      says: 'Changed',
    },
    Plan: {
      fill: (page) => page.getByLabel('Paths to keep blocked').fill('/basket/'),
      button: 'Keep them blocked',
      says: 'Changed',
    },
    Snooze: { button: 'For 1 hour', says: 'Snoozed' },
    Pause: { says: 'Paused' },
    Resume: { says: 'Resumed' },
    History: { button: 'Import the past of 3 sites', says: 'Importing the past of' },
    Remove: { button: /^Remove \d/, says: 'Removed' },
  };

  test('says how many sites it really changed, and claims nothing once the session has ended', async () => {
    const page = await open('/');
    // The list must not catch up with what is removed behind its back.
    await page.addInitScript(() => Object.defineProperty(document, 'hidden', { value: true }));
    const cookies = await page.context().cookies();
    for (const [name, { fill, button, says }] of Object.entries(ACTIONS)) {
      const [running, paused, gone] = [await watch(), await watch(), await watch()];
      await api('PATCH', paused.path, { paused: true });
      await visit(page, '/');
      await page.getByLabel('Select every site').check();
      const controls = await bar(page).locator('summary, :scope > form > button').allInnerTexts();
      const changing = controls.map((text) => text.trim()).filter((text) => text !== 'Get the files');
      expect(changing).toEqual(Object.keys(ACTIONS));
      await api('DELETE', gone.path);

      await page.context().clearCookies();
      await press(bar(page), name);
      await fill?.(page);
      if (button) await press(bar(page), button);
      await sees(page, 'Your session has ended. Nothing was changed.');
      await page.context().addCookies(cookies);
      await press(page, 'Try again');
      await sees(page.getByRole('status'), new RegExp(`${says} ${button ? '2 sites' : '1 site\\.'}`));
      await api('POST', '/sites/remove', { ids: [running.id, paused.id] });
    }
  });

  test('starts from "leave as it is" whenever it opens, and changes nothing if it is sent so', async () => {
    const aiPolicy = { 'ai-search': 'allow' };
    const [a, b] = [await watch(OPEN, { aiPolicy, tags: ['kept'] }), await watch()];
    const page = await open('/');
    await tick(page, b);
    const menus = await bar(page)
      .locator('details', {
        has: page.getByRole('button', { name: /^(Change|Set the policy)/, includeHidden: true }),
      })
      .all();
    expect(menus).toHaveLength(3);
    for (const menu of menus) {
      await menu.locator('summary').click();
      for (const select of await menu.locator('select').all()) await select.selectOption({ index: 2 });
      for (const input of await menu.locator('label input').all())
        await input.fill((await input.getAttribute('type')) === 'number' ? '48' : 'kept');
      await page.keyboard.press('Escape');
      await tick(page, a);
      await menu.locator('summary').click();
      await menu.locator('button.primary').click();
      await sees(page, 'there was nothing to change');
    }
    expect(await api('GET', a.path)).toMatchObject({
      aiPolicy,
      tags: ['kept'],
      intent: 'open',
      intervalSeconds: 300,
      pagesPerDay: 288,
    });
  });

  test('that sets one AI stance keeps the others, and their breach stays open', async () => {
    const site = await watch(OPEN, { aiPolicy: { 'ai-user': 'allow' } });
    await site.check(`${OPEN}\nUser-agent: Claude-User\nDisallow: /\n`);
    const page = await open('/?search=127');
    await tick(page, site);
    await press(page, 'AI policy');
    await page.getByLabel('AI training').selectOption('Allow');
    await press(page, 'Set the policy');
    await sees(page, 'Changed 1 site.');
    await site.check();
    expect((await api('GET', site.path)).aiPolicy).toEqual({ 'ai-user': 'allow', 'ai-training': 'allow' });
    expect((await api('GET', `/incidents?site=${site.id}`)).items).toContainEqual(
      expect.objectContaining({ kind: 'ai-policy', state: 'open' }),
    );
  });

  test('that is refused keeps its menu open, and says why in it without covering it', async () => {
    const site = await watch();
    const page = await open('/?search=127', PHONE);
    await tick(page, site);
    await press(page, 'Tags');
    await page.getByLabel('Add tags').fill('x'.repeat(61));
    await press(page, 'Change tags');
    const message = bar(page).getByText('A tag may have at most 60 characters.', { exact: true });
    const [said, form] = [
      await message.boundingBox(),
      await bar(page).locator('details[open] form').boundingBox(),
    ];
    expect(said.y).toBeGreaterThan(form.y + form.height);
    expect(form.x).toBeGreaterThanOrEqual(0);
    expect(await page.getByLabel('Add tags').inputValue()).toHaveLength(61);
  });

  test('says that there are more sites than the page shows, and can take all that match', async () => {
    const other = await watch();
    await api('POST', '/sites/import', { text: `url,tags,interval\n${localList(other, 60, ',Client,1d')}` });
    const page = await open('/?tag=client');
    await page.getByLabel('Select every site').check();
    await sees(page, '50 sites selected');
    await press(page, 'Select all 60 sites in this list');
    await press(page, 'Pause');
    await sees(page, 'Paused 60 sites.');
    await press(page, 'Remove');
    await press(page, 'Remove all 60 sites');
    await sees(page, 'Removed 60 sites.');
    expect((await api('GET', '/sites')).items).toMatchObject([{ id: other.id, paused: false }]);
  });
});

describeDashboard('a filtered list', ({ watch, open }) => {
  test('is counted and exported as it is shown', async () => {
    const shops = [await watch(CLOSED, { tags: ['Shop'] }), await watch(CLOSED, { tags: ['shop'] })];
    await Promise.all([watch(OPEN, { tags: ['shop'] }), watch(CLOSED), watch()]);
    const page = await open('/?tag=SHOP&state=critical');
    await sees(page, '2 critical');
    await sees(page, '1 healthy');
    expect(await page.getByLabel('Tag', { exact: true }).locator('option').allInnerTexts()).toEqual([
      'Any tag',
      'shop',
    ]);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByText('Export this list').click(),
    ]);
    const csv = await readFile(await download.path(), 'utf8');
    expect(csv.match(/http[^"]+/g)).toEqual(shops.map(({ origin }) => origin).sort());
  });
});
