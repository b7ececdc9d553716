// Loads how the incidents of a queued alert stand now, and what its channel has heard of them.
import type { QueuedIncident } from '@robotswatch/incidents';
import { groupBy } from '@robotswatch/robots';
import { and, desc, eq, isNull, not, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { acrossMove } from '../incidents/others.ts';
import { alerts, deliveries, incidents, sites } from '../schema/index.ts';
import { alertHistory } from './enqueue.ts';

const judgedOrigin = sql<string>`coalesce(${sites.twin}, ${sites.origin})`;

/** For each of these incidents whose site has a watched twin, the channel's last message of that kind about either. */
async function lastOfTwins(
  tx: Db,
  channelId: string,
  incidentIds: string[],
): Promise<Map<string, QueuedIncident['lastOfTwins']>> {
  const [own, ownSite] = [alias(incidents, 'own'), alias(sites, 'own_site')];
  const ownOrigin = sql`coalesce(own_site.twin, own_site.origin)`;
  const hasTwin = sql`exists (
    select from sites other where other.workspace_id = own_site.workspace_id
      and coalesce(other.twin, other.origin) = ${ownOrigin} and other.id <> own_site.id)`;
  const rows = await tx
    .selectDistinctOn([own.id], { id: own.id, entry: alerts.entry, endedAt: incidents.endedAt })
    .from(own)
    .innerJoin(ownSite, eq(ownSite.id, own.siteId))
    .innerJoin(
      sites,
      and(eq(sites.workspaceId, ownSite.workspaceId), eq(judgedOrigin, ownOrigin), not(sites.paused)),
    )
    .innerJoin(incidents, and(eq(incidents.siteId, sites.id), eq(incidents.kind, own.kind)))
    .innerJoin(alerts, and(eq(alerts.incidentId, incidents.id), isNull(alerts.withdrawn)))
    .innerJoin(deliveries, eq(deliveries.id, alerts.deliveryId))
    .where(
      and(
        anyOf(own.id, incidentIds),
        hasTwin,
        eq(deliveries.channelId, channelId),
        eq(deliveries.state, 'sent'),
      ),
    )
    .orderBy(own.id, desc(alerts.id));
  return new Map(rows.map(({ id, entry, endedAt }) => [id, { entry, incidentEnded: endedAt !== null }]));
}

/** Those of the incidents whose fault the channel has had from the other site of a move. */
async function toldByMove(tx: Db, channelId: string, incidentIds: string[]): Promise<Set<string>> {
  // Asked first, or a mass block would search all the sites for each incident.
  const moves = await tx
    .selectDistinct({ to: sql<string>`moved_to` })
    .from(sites)
    .where(
      sql`moved_to is not null and workspace_id = (select workspace_id from channels where id = ${channelId})`,
    );
  if (moves.length === 0) return new Set();
  const targets = moves.map(({ to }) => to);
  const wasSent = sql`exists (
    select from alerts told join deliveries sent on sent.id = told.delivery_id
    where told.incident_id = other.id and told.withdrawn is null and sent.channel_id = ${channelId}
      and sent.state = 'sent' and sent.sent_at >= other.opened_at)`;
  const isInMove = sql`incidents.kind = 'move-broken' or ${anyOf(sites.origin, targets)} or ${anyOf(sites.twin, targets)}`;
  const rows = await tx
    .select({ id: incidents.id })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .where(
      sql`${anyOf(incidents.id, incidentIds)} and case when ${isInMove} then ${acrossMove(wasSent)} end`,
    );
  return new Set(rows.map(({ id }) => id));
}

/** The history is read after the incidents, so it has the news of whatever state they are found in. */
export async function queuedIncidents(
  tx: Db,
  { id: deliveryId, channelId }: { id: string; channelId: string },
): Promise<QueuedIncident[]> {
  const held = await tx
    .select({ id: alerts.id, incidentId: alerts.incidentId, entry: alerts.entry })
    .from(alerts)
    .where(and(eq(alerts.deliveryId, deliveryId), isNull(alerts.withdrawn)))
    .orderBy(alerts.id);
  const queued = groupBy(held, ({ incidentId }) => incidentId);
  const ids = [...queued.keys()];
  const { id, kind, severity, state, report, acknowledgedAt, endedAt } = incidents;
  const { name, origin, tags, snoozedUntil, windowFrom } = sites;
  const rows = await tx
    .select({
      incident: { id, kind, severity, state, report, acknowledgedAt, endedAt },
      site: { id: sites.id, name, origin, tags, snoozedUntil, windowFrom, judgedOrigin },
      stillOpen: sql<QueuedIncident['stillOpen']>`(
        select coalesce(jsonb_agg(jsonb_build_object(
          'kind', other.kind, 'severity', other.severity, 'effect', other.report ->> 'effect')), '[]')
        from incidents other where other.site_id = sites.id and other.state = 'open')`,
    })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .where(anyOf(id, ids));
  const history = groupBy(
    await alertHistory(tx, ids, eq(deliveries.channelId, channelId)),
    ({ incidentId }) => incidentId,
  );
  const ofTwins = await lastOfTwins(tx, channelId, ids);
  const ofMoves = await toldByMove(tx, channelId, ids);
  return rows
    .map((row) => ({
      ...row,
      queued: queued.get(row.incident.id)!,
      history: history.get(row.incident.id) ?? [],
      lastOfTwins: ofTwins.get(row.incident.id),
      isToldByMove: ofMoves.has(row.incident.id),
    }))
    .sort((a, b) => a.queued[0].id - b.queued[0].id);
}
