import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { axeViolations, overflow, PHONE, visit } from '../support/browser.ts';
import { GOOGLE, GPTBOT, logLine, logLines } from '../support/logs.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { describeDashboard, downloaded, press, sees } from './dashboard.fixture.ts';

const MARKUP = '<img/src=x/onerror=alert(1)><x-evil>';
const NO_GPTBOT = `${OPEN}\nUser-agent: GPTBot\nDisallow: /\n`;
const DAY = 86_400_000;

const send = (page, files) =>
  page
    .getByLabel('Choose log files')
    .setInputFiles(
      Object.entries(files).map(([name, log]) => ({ name, mimeType: '', buffer: Buffer.from(log) })),
    );

/** As `sees`, for a sentence that runs through several elements. */
const reads = (scope, pattern) => expect.poll(() => scope.innerText(), { timeout: 30_000 }).toMatch(pattern);

/** A time between two checks that agree. A log gives whole seconds, so it lies well clear of both. */
async function whileServing(site, robots) {
  await site.check(robots);
  await sleep(1100);
  const time = Date.now();
  await sleep(1100);
  await site.check();
  return time;
}

describeDashboard('access logs in the dashboard', ({ api, watch, open }) => {
  test("tell the story of a block on each page, in the viewer's time zone and on a phone", async () => {
    const site = await watch();
    const [blocked, repaired] = [await whileServing(site, CLOSED), await whileServing(site, NO_GPTBOT)];
    const timeZone = 'Asia/Kolkata';
    const clock = (time) => new Date(time).toLocaleTimeString('en-GB', { timeStyle: 'short', timeZone });
    const page = await open(`${site.path}/crawlers`, { ...PHONE, timezoneId: timeZone });
    async function expectSound() {
      expect([await overflow(page), await page.locator('x-evil, img').count()], page.url()).toEqual([0, 0]);
      expect(await axeViolations(page)).toEqual([]);
    }
    await sees(page, 'No access log yet');
    await expectSound();

    await page.route('**/logs?*', (route) => route.abort(), { times: 1 });
    await send(page, {
      'access.log': `${logLine(GOOGLE, repaired, '/robots.txt')}nonsense\n${logLine(GOOGLE, repaired, '/about', 403)}`,
      'access.log.2.gz': gzipSync(
        logLine(GPTBOT, blocked - DAY, '/') + logLine(GOOGLE, blocked, '/robots.txt'),
      ),
      [`${MARKUP}.log`]: logLines(GOOGLE, blocked, 20).replace(/ "-" ".*/g, ''),
    });
    await sees(page, 'has no User-Agent');
    await press(page, 'Try again');
    await sees(page, '1 line could not be read: line 2.');
    const googlebot = page.getByRole('region', { name: 'Googlebot' });
    await reads(googlebot, /Version 3, fetched .*That is the current one/);
    await sees(googlebot, '3 of 3 requests');
    await expectSound();

    const { items } = await api('GET', `/incidents?site=${site.id}`);
    await visit(page, `/incidents/${items.find(({ kind }) => kind === 'site-blocked').id}`);
    await sees(
      page,
      new RegExp(
        `Googlebot fetched the blocking file at ${clock(blocked)} on .*, and the repaired one at ${clock(repaired)}`,
      ),
    );
    await visit(page, `${site.path}/versions`);
    await sees(
      page.getByRole('list', { name: 'Versions' }),
      new RegExp(`First fetched by Googlebot .*${clock(blocked)}`),
    );
    await visit(page, `${site.path}#watched`);
    await sees(page.locator('#watched'), 'They do not arrive regularly');
    await expectSound();
    await visit(page, `${site.path}/versions/2`);
    await sees(page.getByRole('region', { name: 'Who fetched it' }), clock(blocked));

    await visit(page, `${site.path}/inspect?url=/about`);
    await page.getByRole('button', { name: 'Inspect' }).click();
    await reads(page.locator('main'), /Googlebot requested this URL .* and got HTTP 403/);

    // GPTBot has not come since it was blocked, and then comes only for the file.
    await visit(page, '/ai');
    await page.getByTitle(/GPTBot: Closed. Blocked, too soon to tell/).waitFor();
    await visit(page, `${site.path}/crawlers`);
    await send(page, { 'later.log': logLine(GPTBOT, repaired, '/robots.txt') });
    await sees(page, '1 new, 1 verified');
    await visit(page, '/ai');
    await page.getByTitle(/GPTBot: Closed. Blocked and obeying/).waitFor();
    await expectSound();
    expect(String(await downloaded(page, 'Export all sites as CSV'))).toContain(
      '"uploaded","","","GPTBot",""',
    );
    await visit(page, '/reports');
    await sees(page, 'Blocked and obeying: GPTBot.');
  });

  test("ask for the number of proxies when a log holds a proxy's address", async () => {
    const site = await watch();
    const log = logLines(['203.0.113.9', GOOGLE[1]], Date.now(), 12).replaceAll('\n', ` "${GOOGLE[0]}"\n`);
    const page = await open(`${site.path}/crawlers`);
    await page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], 'access.log'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, log);
    await sees(page, 'None. The log probably holds the address of a proxy.');
    await page.getByLabel('Proxies to trust').selectOption('1');
    await press(page, 'Send 1 file again');
    await sees(page, '0 new, 12 verified');
    await sees(page, '12 of 12 requests');
  });
});
