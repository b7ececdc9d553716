import { and, desc, eq, gt, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { members, sessions, users, workspaces } from '../schema/index.ts';
import { scopeOf } from '../sites/tags.ts';
import type { Caller } from './caller.ts';

/** A session acts in the workspace that it switched to, or else its user's first. Null if there is none. */
export async function callerWithSession(db: Db, sessionId: string): Promise<Caller | null> {
  const [found] = await db
    .select({
      user: { id: users.id, email: users.email, admin: users.admin },
      workspaceId: workspaces.id,
      workspaceName: workspaces.name,
      role: members.role,
      tags: members.tags,
      sessionId: sessions.id,
    })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .innerJoin(members, eq(members.userId, users.id))
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(eq(sessions.id, sessionId))
    .orderBy(sql`${workspaces.id} is distinct from ${sessions.workspaceId}`, members.createdAt, workspaces.id)
    .limit(1);
  if (!found) return null;
  const { tags, ...caller } = found;
  return { ...caller, scope: await scopeOf(db, caller.workspaceId, tags), restricted: false };
}

export async function switchSession(
  db: Db,
  session: { id: string } | { token: string },
  workspaceId: string,
): Promise<void> {
  const which = 'id' in session ? eq(sessions.id, session.id) : eq(sessions.token, session.token);
  await db.update(sessions).set({ workspaceId }).where(which);
}

export const listSessions = (db: Db, userId: string): Promise<(typeof sessions.$inferSelect)[]> =>
  db
    .select()
    .from(sessions)
    .where(and(eq(sessions.userId, userId), gt(sessions.expiresAt, sql`now()`)))
    .orderBy(desc(sessions.createdAt));

export async function removeSession(db: Db, userId: string, id: string): Promise<boolean> {
  const own = and(eq(sessions.userId, userId), eq(sessions.id, id));
  return (await db.delete(sessions).where(own).returning()).length > 0;
}
