import { findUser, setPassword } from '@robotswatch/db';
import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { emailAddress, linkToken, newPassword } from '../fields.ts';
import { operation } from '../operation.ts';
import { enforceLimits, forgetGuesses, limitGuesses, resetLimits } from '../rate-limits.ts';
import { invalid, Refusal } from '../refusal.ts';

export const changePassword = operation({
  summary: 'Change your password, and sign your other browsers out',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({ currentPassword: z.string().max(1000), password: newPassword }),
  output: null,
  async handle({ db, user, sessionId }, { currentPassword, password }) {
    await limitGuesses(db, { email: user.email, client: user.id }, async () => {
      const hash = (await findUser(db, user.email))?.passwordHash;
      if (!hash || !(await verifyPassword({ hash, password: currentPassword })))
        throw invalid('currentPassword', 'The current password is wrong.');
    });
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
