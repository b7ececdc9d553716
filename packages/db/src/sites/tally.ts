import { and, eq, sql, type SQL } from 'drizzle-orm';
import { cappedCount, COUNT_CAP } from '../capped-count.ts';
import type { Db } from '../connection/database.ts';
import { staleBefore } from '../schedule/stale.ts';
import { workspaces } from '../schema/index.ts';
import type { Site } from './add.ts';
import { named, type SiteFilter } from './list.ts';
import { tagged } from './tags.ts';
import { inScope, workspaceOf, type Scope } from './scope.ts';

export interface SiteTally {
  byState: Record<Site['state'] | 'stale', number>;
  /** Not their sum, as a site may be both stale and critical. */
  all: number;
}

export function staleCount(scope: Scope, now: Date, among: SQL = sql``): ReturnType<typeof cappedCount> {
  return cappedCount(sql`from schedule join sites on sites.id = site_id
    where ${inScope(scope)} and due_at < ${staleBefore(now).toISOString()} ${among} order by due_at`);
}

/** How many sites the list would show in each state, under a search and a tag, up to COUNT_CAP. */
export async function tallySites(
  db: Db,
  scope: Scope,
  now: Date,
  { search, tag }: Pick<SiteFilter, 'search' | 'tag'> = {},
): Promise<SiteTally> {
  const filter = and(search ? named(search) : undefined, tag ? await tagged(db, scope, tag) : undefined);
  const among = filter ? sql`and ${filter}` : sql``;
  const own = eq(workspaces.id, workspaceOf(scope));
  const count = (state: Site['state'], more = sql``) =>
    cappedCount(sql`from sites where ${inScope(scope)} and state = ${state} ${among} ${more} order by name`);
  const [tally] = await db
    .select({
      critical: count('critical'),
      warning: count('warning'),
      stale: staleCount(scope, now, among),
      maintenance: count('maintenance'),
      new: count('new'),
      healthy: count('healthy'),
      paused: count('paused'),
    })
    .from(workspaces)
    .where(own);
  if (!tally)
    return {
      byState: { critical: 0, warning: 0, stale: 0, maintenance: 0, new: 0, healthy: 0, paused: 0 },
      all: 0,
    };
  const all = Math.min(
    tally.critical + tally.warning + tally.maintenance + tally.new + tally.healthy + tally.paused,
    COUNT_CAP,
  );
  if (tally.stale === 0) return { byState: tally, all };

  // This looks up every site that it counts, so it is left until it can make a difference.
  const onTime = sql`and exists (
    select from schedule where site_id = sites.id and due_at >= ${staleBefore(now).toISOString()})`;
  const [fresh] = await db
    .select({ healthy: count('healthy', onTime), maintenance: count('maintenance', onTime) })
    .from(workspaces)
    .where(own);
  return { byState: { ...tally, ...fresh }, all };
}
