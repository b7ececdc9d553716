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
  channelRemoved: boolean;
  address: string | null;
  event: EntryEvent;
  state: DeliveryState;
  error: string | null;
  /** When its news of the incident was queued. The delivery may be older, if it began with other news. */
  createdAt: Date;
  sentAt: Date | null;
}

/** The latest `limit` deliveries that tell of each incident, newest first. */
export function deliveriesAbout(
  db: Db,
  workspaceId: string,
  incidentIds: string[],
  limit: number,
): Promise<IncidentDelivery[]> {
  const { id, address, error } = deliveries;
  // Of several pieces of news that went as one, the last is what was told.
  const isLast = sql`not exists (select from alerts later
    where later.incident_id = alerts.incident_id and later.delivery_id = alerts.delivery_id and later.id > alerts.id)`;
  const latest = db
    .select({
      deliveryId: alerts.deliveryId,
      withdrawn: alerts.withdrawn,
      event: sql<EntryEvent>`entry->>'event'`.as('event'),
      at: sql`(entry->>'at')::timestamptz`.as('at'),
    })
    .from(alerts)
    .where(and(eq(alerts.incidentId, incidents.id), isLast))
    .orderBy(desc(alerts.id))
    .limit(limit)
    .as('latest');
  return db
    .select({
      id,
      incidentId: incidents.id,
      channelId: channels.id,
      channel: channels.name,
      channelRemoved: sql<boolean>`${channels.removedAt} is not null`,
      event: latest.event,
      address,
      state: sql<DeliveryState>`case when ${latest.withdrawn} is null then ${deliveries.state} else 'withdrawn' end`,
      error,
      createdAt: sql`greatest(${deliveries.createdAt}, ${latest.at})`.mapWith(deliveries.createdAt),
      sentAt: sql<Date | null>`case when ${latest.withdrawn} is null then ${deliveries.sentAt} end`.mapWith(
        deliveries.sentAt,
      ),
    })
    .from(incidents)
    .crossJoinLateral(latest)
    .innerJoin(deliveries, eq(deliveries.id, latest.deliveryId))
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(and(eq(incidents.workspaceId, workspaceId), anyOf(incidents.id, incidentIds)))
    .orderBy(desc(deliveries.position));
}
