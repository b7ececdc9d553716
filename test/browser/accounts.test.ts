import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  axeViolations,
  describeInBrowser,
  launchBrowser,
  openPage,
  overflow,
  PHONE,
  visit,
} from '../support/browser.ts';
import { until } from '../support/process.ts';
import { apiClient, OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

describeInBrowser('accounts, channels and import', () => {
  let browser, service, smtp, site;
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const shows = (page, text) => page.getByText(text).first().waitFor();
  const mailedLink = async (word) =>
    until(() =>
      smtp.mails.map(({ text }) => text.match(new RegExp(`http\\S+/${word}/\\S+`))?.[0]).findLast(Boolean),
    );

  async function expectUsable(page) {
    expect.soft(await axeViolations(page), page.url()).toEqual([]);
    expect.soft(await overflow(page), page.url()).toBe(0);
  }

  async function signIn(page, { email, password }) {
    await page.getByLabel('Mail address').fill(email);
    await page.getByLabel('Password').fill(password);
    await press(page, 'Sign in');
  }

  /** At phone width, by way of the sign-in page. */
  async function ownerAt(path, url = service.url) {
    const page = await openPage(browser, url, PHONE);
    page.on('dialog', (dialog) => dialog.accept());
    await visit(page, path);
    await signIn(page, OWNER);
    await page.waitForURL(path);
    return page;
  }

  beforeAll(async () => {
    [browser, smtp, site] = await Promise.all([launchBrowser(), startSmtp(), startSite()]);
    service = await startAnyService({ smtp });
  });
  afterAll(() => Promise.all([browser.close(), service.stop(), smtp.close(), site.close()]));

  test('somebody is invited, forgets their password, and is given another role', async () => {
    const email = 'colleague@example.com';
    const owner = await ownerAt('/settings/team');
    await owner.getByLabel('Mail address').fill(email);
    await owner.getByLabel(/^Viewer/).check();
    await press(owner, 'Invite');
    await shows(owner, `mailed to ${email}`);
    await expectUsable(owner);

    const page = await openPage(browser, service.url, PHONE);
    await visit(page, await mailedLink('invitation'));
    await expectUsable(page);
    await page.getByLabel('Password').fill('a first passphrase');
    await press(page, 'Join');
    await page.waitForURL('/');
    await page.locator('summary', { hasText: 'Main' }).click();
    await press(page, 'Sign out');
    await page.waitForURL('/sign-in');
    await visit(page, '/sign-in');
    await signIn(page, { email, password: 'a forgotten passphrase' });
    await shows(page, 'the password is wrong');
    await expectUsable(page);

    await page.getByRole('link', { name: 'Forgotten' }).click();
    await shows(page, 'Reset your password');
    await page.getByLabel('Mail address').fill(email);
    await press(page, 'Mail me a link');
    await visit(page, await mailedLink('reset-password'));
    await page.getByLabel('New password').fill('a second passphrase');
    await press(page, 'Set the password');
    await shows(page, 'Your new password is set');
    await signIn(page, { email, password: 'a second passphrase' });
    await page.waitForURL('/');
    await visit(page, '/import');
    await shows(page, 'An editor or an owner can import');

    await visit(owner, '/settings/team');
    await owner.getByLabel(`Role of ${email}`).selectOption('editor');
    await press(owner, 'Save');
    await owner.getByRole('button', { name: 'Save' }).waitFor({ state: 'detached' });
    await visit(page, '/import');
    await shows(page, 'Paste a list');
  });

  test('a client is invited with tags, which the owner sees and changes', async () => {
    const email = 'client@example.com';
    const channel = await service.api('POST', '/channels', { type: 'email', address: email });
    const owner = await ownerAt('/settings/team');
    await owner.getByLabel('Mail address').fill(email);
    await owner.getByLabel(/^Client/).check();
    await owner.getByLabel('Tags', { exact: true }).fill('acme, acne');
    await press(owner, 'Invite');
    await shows(owner, 'for the sites tagged acme or acne');
    await shows(owner, 'No site has the tags acme and acne');

    const page = await openPage(browser, service.url, PHONE);
    await visit(page, await mailedLink('invitation'));
    await page.getByLabel('Password').fill('a first passphrase');
    await press(page, 'Join');
    await shows(page, 'No sites yet');
    expect(await page.getByRole('link', { name: 'Channels' }).count()).toBe(0);

    await visit(owner, '/settings/team');
    await shows(owner, 'covers other sites too');
    await owner.getByLabel(`Tags of ${email}`).fill('acme');
    await press(owner, 'Save');
    await shows(owner, 'No site has the tag acme.');
    await expectUsable(owner);
    await service.api('DELETE', `/channels/${channel.id}`);
  });

  test('a key is shown once and works until it is revoked, also under the name localhost', async () => {
    const page = await ownerAt('/settings/keys', service.url.replace('127.0.0.1', 'localhost'));
    await page.getByLabel('Name').fill(MARKUP);
    await press(page, 'Create');
    const key = await page.getByRole('status').locator('code').innerText();
    await expectUsable(page);
    const status = async () => (await apiClient(service.url, key).request('GET', '/me')).status;
    expect(await status()).toBe(200);
    await visit(page, '/settings/keys');
    expect(await page.content()).not.toContain(key);
    await press(page, `Revoke ${MARKUP}`);
    await page.getByText(MARKUP).waitFor({ state: 'detached' });
    expect(await status()).toBe(401);
  });

  test('an owner makes a second workspace and works in it, then takes a backup', async () => {
    const page = await ownerAt('/settings/workspaces');
    await page.getByLabel('Name of the new workspace').fill('Client');
    await press(page, 'Create');
    await shows(page, 'You are now in Client.');
    await visit(page, '/settings/workspaces');
    await expectUsable(page);
    await press(page, 'Switch to Main');
    await shows(page, 'You are now in Main.');
    await visit(page, '/settings/account');
    await expectUsable(page);
    await page.getByRole('link', { name: 'Backup' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download' }).click(),
    ]);
    expect([download.suggestedFilename(), await download.failure()]).toEqual([
      expect.stringMatching(/\.backup$/),
      null,
    ]);
  });

  test('what is shown once outlasts the next form, unless that revokes it', async () => {
    await service.api('POST', '/keys', { name: 'Old' });
    const page = await ownerAt('/settings/keys');
    await page.getByLabel('Name').fill('New');
    await press(page, 'Create');
    const key = await page.getByRole('status').locator('code').innerText();
    await press(page, 'Revoke Old');
    await page.getByLabel('Revoke Old').waitFor({ state: 'detached' });
    expect(await page.getByText(key).count()).toBe(1);
    await press(page, 'Revoke New');
    await page.getByText(key).waitFor({ state: 'detached' });
  });

  test('Back, after a switch, returns to the page in its own workspace', async () => {
    const { workspace } = await service.api('GET', '/me');
    const [channel] = (await service.api('GET', '/channels')).items;
    await service.api('POST', '/workspaces', { name: 'Next door' });
    const page = await ownerAt('/inbox');
    for (const path of [`/channels/${channel.id}`, `/inbox?workspace=${workspace.id}`]) {
      await visit(page, path);
      await page.locator('summary', { hasText: 'Main' }).click();
      await press(page, 'Switch to Next door');
      await shows(page, 'You are now in Next door.');
      await page.goBack();
      await shows(page, 'You are now in Main.');
      expect(page.url()).toBe(service.url + path);
      expect(await page.locator('h1').innerText()).not.toBe('Not found');
    }
  });

  test('a tab left on one workspace follows to the next, unless something is typed in it', async () => {
    const page = await ownerAt('/settings/keys');
    const { id } = await service.api('POST', '/workspaces', { name: 'Elsewhere' });
    const tab = await page.context().newPage();
    const openLink = async () => (await visit(tab, `/inbox?workspace=${id}`), tab.goto('/healthz'));
    await page.getByLabel('Name').fill('Typed');
    await openLink();
    await shows(page, 'This page belongs to Main, but the browser is now in Elsewhere.');
    await press(page, 'Create');
    await shows(page, 'Another tab has switched to Elsewhere, so nothing was changed.');
    await press(page, 'Switch back');
    await shows(page, 'You are now in Main.');
    await press(page, 'Create');
    await shows(page, 'Copy the key now');
    expect((await service.api('GET', '/keys')).items.filter(({ name }) => name === 'Typed')).toHaveLength(1);

    await visit(page, '/settings/keys');
    await openLink();
    await page.waitForURL('/');
    await shows(page, 'You are now in Elsewhere.');
  });

  test('the menu keeps Sign out in view, however many workspaces there are', async () => {
    for (let n = 0; n < 30; n++) await service.api('POST', '/workspaces', { name: `Shop ${n}` });
    const page = await ownerAt('/inbox');
    await page.locator('summary', { hasText: 'Main' }).click();
    const { y, height } = await page.getByRole('button', { name: 'Sign out' }).boundingBox();
    expect(y + height).toBeLessThan(PHONE.viewport.height);
    await page.getByRole('link', { name: /^All \d+ workspaces/ }).click();
    await page.getByLabel('Switch to Shop 29').waitFor();
  });

  test('a pasted list is previewed before it is added, and a UTF-16 file reads alike', async () => {
    const page = await ownerAt('/import');
    const other = await startSite();
    onTestFinished(other.close);
    const { port } = new URL(other.origin);
    const list = `url\ttags\na.localhost:${port}\tcafé\nb.localhost:${port}\tcafé\n${MARKUP}\t\n`;
    const imported = async () => (await service.api('GET', '/sites?tag=café')).items;
    await page.getByLabel('Paste a list').fill(list);
    await press(page, 'Preview');
    await page.getByRole('row', { name: `4 ${MARKUP} This is not a domain` }).waitFor();
    await expectUsable(page);
    expect(await imported()).toEqual([]);
    await press(page, 'Add 2 sites');
    await shows(page, 'Added 2 sites');
    const ids = (await imported()).map(({ id }) => id);
    expect(ids).toHaveLength(2);

    const buffer = Buffer.from(`\ufeff${list}`, 'utf16le');
    await page
      .getByLabel('choose a file')
      .setInputFiles({ name: 'sites.txt', mimeType: 'text/plain', buffer });
    await shows(page, '0 new sites, 2 watched already');
    await service.api('POST', '/sites/remove', { ids });
  });

  test('a channel escalates until it is told not to, and keeps a saved secret until that is removed', async () => {
    const page = await ownerAt('/channels');
    await page.getByLabel('ntfy').check();
    await page.getByLabel('Topic URL').fill(`${site.origin}/topic`);
    await page.getByLabel('Access token').fill('tk_1');
    await page.getByLabel('Name (optional)').last().fill('Phone');
    await page.getByLabel('What it gets').selectOption('escalation');
    await expectUsable(page);
    await press(page, 'Add the channel');
    await shows(page, 'nobody has acknowledged after 15 minutes');
    const stored = async () => (await service.api('GET', '/channels')).items[0];

    await page.getByRole('link', { name: 'Edit Phone' }).click();
    await page.getByLabel('Minutes to wait').fill('30');
    await press(page, 'Save');
    await shows(page, 'after 30 minutes');
    expect((await stored()).secrets).toEqual(['url', 'token']);

    await page.getByRole('link', { name: 'Edit Phone' }).click();
    await page.getByLabel('Remove the saved access token').check();
    await page.getByLabel('What it gets').selectOption('critical');
    await page.getByLabel('Also every change').check();
    await press(page, 'Save');
    await shows(page, 'Critical incidents and every change');
    expect(await stored()).toMatchObject({ secrets: ['url'], escalateAfterMinutes: null });
    await service.api('DELETE', `/channels/${(await stored()).id}`);
  });

  test('a webhook is added, tested, changed and removed', async () => {
    const page = await ownerAt('/channels');
    await page.getByLabel('Webhook').check();
    await page.getByLabel('URL').fill(`${site.origin}/missing`);
    await page.getByLabel('Name (optional)').fill('Hook');
    await press(page, 'Add the channel');
    await shows(page, /^whsec_/);
    await press(page, 'Test Hook');
    await shows(page, /Last error.*404/s);
    await shows(page, /^whsec_/);
    await expectUsable(page);

    await page.getByRole('link', { name: 'Edit Hook' }).click();
    await page.getByLabel('New URL').fill(`${site.origin}/`);
    await page.getByLabel('Only sites tagged').fill('one, two');
    await expectUsable(page);
    await press(page, 'Save');
    await shows(page, 'sites tagged one or two');
    await press(page, 'Test Hook');
    await shows(page, 'The test message was sent');
    await page.getByRole('link', { name: 'Edit Hook' }).click();
    await press(page, 'Remove Hook');
    await page.waitForURL('/channels');
    expect((await service.api('GET', '/channels')).items).toHaveLength(1);
  });

  test('an alert is read among the deliveries, and its recipient unsubscribes', async () => {
    site.serve(CLOSED.replace('/', `/ # ${MARKUP}`));
    await service.api('POST', '/sites', { url: site.origin });
    const page = await ownerAt('/deliveries');
    const link = page.getByRole('link', { name: `blocked from all of ${site.name}` });
    await link.waitFor();
    await expectUsable(page);
    await link.click();
    const mail = page.frameLocator('iframe');
    await shows(mail, MARKUP);
    await mail.getByRole('link').first().click();
    await page.waitForURL(/\/(sites|incidents)\//);

    const recipient = await openPage(browser, service.url, PHONE);
    await visit(recipient, await mailedLink('unsubscribe'));
    await expectUsable(recipient);
    await press(recipient, 'Unsubscribe');
    await shows(recipient, 'sends no more mail');
    await visit(page, '/channels');
    await shows(page, 'Unsubscribed');
  });
});
