import { and, eq, gt, inArray, lt, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { schedule, sites } from '../schema/index.ts';

const MOST_SITES = 1000;
const JUST_CHECKED_MS = 5000;

/**
 * Makes a workspace's sites due now. Those whose last fetch failed, with Retry-After or without, keep their time.
 * So do those whose incident is recent: in a mass block, judging them again would hold up the rest.
 */
export async function recheckWorkspace(db: Db, workspaceId: string, now: Date): Promise<void> {
  const quiet = db
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .innerJoin(sites, eq(sites.id, schedule.siteId))
    .where(
      and(
        eq(sites.workspaceId, workspaceId),
        eq(sites.latestVersion, sites.currentVersion),
        gt(schedule.dueAt, now),
        sql`(${schedule.settled} or not exists (select from incidents where site_id = ${sites.id} and state = 'open'))`,
        lt(schedule.checkedAt, new Date(now.getTime() - JUST_CHECKED_MS)),
      ),
    )
    .limit(MOST_SITES)
    .for('update', { of: schedule, skipLocked: true });
  await db.update(schedule).set({ dueAt: now }).where(inArray(schedule.siteId, quiet));
}
