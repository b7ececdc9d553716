// Takes the pictures in docs/images, by following docs/getting-started.md on the built product.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchBrowser, visit } from '../support/browser.ts';
import { freePort, spawnCommand, startRole, until } from '../support/process.ts';
import { html, sitemapOf, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';

const IMAGES = fileURLToPath(new URL('../../docs/images/', import.meta.url));
const cleanUp = [];

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const sees = (page, text) => page.getByText(text).first().waitFor({ timeout: 60_000 });

/** Saves the page from the top of `first` to the bottom of `last`. */
async function take(name, first, last = first) {
  const page = first.page();
  await page.mouse.move(0, 0);
  await page.evaluate(() => (scrollTo(0, 0), document.fonts.ready));
  const [top, bottom] = await Promise.all([first.boundingBox(), last.boundingBox()]);
  const y = Math.max(0, top.y - 12);
  const clip = { x: 0, y, width: page.viewportSize().width, height: bottom.y + bottom.height + 12 - y };
  await page.screenshot({ path: join(IMAGES, `${name}.png`), clip, fullPage: true, animations: 'disabled' });
}

async function takeMail(browser, name, mail) {
  const page = await browser.newPage({ viewport: { width: 600, height: 100 } });
  await page.setContent(mail.html);
  await take(name, page.locator('body'));
}

async function startShop() {
  const site = await startSite('', '127.0.0.1', 8080);
  cleanUp.push(site.close);
  const origin = site.originAs('shop.localhost');
  const pages = (section, count) => Array.from({ length: count }, (_, index) => `/${section}/${index + 1}`);
  site.serve(html(), '/*');
  site.serve(sitemapOf(origin, ['/', ...pages('products', 120), ...pages('blog', 40)]), '/sitemap.xml');
  const deploy = (...rules) =>
    site.serve(
      ['User-agent: *', 'Disallow: /basket/', ...rules, `Sitemap: ${origin}/sitemap.xml`].join('\n'),
    );
  deploy();
  return { origin, deploy };
}

async function walkThrough(browser) {
  const [smtp, shop] = await Promise.all([startSmtp(), startShop()]);
  const dataDir = mkdtempSync(join(tmpdir(), 'robotswatch-pictures-'));
  cleanUp.push(smtp.close, () => rmSync(dataDir, { recursive: true }));
  const service = await startRole('serve', {
    PORT: String(await freePort()),
    DATA_DIR: dataDir,
    SMTP_URL: smtp.url,
    MAIL_FROM: 'robotswatch@example.com',
    ALLOW_PRIVATE_TARGETS: '127.0.0.0/8',
  });
  cleanUp.push(service.kill);
  const page = await browser.newPage({ viewport: { width: 960, height: 520 }, locale: 'en-GB' });
  const mailed = (subject) => until(() => smtp.mails.find((mail) => subject.test(mail.subject)));

  await visit(page, await until(() => service.stderr.match(/http\S+\/setup\S+/)?.[0]));
  await page.getByLabel('Mail address').fill('you@example.com');
  await page.getByLabel('Password').fill('a long example password');
  await take('create-owner', page.locator('main'));
  await press(page, 'Create the owner');

  await sees(page, 'Watch your first site');
  await page.getByRole('link', { name: 'Channels', exact: true }).first().click();
  await press(page, 'Test you@example.com');
  await sees(page, 'The test message was sent');
  await take('test-channel', page.locator('body'), page.getByRole('region', { name: 'Channels' }));

  await page.getByRole('link', { name: 'Sites', exact: true }).click();
  await page.getByLabel('Domain to watch').fill(shop.origin);
  await press(page, 'Watch site');
  await sees(page, '161');
  await take('first-check', page.locator('h1'), page.locator('#watched'));

  shop.deploy('Disallow: /p');
  await press(page, 'Check now');
  await takeMail(browser, 'alert-mail', await mailed(/^Critical/));
  await take('incident', page.locator('h1'), page.getByRole('article'));

  shop.deploy('Disallow: /p/');
  await press(page, 'Check now');
  await takeMail(browser, 'recovery-mail', await mailed(/^Resolved/));

  // The two ways to try an alert on a live site have no picture, but must work as the page says.
  async function saveExpecting(subject) {
    smtp.mails.length = 0;
    await press(page, 'Save settings');
    await mailed(subject);
  }
  await page.getByRole('navigation', { name: 'This site' }).getByText('Settings').click();
  await page.getByLabel('Pinned URLs').fill('/basket/');
  await saveExpecting(/^Critical/);
  await page.getByLabel('Pinned URLs').clear();
  await saveExpecting(/^Resolved/);
  await page.getByLabel('Closed, as staging is').check();
  await saveExpecting(/^Critical/);
  await page.getByLabel('Open to search').check();
  await saveExpecting(/^Resolved/);
}

async function demoDashboard(browser) {
  const demo = spawnCommand(['demo'], { PORT: String(await freePort()) });
  cleanUp.push(() => demo.kill('SIGINT'));
  const printed = /is at (\S+)\s+Email: +(\S+)\s+Password: (\S+)/;
  const [, url, email, password] = await until(() => demo.stdout.match(printed), 'the demo', 300);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, locale: 'en-GB' });

  await visit(page, `${url}/sign-in`);
  await page.getByLabel('Mail address').fill(email);
  await page.getByLabel('Password').fill(password);
  await press(page, 'Sign in');
  await page.getByRole('link', { name: /^(http:\/\/)?shop\.localhost/ }).click();
  const tabs = page.getByRole('navigation', { name: 'This site' });
  await take('dashboard', tabs, page.locator('section', { hasText: 'Who may crawl' }));
}

try {
  const browser = await launchBrowser();
  cleanUp.push(() => browser.close());
  await walkThrough(browser);
  await demoDashboard(browser);
} finally {
  for (const step of cleanUp.reverse()) await step();
}
