import type { Outcome, Period } from '@robotswatch/incidents';
import { and, eq, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { epochMs, spansSince, type IncidentSpan } from '../incidents/spans.ts';
import { sites, siteViews } from '../schema/index.ts';
import { inScope, type Scope } from './scope.ts';

/** What a row of the site list shows beside the site itself. Times are in epoch milliseconds. */
export interface Glance {
  siteId: string;
  /** The open incidents, worst first. */
  open: { id: string; effect: string; since: number }[];
  /** When the first version was seen. */
  watchedSince: number | null;
  spans: IncidentSpan[];
  /** Its maintenance windows since `since`, and the next. */
  windows: Period[];
  /** When the last change of effect was seen, in each 24 hours from `since` that had one. */
  changes: number[];
  /** The latest change of effect, or else the first version. */
  last: { id: number; outcome: Outcome; summary: string; at: number } | null;
  /** Changes of effect since the user last looked, up to MOST_UNSEEN. */
  unseen: number;
  /** How many of its findings are above a notice, and not dismissed. */
  findings: number;
}

export const MOST_UNSEEN = 10;

/** The log has no index by time, so windows are looked for in its latest entries. */
const RECENT_ENTRIES = 500;

const EFFECTIVE = sql`from versions where site_id = sites.id and id > 0 and not inert`;

/** Every part is a look-up by site, so the cost depends on the page and not on the history before `since`. */
export function glanceAtSites(
  db: Db,
  scope: Scope,
  siteIds: string[],
  { userId, since }: { userId: string; since: Date },
): Promise<Glance[]> {
  const open = sql<Glance['open']>`(
    select coalesce(json_agg(
      json_build_object('id', id, 'effect', report->'effect', 'since', ${epochMs('opened_at')})
      order by severity, opened_at), '[]')
    from incidents where site_id = sites.id and state = 'open' and ended_at is null)`;
  const changes = sql<number[]>`to_json(array(
    select ${epochMs('max(seen_at)')} ${EFFECTIVE} and id <> 1 and seen_at > ${since.toISOString()}
    group by ceil(extract(epoch from seen_at - ${since.toISOString()}::timestamptz) / 86400)))`;
  const windows = sql<Period[]>`to_json(array(
    select json_build_object('from', ${epochMs('detail::timestamptz')}, 'to', ${epochMs('at')}) from (
      select at, action, detail from log_entries where site_id = sites.id order by id desc limit ${RECENT_ENTRIES}) recent
    where action = 'maintenance' and at > ${since.toISOString()}
    union all select json_build_object('from', ${epochMs('window_from')}, 'to', ${epochMs('window_until')})
    where window_from is not null))`;
  const last = sql<Glance['last']>`(
    select json_build_object('id', id, 'outcome', outcome, 'summary', summary, 'at', ${epochMs('seen_at')}) ${EFFECTIVE}
    order by id desc limit 1)`;
  const watchedSince = sql<number | null>`(
    select ${epochMs('seen_at')}::float8 from versions where site_id = sites.id and id > 0 order by id limit 1)`;
  const unseen = sql<number>`(select count(*)::int from (
    select ${EFFECTIVE} and id > coalesce(site_views.version, 1) order by id desc limit ${MOST_UNSEEN}) capped)`;
  const findings = sql<number>`(
    select count(*)::int from findings where site_id = sites.id and rank < 2 and not dismissed)`;
  return db
    .select({
      siteId: sites.id,
      open,
      watchedSince,
      spans: spansSince(since),
      windows,
      changes,
      last,
      unseen,
      findings,
    })
    .from(sites)
    .leftJoin(siteViews, and(eq(siteViews.siteId, sites.id), eq(siteViews.userId, userId)))
    .where(and(inScope(scope), anyOf(sites.id, siteIds)));
}
