import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished } from 'vitest';

// The headless shell comes first, as it opens a page without the cost of a browser's own window.
export const CHROMIUM = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

if (!CHROMIUM) console.warn('Skipping the browser tests: there is no Chromium on PATH.');

/** `describe`, for tests that need a browser. */
export const describeInBrowser = describe.skipIf(!CHROMIUM);

export const PHONE = { viewport: { width: 390, height: 844 } };

export function launchBrowser() {
  return chromium.launch({ executablePath: CHROMIUM });
}

/**
 * A page in a fresh context, for the running test. That test fails if the page throws, breaks the content
 * security policy or asks an origin not in `otherOrigins` for anything. `options` are Playwright's, for the context.
 */
export async function openPage(browser, baseURL, options = {}, otherOrigins = []) {
  const context = await browser.newContext({ baseURL, locale: 'en-GB', ...options });
  context.setDefaultTimeout(30_000);
  const faults = [];
  context.on('weberror', (error) => faults.push(`Thrown: ${error.error().stack}`));
  context.on('console', (message) => {
    if (/Content Security Policy/i.test(message.text())) faults.push(message.text());
  });
  context.on('request', (request) => {
    if (![new URL(baseURL).origin, ...otherOrigins].includes(new URL(request.url()).origin))
      faults.push(`Requested: ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** Opens an address, and waits until the page's scripts have taken over. */
export async function visit(page, path) {
  const response = await page.goto(path);
  await page.locator('#svelte-announcer').waitFor({ state: 'attached' });
  return response;
}

// Without this, axe spends most of its time describing the elements that passed.
const AXE_OPTIONS = { resultTypes: ['violations'] };
// The themes differ only in their colours, so no other rule can judge them differently.
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** What axe finds wrong with the page in the light theme and in the dark one, a line each. */
export async function axeViolations(page) {
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await new AxeBuilder({ page }).options(AXE_OPTIONS).setLegacyMode().analyze();
  await page.emulateMedia({ colorScheme: 'light' });
  const light = await page.evaluate((options) => globalThis.axe.run(options), {
    ...AXE_OPTIONS,
    runOnly: COLOUR_RULES,
  });
  return Object.entries({ dark, light }).flatMap(([theme, { violations }]) =>
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme}: ${id}: ${html.slice(0, 200)}`)),
  );
}

/** By how many pixels the page is wider than its window. */
export function overflow(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
}
