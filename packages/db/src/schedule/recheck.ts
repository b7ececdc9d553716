import type { IncidentKind } from '@robotswatch/incidents';
import { and, eq, gt, inArray, lt, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { schedule, sites } from '../schema/index.ts';

const MOST_SITES = 1000;
const JUST_CHECKED_MS = 5000;

const hasOpen = (which: SQL): SQL =>
  sql`exists (select from incidents where site_id = ${sites.id} and state = 'open' and ${which})`;

/**
 * Makes a workspace's sites due now. Those whose last fetch failed, with Retry-After or without, keep their time.
 * So do those whose incident is recent: in a mass block, judging them again would hold up the rest.
 * With `kinds` it looks for repairs instead, on the sites that have an open incident of one of them.
 */
export async function recheckWorkspace(
  db: Db,
  workspaceId: string,
  now: Date,
  kinds?: IncidentKind[],
): Promise<void> {
  const quiet = db
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .innerJoin(sites, eq(sites.id, schedule.siteId))
    .where(
      and(
        eq(sites.workspaceId, workspaceId),
        eq(sites.latestVersion, sites.currentVersion),
        gt(schedule.dueAt, now),
        kinds ? hasOpen(sql`kind in ${kinds}`) : sql`(${schedule.settled} or not ${hasOpen(sql`true`)})`,
        lt(schedule.checkedAt, new Date(now.getTime() - JUST_CHECKED_MS)),
      ),
    )
    .limit(MOST_SITES)
    .for('update', { of: schedule, skipLocked: true });
  await db.update(schedule).set({ dueAt: now }).where(inArray(schedule.siteId, quiet));
}
