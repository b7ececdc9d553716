import { expect, test } from 'vitest';
import { z } from 'zod';
import * as exported from './index.ts';
import { operation, perform } from './operation.ts';

const OPERATOR = { db: {} };
const visitor = (role = null, more = {}) => ({
  services: {},
  client: {},
  caller: role && { role, scope: 'workspace', ...more },
});

const echo = (role, more = {}) =>
  operation({
    role,
    input: z.object({ id: z.uuid(), name: z.string() }).partial(),
    output: z.object({ name: z.string().optional() }),
    handle: async (_, input) => ({ ...input, secret: 'kept in' }),
    ...more,
  });

const outcome = (requester, wanted, input = {}) =>
  perform(requester, wanted, () => input).then(
    () => 'done',
    ({ reason }) => reason,
  );

test.each([
  ['anyone', ['done', 'done', 'done', 'forbidden']],
  ['viewer', ['signed-out', 'done', 'done', 'forbidden']],
  ['editor', ['signed-out', 'forbidden', 'done', 'forbidden']],
  ['operator', ['forbidden', 'forbidden', 'forbidden', 'done']],
])('for the role %s, a stranger, a viewer, an owner and the operator get %j', async (role, expected) => {
  const requesters = [visitor(), visitor('viewer'), visitor('owner'), OPERATOR];
  expect(await Promise.all(requesters.map((each) => outcome(each, echo(role))))).toEqual(expected);
});

test("a key with less than its user's role cannot act on the account", async () => {
  const key = visitor('viewer', { restricted: true });
  expect(await outcome(key, echo('viewer', { personal: true }))).toBe('forbidden');
});

test('a viewer who is limited to tags may call only what is scoped, which cannot reach the whole workspace', async () => {
  const scope = { workspaceId: 'workspace', tags: ['acme'] };
  const limited = visitor('viewer', { workspaceId: 'workspace', scope });
  expect(await outcome(limited, echo('viewer'))).toBe('forbidden');
  const scoped = echo('viewer', { scoped: true, output: z.any(), handle: async (context) => context });
  expect(await perform(limited, scoped, () => ({}))).toEqual({ role: 'viewer', scope });
});

test('the role is checked before the input is read', async () => {
  const refused = perform(visitor(), echo('viewer'), () => expect.fail('The input was read.'));
  await expect(refused).rejects.toMatchObject({ reason: 'signed-out' });
});

test.each([
  [{ name: 1 }, 'invalid'],
  [{ name: 'a\0' }, 'invalid'],
  [{ other: 'a' }, 'invalid'],
  [{ id: 'a' }, 'not-found'],
])('the input %j is refused as %s', async (input, reason) => {
  expect(await outcome(visitor(), echo('anyone'), input)).toBe(reason);
});

test('a result holds only the fields that the output names', async () => {
  expect(await perform(OPERATOR, echo('operator'), () => ({ name: 'a' }))).toEqual({ name: 'a' });
});

test('only these operations are open to strangers', () => {
  expect(
    Object.keys(exported)
      .filter((name) => exported[name].role === 'anyone')
      .sort(),
  ).toEqual([
    'acceptInvitation',
    'beginConnecting',
    'beginSignOn',
    'finishSignOn',
    'followLink',
    'getInvitation',
    'getLinkedReport',
    'getSignInOptions',
    'getSubscription',
    'isResetToken',
    'isSetupToken',
    'requestPasswordReset',
    'resetPassword',
    'setUp',
    'signIn',
    'signOut',
    'unsubscribe',
  ]);
});
