import { and, eq, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { invitations, members, users } from '../schema/index.ts';
import type { Grant } from './caller.ts';
import { withWorkspaceLocked } from './workspaces.ts';

export interface Member extends Grant {
  /** The user's. */
  id: string;
  email: string;
  admin: boolean;
  createdAt: Date;
}

export const listMembers = (db: Db, workspaceId: string): Promise<Member[]> =>
  db
    .select({
      id: users.id,
      email: users.email,
      admin: users.admin,
      role: members.role,
      tags: members.tags,
      createdAt: members.createdAt,
    })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(eq(members.workspaceId, workspaceId))
    .orderBy(users.email);

/** Gives a member another grant, or with null removes them. A workspace always keeps an owner. */
export async function changeMember(
  db: Db,
  workspaceId: string,
  userId: string,
  grant: Grant | null,
): Promise<'done' | 'not-found' | 'last-owner'> {
  // Two owners who demote each other at once take turns here.
  return withWorkspaceLocked(db, workspaceId, async (tx) => {
    const team = await listMembers(tx, workspaceId);
    const before = team.find(({ id }) => id === userId);
    if (!before) return 'not-found';
    if (grant?.role !== 'owner') {
      if (!team.some((member) => member.role === 'owner' && member.id !== userId)) return 'last-owner';
      await tx
        .delete(invitations)
        .where(and(eq(invitations.workspaceId, workspaceId), eq(invitations.inviterId, userId)));
    }
    const member = and(eq(members.workspaceId, workspaceId), eq(members.userId, userId));
    // Shared reports end with the id of their maker's membership, and their links would show more than the limit.
    const renewed = grant?.tags && !before.tags && { id: sql`default` };
    await (grant
      ? tx
          .update(members)
          .set({ ...grant, ...renewed })
          .where(member)
      : tx.delete(members).where(member));
    return 'done';
  });
}
