import type { Acting, Incident } from '@robotswatch/incidents';
import { and, ne, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { incidents } from '../schema/index.ts';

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
