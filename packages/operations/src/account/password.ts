import { findUser, listSessions, setPassword, type Caller, type Db } from '@robotswatch/db';
import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { emailAddress, linkToken, newPassword } from '../fields.ts';
import { operation } from '../operation.ts';
import { enforceLimits, forgetGuesses, limitGuesses, resetLimits } from '../rate-limits.ts';
import { invalid, Refusal } from '../refusal.ts';

const RECENT_MINUTES = 15;

export function provePassword(db: Db, { id, email }: Caller['user'], password: string): Promise<void> {
  return limitGuesses(db, { email, client: id }, async () => {
    const hash = (await findUser(db, email))?.passwordHash;
    if (!hash || !(await verifyPassword({ hash, password })))
      throw invalid('currentPassword', 'The current password is wrong.');
  });
}

/** Stands in for the password of somebody who has none, so that a key or a forgotten browser cannot set one. */
async function requireRecentSignIn(db: Db, userId: string, sessionId: string | null): Promise<void> {
  const session = (await listSessions(db, userId)).find(({ id }) => id === sessionId);
  if (!session || Date.now() - session.createdAt.getTime() > RECENT_MINUTES * 60_000)
    throw new Refusal(
      'forbidden',
      `Sign in again, and set your first password within ${RECENT_MINUTES} minutes.`,
    );
}

export const changePassword = operation({
  summary: 'Change your password, and sign your other browsers out',
  description: 'Somebody who joined by single sign-on sets their first password in the dashboard.',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({ currentPassword: z.string().max(1000).default(''), password: newPassword }),
  output: null,
  async handle({ db, user, sessionId }, { currentPassword, password }) {
    if ((await findUser(db, user.email))?.passwordHash) await provePassword(db, user, currentPassword);
    else await requireRecentSignIn(db, user.id, sessionId);
    await setPassword(db, user.id, await hashPassword(password), sessionId);
  },
});

export const requestPasswordReset = operation({
  summary: 'Mail a link for choosing a new password',
  description: 'The answer is the same whether or not the address has an account.',
  role: 'anyone',
  input: z.object({ email: emailAddress }),
  output: z.object({ askedFor: z.string() }),
  async handle({ db, settings, client }, { email }) {
    if (!settings.mailConfigured)
      throw new Refusal('conflict', 'No SMTP server is set, so no link can be sent.');
    await enforceLimits(db, resetLimits(email, client.address()), 'requests for a link');
    await client.sendResetLink(email);
    return { askedFor: email };
  },
});

export const isResetToken = operation({
  summary: 'Say whether a reset link still works',
  role: 'anyone',
  input: z.object({ token: linkToken }),
  output: z.boolean(),
  handle: async ({ client }, { token }) => (await client.findResetLink(token)) !== null,
});

export const resetPassword = operation({
  summary: 'Choose a new password with a mailed link',
  role: 'anyone',
  input: z.object({ token: linkToken, password: newPassword }),
  output: null,
  async handle({ db, client }, { token, password }) {
    const link = await client.findResetLink(token);
    if (!link || !(await client.redeemResetLink(token, password)))
      throw new Refusal('invalid', 'This link has been used, or is more than an hour old.');
    await forgetGuesses(db, link.email);
  },
});
