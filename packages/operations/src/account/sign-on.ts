// Single sign-on. The client talks to the provider, and this file decides whose account its answer opens.
import * as store from '@robotswatch/db';
import type { Db } from '@robotswatch/db';
import { z } from 'zod';
import { linkToken } from '../fields.ts';
import { operation, type PublicContext } from '../operation.ts';
import { enforceLimits, signOnLimits } from '../rate-limits.ts';
import { Refusal } from '../refusal.ts';
import type { Claims, SignOnPurpose } from '../services.ts';
import { gone } from '../team/join.ts';
import { dashboardPath, workspaceOfPath } from './links.ts';
import { provePassword } from './password.ts';

/** Only ASCII, and checked before its case is lowered, which would turn a Kelvin sign into somebody's "k". */
const claimedAddress = z
  .string()
  .trim()
  .pipe(z.email())
  .transform((email) => email.toLowerCase());

interface Admitted {
  userId: string;
  /** The one that they have just joined. */
  workspaceId?: string;
}

const refused = (message: string): Refusal => new Refusal('forbidden', message);

const CONNECT = 'sign in with your password, and connect single sign-on under Settings, Account';

async function connect({ db, caller }: PublicContext, claims: Claims, userId: string): Promise<Admitted> {
  if (caller?.user.id !== userId) throw refused('You were signed out meanwhile, so nothing was connected.');
  const holder = await store.userWithIdentity(db, claims);
  if (holder && holder.id !== userId)
    throw refused(`That account at the provider is connected to ${holder.email} already.`);
  await store.setIdentity(db, userId, claims);
  return { userId, workspaceId: caller.workspaceId };
}

/** The account with this address, if there is one. Both sides must have verified it. */
async function userWithAddress(
  db: Db,
  email: string,
  verified: boolean,
  issuer: string,
): Promise<string | undefined> {
  const user = await store.findUser(db, email);
  if (user && !verified)
    throw refused(`${email} has an account, and the provider has not verified the address. So ${CONNECT}.`);
  // Whoever passed on the invitation's link could have made this account, and would keep their way in.
  if (user && !user.emailVerified)
    throw refused(
      `The account of ${email} was made from an invitation that was not mailed, so its address is not verified. ` +
        `This once, ${CONNECT}. If you never chose a password, reset it.`,
    );
  // A provider can give an address to somebody else.
  if (user && (await store.hasIdentityAt(db, user.id, issuer)))
    throw refused(
      `The account of ${email} is connected to another account at the provider. To change that, ${CONNECT}.`,
    );
  return user?.id;
}

/** Returns the id of the user, who is new unless `userId` is given. */
async function accept(
  db: Db,
  { id, email }: { id: string; email: string },
  userId: string | undefined,
  emailVerified: boolean,
): Promise<string> {
  if (
    !(await store.acceptInvitation(db, { id }, userId ? { userId } : { passwordHash: null, emailVerified }))
  )
    throw gone();
  return userId ?? (await store.findUser(db, email))!.id;
}

/** The link could create an account with a password too, so a new account needs no verified address. */
async function admitInvited(db: Db, claims: Claims, invitationId: string): Promise<Admitted> {
  const invitation = await store.findInvitation(db, { id: invitationId });
  if (!invitation) throw gone();
  const known = await store.userWithIdentity(db, claims);
  const email = known?.email ?? claimedAddress.safeParse(claims.email).data;
  if (email && email !== invitation.email)
    throw refused(
      `This invitation is for ${invitation.email}, and you signed in as ${email}. If both are yours, join with a password.`,
    );
  const verified = claims.emailVerified && email !== undefined;
  const existing = known?.id ?? (await userWithAddress(db, invitation.email, verified, claims.issuer));
  const userId = await accept(db, invitation, existing, verified);
  if (!known) await store.setIdentity(db, userId, claims);
  return { userId, workspaceId: invitation.workspaceId };
}

