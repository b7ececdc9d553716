import { expect, test } from 'vitest';
import { axeViolations, overflow, PHONE } from '../support/browser.ts';
import { PNG } from '../support/images.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

describeDashboard('reports and exports', ({ api, watch, open }) => {
  const twoClients = async () => [await watch(OPEN, { tags: ['a'] }), await watch(CLOSED, { tags: ['b'] })];
  const newest = async () => (await api('GET', '/reports')).items[0];

  test.each([true, false])(
    'share what the filter shows, though Show was not pressed (scripts: %s)',
    async (javaScriptEnabled) => {
      const [ours, theirs] = await twoClients();
      const name = `Client ${javaScriptEnabled}`;
      await api('POST', '/channels', {
        type: 'email',
        name,
        address: `${javaScriptEnabled}@example.com`,
        tags: ['none'],
      });
      const page = await open('/reports', { javaScriptEnabled, ...PHONE });
      await page.getByLabel('Tag').selectOption('a');
      await page.getByLabel('From (UTC)').fill('2024-03-01');
      await press(page, 'Make a read-only link');
      await sees(page, `That is 1 site below: ${ours.name}.`);
      expect(await page.getByLabel('Tag', { exact: true }).count()).toBe(0);
      await press(page, 'Share the report on the sites tagged a');
      await sees(page, 'Made a link to the report on the sites tagged a, 1 March 2024');
      await sees(page, 'Made by owner@example.com.');
      const text = await (await fetch((await newest()).url)).text();
      expect([text.includes(ours.name), text.includes(theirs.name)]).toEqual([true, false]);

      await page.getByLabel('Tag').selectOption('b');
      await press(page, 'Send it regularly');
      await page.getByRole('combobox', { name: 'To' }).selectOption({ label: `${name} (none)` });
      if (javaScriptEnabled) expect([await axeViolations(page), await overflow(page)]).toEqual([[], 0]);
      await press(page, 'Send the report on the sites tagged b');
      await sees(
        page,
        `Shared the report on the sites tagged b. Not sent to ${name}, because no SMTP server`,
      );
      expect(await newest()).toMatchObject({ tag: 'b', every: 'week', channelName: name });

      await press(page, 'Send it regularly');
      await page.getByRole('combobox', { name: 'To' }).selectOption({ label: `${name} (none)` });
      await press(page, 'Send the report on the sites tagged b');
      await sees(page, 'gets this report every week already');
      await page.getByRole('link', { name: 'Cancel' }).click();
      await page.getByLabel('Tag', { exact: true }).selectOption('');
      await press(page, 'Make a read-only link');
      await sees(page, 'This is the whole workspace.');
    },
  );

  test('print what the filter shows', async () => {
    await twoClients();
    const page = await open('/reports');
    await page.evaluate(
      () => (window.print = () => (window.printed = document.querySelector('article h2').innerText)),
    );
    await page.getByLabel('Tag').selectOption('a');
    await press(page, 'Print');
    expect(await (await page.waitForFunction(() => window.printed)).jsonValue()).toBe('Report for a');
  });

  test('print nothing but the report, with the logo, title and note', async () => {
    await twoClients();
    const page = await open('/settings/reports');
    await page.getByLabel("Agency's name").fill('Example Agency');
    await press(page, 'Save');
    await sees(page, 'Saved the name.');
    const choose = async (buffer) => {
      await page.getByLabel('Logo:').setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer });
      await press(page, 'Upload');
    };
    await choose(Buffer.from('text'));
    await sees(page, 'not an image');
    await choose(PNG);
    await sees(page, 'Saved the logo.');

    await page.getByRole('link', { name: 'report', exact: true }).click();
    await press(page, 'Add a title or a note');
    await page.getByLabel('Title').first().fill('March');
    await page.getByLabel('Note').first().fill('Thank you.');
    await press(page, 'Make a read-only link');
    await sees(page.getByRole('article'), 'Thank you.');
    await page.emulateMedia({ media: 'print' });
    const printed = await page.locator('body').innerText();
    expect(printed).toBe(await page.getByRole('article').innerText());
    expect(printed).toMatch(/^Example Agency\s+March\s+.*\s+.* had a serious problem[^]*Thank you/);
    expect(await page.locator('article img').evaluate(({ naturalWidth }) => naturalWidth)).toBe(1);
    await page.emulateMedia({ media: 'screen' });
    await press(page, 'Share the report on every site in the workspace Main');
    await sees(page, 'Made a link');
    expect(await newest()).toMatchObject({ title: 'March', note: 'Thank you.' });
  });

  test.each(['/', '/ai?limit=10'])(
    'export what the filter of %s shows, while the list has yet to follow',
    async (path) => {
      const [ours, theirs] = await twoClients();
      const page = await open(path);
      await sees(page, 'Export all sites as CSV');
      await page.route('**/__data.json?*', () => {});
      await page.getByLabel('Tag', { exact: true }).selectOption('a');
      const csv = String(await downloaded(page, 'Export this list as CSV'));
      expect([csv.includes(ours.origin), csv.includes(theirs.origin)]).toEqual([true, false]);
    },
  );

  test('claim nothing about the AI policy of a site whose file was never read', async () => {
    await watch({ status: 503 }, { aiPolicy: { 'ai-training': 'block' } });
    const page = await open('/reports');
    await sees(page, 'Not known');
    await sees(page, 'a serious problem that was not fixed');
    expect(await page.getByRole('article').innerText()).not.toMatch(/Followed|100%/);
  });
});
