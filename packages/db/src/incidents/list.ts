import { mayReopen, snoozeEnd, type IncidentSeverity, type IncidentState } from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { incidents, sites } from '../schema/index.ts';
import type { Site } from '../sites/add.ts';
import { named, type SiteFilter } from '../sites/list.ts';
import { ofVersion } from './of-version.ts';
import { othersOn } from './others.ts';
import { tagged } from '../sites/tags.ts';
import { limitOf, workspaceOf, type Scope } from '../sites/scope.ts';

export type ListedIncident = Omit<typeof incidents.$inferSelect, 'memory'> & {
  site: Pick<Site, 'name' | 'origin' | 'paused' | 'snoozedUntil' | 'opensAt'>;
  mayReopen: boolean;
};

export interface IncidentQuery extends Pick<SiteFilter, 'search' | 'tag'> {
  siteId?: string;
  /** Of that site. */
  version?: number;
  state?: IncidentState;
  severity?: IncidentSeverity;
  after?: Pick<ListedIncident, 'openedAt' | 'id'>;
  limit: number;
}

async function select(
  db: Db,
  scope: Scope,
  where: SQL | undefined,
  limit: number,
): Promise<ListedIncident[]> {
  const { name, origin, paused, snoozedUntil, windowFrom, windowUntil, opensAt } = sites;
  const rows = await db
    .select({
      ...getTableColumns(incidents),
      memory: sql`null`,
      site: { name, origin, paused, snoozedUntil, windowFrom, windowUntil, opensAt },
    })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .where(and(eq(incidents.workspaceId, workspaceOf(scope)), limitOf(scope), where))
    .orderBy(desc(incidents.openedAt), desc(incidents.id))
    .limit(limit);
  const othersOf = await othersOn(
    db,
    rows.flatMap(({ state, siteId }) => (state === 'accepted' ? siteId : [])),
  );
  return rows.map((row) => ({
    ...row,
    site: { ...row.site, snoozedUntil: snoozeEnd(row.site, new Date()) },
    mayReopen: mayReopen(row, othersOf(row)),
  }));
}

/** The latest to open comes first. */
export async function listIncidents(db: Db, scope: Scope, query: IncidentQuery): Promise<ListedIncident[]> {
  const { siteId, search, tag, state, severity, after, limit } = query;
  const where = and(
    siteId ? eq(incidents.siteId, siteId) : undefined,
    siteId && query.version ? ofVersion(siteId, query.version) : undefined,
    search ? named(search) : undefined,
    tag ? await tagged(db, scope, tag) : undefined,
    state && eq(incidents.state, state),
    severity && eq(incidents.severity, severity),
    after &&
      sql`(${incidents.openedAt}, ${incidents.id}) < (${after.openedAt.toISOString()}::timestamptz, ${after.id}::uuid)`,
  );
  return select(db, scope, where, limit);
}

export async function findIncident(db: Db, scope: Scope, id: string): Promise<ListedIncident | null> {
  const [incident] = await select(db, scope, eq(incidents.id, id), 1);
  return incident ?? null;
}
