import {
  byResult,
  MOST_LISTED,
  siteReport,
  type Period,
  type SiteRecord,
  type SiteReport,
} from '@robotswatch/incidents';
import { and, eq, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { loadAiCrawlers } from '../crawls/behaviour.ts';
import { FINDING_SEVERITIES } from '../findings/store.ts';
import { epochMs } from '../incidents/spans.ts';
import { isStale } from '../schedule/stale.ts';
import { schedule, sites } from '../schema/index.ts';
import { tagged } from '../sites/tags.ts';
import { gapsIn } from './gaps.ts';
import { inScope, type Scope } from '../sites/scope.ts';

/** One statement holds up everything else on the embedded database, so each is kept short. */
const SITES_AT_ONCE = 250;

/** With neither, every site of the workspace. */
export interface ReportScope {
  siteId?: string | null;
  tag?: string | null;
}

/** The rows of a query, as a list of objects. */
const listOf = <Rows>(query: SQL): SQL<Rows> =>
  sql`(select coalesce(json_agg(listed), '[]') from (${query}) listed)`;

function recordsOf(db: Db, siteIds: string[], from: string, to: string) {
  const { id, name, origin, intent, aiPolicy, breaches } = sites;
  const answers = sql`select id, seen_at, outcome from versions where site_id = sites.id and id > 0 and not inert`;
  const changes = sql`from versions where site_id = sites.id and id > 1 and confirmed and not inert
    and access is not null and seen_at >= ${from} and seen_at < ${to}`;
  const turns = listOf(sql`
    select ${epochMs('at')} as at, action, severity, detail from log_entries
    where incident_id = incidents.id and at < ${to}
      and action in ('opened', 'reopened', 'worsened', 'eased', 'resolved', 'accepted') order by id`);
  return db
    .select({
      site: {
        id,
        name,
        origin,
        intent,
        aiPolicy,
        breaches,
        fileRead: sql<boolean>`current_version is not null`,
      },
      firstCheck: sql<
        number | null
      >`(select ${epochMs('seen_at')}::float8 from versions where site_id = sites.id and id > 0 order by id limit 1)`,
      dueAt: schedule.dueAt,
      window: sql<SiteRecord['window']>`case when window_from is not null then
        json_build_object('from', ${epochMs('window_from')}, 'to', ${epochMs('window_until')}) end`,
      log: listOf<SiteRecord['log']>(sql`
        select ${epochMs('at')} as at, action, detail, intent from log_entries where site_id = sites.id
          and (action in ('paused', 'resumed', 'snoozed', 'unsnoozed', 'maintenance') or intent is not null) order by id`),
      answers: listOf<SiteRecord['answers']>(sql`
        select ${epochMs('seen_at')} as at, outcome = 'challenge' as hidden from (
          (${answers} and seen_at < ${from} order by seen_at desc limit 1) union all
          (${answers} and seen_at >= ${from} and seen_at < ${to})) answers order by id`),
      incidents: listOf<SiteRecord['incidents']>(sql`
        select id, kind, ${epochMs('ended_at')} as "endedAt", ${turns} as turns from incidents
        where site_id = sites.id and (ended_at is null or ended_at > ${from}) order by id`),
      changeCount: sql<number>`(select count(*)::int ${changes})`,
      changes: listOf<SiteRecord['changes']>(sql`
        select id as version, ${epochMs('seen_at')} as at, severity, summary ${changes}
        order by id desc limit ${MOST_LISTED}`),
      findings: listOf<(Omit<SiteRecord['findings'][number], 'severity'> & { rank: number })[]>(sql`
        select rank, code, message, lines, urls from findings where site_id = sites.id and rank < 2 and not dismissed
        order by rank, traffic desc, urls desc, code`),
    })
    .from(sites)
    .innerJoin(schedule, eq(schedule.siteId, id))
    .where(anyOf(id, siteIds));
}

/** Worst first. A tag or workspace leaves out the sites that were added after `period`, which ends no later than now. */
export async function loadReport(
  db: Db,
  scope: Scope,
  { siteId, tag }: ReportScope,
  period: Period,
): Promise<SiteReport[]> {
  const [from, to] = [new Date(period.from).toISOString(), new Date(period.to).toISOString()];
  const existed = sql`(created_at <= ${to} or exists (
    select from versions where site_id = sites.id and versions.id > 0 and seen_at < ${to}))`;
  const withTag = tag ? await tagged(db, scope, tag) : undefined;
  const covered = await db
    .select({ id: sites.id })
    .from(sites)
    .where(and(inScope(scope), siteId ? eq(sites.id, siteId) : existed, withTag));
  const gaps = await gapsIn(db, period);

  const reports: SiteReport[] = [];
  for (let start = 0; start < covered.length; start += SITES_AT_ONCE) {
    const ids = covered.slice(start, start + SITES_AT_ONCE).map(({ id }) => id);
    const crawled = await loadAiCrawlers(db, ids, period);
    for (const { firstCheck, dueAt, changes, findings, ...record } of await recordsOf(db, ids, from, to)) {
      // A check holds until the next is overdue.
      const until = isStale(dueAt, new Date(period.to)) ? dueAt!.getTime() : period.to;
      const watched = firstCheck === null ? null : { from: firstCheck, to: until };
      const standing = findings.map(({ rank, ...finding }) => ({
        ...finding,
        severity: FINDING_SEVERITIES[rank]!,
      }));
      const aiCrawlers = crawled.get(record.site.id);
      reports.push(
        siteReport(
          { ...record, watched, gaps, aiCrawlers, changes: changes.toReversed(), findings: standing },
          period,
        ),
      );
    }
  }
  return reports.sort(byResult);
}
