import { randomUUID } from 'node:crypto';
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
import { OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { signedIn, visitor } from '../support/visitor.ts';
import { watchSite } from '../support/watched-site.ts';
import { press, sees, signIn } from './dashboard.fixture.ts';

const patience = { timeout: 300_000 };

describeInBrowser('when nobody would be told', () => {
  let browser, service, smtp;
  beforeAll(async () => {
    [browser, smtp] = await Promise.all([launchBrowser(), startSmtp()]);
    service = await startAnyService({ smtp });
  });
  afterAll(() => Promise.all([browser?.close(), service?.stop(), smtp?.close()]));

  /** A new workspace, with its creator's channel, an API client and a page that are both in it. */
  async function newWorkspace({ url } = service) {
    const owner = await signedIn(url, OWNER);
    const { id } = await owner.api('POST', '/workspaces', { name: randomUUID() });
    await owner.api('POST', `/workspaces/${id}/switch`);
    const [channel] = (await owner.api('GET', '/channels')).items;
    const page = await openPage(browser, url, PHONE);
    await signIn(page);
    await visit(page, `/?workspace=${id}`);
    const edit = (changes) => owner.api('PATCH', `/channels/${channel.id}`, changes);
    return { api: owner.api, channel, edit, page };
  }

  /** What each page where people look says, for a workspace with one site and its one incident. */
  async function pagesOf({ api, page }, site) {
    const [incident] = (await api('GET', `/incidents?site=${site.id}`)).items;
    const paths = {
      sites: '/?search=127',
      inbox: '/inbox',
      channels: '/channels',
      uncovered: '/channels/uncovered',
    };
    Object.assign(paths, { home: '/', site: site.path, incident: `/incidents/${incident.id}` });
    const said = {};
    for (const [name, path] of Object.entries(paths)) {
      await visit(page, path);
      expect(await overflow(page), path).toBe(0);
      said[name] = (await page.locator('main').innerText()).replaceAll(/\s+/g, ' ');
    }
    return said;
  }

  async function expectNobodyTold(workspace, site, reason) {
    const said = await pagesOf(workspace, site);
    for (const name of ['sites', 'inbox', 'channels'])
      expect(said[name], name).toContain('Nobody would be alerted about 1 site.');
    for (const name of ['home', 'site', 'incident'])
      expect(said[name], name).toContain(`Nobody would be alerted about this site. ${reason}`);
    expect(said.uncovered).toContain(site.name);
    return said;
  }

  async function expectCalm(workspace, site) {
    for (const [name, text] of Object.entries(await pagesOf(workspace, site)))
      expect(text, name).not.toMatch(/Nobody would|failing|covers no site/i);
  }

  async function replaceWithWebhook({ api, channel }, status) {
    const hook = await startSite();
    onTestFinished(hook.close);
    hook.serve({ status }, '/hook');
    await api('DELETE', `/channels/${channel.id}`);
    return api('POST', '/channels', { type: 'webhook', url: `${hook.origin}/hook`, name: 'Hook' });
  }

  const reaches = ({ api }, { id }, health) =>
    until(async () => (await api('GET', `/channels/${id}`)).health === health, health);

  test('a new workspace is entered, mails its creator, and warns of nothing', patience, async () => {
    const page = await openPage(browser, service.url);
    await signIn(page);
    await visit(page, '/settings/workspaces');
    await page.getByLabel('Name of the new workspace').fill('main');
    await press(page, 'Create');
    await sees(page, 'You have a workspace named Main already.');
    await page.getByLabel('Name of the new workspace').fill('Fresh');
    await press(page, 'Create');
    await sees(page, 'You are now in Fresh.');
    await visit(page, '/settings/team');
    await sees(page, 'Invite somebody to Fresh');

    const workspace = await newWorkspace();
    const site = await watchSite(workspace, CLOSED);
    expect((await until(() => smtp.about(site)[0])).to.text).toBe(OWNER.email);
    await expectCalm(workspace, site);
  });

  test('because there is no channel', patience, async () => {
    const workspace = await newWorkspace();
    await workspace.api('DELETE', `/channels/${workspace.channel.id}`);
    const said = await expectNobodyTold(
      workspace,
      await watchSite(workspace, CLOSED),
      'No channel covers it.',
    );
    expect(said.sites).toContain('This workspace has no channel.');
  });

  test("because no channel takes the site's tags, in any letter case", patience, async () => {
    const workspace = await newWorkspace();
    await workspace.edit({ tags: ['other'] });
    const site = await watchSite(workspace, CLOSED, { tags: ['équipe'] });
    const said = await expectNobodyTold(workspace, site, 'No channel covers it.');
    for (const name of ['sites', 'channels']) expect(said[name]).toContain(`${OWNER.email} covers no site.`);
    expect(said.channels).toContain('On Covers no site');
    await visit(workspace.page, '/channels/uncovered');
    expect(await axeViolations(workspace.page)).toEqual([]);

    await workspace.edit({ tags: ['ÉQUIPE'] });
    await expectCalm(workspace, site);
    await visit(workspace.page, '/channels');
    await sees(workspace.page, /^1 site$/);
    const later = await watchSite(workspace, CLOSED, { tags: ['Équipe'] });
    expect((await until(() => smtp.about(later)[0])).to.text).toBe(OWNER.email);
  });

  test('because the channel is off', patience, async () => {
    const workspace = await newWorkspace();
    await workspace.edit({ state: 'off' });
    await expectNobodyTold(workspace, await watchSite(workspace, CLOSED), `${OWNER.email} is turned off.`);
  });

  test('because the recipient unsubscribed', patience, async () => {
    const workspace = await newWorkspace();
    const site = await watchSite(workspace, CLOSED);
    const mail = await until(() => smtp.about(site)[0]);
    await fetch(mail.headers.get('list').unsubscribe.url, { method: 'POST', body: new FormData() });
    await expectNobodyTold(workspace, site, `${OWNER.email} has unsubscribed.`);
  });

  test.each([
    [410, 'gone', 'Hook is gone.'],
    [500, 'failing', 'Hook is failing.'],
  ])('because the webhook answers %i', patience, async (status, health, reason) => {
    const workspace = await newWorkspace();
    const hook = await replaceWithWebhook(workspace, status);
    const site = await watchSite(workspace, CLOSED);
    await reaches(workspace, hook, health);
    for (const text of Object.values(await expectNobodyTold(workspace, site, reason)))
      expect(text).toContain('Messages to Hook are failing.');
  });

  test(
    'because the mail server is down, from the first attempt until a test gets through',
    patience,
    async () => {
      const workspace = await newWorkspace();
      await smtp.close();
      let site;
      try {
        site = await watchSite(workspace, CLOSED);
        await reaches(workspace, workspace.channel, 'failing');
        for (const text of Object.values(
          await expectNobodyTold(workspace, site, `${OWNER.email} is failing.`),
        ))
          expect(text).toContain(`Messages to ${OWNER.email} are failing.`);
      } finally {
        await smtp.reopen();
      }
      await workspace.api('POST', `/channels/${workspace.channel.id}/test`);
      await until(() => smtp.about(site)[0]);
      await expectCalm(workspace, site);
    },
  );

  test('because no SMTP server is set', patience, async () => {
    const mailless = await startAnyService();
    onTestFinished(mailless.stop);
    const workspace = await newWorkspace(mailless);
    const reason = `${OWNER.email} gets no mail until an SMTP server is set.`;
    await expectNobodyTold(workspace, await watchSite(workspace, CLOSED), reason);
  });

  test('of a warning, because the channel takes only critical incidents', patience, async () => {
    const workspace = await newWorkspace();
    await workspace.edit({ leastSeverity: 'critical' });
    const site = await watchSite(workspace, OPEN);
    await site.check(`${OPEN}\nUser-agent: YandexBot\nDisallow: /\n`);
    const said = await pagesOf(workspace, site);
    for (const name of ['home', 'site', 'incident'])
      expect(said[name], name).toContain(
        `about a warning on this site. ${OWNER.email} gets critical incidents only.`,
      );
  });

  test('because its recipient was removed from the team, which is said first', patience, async () => {
    const workspace = await newWorkspace();
    const { api, edit, page } = workspace;
    const email = 'leaver@example.com';
    await api('POST', '/invitations', { email, role: 'owner' });
    const [link] = smtp.mails.findLast(({ to }) => to.text === email).text.match(/http\S+\/invitation\/\S+/);
    await visitor(service.url).post(link, { password: 'the passphrase of a leaver' });
    await edit({ address: 'Leaver@Example.com' });

    const questions = [];
    await visit(page, '/settings/team');
    page.once('dialog', (dialog) => (questions.push(dialog.message()), dialog.dismiss()));
    await page.getByLabel(`Role of ${OWNER.email}`).selectOption('viewer');
    await press(page, 'Save');
    page.once('dialog', (dialog) => (questions.push(dialog.message()), dialog.accept()));
    await press(page, 'Remove');
    await sees(page, 'Their mail is turned off');
    expect(questions).toEqual([
      expect.stringContaining('Make yourself a viewer?'),
      expect.stringContaining('They have a mail channel here, which will be turned off.'),
    ]);
    expect((await api('GET', '/me')).role).toBe('owner');
    await expectNobodyTold(workspace, await watchSite(workspace, CLOSED), `${email} is turned off.`);
  });

  test(
    "a test's notice names its channel and ends with the next test, and Last sent leads to it",
    patience,
    async () => {
      const { api, page } = await newWorkspace();
      const hook = await startSite();
      onTestFinished(hook.close);
      let waiting;
      hook.serve((_, response) => (waiting = response), '/hook');
      await api('POST', '/channels', { type: 'webhook', url: `${hook.origin}/hook`, name: 'Slow' });
      await visit(page, '/channels');
      await page.getByLabel(`Test ${OWNER.email}`).click();
      await sees(page, `The test message was sent to ${OWNER.email}.`);
      await page.getByLabel('Test Slow').click();
      await sees(page, 'Sending a test message to Slow');
      expect(await page.getByText('was sent').count()).toBe(0);
      (await until(() => waiting)).writeHead(403).end();
      await sees(page, /The test of Slow failed.*403/s);
      expect(await axeViolations(page)).toEqual([]);

      await page.getByRole('link', { name: 'Last sent' }).click();
      await sees(page, 'Test: this channel works');
    },
  );

  test('a delivery keeps the address that it went to, and a withdrawn one says why', patience, async () => {
    const workspace = await newWorkspace();
    const { api, edit, page } = workspace;
    const first = (query) => until(async () => (await api('GET', `/deliveries?${query}`)).items[0]);
    await watchSite(workspace, CLOSED);
    const sent = await first('state=sent');
    await edit({ address: 'moved@example.com' });
    const [incident] = (await api('GET', '/incidents')).items;
    for (const path of ['/deliveries', `/deliveries/${sent.id}`, `/incidents/${incident.id}`]) {
      await visit(page, path);
      await sees(page.locator('main'), OWNER.email);
    }

    const hook = await replaceWithWebhook(workspace, 500);
    const site = await watchSite(workspace, CLOSED);
    await reaches(workspace, hook, 'failing');
    await api('POST', `/sites/${site.id}/snooze`, { minutes: 60 });
    const withdrawn = await first('state=withdrawn');
    for (const path of ['/deliveries?state=withdrawn', `/deliveries/${withdrawn.id}`]) {
      await visit(page, path);
      await sees(page, 'The site was snoozed.');
      expect(await page.getByRole('button', { name: 'Retry' }).count()).toBe(0);
      expect(await overflow(page), path).toBe(0);
    }
  });

  test('an alert that waits for a removed member is not sent, and raises no banner', patience, async () => {
    const workspace = await newWorkspace();
    const { api, edit, channel, page } = workspace;
    const email = 'waiting@example.com';
    await api('POST', '/invitations', { email, role: 'viewer' });
    const [link] = smtp.mails.findLast(({ to }) => to.text === email).text.match(/http\S+\/invitation\/\S+/);
    await visitor(service.url).post(link, { password: 'the passphrase of a leaver' });
    await edit({ address: email });
    smtp.onMail = () => Promise.reject(Object.assign(new Error('Later'), { responseCode: 451 }));
    onTestFinished(() => (smtp.onMail = null));
    const site = await watchSite(workspace, CLOSED);
    await reaches(workspace, channel, 'failing');

    const member = (await api('GET', '/members')).items.find((each) => each.email === email);
    await api('DELETE', `/members/${member.id}`);
    smtp.onMail = null;
    await until(async () => (await api('GET', '/deliveries?state=failed')).items[0]);
    expect(smtp.about(site)).toEqual([]);
    const said = await expectNobodyTold(workspace, site, `${email} is turned off.`);
    expect(said.sites).not.toContain('could not be delivered');
    await visit(page, '/deliveries');
    await sees(page, 'The channel is switched off.');
  });

  test('an incident that many were told of leads to all its deliveries', patience, async () => {
    const workspace = await newWorkspace();
    const { api, page } = workspace;
    await watchSite(workspace, CLOSED);
    for (let n = 0; n < 21; n++)
      await api('POST', '/channels', { type: 'email', address: `${n}@example.com` });
    await until(async () => (await api('GET', '/deliveries?state=sent')).items[0]);
    const site = await watchSite(workspace, CLOSED);
    const [incident] = (await api('GET', `/incidents?site=${site.id}`)).items;
    await visit(page, `/incidents/${incident.id}`);
    await sees(page, 'These are the latest 20.');
    await page.getByRole('link', { name: 'See them all' }).click();
    await sees(page, 'Show every incident');
    const rows = await page.locator('.rows > li').allInnerTexts();
    expect(rows).toEqual(Array(22).fill(expect.stringContaining(site.name)));
  });

  test('a long list comes a page at a time', patience, async () => {
    const { api, page } = await newWorkspace();
    for (let n = 0; n < 51; n++) {
      await api('POST', '/channels', { type: 'email', address: `${n}@example.com` });
      await api('POST', '/keys', { name: `Key ${n}` });
    }
    expect((await api('GET', '/channels')).items).toHaveLength(52);
    for (const [path, rest] of [
      ['/channels', 2],
      ['/settings/keys', 1],
    ]) {
      await visit(page, path);
      expect(await page.locator('.rows > li').count()).toBe(50);
      await page.getByRole('link', { name: 'Next page' }).click();
      await sees(page, 'First page');
      expect(await page.locator('.rows > li').count()).toBe(rest);
    }
  });
});
