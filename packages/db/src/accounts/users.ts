import { randomUUID } from 'node:crypto';
import { and, eq, ne, sql } from 'drizzle-orm';
import { addMailChannel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { accounts, apiKeys, invitations, members, sessions, users, verifications } from '../schema/index.ts';
import type { Grant } from './caller.ts';
import { PASSWORD, removeIdentity } from './identities.ts';
import { firstWorkspace } from './workspaces.ts';

export interface NewUser {
  /** In lower case. */
  email: string;
  /** Null for somebody who joins by single sign-on. */
  passwordHash: string | null;
}

const passwordOf = (userId: string | typeof users.id) =>
  and(eq(accounts.userId, userId), eq(accounts.providerId, PASSWORD));

async function addPassword(db: Db, userId: string, password: string): Promise<void> {
  await db
    .insert(accounts)
    .values({ id: randomUUID(), userId, accountId: userId, providerId: PASSWORD, password });
}

export async function findUser(
  db: Db,
  email: string,
): Promise<{ id: string; emailVerified: boolean; passwordHash: string | null } | undefined> {
  const [user] = await db
    .select({ id: users.id, emailVerified: users.emailVerified, passwordHash: accounts.password })
    .from(users)
    .leftJoin(accounts, passwordOf(users.id))
    .where(eq(users.email, email));
  return user;
}

export const hasUsers = async (db: Db): Promise<boolean> =>
  (await db.select({ id: users.id }).from(users).limit(1)).length > 0;

/** Adds a user as a member, and returns the id, or null if the address has an account. */
export async function addUser(
  db: Db,
  workspaceId: string,
  {
    email,
    passwordHash,
    role,
    tags,
    ...marks
  }: NewUser & Grant & { emailVerified: boolean; admin?: boolean },
): Promise<string | null> {
  return db.transaction(async (tx) => {
    const userId = randomUUID();
    const added = await tx
      .insert(users)
      .values({ id: userId, name: email, email, ...marks })
      .onConflictDoNothing()
      .returning();
    if (added.length === 0) return null;
    if (passwordHash) await addPassword(tx, userId, passwordHash);
    await tx.insert(members).values({ workspaceId, userId, role, tags });
    return userId;
  });
}

/** Adds the first owner, with an email channel. Null if there is a user already. */
export async function addFirstOwner(
  db: Db,
  user: NewUser,
): Promise<{ userId: string; workspaceId: string } | null> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`lock table ${users} in exclusive mode`);
    if (await hasUsers(tx)) return null;
    const workspaceId = await firstWorkspace(tx);
    const userId = await addUser(tx, workspaceId, {
      ...user,
      role: 'owner',
      tags: null,
      emailVerified: true,
      admin: true,
    });
    await addMailChannel(tx, workspaceId, user.email);
    return { userId: userId!, workspaceId };
  });
}

/** Ends every reset link of the user's, and every session but `keptSessionId`. */
export async function setPassword(
  db: Db,
  userId: string,
  passwordHash: string,
  keptSessionId: string | null = null,
): Promise<void> {
  await db.transaction(async (tx) => {
    const changed = await tx
      .update(accounts)
      .set({ password: passwordHash })
      .where(passwordOf(userId))
      .returning();
    if (changed.length === 0) await addPassword(tx, userId, passwordHash);
    await tx.delete(sessions).where(and(eq(sessions.userId, userId), ne(sessions.id, keptSessionId ?? '')));
    await tx.delete(verifications).where(eq(verifications.value, userId));
  });
}

/**
 * Records that the holder of the address has taken the account, by a reset. If it was made from an unmailed
 * invitation, somebody else may have had it until now, so what they could have left in it goes.
 */
export async function reclaimUser(db: Db, userId: string): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.delete(verifications).where(eq(verifications.value, userId));
    const unproven = await tx
      .update(users)
      .set({ emailVerified: true })
      .where(and(eq(users.id, userId), eq(users.emailVerified, false)))
      .returning();
    if (unproven.length === 0) return;
    await removeIdentity(tx, userId);
    await tx.delete(apiKeys).where(eq(apiKeys.userId, userId));
    await tx.delete(invitations).where(eq(invitations.inviterId, userId));
    // Shared reports end with the id of their maker's membership.
    await tx
      .update(members)
      .set({ id: sql`default` })
      .where(eq(members.userId, userId));
  });
}
