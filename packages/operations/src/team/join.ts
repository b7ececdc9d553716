import * as store from '@robotswatch/db';
import { hashPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { startSession } from '../account/sign-in.ts';
import { linkToken, newPassword } from '../fields.ts';
import { checkInput, operation, type PublicContext } from '../operation.ts';
import { Refusal } from '../refusal.ts';
import { limitOutput } from './limit.ts';

export const gone = (): Refusal =>
  new Refusal('not-found', 'This invitation has been used or withdrawn, or has expired. Ask for a new one.');

export const getInvitation = operation({
  summary: 'Get the invitation that a link leads to',
  role: 'anyone',
  input: z.object({ token: linkToken }),
  output: z.object({
    email: z.string(),
    role: z.enum(store.ROLES),
    tags: limitOutput,
    workspaceName: z.string(),
    hasAccount: z.boolean(),
    signedIn: z.boolean().describe('Whether the visitor is signed in as the person invited.'),
  }),
  async handle({ db, caller }, { token }) {
    const invitation = await store.findInvitation(db, token);
    if (!invitation) throw gone();
    const hasAccount = (await store.findUser(db, invitation.email)) !== undefined;
    return { ...invitation, hasAccount, signedIn: caller?.user.email === invitation.email };
  },
});

/** Returns the new member's session. An existing account needs its password, as the inviter may hold the link. */
async function join(
  context: PublicContext,
  { token, email, password }: { token: string; email: string; password?: string },
): Promise<{ id: string } | { token: string }> {
  const { db, caller } = context;
  const accept = async (joiner: Parameters<typeof store.acceptInvitation>[2]): Promise<void> => {
    if (!(await store.acceptInvitation(db, token, joiner))) throw gone();
  };
  if (caller?.user.email === email) {
    await accept({ userId: caller.user.id });
    return { id: caller.sessionId! };
  }
  if (await store.findUser(db, email)) {
    const given = checkInput(z.object({ password: z.string() }), { password });
    const session = await startSession(context, { email, ...given });
    await accept({ userId: session.userId });
    return session;
  }
  const chosen = checkInput(z.object({ password: newPassword }), { password });
  await accept({ passwordHash: await hashPassword(chosen.password) });
  return startSession(context, { email, ...chosen });
}

export const acceptInvitation = operation({
  summary: 'Join a workspace by an invitation, and sign in to it',
  role: 'anyone',
  input: z.object({
    token: linkToken,
    password: z.string().optional().describe("The account's, or a new one. Not needed when signed in."),
  }),
  output: null,
  async handle(context, input) {
    const invitation = await store.findInvitation(context.db, input.token);
    if (!invitation) throw gone();
    const session = await join(context, { ...input, email: invitation.email });
    await store.switchSession(context.db, session, invitation.workspaceId);
  },
});
