import { sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { sites } from '../schema/index.ts';

const GRAVE_FINDINGS = ['page-not-seen', 'pages-lost', 'canonical'];

/** For a query on `sites`. A site that was broken at the first look has no incident, and is not healthy either. */
export const GRAVE_FINDING = sql`
  from findings where site_id = sites.id and rank = 0 and not dismissed and code in ${GRAVE_FINDINGS}`;

/** Brings the state that the site list sorts by into line with the open incidents. */
export async function refreshState(tx: Db, siteIds: string[]): Promise<void> {
  const worstOpen = sql`(
    select min(severity::site_state) from incidents
    where site_id = sites.id and state = 'open' and ended_at is null)`;
  const state = sql`case when paused then 'paused' else coalesce(${worstOpen}, case
    when exists (select ${GRAVE_FINDING}) then 'warning'
    when (select maintenance_until from evidence where site_id = sites.id) is not null then 'maintenance'
    when current_version is null then 'new' else 'healthy' end::site_state) end`;
  await tx
    .update(sites)
    .set({ state })
    .where(sql`${anyOf(sites.id, siteIds)} and state <> ${state}`);
}
