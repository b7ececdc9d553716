import { expect, test } from 'vitest';
import { axeViolations, overflow, PHONE, visit } from '../support/browser.ts';
import { html, OPEN } from '../support/site.ts';
import { describeDashboard, sees } from './dashboard.fixture.ts';

const MARKUP = '</textarea></script><img/src=x/onerror=alert(1)><x-evil>';
const LONG = 'long'.repeat(100);

const HOSTILE = {
  headers: { 'x-note': MARKUP },
  body: [
    `# ${MARKUP}`,
    `User-agent: ${MARKUP}`,
    'User-agent: *',
    'Disallow: /',
    `Allow: /${MARKUP}`,
    `Disallow: /${LONG}`,
    `Sitemap: ${MARKUP}`,
    `Crawl-delay: ${MARKUP}`,
    MARKUP,
  ].join('\n'),
};

const boxesOf = (elements) =>
  elements.evaluateAll((all) =>
    all.map((each) => ({ text: each.textContent, ...each.getBoundingClientRect().toJSON() })),
  );

/** What is too small for a finger, or off the screen, in the top bar and among a site's tabs. */
async function hardToTap(page) {
  const targets = page.getByRole('banner').or(page.getByRole('navigation', { name: 'This site' }));
  const boxes = await boxesOf(targets.locator('a, summary').filter({ visible: true }));
  expect(boxes.length).toBeGreaterThan(2);
  return boxes.filter(
    ({ width, height, right }) => Math.min(width, height) < 44 || right > PHONE.viewport.width,
  );
}

function everyPage({ api, watch, open }) {
  /** A site with markup or long words wherever it can put them, and the addresses of its pages. */
  async function hostileSite() {
    const settings = { tags: [MARKUP], pinned: [`/${LONG}`], aiPolicy: { 'ai-search': 'allow' } };
    const site = await watch(`${OPEN}Disallow: /${MARKUP}\n`, settings);
    site.serve(html(`<meta name="robots" content="noindex, ${MARKUP}">`), '/');
    await site.check({ status: 503, headers: { 'content-type': 'text/html' }, body: MARKUP });
    await api('PUT', `${site.path}/approved`, { version: 1 });
    await site.check(HOSTILE);
    const { items } = await api('GET', `/incidents?site=${site.id}`);
    const own = [
      '',
      '/versions',
      '/versions/1',
      '/versions/2',
      '/versions/3',
      '/versions/3?view=split',
      '/file',
      '/file?version=2',
      '/urls',
      `/history?url=${encodeURIComponent(`/${LONG}`)}`,
      '/crawlers',
      '/inspect',
      '/try',
      '/policy',
      '/approved',
      '/log',
      '/settings',
    ];
    return [
      '/',
      '/?search=127',
      '/inbox',
      '/ai',
      '/findings',
      '/reports',
      '/import',
      '/import/urls',
      '/channels',
      '/deliveries',
      '/settings/account',
      ...items.map(({ id }) => `/incidents/${id}`),
      ...own.map((path) => site.path + path),
    ];
  }

  async function show(page, path) {
    expect((await visit(page, path)).status(), path).toBe(200);
    if (path.endsWith('/try')) await sees(page, 'This is the live file');
  }

  test('shows markup from a site as text, and fits a phone', async () => {
    const paths = await hostileSite();
    const page = await open('/', PHONE);
    const showing = [];
    for (const path of paths) {
      await show(page, path);
      expect(await page.locator('x-evil, img').count(), path).toBe(0);
      expect(await overflow(page), path).toBe(0);
      expect(await hardToTap(page), path).toEqual([]);
      const tabs = await boxesOf(page.getByRole('navigation', { name: 'This site' }).getByRole('link'));
      expect(new Set(tabs.map(({ top }) => top)).size, path).toBe(Number(path.startsWith('/sites/')));
      if ((await page.locator('main').textContent()).includes(MARKUP)) showing.push(path);
    }
    expect(showing).toEqual(expect.arrayContaining(paths.filter((path) => path.startsWith('/sites/'))));
  });

  async function mailAbout({ id }) {
    const [{ deliveries }] = (await api('GET', `/incidents?site=${id}`)).items;
    return `/api/v1/deliveries/${deliveries[0].id}/mail`;
  }

  test.each([
    ['a page', (site) => site.path],
    ['a mail', mailAbout],
  ])('keeps a short rule on one line in %s, however narrow the window', async (_, pathOf) => {
    const site = await watch();
    await site.check(`${OPEN}Disallow: /p\n`);
    const page = await open('/', PHONE);
    await page.goto(await pathOf(site));
    const rules = page.locator('p code', { hasText: 'Disallow: /' });
    await rules.first().waitFor();
    for (let width = 280; width <= 400; width += 8) {
      await page.setViewportSize({ width, height: 800 });
      const heights = await rules.evaluateAll((all) =>
        all.map((rule) => rule.getBoundingClientRect().height),
      );
      expect(Math.max(...heights), `at ${width} px`).toBeLessThan(25);
    }
  });

  test('passes axe in both themes', { timeout: 600_000 }, async () => {
    const paths = await hostileSite();
    const page = await open('/');
    const violations = [];
    for (const path of paths) {
      await show(page, path);
      violations.push(...(await axeViolations(page)).map((line) => `${path}: ${line}`));
    }
    expect(violations).toEqual([]);
  });

  test('that is missing says so, with a way back', async () => {
    const site = await watch();
    const page = await open('/');
    for (const path of [
      `${site.path}/versions/9`,
      `${site.path}/versions/x`,
      '/sites/x',
      '/incidents/x',
      '/x',
    ]) {
      expect((await visit(page, path)).status(), path).toBe(404);
      await sees(page, 'Go to your sites');
    }
  });
}

// The other walks run on Postgres, so this one shows that each page also works on the embedded database.
describeDashboard('every page', everyPage, { kind: 'embedded' });
