import {
  mayReopen,
  snoozeEnd,
  type IncidentKind,
  type IncidentSeverity,
  type IncidentState,
} from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { incidents, latestNewsAt, sites } from '../schema/index.ts';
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
  kind?: IncidentKind;
  /** `at` is when it opened or worsened, whichever is later. */
  after?: { at: Date; id: string };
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
    .orderBy(desc(latestNewsAt), desc(incidents.id))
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

async function matching(db: Db, scope: Scope, query: IncidentQuery): Promise<SQL | undefined> {
  const { siteId, search, tag, state, severity, kind, after } = query;
  return and(
    siteId ? eq(incidents.siteId, siteId) : undefined,
    siteId && query.version ? ofVersion(siteId, query.version) : undefined,
    search ? named(search) : undefined,
    tag ? await tagged(db, scope, tag) : undefined,
    state && eq(incidents.state, state),
    severity && eq(incidents.severity, severity),
    kind && eq(incidents.kind, kind),
    after &&
      sql`(${latestNewsAt}, ${incidents.id}) < (${after.at.toISOString()}::timestamptz, ${after.id}::uuid)`,
  );
}

/** The latest to open or worsen comes first. */
export async function listIncidents(db: Db, scope: Scope, query: IncidentQuery): Promise<ListedIncident[]> {
  return select(db, scope, await matching(db, scope, query), query.limit);
}

/** The same list, with only what it takes to act on many. */
export async function listIncidentKeys(
  db: Db,
  scope: Scope,
  query: IncidentQuery,
): Promise<Pick<ListedIncident, 'id' | 'siteId' | 'kind' | 'alerts'>[]> {
  const { id, siteId, kind, alerts, workspaceId } = incidents;
  return db
    .select({ id, siteId, kind, alerts })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, siteId))
    .where(and(eq(workspaceId, workspaceOf(scope)), limitOf(scope), await matching(db, scope, query)))
    .orderBy(desc(latestNewsAt), desc(id))
    .limit(query.limit);
}

export async function findIncident(db: Db, scope: Scope, id: string): Promise<ListedIncident | null> {
  const [incident] = await select(db, scope, eq(incidents.id, id), 1);
  return incident ?? null;
}
