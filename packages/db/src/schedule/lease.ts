import type { Pace, Plan } from '@robotswatch/incidents';
import { and, eq, isNull, or, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { leasesOn } from '../lease.ts';
import { keyOf, type Lane } from '../queue/fair-queue.ts';
import { schedule, sites } from '../schema/index.ts';
import type { Site, SiteSettings } from '../sites/add.ts';
import { MOVES_TO, URL_COUNT } from '../evidence/read.ts';

/** The right to check one site and store the result, with all that an unchanged check needs to know. */
export interface Lease
  extends
    Omit<SiteSettings, 'tags' | 'windows' | 'pagesPerDay' | 'keepBlocked' | 'movedTo'>,
    Pick<Site, 'workspaceId' | 'origin' | 'twin'> {
  siteId: string;
  movesTo: string[];
  ticket: string;
  lane: Lane;
  /** When the next check of the file is due. Null for a paused site, which only Check now checks. */
  dueAt: Date | null;
  /** When the next round of its pages is. Null before the first. */
  pagesDueAt: Date | null;
  checkedAt: Date | null;
  answerKey: string | null;
  settled: boolean;
  revision: number;
  queue: Plan['queue'];
  pace: Pace | null;
  sitemapsAt: Date | null;
  /** Those that it is known to name. */
  domainOrigins: string[];
}

export const siteLeases = leasesOn<Lease>(schedule, schedule.siteId, ({ siteId }) => siteId);

/** A site with a larger file, or more URLs, is slow to judge. */
export const LARGE_FILE_BYTES = 32 * 1024;
const LARGE_SITE_URLS = 10_000;

/**
 * The kind of a site's lane. It is made of lookups by key: a join would be planned from statistics, and just after
 * an import those make it compare every site with every other.
 */
const KIND = sql<Lane['kind']>`case
  when schedule.answer_key is null then 'new sites'
  when (select ${URL_COUNT} from evidence where evidence.site_id = schedule.site_id) > ${LARGE_SITE_URLS}
    or (select size from versions where versions.site_id = schedule.site_id
        and versions.id = (select current_version from sites own where own.id = schedule.site_id)) > ${LARGE_FILE_BYTES}
    then 'large sites'
  else 'sites' end`;

/** A site whose file or pages are due, and that no worker has. A paused one has no `due_at`. */
export function awaitsCheck(now: Date): SQL {
  const at = now.toISOString();
  return sql`(schedule.due_at <= ${at} or (schedule.pages_due_at <= ${at} and schedule.due_at is not null))
    and ${siteLeases.isFree}`;
}

async function take(db: Db, which: SQL | undefined, leaseSeconds: number): Promise<Lease[]> {
  const { siteId, dueAt, pagesDueAt, checkedAt, answerKey, settled, revision } = schedule;
  const {
    workspaceId,
    origin,
    twin,
    headers,
    askAsCrawler,
    intent,
    opensAt,
    intervalSeconds,
    primary,
    pinned,
    aiPolicy,
  } = sites;
  const taken = await db
    .update(schedule)
    .set(siteLeases.take(leaseSeconds))
    .from(sites)
    .where(and(eq(sites.id, siteId), which))
    .returning({
      ...{ siteId, workspaceId, dueAt, pagesDueAt, checkedAt, answerKey, settled, revision },
      ...{ origin, twin, headers, askAsCrawler, intent, opensAt, intervalSeconds, primary, pinned, aiPolicy },
      movesTo: MOVES_TO,
      ticket: sql<string>`ticket`,
      kind: KIND,
      planned: sql<[Plan['queue'] | null, Pace | null, string | null, string[]]>`(
        select json_build_array(plan -> 'queue', pace, sitemaps_at, jsonb_path_query_array(domain_hosts, '$[*].origin'))
        from evidence where evidence.site_id = schedule.site_id)`,
    });
  return taken.map(({ kind, planned: [queue, pace, sitemapsAt, domainOrigins], ...row }) => ({
    ...row,
    domainOrigins,
    ...{ queue: queue ?? [], pace, sitemapsAt: sitemapsAt === null ? null : new Date(sitemapsAt) },
    lane: { workspaceId: row.workspaceId, kind },
  }));
}

export interface Room {
  /** How many more checks the worker can start. */
  total: number;
  /** The lane of each check that it has under way. */
  running: Lane[];
  /** The most checks that a lane may have under way: the lane of ordinary sites, and each of the others. */
  perLane: number;
  perSlowLane: number;
}

/**
 * Leases due sites. The lanes that have the fewest checks under way go first, and in each the longest overdue.
 * Safe from any number of processes at once.
 */
export function claimDue(db: Db, room: Room, leaseSeconds: number, now: Date): Promise<Lease[]> {
  const running: Record<string, number> = {};
  for (const key of room.running.map(keyOf)) running[key] = (running[key] ?? 0) + 1;
  const chosen = sql`
    with due as materialized (
      select site_id, least(due_at, pages_due_at) as since, ${KIND} as kind,
        (select workspace_id from sites own where own.id = schedule.site_id) as workspace_id
      from schedule where ${awaitsCheck(now)}),
    ranked as (
      select site_id, since, kind, row_number() over (partition by workspace_id, kind order by since)
        + coalesce((${JSON.stringify(running)}::text::jsonb ->> (workspace_id || ' ' || kind))::int, 0) as turn
      from due)
    select locked.site_id
    from (
      select site_id from ranked
      where turn <= case kind when 'sites' then ${room.perLane}::int else ${room.perSlowLane}::int end
      order by turn, since) next,
    lateral (
      select site_id from schedule where site_id = next.site_id and ${awaitsCheck(now)}
      for update skip locked) locked
    limit ${room.total}`;
  return take(db, sql`${schedule.siteId} = any(array(${chosen}))`, leaseSeconds);
}

/** Leases a site whether or not it is due, or resting. `busy` while another check has it. */
export async function claimNow(
  db: Db,
  siteId: string,
  leaseSeconds: number,
): Promise<Lease | 'busy' | 'gone'> {
  const site = eq(schedule.siteId, siteId);
  const [lease] = await take(db, and(site, or(isNull(schedule.ticket), siteLeases.isFree)), leaseSeconds);
  return lease ?? ((await db.$count(schedule, site)) > 0 ? 'busy' : 'gone');
}
