import { and, desc, eq, gt, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { invitations, members, workspaces } from '../schema/index.ts';
import { hashToken, newToken } from './token.ts';
import { addUser } from './users.ts';

export type Invitation = typeof invitations.$inferSelect;

const withToken = (token: string) =>
  and(eq(invitations.tokenHash, hashToken(token)), gt(invitations.expiresAt, sql`now()`));

/** Replaces any earlier invitation to that address, whose link then stops working. */
export async function addInvitation(
  db: Db,
  workspaceId: string,
  wanted: Pick<Invitation, 'inviterId' | 'email' | 'role' | 'tags' | 'expiresAt'>,
): Promise<Invitation & { token: string }> {
  const token = newToken();
  const fresh = { ...wanted, tokenHash: hashToken(token), mailed: false, createdAt: new Date() };
  const [invitation] = await db
    .insert(invitations)
    .values({ ...fresh, workspaceId })
    .onConflictDoUpdate({ target: [invitations.workspaceId, invitations.email], set: fresh })
    .returning();
  return { ...invitation!, token };
}

export async function markInvitationMailed(db: Db, token: string): Promise<void> {
  await db.update(invitations).set({ mailed: true }).where(withToken(token));
}

export const listInvitations = (db: Db, workspaceId: string): Promise<Invitation[]> =>
  db
    .select()
    .from(invitations)
    .where(eq(invitations.workspaceId, workspaceId))
    .orderBy(desc(invitations.createdAt));

export async function removeInvitation(db: Db, workspaceId: string, id: string): Promise<boolean> {
  const own = and(eq(invitations.workspaceId, workspaceId), eq(invitations.id, id));
  return (await db.delete(invitations).where(own).returning()).length > 0;
}

export async function findInvitation(
  db: Db,
  token: string,
): Promise<
  (Pick<Invitation, 'email' | 'role' | 'tags' | 'workspaceId'> & { workspaceName: string }) | undefined
> {
  const { email, role, tags, workspaceId } = invitations;
  const [invitation] = await db
    .select({ email, role, tags, workspaceId, workspaceName: workspaces.name })
    .from(invitations)
    .innerJoin(workspaces, eq(workspaces.id, workspaceId))
    .where(withToken(token));
  return invitation;
}

/**
 * Uses up an invitation, for a user who has proved their password or for a new one. It never sets the
 * password of an account that exists. False if the invitation is gone, or the address was taken meanwhile.
 */
export async function acceptInvitation(
  db: Db,
  token: string,
  joiner: { userId: string } | { passwordHash: string },
): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [invitation] = await tx.select().from(invitations).where(withToken(token)).for('update');
    if (!invitation) return false;
    const { id, workspaceId, email, role, tags, mailed } = invitation;
    if ('userId' in joiner)
      await tx
        .insert(members)
        .values({ workspaceId, role, tags, userId: joiner.userId })
        .onConflictDoNothing();
    else if (!(await addUser(tx, workspaceId, { ...joiner, email, role, tags, emailVerified: mailed })))
      return false;
    await tx.delete(invitations).where(eq(invitations.id, id));
    return true;
  });
}
