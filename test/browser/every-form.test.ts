import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeInBrowser, launchBrowser, openPage, visit } from '../support/browser.ts';
import { PNG } from '../support/images.ts';
import { until } from '../support/process.ts';
import { signOn, startWithProvider } from '../support/provider.ts';
import { OWNER, startAnyService } from '../support/service.ts';
import { CLOSED, OPEN } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { signedIn, visitor } from '../support/visitor.ts';
import { watchSite } from '../support/watched-site.ts';
import { builtRoutes, filled } from '../web/routes.fixture.ts';
import { sees, signIn } from './dashboard.fixture.ts';

const FORMS = 'form[method="POST" i]';
const CONTROLS = 'input:not([type=hidden]), textarea, select';
const TYPED = {
  email: 'typed@example.com',
  url: 'http://127.0.0.1/typed',
  number: '70',
  'datetime-local': '2099-03-01T09:00',
};

/** The ways in which a request fails, each with what the page must say. */
const FAILURES = [
  { answer: (route) => route.abort(), says: 'so this may not have been done' },
  {
    answer: (route) => route.fulfill({ status: 502, body: '<h1>Bad Gateway</h1>' }),
    says: 'may not have been done',
  },
  { answer: (route) => route.fulfill({ status: 500, json: { message: 'It broke.' } }), says: 'It broke.' },
  { answer: (route) => route.continue(), says: 'Your session has ended', signedOut: true },
];

const valuesOf = (form) =>
  form.$$eval(CONTROLS, (controls) => controls.map(({ name, value, checked }) => ({ name, value, checked })));

/** Opens the form's menu, if it is in one, and changes every control. */
async function fill(form) {
  const menu = (
    await form.evaluateHandle((element) => element.closest('details:not([open])')?.firstElementChild)
  ).asElement();
  await menu?.click();
  for (const control of await form.$$(CONTROLS)) {
    const { type, readOnly, length } = await control.evaluate(({ type, readOnly, length }) => ({
      type,
      readOnly,
      length,
    }));
    if (readOnly || !(await control.isVisible())) continue;
    if (type === 'select-one')
      await control.selectOption({
        index: await control.evaluate(({ selectedIndex }, count) => (selectedIndex + 1) % count, length),
      });
    else if (type === 'checkbox') await control.click();
    else if (type !== 'radio' && type !== 'file') await control.fill(TYPED[type] ?? 'what was typed');
  }
}

/** Sends the form into each failure, and then once more. Returns the action that it posts to. */
async function expectKept(page, form, { needsSession }) {
  await fill(form);
  const [typed, address, cookies] = [await valuesOf(form), page.url(), await page.context().cookies()];
  const isPost = (request) => request.method() === 'POST' && !request.url().includes('/api/');
  const send = async (button, answer) => {
    await page.route('**', (route) => (isPost(route.request()) ? answer(route) : route.continue()));
    const [request] = await Promise.all([page.waitForRequest(isPost), button.click()]);
    await page.getByRole('button', { name: 'Try again' }).waitFor();
    await page.unrouteAll({ behavior: 'wait' });
    return request;
  };

  let sent;
  for (const { answer, says, signedOut } of FAILURES) {
    if (signedOut && !needsSession) continue;
    if (signedOut) await page.context().clearCookies();
    sent = await send(await form.$('button:not([type=button])'), answer);
    await page.context().addCookies(cookies);
    await sees(page, says);
    const kept = { address: page.url(), visible: await form.isVisible(), values: await valuesOf(form) };
    expect(kept, `${sent.url()}: ${says}`).toEqual({ address, visible: true, values: typed });
  }
  const again = await send(page.getByRole('button', { name: 'Try again' }), (route) => route.abort());
  const contentOf = (request) => [request.url(), request.postData()?.replace(/FormBoundary\w+/g, '')];
  expect(contentOf(again)).toEqual(contentOf(sent));
  await page.getByLabel('Dismiss', { exact: true }).click();
  await page.keyboard.press('Escape');
  return new URL(sent.url());
}

