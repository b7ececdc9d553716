import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { apiClient, OWNER } from '../support/service.ts';
import { addMember, addOutsider, visitor } from '../support/visitor.ts';
import { MARK, startWalk, VIEWERS_FORMS } from './walk.fixture.ts';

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

let service, site, ids, values, operations, pages, call, contents, stop, forms, viewer, outsider, before;

beforeAll(async () => {
  const walk = await startWalk();
  ({ service, site, ids, values, operations, pages, call, contents, stop } = walk);
  forms = walk.formsAt(ids);
  viewer = await addMember(service.url, service, 'viewer@example.com', 'viewer');
  outsider = await addOutsider(service.url, service, 'outsider@example.com');
  before = await contents();
});
afterAll(() => stop?.());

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

test('after all that, the workspace is as it was', async () => {
  expect(await contents()).toEqual(before);
});
