import type { Acting, Incident } from '@robotswatch/incidents';
import { and, eq, isNotNull, ne, sql, type SQL } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { incidents, schedule, sites } from '../schema/index.ts';

type Others = (incident: Pick<Incident, 'id' | 'kind'> & { siteId: string }) => Acting['others'];

/** For an incident of one of these sites: the site's others of its kind that are open or accepted. */
export async function othersOn(db: Db, siteIds: string[]): Promise<Others> {
  if (siteIds.length === 0) return () => [];
  const { id, siteId, kind, state, openedAt } = incidents;
  const rows = await db
    .select({ id, siteId, kind, state, openedAt })
    .from(incidents)
    .where(and(anyOf(siteId, siteIds), ne(state, 'resolved')));
  return (own) =>
    rows.filter((row) => row.siteId === own.siteId && row.kind === own.kind && row.id !== own.id);
}

/** For a query on `incidents` and `sites`: whether a watched twin has the same fault open, as an `other` of which `holds`. */
export const onTwin = (holds: SQL): SQL<boolean> => sql`exists (
  select from sites twin_site join incidents other on other.site_id = twin_site.id
  where twin_site.workspace_id = sites.workspace_id and twin_site.id <> sites.id and not twin_site.paused
    and coalesce(twin_site.twin, twin_site.origin) = coalesce(sites.twin, sites.origin)
    and other.state = 'open' and other.kind = incidents.kind and other.severity = incidents.severity
    and other.report -> 'fingerprint' = incidents.report -> 'fingerprint' and ${holds})`;

const isWhole = (of: SQL): SQL =>
  sql`(${of}.kind in ('site-blocked', 'unreachable') or ${of}.report -> 'urls' ->> 0 = '/')`;

/** The same for the other site of a move, whose fault is the same only if it is critical and of a whole site. */
export function acrossMove(holds: SQL): SQL<boolean> {
  const otherWhere = (isSame: SQL): SQL => sql`exists (
    select from sites other_site join incidents other on other.site_id = other_site.id
    where other_site.workspace_id = sites.workspace_id and not other_site.paused
      and other.state = 'open' and other.severity = 'critical' and ${isSame} and ${holds})`;
  const onNewSite =
    otherWhere(sql`sites.moved_to in (other_site.origin, coalesce(other_site.twin, other_site.origin))
    and other.kind = incidents.report ->> 'sameAs' and ${isWhole(sql`other`)}`);
  const onOldSite =
    otherWhere(sql`other_site.moved_to is not null and other_site.moved_to in (sites.origin, sites.twin)
    and other.report ->> 'sameAs' = incidents.kind`);
  return sql`case when incidents.kind = 'move-broken' then ${onNewSite} else ${isWhole(sql`incidents`)} and ${onOldSite} end`;
}

/**
 * Call it before some sites are paused or removed. A critical whose alert was withdrawn in favour of one of theirs has
 * its reminder at once, so that it pages, and so that its recovery is sent.
 */
export async function handOverAlerts(
  tx: Db,
  workspaceId: string,
  siteIds: string[],
  now: Date,
): Promise<void> {
  const isLeaving = anyOf(alias(incidents, 'other').siteId, siteIds);
  // To wait for another site's lock here could deadlock. One that is busy keeps its usual reminder.
  const heirs = await tx
    .select({ id: incidents.id })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .innerJoin(schedule, eq(schedule.siteId, sites.id))
    .where(
      sql`incidents.workspace_id = ${workspaceId} and remind_at is not null
        and case when exists (select from alerts where incident_id = incidents.id and withdrawn in ('twin', 'move'))
          then ${onTwin(isLeaving)} or ${acrossMove(isLeaving)} end`,
    )
    .for('update', { of: schedule, skipLocked: true });
  const ids = heirs.map(({ id }) => id);
  await tx
    .update(incidents)
    .set({ remindAt: now })
    .where(and(anyOf(incidents.id, ids), isNotNull(incidents.remindAt)));
}
