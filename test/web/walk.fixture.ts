// What it takes to call every operation, page and form with real ids.
import { expect } from 'vitest';
import { until } from '../support/process.ts';
import { OWNER, startService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { addMember, signedIn } from '../support/visitor.ts';
import { builtRoutes, documentedOperations, filled } from './routes.fixture.ts';

/** In everything of the first workspace's that has a name. */
export const MARK = 'confidential';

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
export const VIEWERS_FORMS = [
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

async function fillWorkspace(service, site) {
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

async function contentsOf(service) {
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
function callWith(ids, values, person, { method, path, body, query }, aim = {}) {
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

/** Starts a service whose first workspace has one of everything. */
export async function startWalk() {
  const [service, site, spare] = await Promise.all([startService(), startSite(), startSite()]);
  const ids = await fillWorkspace(service, site);
  const values = {
    ...{ ids: [ids.sites], site: ids.sites, channel: ids.channels, addTags: ['walked'], minutes: 5 },
    ...{ url: spare.origin, text: spare.origin, file: CLOSED, from: 1, to: 2, at: '2026-03-03', link: true },
    ...{ name: 'Walked', tag: 'walked', type: 'slack', email: 'walked@example.com', role: 'viewer' },
    ...{ password: 'a walked passphrase', currentPassword: 'not the password' },
  };
  const [operations, routes] = await Promise.all([documentedOperations(service.url), builtRoutes()]);
  const closed = routes.filter(({ id }) => !OPEN_ROUTES.includes(id));
  return {
    ...{ service, site, ids, values, operations },
    pages: closed.map(({ id }) => ({ id, path: `${filled(id, ids)}?from=1&to=2` })),
    /** The addresses of all forms, for the things that `at` names. */
    formsAt: (at) =>
      closed.flatMap(({ id, actions }) =>
        actions.map((action) => filled(id, at) + (action === 'default' ? '' : `?/${action}`)),
      ),
    call: (...how) => callWith(ids, values, ...how),
    contents: () => contentsOf(service),
    stop: () => Promise.all([service.stop(), site.close(), spare.close()]),
  };
}
