import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { POSTGRES_URL } from '../../packages/db/src/database.fixture.ts';
import { describeInBrowser, launchBrowser, openPage, visit } from '../support/browser.ts';
import { until } from '../support/process.ts';
import { OWNER, startService } from '../support/service.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { signedIn, visitor } from '../support/visitor.ts';
import { press, sees, signIn } from './dashboard.fixture.ts';

const CLIENT = 'Confidential client';
const VIEWER = { email: 'viewer@example.com', password: 'the passphrase of a viewer' };
const OUTSIDER = { email: 'outsider@example.com', password: 'the passphrase of an outsider' };

/** How the subject of each type of mail starts. */
const SUBJECTS = {
  alert: /^Critical: Googlebot/,
  reminder: /^Still critical/,
  recovery: /^Resolved/,
  grouped: /^Critical: .* sites/,
  digest: /^Daily digest/,
  test: /^Test/,
};

// A reminder and a digest are brought forward in the database, which another process can open only on Postgres.
describe.skipIf(!POSTGRES_URL)('on Postgres', () =>
  describeInBrowser('a link in a mail', () => {
    let browser, service, smtp, sql, sites, main, owner, links;
    const mailOf = (subject) =>
      until(() => smtp.mails.find((mail) => subject.test(mail.subject)), `${subject}`);
    const linkTo = (word, email) =>
      until(() =>
        smtp.mails
          .filter(({ to }) => to.text === email)
          .map(({ text }) => text.match(new RegExp(`http\\S+/${word}/\\S+`))?.[0])
          .findLast(Boolean),
      );

    async function join(inviter, person) {
      const count = smtp.mails.length;
      await inviter.api('POST', '/invitations', { email: person.email, role: 'viewer' });
      await until(() => smtp.mails.length > count);
      await visitor(service.url).post(await linkTo('invitation', person.email), person);
    }

    /** Has the client's workspace send one mail of each type. */
    async function sendMails() {
      const { id: channel } = await owner.api('POST', '/channels', {
        type: 'email',
        address: 'a@example.com',
      });
      const check = (site, answer) => (site.serve(answer), owner.api('POST', `/sites/${site.id}/check`));
      for (const site of sites) {
        site.id = (await owner.api('POST', '/sites', { url: site.origin })).id;
        await check(site, OPEN);
      }
      const [first, ...others] = sites;
      const allSent = () =>
        until(async () => (await sql`select from deliveries where state = 'pending'`).length === 0);
      await check(first, CLOSED);
      await mailOf(SUBJECTS.alert);
      await allSent();
      await sql`update incidents set remind_at = now()`;
      await mailOf(SUBJECTS.reminder);
      await check(first, OPEN);
      await mailOf(SUBJECTS.recovery);

      // While a channel's lease is held nothing is sent, so the alerts are sure to be grouped.
      await allSent();
      await until(async () => (await sql`select from channels where ticket is not null`).length === 0);
      await sql`update channels set ticket = gen_random_uuid(), leased_until = now() + interval '1 hour'`;
      for (const site of others) await check(site, CLOSED);
      await sql`update channels set ticket = null, leased_until = null`;
      await mailOf(SUBJECTS.grouped);

      await check(first, `${OPEN}Disallow: /drafts/\n`);
      await sql`update versions set seen_at = seen_at - interval '1 hour'`;
      await sql`update channels set digest_from = now() - interval '25 hours'`;
      await mailOf(SUBJECTS.digest);
      await owner.api('POST', `/channels/${channel}/test`);
      return channel;
    }

    /** In the text and the HTML, but for the unsubscribe link, which needs no account. */
    function linksIn({ text, html }) {
      const found = [...`${text} ${html}`.matchAll(/http:[^\s"<]+/g)].map(([url]) =>
        url.replaceAll('&amp;', '&'),
      );
      return found.filter((url) => url.startsWith(service.url) && !url.includes('/unsubscribe/'));
    }

    beforeAll(async () => {
      [browser, smtp, ...sites] = await Promise.all([
        launchBrowser(),
        startSmtp(),
        ...Array.from({ length: 5 }, () => startSite()),
      ]);
      service = await startService({ kind: 'postgres', smtp, env: { ALERT_GROUP_SECONDS: '1' } });
      sql = postgres(service.env.DATABASE_URL, { max: 1 });
      main = (await service.api('GET', '/me')).workspace.id;
      owner = await signedIn(service.url, OWNER);
      await owner.api(
        'POST',
        `/workspaces/${(await owner.api('POST', '/workspaces', { name: CLIENT })).id}/switch`,
      );
      await join(service, OUTSIDER);
      await join(service, VIEWER);
      await join(owner, VIEWER);
      const channel = await sendMails();

      const mailed = await Promise.all(Object.values(SUBJECTS).map(mailOf));
      for (const mail of mailed) expect(linksIn(mail).length, mail.subject).toBeGreaterThanOrEqual(3);
      const [delivery] = (await owner.api('GET', '/deliveries')).items;
      const site = `/sites/${sites[0].id}`;
      // Earlier releases mailed the second and third, and people pass on the rest.
      const others = [site, `${site}/versions/2`, `${site}/versions/3?from=1`, `${site}/log`];
      others.push(`/deliveries/${delivery.id}`, `/channels/${channel}`);
      links = [...new Set([...mailed.flatMap(linksIn), ...others.map((path) => service.url + path)])];
    }, 600_000);
    afterAll(async () => {
      await sql?.end();
      await Promise.all([
        browser?.close(),
        service?.stop(),
        smtp?.close(),
        ...sites.map(({ close }) => close()),
      ]);
    });

    const patience = { timeout: 600_000 };
    const backToMain = (page) =>
      page.evaluate((id) => fetch(`/api/v1/workspaces/${id}/switch`, { method: 'POST' }), main);

    async function expectLanded(page, link) {
      await page.locator('header summary', { hasText: CLIENT }).waitFor();
      expect(page.url()).toBe(link);
      expect(await page.locator('h1').innerText(), link).not.toBe('Not found');
      if (link.includes('/inbox')) for (const { name } of sites.slice(1)) await sees(page, name);
    }

    test('opens in its own workspace for a member who is in another, and says so', patience, async () => {
      expect(links).toEqual(
        expect.arrayContaining(['/inbox?', '/?', '/incidents/'].map((part) => expect.stringContaining(part))),
      );
      const page = await openPage(browser, service.url);
      await signIn(page, VIEWER);
      for (const link of links) {
        expect((await visit(page, link)).status(), link).toBe(200);
        await sees(page, `You are now in ${CLIENT}.`);
        await expectLanded(page, link);
        await page.goto('/healthz');
        await page.request.post(`/api/v1/workspaces/${main}/switch`, { headers: { origin: service.url } });
      }
    });

    test('opens in its own workspace after sign-in', patience, async () => {
      const page = await openPage(browser, service.url);
      for (const link of links) {
        await visit(page, link);
        await page.getByLabel('Mail address').fill(VIEWER.email);
        await page.getByLabel('Password').fill(VIEWER.password);
        await press(page, 'Sign in');
        await expectLanded(page, link);
        await page.goto('/healthz');
        await page.context().clearCookies();
      }
    });

    test('tells somebody who is no member only what a made-up link would', patience, async () => {
      const page = await openPage(browser, service.url);
      await signIn(page, OUTSIDER);
      const answer = async (link) => [
        (await visit(page, link)).status(),
        await page.locator('body').innerText(),
      ];
      for (const link of links) {
        const real = await answer(link);
        expect(real[0], link).toBe(404);
        expect(await page.content(), link).not.toContain(CLIENT);
        expect(await answer(link.replace(/[\da-f-]{36}/, crypto.randomUUID())), link).toEqual(real);
      }
    });

    test("does not let a tab's refresh, or a key, move to its workspace", async () => {
      const site = `/sites/${sites[0].id}`;
      const page = await openPage(browser, service.url);
      await signIn(page, VIEWER);
      await visit(page, site);
      await backToMain(page);
      await sees(page, 'You are now in Main.');
      expect((await service.request('GET', site)).status).toBe(404);
    });

    test('that resets a password lets it in after ten wrong ones, and then shows no form', async () => {
      const guesser = visitor(service.url);
      const guess = async () => (await guesser.signIn({ ...OUTSIDER, password: 'a wrong guess' })).status;
      for (let n = 0; n < 10; n++) await guess();
      expect(await guess()).toBe(429);
      await guesser.post('/reset-password', OUTSIDER);
      const link = await linkTo('reset-password', OUTSIDER.email);

      const page = await openPage(browser, service.url);
      await visit(page, link);
      await page.getByLabel('New password').fill('a remembered passphrase');
      await press(page, 'Set the password');
      await sees(page, 'Your new password is set');
      await signIn(page, { ...OUTSIDER, password: 'a remembered passphrase' });

      await guesser.post('/reset-password', VIEWER);
      const expired = await linkTo('reset-password', VIEWER.email);
      await sql`update verifications set expires_at = now() - interval '1 minute'`;
      for (const dead of [link, expired, '/reset-password/made-up']) {
        await visit(page, dead);
        await sees(page, 'This link no longer works');
        expect(await page.locator('form').count()).toBe(0);
      }
    });
  }),
);
