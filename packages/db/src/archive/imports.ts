// The state of imports from the archive.
import { and, eq, ne, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { archiveImports as imports, sites, versions } from '../schema/index.ts';
import { inScope, type Scope } from '../sites/scope.ts';

export type ArchiveImport = typeof imports.$inferSelect;

/** Starts an import for those of the sites that are the workspace's. One that is running is not `changed`. */
export async function requestImports(
  tx: Db,
  workspaceId: string,
  siteIds: string[],
  now: Date,
): Promise<{ id: string; changed: boolean }[]> {
  const own = await tx
    .select({ id: sites.id })
    .from(sites)
    .where(and(eq(sites.workspaceId, workspaceId), anyOf(sites.id, siteIds)))
    .for('key share');
  if (own.length === 0) return [];
  const fresh = {
    state: 'running',
    requestedAt: now,
    startedAt: null,
    done: 0,
    total: null,
    message: null,
  } as const;
  const started = await tx
    .insert(imports)
    .values(own.map(({ id }) => ({ siteId: id, workspaceId, ...fresh })))
    .onConflictDoUpdate({ target: imports.siteId, set: fresh, setWhere: ne(imports.state, 'running') })
    .returning({ siteId: imports.siteId });
  const changed = new Set(started.map(({ siteId }) => siteId));
  return own.map(({ id }) => ({ id, changed: changed.has(id) }));
}

/** `versions` is how many archived ones the site has. */
export async function readImport(
  db: Db,
  scope: Scope,
  siteId: string,
): Promise<{ import: ArchiveImport | null; versions: number } | null> {
  const archived = sql<number>`(select greatest(0, -min(${versions.id})) from versions where site_id = ${siteId})`;
  const [row] = await db
    .select({ import: imports, versions: archived })
    .from(sites)
    .leftJoin(imports, eq(imports.siteId, sites.id))
    .where(and(inScope(scope), eq(sites.id, siteId)));
  return row ?? null;
}

/** Gives the import that was interrupted, or else the next. Workspaces take turns. */
export async function startNextImport(db: Db, now: Date): Promise<ArchiveImport | undefined> {
  const next = sql`(
    select site_id from (
      select distinct on (workspace_id) site_id, workspace_id, started_at from archive_imports
      where state = 'running' order by workspace_id, started_at, requested_at) firsts
    order by started_at,
      (select max(ended_at) from archive_imports where workspace_id = firsts.workspace_id) nulls first
    limit 1)`;
  const [started] = await db
    .update(imports)
    .set({ startedAt: now })
    .where(eq(imports.siteId, next))
    .returning();
  return started;
}

/** False if the site has been removed, or the import has ended. */
export async function updateImport(db: Db, siteId: string, edit: Partial<ArchiveImport>): Promise<boolean> {
  const running = and(eq(imports.siteId, siteId), eq(imports.state, 'running'));
  return (await db.update(imports).set(edit).where(running).returning({ siteId: imports.siteId })).length > 0;
}
