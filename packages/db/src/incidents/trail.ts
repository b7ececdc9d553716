import type { DeliveryState, EntryEvent, IncidentKind } from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, lt, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { alerts, channels, deliveries, incidents, logEntries, sites } from '../schema/index.ts';
import { inScope, type Scope } from '../sites/scope.ts';

export type LogEntry = typeof logEntries.$inferSelect & { kind: IncidentKind | null };

/** Who did what to a site, or to one of its incidents. Newest first. */
export function listLog(
  db: Db,
  scope: Scope,
  siteId: string,
  { incidentId, before, limit }: { incidentId?: string; before?: number; limit: number },
): Promise<LogEntry[]> {
  return db
    .select({ ...getTableColumns(logEntries), kind: incidents.kind })
    .from(logEntries)
    .innerJoin(sites, eq(sites.id, logEntries.siteId))
    .leftJoin(incidents, eq(incidents.id, logEntries.incidentId))
    .where(
      and(
        inScope(scope),
        eq(logEntries.siteId, siteId),
        incidentId ? eq(logEntries.incidentId, incidentId) : undefined,
        before === undefined ? undefined : lt(logEntries.id, before),
      ),
    )
    .orderBy(desc(logEntries.id))
    .limit(limit);
}

export interface IncidentDelivery {
  id: string;
  incidentId: string;
  channelId: string;
  channel: string;
  address: string | null;
  event: EntryEvent;
  state: DeliveryState;
  error: string | null;
  createdAt: Date;
}

/** The latest `limit` deliveries that tell of each incident, newest first. */
export function deliveriesAbout(
  db: Db,
  workspaceId: string,
  incidentIds: string[],
  limit: number,
): Promise<IncidentDelivery[]> {
  const { id, address, error, createdAt } = deliveries;
  const latest = db
    .select({
      deliveryId: alerts.deliveryId,
      withdrawn: alerts.withdrawn,
      event: sql<EntryEvent>`entry->>'event'`.as('event'),
    })
    .from(alerts)
    .where(eq(alerts.incidentId, incidents.id))
    .orderBy(desc(alerts.id))
    .limit(limit)
    .as('latest');
  return db
    .select({
      id,
      incidentId: incidents.id,
      channelId: channels.id,
      channel: channels.name,
      event: latest.event,
      address,
      state: sql<DeliveryState>`case when ${latest.withdrawn} is null then ${deliveries.state} else 'withdrawn' end`,
      error,
      createdAt,
    })
    .from(incidents)
    .crossJoinLateral(latest)
    .innerJoin(deliveries, eq(deliveries.id, latest.deliveryId))
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(and(eq(incidents.workspaceId, workspaceId), anyOf(incidents.id, incidentIds)))
    .orderBy(desc(deliveries.position));
}