async function admit(db: Db, claims: Claims): Promise<Admitted> {
  const known = await store.userWithIdentity(db, claims);
  const claimed = claimedAddress.safeParse(claims.email).data;
  const verified = claims.emailVerified ? claimed : undefined;
  const email = known?.email ?? verified;
  // It does not say whether the address is known here, since anybody may have typed it.
  if (!email)
    throw refused(
      `The provider ${claimed ? `does not say that ${claimed} is verified` : 'gave no usable mail address'}. ` +
        `If you are invited, open the link in your invitation. If you have an account, ${CONNECT}.`,
    );
  let userId = known?.id ?? (await userWithAddress(db, email, true, claims.issuer));
  // A member joins a further workspace only by its link, so that no owner can pull them in.
  if (!userId || (await store.workspacesOf(db, userId)).length === 0) {
    const invitations = email === verified ? await store.invitationsTo(db, email) : [];
    for (const invitation of invitations) userId = await accept(db, invitation, userId, true);
    if (!userId || invitations.length === 0)
      throw refused(`${email} is a member of no workspace. Ask an owner to invite you, and open the link.`);
  }
  if (!known) await store.setIdentity(db, userId, claims);
  return { userId };
}

const limitSignOns = ({ db, client }: PublicContext): Promise<void> =>
  enforceLimits(db, signOnLimits(client.address()), 'attempts to sign in');

const providerPage = z.object({ url: z.string().describe("The provider's page, to send the browser to.") });

export const beginSignOn = operation({
  summary: 'Begin to sign in at the provider, perhaps to accept an invitation',
  role: 'anyone',
  input: z.object({ next: dashboardPath.max(2000).catch('/'), invitation: linkToken }),
  output: providerPage,
  async handle(context, { next, invitation: token }) {
    await limitSignOns(context);
    const invitation = token ? await store.findInvitation(context.db, token) : null;
    if (invitation === undefined) throw gone();
    return { url: await context.client.beginSignOn({ next, invitationId: invitation?.id }) };
  },
});

export const beginConnecting = operation({
  summary: 'Begin to connect your account to one at the provider',
  description: 'It needs the password, so that a browser left signed in cannot be given a second way in.',
  role: 'anyone',
  input: z.object({ currentPassword: z.string().max(1000) }),
  output: providerPage,
  async handle({ db, client, caller }, { currentPassword }) {
    if (!caller?.sessionId) throw new Refusal('signed-out', 'Sign in first.');
    await provePassword(db, caller.user, currentPassword);
    return { url: await client.beginSignOn({ next: '/settings/account', userId: caller.user.id }) };
  },
});

export const finishSignOn = operation({
  summary: "Sign in with the provider's answer",
  role: 'anyone',
  input: z.object({ query: z.string().describe('Of the address that the provider sent the browser to.') }),
  output: z.object({ next: dashboardPath }),
  async handle(context, { query }) {
    const { db, client, caller } = context;
    await limitSignOns(context);
    const { token, decided } = await client.finishSignOn(query, async (claims, purpose: SignOnPurpose) => {
      const { next, userId, invitationId } = purpose;
      if (userId) return { next, ...(await connect(context, claims, userId)) };
      return { next, ...(await (invitationId ? admitInvited(db, claims, invitationId) : admit(db, claims))) };
    });
    const { next, userId } = decided;
    // Its cookie has just been replaced.
    if (caller?.sessionId) await store.removeSession(db, caller.user.id, caller.sessionId);
    const workspaceId = decided.workspaceId ?? (await workspaceOfPath(db, userId, next));
    if (workspaceId) await store.switchSession(db, { token }, workspaceId);
    return { next };
  },
});

export const getSignInMethods = operation({
  summary: 'Say how you can sign in',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({}),
  output: z.object({ hasPassword: z.boolean(), signOn: z.enum(['off', 'available', 'connected']) }),
  async handle({ db, user, settings: { issuer } }) {
    const hasPassword = Boolean((await store.findUser(db, user.email))?.passwordHash);
    if (!issuer) return { hasPassword, signOn: 'off' as const };
    const connected = await store.hasIdentityAt(db, user.id, issuer);
    return { hasPassword, signOn: connected ? ('connected' as const) : ('available' as const) };
  },
});

export const disconnectSignOn = operation({
  summary: 'Disconnect your account from the one at the provider',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({}),
  output: null,
  async handle({ db, user }) {
    if (!(await store.findUser(db, user.email))?.passwordHash)
      throw new Refusal('conflict', 'Set a password first, so that you can still sign in.');
    await store.removeIdentity(db, user.id);
  },
});
