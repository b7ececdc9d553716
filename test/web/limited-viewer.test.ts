// A viewer who is limited to tags walks every route.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { apiClient } from '../support/service.ts';
import { startSite } from '../support/site.ts';
import { HUSH, saidBy, startAgency, timeless } from './agency.fixture.ts';
import { filled } from './routes.fixture.ts';
import { startWalk, VIEWERS_FORMS } from './walk.fixture.ts';

const LEAVING = ['POST /workspace/leave', '/settings/workspaces?/leave'];
const SENDABLE_FORM =
  /<form method="POST"[^>]*? action="([^"]*)"(?:(?!<\/form>|<fieldset[^>]* disabled).)*<button/gs;
let service,
  values,
  operations,
  pages,
  formsAt,
  call,
  contents,
  stop,
  server,
  agency,
  client,
  key,
  walked,
  reportTo,
  before;

/** The ways to point a request at things: by a site's id, by a tag, by a search, and at all there is. */
const aimsAt = (at, word) => [
  { at, given: { site: at.sites, ids: [at.sites] }, optional: ['site', 'ids'] },
  ...['tag', 'search'].map((name) => ({
    at,
    given: { [name]: word, ids: [at.sites], matching: { [name]: word } },
    optional: [name, 'matching'],
  })),
  { at, given: { ids: [at.sites], matching: {} }, optional: ['matching'] },
];

/** An answer may repeat what the request itself named. */
function expectNoSecret(said, label, named = '') {
  expect.soft(parseInt(said), label).toBeLessThan(500);
  for (const secret of agency.secrets.filter((each) => !named.includes(each))) {
    const place = said.toLowerCase().indexOf(secret.toLowerCase());
    expect.soft(place < 0 ? '' : said.slice(Math.max(0, place - 150), place + 50), label).toBe('');
  }
}

/** Aims that an operation cannot tell apart are tried once. */
async function answersTo(person, aims, some = walked) {
  const answers = {};
  for (const operation of some) {
    const { name, path, query, body, scoped } = operation;
    const fields = [...query.map((each) => each.name), ...Object.keys(body?.properties ?? {})];
    for (const aim of scoped ? aims : aims.slice(0, 1)) {
      const taken = aim.optional.filter((field) => fields.includes(field));
      const label = `${name} ${taken} ${path.includes('{') || taken.length > 0 ? aim.at.sites : ''}`;
      // A report sorts its sites by a share that changes as time passes.
      const end = path === '/report' && {
        given: { ...aim.given, to: reportTo },
        optional: [...aim.optional, 'to'],
      };
      answers[label] ??= timeless(await saidBy(await call(person, operation, { ...aim, ...end })));
    }
  }
  return answers;
}

const ownAims = () => agency.own.flatMap((at) => aimsAt(at, 'acme'));
/** Those that give the same answer twice. */
const repeatable = () => walked.filter(({ path, scoped }) => scoped && !/^\/(keys|me\/password)/.test(path));

beforeAll(async () => {
  ({ service, values, operations, pages, formsAt, call, contents, stop } = await startWalk());
  server = await startSite();
  agency = await startAgency(service, server);
  client = agency.client;
  key = apiClient(service.url, (await client.api('POST', '/keys', { name: 'Own' })).key);
  walked = operations.filter(({ name }) => !LEAVING.includes(name));
  reportTo = new Date().toISOString();
  before = await contents();
}, 600_000);
afterAll(() => Promise.all([stop?.(), server?.close()]));

test('reads their own sites through every scoped operation, and is refused the rest', async () => {
  const [aim] = ownAims();
  for (const operation of walked) {
    const { name, method, scoped } = operation;
    if (!scoped || method === 'GET')
      expect.soft((await call(client, operation, aim)).status, name).toBe(scoped ? 200 : 403);
  }
  const { items } = await client.api('GET', '/sites');
  expect(items.map(({ name, tags }) => `${name.split('.')[0]} ${tags}`).sort()).toEqual([
    'blog ACME',
    'new-shop Acme',
    'shop Acme',
  ]);
});

test('is told no secret by any operation, in a session or with a key', { timeout: 600_000 }, async () => {
  for (const answers of [
    await answersTo(client, ownAims()),
    await answersTo(key, ownAims().slice(0, 4), repeatable()),
  ])
    for (const [label, said] of Object.entries(answers)) expectNoSecret(said, label);
});

test('cannot tell what is hidden from what does not exist', async () => {
  const { other } = agency;
  const hidden = Object.keys(other).filter((noun) => agency.secrets.includes(other[noun]));
  const absent = { ...other, ...Object.fromEntries(hidden.map((noun) => [noun, randomUUID()])) };
  const some = walked.filter(({ name }) => !['POST /keys', 'GET /keys', 'PUT /me/password'].includes(name));
  const answers = JSON.stringify(await answersTo(client, aimsAt(absent, 'unheard-of'), some));
  expect(await answersTo(client, aimsAt(other, HUSH), some)).toEqual(
    JSON.parse(answers.replaceAll('unheard-of', HUSH).replaceAll(absent.sites, other.sites)),
  );
});

test('is told no secret by any page or form', { timeout: 600_000 }, async () => {
  for (const at of [...agency.own, agency.other])
    for (const { id } of pages)
      for (const query of id.includes('[') ? ['from=1&to=2'] : ['', `site=${at.sites}`]) {
        const path = `${filled(id, at)}?${query}`;
        expectNoSecret(await saidBy(await client.send(path)), path, path);
      }
  for (const at of [agency.own[0], agency.other])
    for (const form of formsAt(at)) {
      if (LEAVING.includes(form)) continue;
      const response = await client.post(form, {
        ...values,
        id: at.sites,
        ids: at.sites,
        site: at.sites,
      });
      if (!VIEWERS_FORMS.includes(form)) expect.soft([403, 404], form).toContain(response.status);
      expectNoSecret(await saidBy(response), form, form + at.sites);
    }
});

test('is offered no link or form that is refused', { timeout: 600_000 }, async () => {
  // One address of each shape, with the page that it was found on.
  const found = new Map([['/', ['/', 'the start']]]);
  for (const [path, source] of found.values()) {
    const response = await client.send(path, { redirect: 'follow' });
    expect.soft(response.status, `${path} on ${source}`).toBe(200);
    const said = await saidBy(response);
    expectNoSecret(said, path);
    const targets = (pattern) =>
      [...said.matchAll(pattern)].map(([, target]) => new URL(target.replaceAll('&amp;', '&'), response.url));
    for (const { origin, pathname, search, searchParams } of targets(/<a [^>]*?href="([^"]*)"/g)) {
      const shape = pathname + ([...searchParams.keys()].at(-1) ?? '');
      if (origin === service.url && !found.has(shape)) found.set(shape, [pathname + search, path]);
    }
    for (const { pathname, search } of targets(SENDABLE_FORM))
      expect.soft([...VIEWERS_FORMS, '/sign-out'], path).toContain(pathname + search);
  }
  expect([...found.keys()]).toContain(`/incidents/${agency.own[0].incidents}`);
});

test('gets the same answers whether or not there are other sites', async () => {
  await client.api('POST', '/sites/seen', { matching: {} });
  const answers = await answersTo(client, ownAims(), repeatable());
  await agency.removeOthers();
  expect(await answersTo(client, ownAims(), repeatable())).toEqual(answers);
});

test('leaves the first workspace, whose ids they also sent, as it was', async () => {
  expect(await contents()).toEqual(before);
});
