import { randomUUID } from 'node:crypto';
import { eq, sql } from 'drizzle-orm';
import { addMailChannel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { members, sites, users, workspaces } from '../schema/index.ts';
import { lockSchedules } from '../sites/lock.ts';
import type { Grant } from './caller.ts';

export interface Workspace {
  id: string;
  name: string;
}

const columns = { id: workspaces.id, name: workspaces.name };

export const allWorkspaces = (db: Db): Promise<Workspace[]> =>
  db.select(columns).from(workspaces).orderBy(workspaces.createdAt, workspaces.id);

/** The id of the oldest workspace, which is made if there is none. */
export async function firstWorkspace(db: Db): Promise<string> {
  const [first] = await allWorkspaces(db);
  if (first) return first.id;
  const id = randomUUID();
  await db.insert(workspaces).values({ id, name: 'Main' });
  return id;
}

const longestOwner = sql<string>`(
  select email from members owners join users on users.id = owners.user_id
  where owners.workspace_id = workspaces.id and owners.role = 'owner' order by owners.created_at, email limit 1)`;

/** In the order that the user joined them. */
export const workspacesOf = (db: Db, userId: string): Promise<(Workspace & Grant & { owner: string })[]> =>
  db
    .select({ ...columns, role: members.role, tags: members.tags, owner: longestOwner })
    .from(members)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(eq(members.userId, userId))
    .orderBy(members.createdAt, members.workspaceId);

/** Runs `work` in a transaction, one at a time for a workspace, so that what it checks still holds when it writes. */
export function withWorkspaceLocked<Result>(
  db: Db,
  workspaceId: string,
  work: (tx: Db) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.select().from(workspaces).where(eq(workspaces.id, workspaceId)).for('no key update');
    return work(tx);
  });
}

/** The same, one at a time for a user. */
export function withUserLocked<Result>(
  db: Db,
  userId: string,
  work: (tx: Db) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.select().from(users).where(eq(users.id, userId)).for('no key update');
    return work(tx);
  });
}

/** With an email channel for its owner. */
export async function addWorkspace(
  db: Db,
  owner: { id: string; email: string },
  name: string,
): Promise<Workspace> {
  const id = randomUUID();
  await db.transaction(async (tx) => {
    await tx.insert(workspaces).values({ id, name });
    await tx.insert(members).values({ workspaceId: id, userId: owner.id, role: 'owner' });
    await addMailChannel(tx, id, owner.email);
  });
  return { id, name };
}

export async function renameWorkspace(db: Db, workspaceId: string, name: string): Promise<void> {
  await db.update(workspaces).set({ name }).where(eq(workspaces.id, workspaceId));
}

/** With its sites, history, channels and keys. */
export async function removeWorkspace(db: Db, workspaceId: string): Promise<void> {
  await db.transaction(async (tx) => {
    await lockSchedules(tx, eq(sites.workspaceId, workspaceId));
    await tx.delete(workspaces).where(eq(workspaces.id, workspaceId));
  });
}
