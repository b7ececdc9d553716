// Times the dashboard's pages, rendered by the built `web` process on PostgreSQL, at three sizes in one run.
// The sizes take turns request by request, so that other load on the machine falls on all of them alike.
import { createHash } from 'node:crypto';
import { addOwner, OWNER } from '../support/api.ts';
import { startPostgres } from '../support/postgres.ts';
import { freePort, startRole } from '../support/process.ts';
import { seed } from './dashboard-data.ts';

const SIZES = [
  { sites: 100, versions: 50 },
  { sites: 10_000, versions: 5000 },
  { sites: 100_000, versions: 5000 },
];
const WARM_UP = 20;
const ROUNDS = 60;

const ONE_NAME = createHash('md5').update('42').digest('hex').slice(0, 8);

/** `shows` proves that the page holds rows, and is no error or empty state. */
const PAGES = [
  { name: 'Site list', path: () => '/', shows: 'Last 30 days' },
  { name: 'Search, one match', path: () => `/?search=${ONE_NAME}`, shows: 'Last 30 days' },
  { name: 'Search, the last quarter match', path: () => '/?search=shop', shows: 'Last 30 days' },
  { name: 'Search, all match', path: () => '/?search=example', shows: 'Last 30 days' },
  { name: 'Inbox', path: () => '/inbox', shows: 'Acknowledge' },
  { name: 'Findings', path: () => '/findings', shows: 'Dismiss' },
  { name: 'Findings, one site matches', path: () => `/findings?search=${ONE_NAME}`, shows: 'Dismiss' },
  { name: 'Findings, a tag', path: () => '/findings?tag=client-3', shows: 'Dismiss' },
  { name: 'AI crawlers', path: () => '/ai', shows: 'Mostly blocked' },
  { name: 'Timeline', path: (siteId) => `/sites/${siteId}/versions`, shows: 'Access over time' },
];

async function signIn(url) {
  const response = await fetch(`${url}/sign-in`, {
    method: 'POST',
    headers: { origin: url, accept: 'text/html' },
    body: new URLSearchParams(OWNER),
    redirect: 'manual',
  });
  return response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}

async function install(size, cleanUps) {
  console.error(`Seeding ${size.sites.toLocaleString('en-GB')} sites…`);
  const postgres = await startPostgres();
  cleanUps.push(postgres.remove);
  const env = { DATABASE_URL: postgres.url, PORT: String(await freePort()) };
  await addOwner(env);
  const siteId = await seed(env.DATABASE_URL, size);
  const web = await startRole('web', env);
  cleanUps.push(web.kill);
  const url = `http://127.0.0.1:${env.PORT}`;
  return { url, siteId, cookie: await signIn(url) };
}

async function time({ url, siteId, cookie }, { name, path, shows }) {
  const start = performance.now();
  const response = await fetch(url + path(siteId), { headers: { cookie } });
  const html = await response.text();
  const took = performance.now() - start;
  if (!html.includes(shows)) throw new Error(`${name} answered ${response.status} without "${shows}".`);
  return took;
}

async function medians(installations, page) {
  const times = installations.map(() => []);
  for (let round = 0; round < WARM_UP + ROUNDS; round++)
    for (const [place, installation] of installations.entries())
      times[place].push(await time(installation, page));
  return times.map((all) => all.slice(WARM_UP).sort((a, b) => a - b)[ROUNDS / 2]);
}

const cleanUps = [];
try {
  const installations = [];
  for (const size of SIZES) installations.push(await install(size, cleanUps));
  const ratios = {};
  console.log(`| Page | ${SIZES.map(({ sites }) => `${sites.toLocaleString('en-GB')} sites`).join(' | ')} |`);
  console.log(`|${' --- |'.repeat(SIZES.length + 1)}`);
  for (const page of PAGES) {
    const [base, ...larger] = await medians(installations, page);
    ratios[page.name] = larger.map((ms) => Number((ms / base).toFixed(2)));
    const cells = larger.map((ms) => `${ms.toFixed(1)} ms (${(ms / base).toFixed(2)}×)`);
    console.log(`| ${page.name} | ${base.toFixed(1)} ms | ${cells.join(' | ')} |`);
  }
  console.log(JSON.stringify({ sites: SIZES.slice(1).map(({ sites }) => sites), ratios }));
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
