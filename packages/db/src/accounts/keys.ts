import { and, desc, eq } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { apiKeys, members, users, workspaces } from '../schema/index.ts';
import { scopeOf } from '../sites/tags.ts';
import { actsAs, atLeast, type Caller } from './caller.ts';
import { hashToken, newToken } from './token.ts';

type KeyRow = typeof apiKeys.$inferSelect;

const PREFIX = 'rw_';
const SHOWN_CHARACTERS = PREFIX.length + 5;
const LAST_USED_PRECISION_MS = 60_000;

/** With no `userId`, every member's. */
const keysOf = (workspaceId: string, userId?: string) =>
  and(eq(apiKeys.workspaceId, workspaceId), userId === undefined ? undefined : eq(apiKeys.userId, userId));

/** The key itself is in the result, and nowhere else. */
export async function addKey(
  db: Db,
  workspaceId: string,
  wanted: Pick<KeyRow, 'userId' | 'name' | 'role'>,
): Promise<KeyRow & { key: string }> {
  const key = PREFIX + newToken();
  const [row] = await db
    .insert(apiKeys)
    .values({ ...wanted, workspaceId, start: key.slice(0, SHOWN_CHARACTERS), tokenHash: hashToken(key) })
    .returning();
  return { ...row!, key };
}

export async function listKeys(
  db: Db,
  workspaceId: string,
  userId?: string,
): Promise<(KeyRow & { email: string })[]> {
  const rows = await db
    .select({ key: apiKeys, email: users.email })
    .from(apiKeys)
    .innerJoin(users, eq(users.id, apiKeys.userId))
    .where(keysOf(workspaceId, userId))
    .orderBy(desc(apiKeys.createdAt));
  return rows.map(({ key, email }) => ({ ...key, email }));
}

export async function removeKey(db: Db, workspaceId: string, id: string, userId?: string): Promise<boolean> {
  const own = and(keysOf(workspaceId, userId), eq(apiKeys.id, id));
  return (await db.delete(apiKeys).where(own).returning()).length > 0;
}

/** Who a key acts as, if it is a key. Notes its use. */
export async function callerWithKey(
  db: Db,
  key: string,
  now: Date,
): Promise<{ keyId: string; caller: Caller } | null> {
  const [found] = await db
    .select({
      row: apiKeys,
      user: { id: users.id, email: users.email, admin: users.admin },
      memberRole: members.role,
      tags: members.tags,
      workspaceName: workspaces.name,
    })
    .from(apiKeys)
    .innerJoin(members, and(eq(members.workspaceId, apiKeys.workspaceId), eq(members.userId, apiKeys.userId)))
    .innerJoin(users, eq(users.id, apiKeys.userId))
    .innerJoin(workspaces, eq(workspaces.id, apiKeys.workspaceId))
    .where(eq(apiKeys.tokenHash, hashToken(key)));
  if (!found) return null;
  const { row, user, memberRole, tags, workspaceName } = found;
  if (now.getTime() - (row.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS)
    await db.update(apiKeys).set({ lastUsedAt: now }).where(eq(apiKeys.id, row.id));
  const restricted = !atLeast(actsAs(row.role), memberRole);
  const role = restricted ? actsAs(row.role) : memberRole;
  const scope = await scopeOf(db, row.workspaceId, tags);
  const caller = {
    user,
    workspaceId: row.workspaceId,
    workspaceName,
    role,
    scope,
    restricted,
    sessionId: null,
  };
  return { keyId: row.id, caller: { ...caller, ...(row.role === 'logs' && { onlySendsLogs: true }) } };
}
