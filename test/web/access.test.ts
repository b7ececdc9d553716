import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../support/process.ts';
import { apiClient, OWNER, startService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { addMember, addOutsider, signedIn, visitor } from '../support/visitor.ts';
import { HUSH, saidBy, startAgency, timeless } from './agency.fixture.ts';
import { builtRoutes, documentedOperations, filled } from './routes.fixture.ts';

/** In everything of the first workspace's that has a name. */
const MARK = 'confidential';

const OPEN_ROUTES = [
  '/(public)/invitation/[token]',
  '/(public)/report/[token]',
  '/(public)/reset-password',
  '/(public)/reset-password/[token]',
  '/(public)/setup',
  '/(public)/sign-in',
  '/(public)/sign-on',
  '/(public)/sign-on/callback',
  '/(public)/sign-out',
  '/(public)/unsubscribe/[token]',
  '/api/v1/[...path]',
  '/api/v1/openapi.json',
  // It takes only a key: see mcp.test.ts.
  '/mcp',
];
/** These store nothing, or touch only the caller's own account. */
const VIEWERS_MAY = [
  'DELETE /keys/{id}',
  'DELETE /sessions/{id}',
  'POST /keys',
  'POST /sites/policy/export',
  'POST /sites/seen',
  'POST /sites/{id}/test',
  'POST /workspace/leave',
  'POST /workspaces/{id}/switch',
  'PUT /me/password',
];
const VIEWERS_FORMS = [
  '/?/seen',
  '/settings/account?/connect',
  '/settings/account?/disconnect',
  '/settings/account?/password',
  '/settings/account?/revoke',
  '/settings/keys?/add',
  '/settings/keys?/revoke',
  '/settings/workspaces?/leave',
  '/settings/workspaces?/switch',
];

let service, site, spare, viewer, outsider, ids, values, operations, routes, pages, forms, before;

async function fillWorkspace() {
  const { api } = service;
  const first = async (path) => (await api('GET', path)).items[0]?.id;
  const { id } = await api('POST', '/sites', {
    url: site.origin,
    tags: [MARK],
    intervalSeconds: 86_400,
    movedTo: site.originAs('moved.localhost'),
  });
  await api('POST', `/sites/${id}/check`);
  site.serve(`${CLOSED}# ${MARK}\n`);
  await api('POST', `/sites/${id}/check`);
  await api('PUT', `/sites/${id}/approved`, { version: 2 });
  await api('POST', `/sites/${id}/check`);
  const owner = await signedIn(service.url, OWNER);
  return {
    sites: id,
    versions: 1,
    incidents: await first('/incidents'),
    deliveries: await until(() => first('/deliveries?state=unsent')),
    channels: (await api('POST', '/channels', { type: 'webhook', url: site.origin, name: MARK })).id,
    invitations: (await api('POST', '/invitations', { email: `${MARK}@example.com`, role: 'owner' })).id,
    keys: (await api('POST', '/keys', { name: MARK })).id,
    members: (await addMember(service.url, service, `${MARK}-editor@example.com`, 'editor')).id,
    reports: (await api('POST', '/reports', { tag: MARK })).id,
    findings: await first('/findings'),
    sessions: (await owner.api('GET', '/sessions')).items[0].id,
    windows: (await api('POST', '/windows', { tag: MARK, from: '2999-01-01T02:00Z', minutes: 5 })).id,
    workspaces: (await api('PATCH', '/workspace', { name: MARK })).id,
  };
}

async function contents() {
  const lists = [
    'sites',
    'incidents',
    'channels',
    'deliveries',
    'invitations',
    'members',
    'findings',
    'reports',
    'sessions',
    'windows',
    'workspaces',
  ];
  const read = async (path) => (await service.api('GET', path)).items;
  const keys = (await read('/keys')).map(({ id }) => id);
  return { keys, lists: await Promise.all(lists.map((list) => read(`/${list}`))) };
}

/** With valid input that points at the first workspace, so that only access can refuse it. `aim` points it elsewhere. */
function call(person, { method, path, body, query }, aim = {}) {
  const { at = ids, given = {}, optional = ['site', 'channel', 'ids', 'addTags'] } = aim;
  const ownValues = {
    '/sites/{id}/url-history': { url: '/' },
    '/sites/{id}/inspect': { url: '/' },
    '/sites/{id}/crawls/visits': { url: '/' },
    '/incidents/accept': { incidents: [{ id: ids.incidents, alerts: 1 }] },
    '/incidents/acknowledge': { ids: [ids.incidents] },
    '/findings/dismiss': { ids: [ids.findings] },
  };
  const pick = (names, required = []) =>
    Object.fromEntries(
      names
        .filter((name) => required.includes(name) || optional.includes(name))
        .map((name) => [
          name,
          ownValues[path]?.[name] ??
            given[name] ??
            values[name] ??
            expect.fail(`Give the walk a value for ${name}, in ${path}.`),
        ]),
    );
  const needed = query.filter(({ required }) => required).map(({ name }) => name);
  const search = new URLSearchParams(
    pick(
      query.map(({ name }) => name),
      needed,
    ),
  );
  return person.request(
    method,
    `${filled(path, at)}?${search}`,
    body && pick(Object.keys(body.properties), body.required),
  );
}

beforeAll(async () => {
  [service, site, spare] = await Promise.all([startService(), startSite(), startSite()]);
  viewer = await addMember(service.url, service, 'viewer@example.com', 'viewer');
  outsider = await addOutsider(service.url, service, 'outsider@example.com');
  ids = await fillWorkspace();
  values = {
    ...{ ids: [ids.sites], site: ids.sites, channel: ids.channels, addTags: ['walked'], minutes: 5 },
    ...{ url: spare.origin, text: spare.origin, file: CLOSED, from: 1, to: 2, at: '2026-03-03', link: true },
    ...{ name: 'Walked', tag: 'walked', type: 'slack', email: 'walked@example.com', role: 'viewer' },
    ...{ password: 'a walked passphrase', currentPassword: 'not the password' },
  };
  [operations, routes] = await Promise.all([documentedOperations(service.url), builtRoutes()]);
  const closed = routes.filter(({ id }) => !OPEN_ROUTES.includes(id));
  pages = closed.map(({ id }) => ({ id, path: `${filled(id, ids)}?from=1&to=2` }));
  forms = closed.flatMap(({ id, actions }) =>
    actions.map((action) => filled(id, ids) + (action === 'default' ? '' : `?/${action}`)),
  );
  before = await contents();
});

afterAll(() => Promise.all([service?.stop(), site?.close(), spare?.close()]));

test('the walk has real ids: the owner can read every page and operation', async () => {
  for (const operation of operations.filter(({ method }) => method === 'GET'))
    expect.soft((await call(service, operation)).status, operation.name).toBe(200);
  for (const { path } of pages)
    expect.soft((await viewer.send(path, { redirect: 'follow' })).status, path).toBe(200);
  expect(forms).toEqual(expect.arrayContaining(VIEWERS_FORMS));
});

describe('a stranger', () => {
  test('gets a 401 from every operation', async () => {
    for (const operation of operations)
      expect.soft((await call(visitor(service.url), operation)).status, operation.name).toBe(401);
  });

  test('is sent to sign in by every page, its data and its forms', async () => {
    const stranger = visitor(service.url);
    for (const { path } of pages) {
      expect.soft((await stranger.send(path)).headers.get('location'), path).toMatch(/^\/sign-in/);
      const data = await stranger.send(path.replace(/\/?\?.*/, '/__data.json'));
      expect.soft(await data.json(), path).toMatchObject({ type: 'redirect' });
    }
    for (const form of forms)
      expect.soft((await stranger.post(form)).headers.get('location'), form).toBe('/sign-in');
  });
});

describe('a viewer', () => {
  test('is refused every operation that changes the workspace', async () => {
    const writes = operations.filter(({ method, role }) => method !== 'GET' && role === 'viewer');
    expect(writes.map(({ name }) => name).sort()).toEqual(VIEWERS_MAY.toSorted());
    for (const operation of operations.filter(({ role }) => role !== 'viewer'))
      expect.soft((await call(viewer, operation)).status, operation.name).toBe(403);
  });

  test('is refused every form that changes the workspace', async () => {
    for (const form of forms.filter((form) => !VIEWERS_FORMS.includes(form)))
      expect.soft((await viewer.post(form, values)).status, form).toBe(403);
  });

  test("cannot revoke another's key or session", async () => {
    expect((await viewer.request('DELETE', `/keys/${ids.keys}`)).status).toBe(404);
    expect((await viewer.request('DELETE', `/sessions/${ids.sessions}`)).status).toBe(404);
  });
});

describe('a key that only sends logs', () => {
  test('is refused every other operation, and every page', async () => {
    const { id, key } = await service.api('POST', '/keys', { name: 'Logs', role: 'logs' });
    const allowed = [];
    for (const operation of operations) {
      const { status } = await call(apiClient(service.url, key), operation);
      if (status !== 403) allowed.push(`${operation.name} ${status}`);
    }
    expect(allowed.sort()).toEqual(['POST /logs 200', 'POST /sites/{id}/logs 200']);
    const page = await fetch(service.url, {
      headers: { authorization: `Bearer ${key}` },
      redirect: 'manual',
    });
    expect(page.headers.get('location')).toBe('/sign-in');
    await service.api('DELETE', `/keys/${id}`);
  });

  test('is not for a viewer to create', async () => {
    expect((await viewer.request('POST', '/keys', { name: 'Logs', role: 'logs' })).status).toBe(403);
  });
});

describe('the owner of another workspace', () => {
  const expectNothingOfOurs = async (response, label) => {
    const text = await response.text();
    expect.soft(response.status, label).toBeLessThan(500);
    for (const secret of [MARK, site.name, OWNER.email])
      expect.soft(text.includes(secret), `${secret} in ${label}`).toBe(false);
  };

  test('finds nothing through any operation', async () => {
    for (const operation of operations) {
      const response = await call(outsider, operation);
      if (operation.path.includes('{')) expect.soft(response.status, operation.name).toBe(404);
      await expectNothingOfOurs(response, operation.name);
    }
  });

  test('finds nothing on any page', async () => {
    for (const { id, path } of pages) {
      const response = await outsider.send(`${path}&site=${ids.sites}&channel=${ids.channels}`);
      if (id.includes('[')) expect.soft(response.status, path).toBe(404);
      await expectNothingOfOurs(response, path);
    }
  });

  test('finds nothing through any form, whichever of our ids it names', { timeout: 600_000 }, async () => {
    for (const form of forms.filter((form) => !/account\?\/(password|connect)/.test(form)))
      for (const id of Object.values(ids))
        await expectNothingOfOurs(await outsider.post(form, { ...values, id }), form);
  });

  test('cannot take the backup', async () => {
    expect((await outsider.request('GET', '/backup')).status).toBe(403);
  });
});

describe('a viewer who is limited to tags', () => {
  const LEAVING = ['POST /workspace/leave', '/settings/workspaces?/leave'];
  const SENDABLE_FORM =
    /<form method="POST"[^>]*? action="([^"]*)"(?:(?!<\/form>|<fieldset[^>]* disabled).)*<button/gs;
  let server, agency, client, key, walked;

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
        answers[label] ??= timeless(await saidBy(await call(person, operation, aim)));
      }
    }
    return answers;
  }

  const ownAims = () => agency.own.flatMap((at) => aimsAt(at, 'acme'));
  /** Those that give the same answer twice. */
  const repeatable = () =>
    walked.filter(({ path, scoped }) => scoped && !/^\/(keys|me\/password)/.test(path));

  beforeAll(async () => {
    server = await startSite();
    agency = await startAgency(service, server);
    client = agency.client;
    key = apiClient(service.url, (await client.api('POST', '/keys', { name: 'Own' })).key);
    walked = operations.filter(({ name }) => !LEAVING.includes(name));
  }, 600_000);
  afterAll(() => server?.close());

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
      for (const { id, actions } of routes.filter(({ id }) => !OPEN_ROUTES.includes(id)))
        for (const action of actions) {
          const form = filled(id, at) + (action === 'default' ? '' : `?/${action}`);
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
        [...said.matchAll(pattern)].map(
          ([, target]) => new URL(target.replaceAll('&amp;', '&'), response.url),
        );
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
});

test('after all that, the workspace is as it was', async () => {
  expect(await contents()).toEqual(before);
});
