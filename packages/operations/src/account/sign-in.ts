import * as store from '@robotswatch/db';
import { constantTimeEqual, hashPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { emailAddress, linkToken, newPassword } from '../fields.ts';
import { operation, type PublicContext } from '../operation.ts';
import { limitGuesses } from '../rate-limits.ts';
import { Refusal } from '../refusal.ts';
import type { Credentials } from '../services.ts';
import { dashboardPath, workspaceOfPath } from './links.ts';

export function startSession(
  { db, client }: PublicContext,
  credentials: Credentials,
): Promise<{ userId: string; token: string }> {
  return limitGuesses(db, { email: credentials.email, client: client.address() }, async () => {
    const session = await client.startSession(credentials);
    if (!session) throw new Refusal('invalid', 'The mail address or the password is wrong.');
    return session;
  });
}

export const getSignInOptions = operation({
  summary: 'Say whether there is an owner yet, a way to mail a reset link, and single sign-on',
  role: 'anyone',
  input: z.object({}),
  output: z.object({ setUp: z.boolean(), mailConfigured: z.boolean(), signOn: z.boolean() }),
  handle: async ({ db, settings }) => ({
    setUp: await store.hasUsers(db),
    mailConfigured: settings.mailConfigured,
    signOn: settings.issuer !== null,
  }),
});

export const signIn = operation({
  summary: 'Sign in with a password, to the workspace that `next` belongs to',
  role: 'anyone',
  input: z.object({ email: emailAddress, password: z.string(), next: dashboardPath.default('/') }),
  output: null,
  async handle(context, { next, ...credentials }) {
    const { userId, token } = await startSession(context, credentials);
    if ((await store.workspacesOf(context.db, userId)).length === 0)
      throw new Refusal('forbidden', 'You are a member of no workspace. Ask an owner to invite you.');
    const workspaceId = await workspaceOfPath(context.db, userId, next);
    if (workspaceId) await store.switchSession(context.db, { token }, workspaceId);
  },
});

export const signOut = operation({
  summary: 'Sign this browser out',
  role: 'anyone',
  input: z.object({}),
  output: null,
  handle: ({ client }) => client.endSession(),
});

const setupToken = (db: store.Db): Promise<string> => store.secretNamed(db, 'setup');

export const getSetupToken = operation({
  summary: 'Get the token of the link that creates the first owner, or null once there is one',
  role: 'operator',
  input: z.object({}),
  output: z.string().nullable(),
  handle: async ({ db }) => ((await store.hasUsers(db)) ? null : setupToken(db)),
});

export const isSetupToken = operation({
  summary: 'Say whether a token is that of the set-up link',
  role: 'anyone',
  input: z.object({ token: linkToken }),
  output: z.boolean(),
  handle: async ({ db }, { token }) => constantTimeEqual(token, await setupToken(db)),
});

export const setUp = operation({
  summary: 'Create the first owner with the set-up link, and sign in',
  role: 'anyone',
  input: z.object({ token: linkToken, email: emailAddress, password: newPassword }),
  output: null,
  async handle(context, { token, email, password }) {
    if (!constantTimeEqual(token, await setupToken(context.db)))
      throw new Refusal('forbidden', 'This is not the set-up link.');
    if (!(await store.addFirstOwner(context.db, { email, passwordHash: await hashPassword(password) })))
      throw new Refusal('forbidden', 'The set-up link has been used.');
    await startSession(context, { email, password });
  },
});
