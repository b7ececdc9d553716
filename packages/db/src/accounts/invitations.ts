import { and, desc, eq, gt, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { invitations, members, workspaces } from '../schema/index.ts';
import { hashToken, newToken } from './token.ts';
import { addUser } from './users.ts';

export type Invitation = typeof invitations.$inferSelect;

/** The token of an invitation's link, or its id. */
type Named = string | { id: string };

const isOpen = gt(invitations.expiresAt, sql`now()`);
const open = (named: Named) =>
  and(
    typeof named === 'string' ? eq(invitations.tokenHash, hashToken(named)) : eq(invitations.id, named.id),
    isOpen,
  );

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
  await db.update(invitations).set({ mailed: true }).where(open(token));
}

export const listInvitations = (db: Db, workspaceId: string): Promise<Invitation[]> =>
  db
    .select()
    .from(invitations)
    .where(eq(invitations.workspaceId, workspaceId))
    .orderBy(desc(invitations.createdAt));

/** Those that are open, in every workspace, the oldest first. */
export const invitationsTo = (db: Db, email: string): Promise<Invitation[]> =>
  db
    .select()
    .from(invitations)
    .where(and(eq(invitations.email, email), isOpen))
    .orderBy(invitations.createdAt);

export async function removeInvitation(db: Db, workspaceId: string, id: string): Promise<boolean> {
  const own = and(eq(invitations.workspaceId, workspaceId), eq(invitations.id, id));
  return (await db.delete(invitations).where(own).returning()).length > 0;
}

export async function findInvitation(
  db: Db,
  named: Named,
): Promise<
  (Pick<Invitation, 'id' | 'email' | 'role' | 'tags' | 'workspaceId'> & { workspaceName: string }) | undefined
> {
  const { id, email, role, tags, workspaceId } = invitations;
  const [invitation] = await db
    .select({ id, email, role, tags, workspaceId, workspaceName: workspaces.name })
    .from(invitations)
    .innerJoin(workspaces, eq(workspaces.id, workspaceId))
    .where(open(named));
  return invitation;
}

/**
 * Uses up an invitation, for a user who has proved who they are or for a new one. It never sets the
 * password of an account that exists. False if the invitation is gone, or the address was taken meanwhile.
 */
export async function acceptInvitation(
  db: Db,
  named: Named,
  joiner: { userId: string } | { passwordHash: string | null; emailVerified?: boolean },
): Promise<boolean> {
  return db.transaction(async (tx) => {
    const [invitation] = await tx.select().from(invitations).where(open(named)).for('update');
    if (!invitation) return false;
    const { id, workspaceId, email, role, tags, mailed } = invitation;
    if ('userId' in joiner)
      await tx
        .insert(members)
        .values({ workspaceId, role, tags, userId: joiner.userId })
        .onConflictDoNothing();
    else if (
      !(await addUser(tx, workspaceId, {
        ...joiner,
        email,
        role,
        tags,
        emailVerified: mailed || joiner.emailVerified === true,
      }))
    )
      return false;
    await tx.delete(invitations).where(eq(invitations.id, id));
    return true;
  });
}
