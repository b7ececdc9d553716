import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  axeViolations,
  describeInBrowser,
  launchBrowser,
  openPage,
  overflow,
  PHONE,
  visit,
} from '../support/browser.ts';
import { startWithProvider } from '../support/provider.ts';
import { addMember } from '../support/visitor.ts';

describeInBrowser('single sign-on', () => {
  let browser, service;
  beforeAll(
    async () => void ([browser, service] = await Promise.all([launchBrowser(), startWithProvider()])),
  );
  afterAll(() => Promise.all([browser?.close(), service?.stop()]));

  const newPage = () => openPage(browser, service.url, PHONE, [service.provider.issuer]);
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();

  async function shows(page, text) {
    await page.getByText(text).first().waitFor();
    await page.locator('#svelte-announcer').waitFor({ state: 'attached' });
    expect.soft(await axeViolations(page), text).toEqual([]);
    expect.soft(await overflow(page), text).toBe(0);
  }

  async function allow(page, claims) {
    service.provider.accounts.set(claims.sub, claims);
    await page.getByLabel('Account', { exact: true }).fill(claims.sub);
    await press(page, 'Allow');
  }

  test('somebody joins from their invitation, comes back to a deep link, and sets a password', async () => {
    const email = 'invited@example.com';
    const { link } = await service.api('POST', '/invitations', { email, role: 'editor' });
    const page = await newPage();
    await visit(page, link);
    await shows(page, 'Join with single sign-on');
    await follow(page, 'Join with single sign-on');
    await allow(page, { sub: 'invited', email });
    await page.waitForURL('/');

    await page.context().clearCookies({ domain: '127.0.0.1' });
    await visit(page, '/settings/account');
    await shows(page, 'Sign in with single sign-on');
    await follow(page, 'Sign in with single sign-on');
    await shows(page, 'Set a password');
    await page.getByLabel('New password').fill('a passphrase of their own');
    await press(page, 'Set the password');
    await shows(page, 'Change your password');
  });

  test('a member is told why they are refused, and connects their account', async () => {
    const { credentials } = await addMember(service.url, service, 'member@example.com', 'viewer');
    const page = await newPage();
    await visit(page, '/sign-in');
    await follow(page, 'Sign in with single sign-on');
    await press(page, 'Deny');
    await page.getByText('Access was denied').waitFor();
    await follow(page, 'Back to sign-in');
    await follow(page, 'Sign in with single sign-on');
    await allow(page, { sub: 'member', email: credentials.email, email_verified: true });
    await shows(page, 'was not mailed');

    await visit(page, '/settings/account');
    await page.getByLabel('Mail address').fill(credentials.email);
    await page.getByLabel('Password').fill(credentials.password);
    await press(page, 'Sign in');
    await shows(page, 'Connect your account');
    await page.getByLabel('Your password here').fill(credentials.password);
    await press(page, 'Connect');
    await page.getByText('Your account is connected').waitFor();
    await press(page, 'Disconnect');
    await page.getByText('Connect your account').waitFor();
  });
});
