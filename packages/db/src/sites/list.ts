import { and, desc, eq, getTableColumns, gte, inArray, like, lt, or, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { isStale, staleBefore } from '../schedule/stale.ts';
import { approvedFiles, schedule, sites } from '../schema/index.ts';
import type { Site } from './add.ts';
import { GRAVE_FINDING } from './state.ts';
import { tagged } from './tags.ts';
import { inScope, isLimited, seesTag, type Scope } from './scope.ts';

export interface WatchedSite extends Site {
  checkedAt: Date | null;
  dueAt: Date | null;
  /** Its check is overdue, so `state` may no longer be true. */
  stale: boolean;
  /** The time that it announced, while its state is `maintenance`. */
  maintenanceUntil: Date | null;
  /** The message of a finding that by itself makes its state `warning`. */
  graveFinding: string | null;
  approvedAt: Date | null;
}

export interface SiteFilter {
  /** Part of the name, in lower case. */
  search?: string;
  /** In any letter case. */
  tag?: string;
  /** A stale site is never among the `healthy`, or those in `maintenance`. */
  state?: Site['state'] | 'stale';
  /** Only sites that contradict their AI policy, whether or not that is accepted. */
  breaching?: boolean;
}

export type SiteOrder =
  | { by: 'newest'; after?: Pick<Site, 'createdAt' | 'id'> }
  | { by: 'origin'; after?: Pick<Site, 'origin'> }
  | { by: 'worst'; after?: Pick<Site, 'state' | 'name' | 'id'> };

const maintenanceUntil = sql`case when sites.state = 'maintenance' then (
  select maintenance_until::float8 from evidence where site_id = sites.id) end`.mapWith(
  (time: number): Date | null => new Date(time),
);
const graveFinding = sql<string | null>`case when sites.state = 'warning' then (
  select message ${GRAVE_FINDING} order by found_at, code limit 1) end`;

async function select(db: Db, where: SQL | undefined, order: SQL[], limit: number, now: Date) {
  const rows = await db
    .select({
      ...getTableColumns(sites),
      checkedAt: schedule.checkedAt,
      dueAt: schedule.dueAt,
      maintenanceUntil,
      graveFinding,
      approvedAt: sql`(select approved_at from approved_files where site_id = sites.id)`.mapWith(
        approvedFiles.approvedAt,
      ),
    })
    .from(sites)
    .innerJoin(schedule, eq(schedule.siteId, sites.id))
    .where(where)
    .orderBy(...order)
    .limit(limit);
  return rows.map((row): WatchedSite => ({ ...row, stale: isStale(row.dueAt, now) }));
}

/**
 * Takes out of sites what lies beyond a limit: their other tags, and planned moves to or from other sites. Once a
 * move has begun, the site's own redirects tell everybody its new address.
 */
async function seenIn(db: Db, scope: Scope, rows: WatchedSite[]): Promise<WatchedSite[]> {
  if (!isLimited(scope)) return rows;
  const targets = rows.flatMap(({ movedTo }) => movedTo ?? []);
  const awaited = rows.flatMap(({ awaitsMove, origin }) => (awaitsMove ? origin : []));
  const { origin, twin, movedTo } = sites;
  const isEnd = or(anyOf(origin, targets), anyOf(twin, targets), anyOf(movedTo, awaited));
  const ends =
    targets.length + awaited.length > 0
      ? await db
          .select({ origin, twin, movedTo })
          .from(sites)
          .where(and(inScope(scope), isEnd))
      : [];
  const seen = new Set(ends.flatMap((end) => [end.origin, end.twin ?? end.origin]));
  return rows.map((row) => ({
    ...row,
    tags: row.tags.filter((tag) => seesTag(scope, tag)),
    awaitsMove: row.awaitsMove && ends.some((end) => end.movedTo === row.origin),
    movedTo: row.movedTo && (row.moveBegunAt || seen.has(row.movedTo)) ? row.movedTo : null,
  }));
}

export async function findSite(db: Db, scope: Scope, id: string, now: Date): Promise<WatchedSite | null> {
  const [site] = await seenIn(db, scope, await select(db, and(inScope(scope), eq(sites.id, id)), [], 1, now));
  return site ?? null;
}

function inState(state: SiteFilter['state'], now: Date): SQL | undefined {
  const due = (when: typeof lt): SQL =>
    sql`exists (select from schedule where site_id = sites.id and ${when(schedule.dueAt, staleBefore(now))})`;
  if (state === 'stale') return due(lt);
  if (state === 'healthy' || state === 'maintenance') return and(eq(sites.state, state), due(gte));
  return state && eq(sites.state, state);
}

const containing = (part: string): string => `%${part.replace(/[\\%_]/g, '\\$&')}%`;

/** A site is found by its www name too, which is often the one that it redirects to. */
export function named(part: string): SQL {
  const bare = part.replace(/^www\.(?=.)/, '');
  const inName = like(sites.name, containing(bare));
  return bare === part ? inName : sql`(${inName} and 'www.' || ${sites.name} like ${containing(part)})`;
}

export function matching({ search, state, breaching }: SiteFilter, now: Date): SQL | undefined {
  return and(
    search ? named(search) : undefined,
    inState(state, now),
    breaching ? sql`${sites.breaches} <> '{}'` : undefined,
  );
}

function following(order: SiteOrder): SQL | undefined {
  if (!order.after) return undefined;
  if (order.by === 'origin') return sql`${sites.origin} > ${order.after.origin}`;
  if (order.by === 'newest') {
    const { createdAt, id } = order.after;
    return sql`(${sites.createdAt}, ${sites.id}) < (${createdAt.toISOString()}::timestamptz, ${id}::uuid)`;
  }
  const { state, name, id } = order.after;
  return sql`(${sites.state}, ${sites.name}, ${sites.id}) > (${state}::site_state, ${name}::text, ${id}::uuid)`;
}

/** Each order is that of an index, so a page costs the same wherever it lies. */
export async function listSites(
  db: Db,
  scope: Scope,
  query: SiteFilter & { order: SiteOrder; limit: number },
  now: Date,
): Promise<WatchedSite[]> {
  const order = {
    newest: [desc(sites.createdAt), desc(sites.id)],
    origin: [sql`${sites.origin}`],
    worst: [sql`${sites.state}, ${sites.name}, ${sites.id}`],
  }[query.order.by];
  const withTag = query.tag ? await tagged(db, scope, query.tag) : undefined;
  // Asking for the ids alone lets a search pass over names in the index, without visiting their rows.
  const page = db
    .select({ id: sites.id })
    .from(sites)
    .where(and(inScope(scope), matching(query, now), withTag, following(query.order)))
    .orderBy(...order)
    .limit(query.limit);
  return seenIn(db, scope, await select(db, inArray(sites.id, page), order, query.limit, now));
}

/** The sites that were added as one of the origins, or that are judged as one. */
export function sitesKnownAs(
  db: Db,
  scope: Scope,
  origins: string[],
): Promise<Pick<Site, 'id' | 'name' | 'origin' | 'twin'>[]> {
  const { id, name, origin, twin } = sites;
  const known = or(inArray(origin, origins), inArray(sql`coalesce(twin, origin)`, origins));
  return db
    .select({ id, name, origin, twin })
    .from(sites)
    .where(and(inScope(scope), known));
}

/** Those of the origins that the workspace watches. */
export function sitesAt(db: Db, scope: Scope, origins: string[]): Promise<Pick<Site, 'id' | 'origin'>[]> {
  return db
    .select({ id: sites.id, origin: sites.origin })
    .from(sites)
    .where(and(inScope(scope), inArray(sites.origin, origins)));
}
