import type { IncidentKind, IncidentSeverity } from '@robotswatch/incidents';
import { and, eq, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { sites } from '../schema/index.ts';
import { inScope, type Scope } from '../sites/scope.ts';

/** A time for which an incident was open at one severity, in epoch milliseconds. */
export interface IncidentSpan {
  id: string;
  kind: IncidentKind;
  severity: IncidentSeverity;
  from: number;
  /** Null while it still is. */
  to: number | null;
}

export const epochMs = (instant: string): SQL => sql.raw(`round(extract(epoch from ${instant}) * 1000)`);

/**
 * For a query over `sites`. The row of an incident has only its latest opening and severity, so spans
 * come from the log.
 */
export function spansSince(since: Date, until?: Date): SQL<IncidentSpan[]> {
  const begun = until
    ? sql`and exists (select from log_entries where incident_id = incidents.id and at < ${until.toISOString()})`
    : sql``;
  return sql`(
    select coalesce(json_agg(json_build_object(
      'id', id, 'kind', kind, 'severity', severity, 'from', ${epochMs('at')}, 'to', ${epochMs('until')}
    ) order by at), '[]')
    from (
      select id, kind, ended_at from incidents
      where site_id = sites.id and (ended_at is null or ended_at > ${since.toISOString()}) ${begun}
    ) recent, lateral (
      select action, severity, at, coalesce(lead(at) over (order by id), ended_at) as until from log_entries
      where incident_id = recent.id and action in ('opened', 'reopened', 'worsened', 'eased', 'resolved', 'accepted')
    ) turns
    where action not in ('resolved', 'accepted') and (until is null or until > ${since.toISOString()}))`;
}

export async function incidentSpans(
  db: Db,
  scope: Scope,
  siteId: string,
  since: Date,
  until?: Date,
): Promise<IncidentSpan[]> {
  const [row] = await db
    .select({ spans: spansSince(since, until) })
    .from(sites)
    .where(and(inScope(scope), eq(sites.id, siteId)));
  return row?.spans ?? [];
}