describeInBrowser('every form', () => {
  let browser, service, smtp, routes;

  beforeAll(async () => {
    [browser, smtp, routes] = await Promise.all([launchBrowser(), startSmtp(), builtRoutes()]);
    service = await startWithProvider({ smtp });
  });
  afterAll(() => Promise.all([browser?.close(), service?.stop(), smtp?.close()]));

  const mailedLink = (word) =>
    until(() =>
      smtp.mails.map(({ text }) => text.match(new RegExp(`http\\S+/${word}/\\S+`))?.[0]).findLast(Boolean),
    );

  /** Something of every kind, in each state that has a form of its own. Returns sets of ids for the pages. */
  async function fillWorkspace() {
    const { api, url } = service;
    const first = (path) => until(async () => (await api('GET', path)).items[0]?.id);
    const site = await watchSite(service);
    const hook = await api('POST', '/channels', { type: 'webhook', url: `${site.origin}/missing` });
    await api('POST', '/channels', { type: 'slack', url: `${site.origin}/deleted` });
    await site.check(CLOSED);
    const [accepted] = [await watchSite(service, CLOSED), await watchSite(service, CLOSED)];
    const acceptedIncident = await first(`/incidents?site=${accepted.id}`);
    await api('POST', `/incidents/${acceptedIncident}/accept`);
    await api('POST', `/sites/${accepted.id}/snooze`, { minutes: 60 });
    await api('PATCH', `/sites/${accepted.id}`, { paused: true });
    await api('PUT', `${site.path}/urls`, { file: '/about' });
    await api('POST', '/reports', {});
    await fetch(`${url}/api/v1/brand/logo`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${service.key}`, 'content-type': 'image/png' },
      body: PNG,
    });
    await api('POST', '/windows', { tag: 'shops', every: 'week', minutes: 60, timeZone: 'UTC' });
    const aiBlocked = await watchSite(service);
    await aiBlocked.check(`${OPEN}\nUser-agent: OAI-SearchBot\nDisallow: /\n`);
    const aiIncident = await first(`/incidents?site=${aiBlocked.id}`);
    const named = await api('POST', '/sites', {
      url: `http://www.shop.localhost:${new URL(site.origin).port}`,
    });

    await api('POST', '/invitations', { email: 'member@example.com', role: 'editor' });
    await visitor(url).post(await mailedLink('invitation'), { password: 'a passphrase of their own' });
    await api('POST', '/invitations', { email: 'invited@example.com', role: 'editor' });
    await api('POST', '/workspaces', { name: 'Second' });
    await signedIn(url, OWNER);
    await visitor(url).post('/reset-password', { email: OWNER.email });

    const mail = (await api('GET', '/channels')).items.find(({ type }) => type === 'email');
    const ids = {
      sites: site.id,
      versions: 1,
      incidents: await first(`/incidents?site=${site.id}`),
      channels: hook.id,
      deliveries: await first('/deliveries?state=failed'),
    };
    return [
      ids,
      { ...ids, sites: named.id, incidents: acceptedIncident, channels: mail.id },
      { ...ids, incidents: aiIncident },
    ];
  }

  async function newPage(url = service.url) {
    const page = await openPage(browser, url);
    page.on('dialog', (dialog) => dialog.accept());
    // A tab in the background is not refreshed, so nothing moves while the walk looks.
    await page.addInitScript(() => Object.defineProperty(document, 'hidden', { value: true }));
    return page;
  }

  /** A form action as `/channels/[id]?/save`. */
  function actionAt({ pathname, search }) {
    const matches = ({ id }) =>
      new RegExp(`^${id.replace(/\/\(\w+\)/, '').replace(/\[.+?\]/g, '[^/]+') || '/'}$`).test(pathname);
    return `${routes.find(matches).id}?/${/[?&]\/(\w+)/.exec(decodeURIComponent(search))?.[1] ?? 'default'}`;
  }

  test(
    'keeps what was typed when its request fails, and offers another try',
    { timeout: 900_000 },
    async () => {
      const [walked, seen] = [new Set(), new Set()];

      async function walk(page, path, signedIn) {
        await visit(page, path);
        const selectAll = page.getByLabel(/^Select every (site|incident)/);
        if (await selectAll.isVisible()) await selectAll.check();
        for (const form of await page.$$(FORMS)) {
          const { action, names, unguarded } = await form.evaluate((element) => ({
            action: new URL(element.getAttribute('action') ?? '', location.href).href,
            names: [...new Set(new FormData(element).keys())],
            unguarded: [
              ...element.querySelectorAll(
                'input:not([type=hidden], [type=radio], [type=checkbox]), textarea',
              ),
            ]
              .filter(
                ({ name, value, readOnly }) =>
                  name && value && !readOnly && !element.elements[`shown.${name}`],
              )
              .map(({ name }) => name),
          }));
          const name = actionAt(new URL(action));
          if (seen.has(`${name} ${names}`)) continue;
          seen.add(`${name} ${names}`);
          if (signedIn)
            expect(unguarded, `Fields of ${name} that are filled in, but not in ShownValues`).toEqual([]);
          walked.add(
            actionAt(await expectKept(page, form, { needsSession: signedIn && !name.includes('sign-out') })),
          );
        }
      }

      const idSets = await fillWorkspace();
      const owner = await newPage();
      await signIn(owner);
      const pages = routes.filter(({ id }) => id.startsWith('/(app)'));
      for (const path of new Set(idSets.flatMap((ids) => pages.map(({ id }) => filled(id, ids)))))
        await walk(owner, path, true);
      await walk(owner, '/reports?share=link', true);

      await signOn(service, { sub: 'owner', email: OWNER.email, email_verified: true });
      await walk(owner, '/settings/account', true);

      const stranger = await newPage();
      const unsubscribe = smtp.mails.findLast(({ headers }) => headers.has('list')).headers.get('list')
        .unsubscribe.url;
      const links = [await mailedLink('invitation'), await mailedLink('reset-password'), unsubscribe];
      for (const path of ['/sign-in', '/reset-password', ...links]) await walk(stranger, path, false);

      const fresh = await startAnyService({ owner: false });
      onTestFinished(fresh.stop);
      await walk(await newPage(fresh.url), await until(fresh.setupLink), false);

      const actions = routes.flatMap(({ id, actions }) => actions.map((action) => `${id}?/${action}`));
      expect([...walked].sort(), 'Give the walk the state in which each form appears').toEqual(
        actions.sort(),
      );
    },
  );
});
