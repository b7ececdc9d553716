// A pager keeps an alert open until it is told otherwise. Incidents end in many ways, and some leave no news and no
// row behind. So each open alert is stored, and compared with its incident at every tick.
import { followUpMessage, whyNotPage, WITHDRAWALS, type Entry, type FollowUp } from '@robotswatch/incidents';
import { and, eq, isNotNull, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import type { Taken } from '../deliveries/dispatch.ts';
import { enqueueAlert, enqueueMessage, type Outbox } from '../deliveries/enqueue.ts';
import { onTwin } from '../incidents/others.ts';
import { alerts, channels, deliveries, incidents, pagerAlerts, sites } from '../schema/index.ts';
import type { Channel } from './manage.ts';

const MOST_AT_ONCE = 1000;

/** Call it before the attempt, since one that seems to fail may have arrived. False if the alert was open before. */
export async function openPagerAlert(
  db: Db,
  { id: channelId, destination }: Channel,
  entry: Entry,
): Promise<boolean> {
  const key = { channelId, destination, incidentId: entry.incidentId!, severity: entry.severity! };
  const target = [
    pagerAlerts.incidentId,
    pagerAlerts.channelId,
    pagerAlerts.severity,
    pagerAlerts.destination,
  ];
  const [added] = await db
    .insert(pagerAlerts)
    .values({ ...key, entry })
    .onConflictDoNothing({ target })
    .returning({ id: pagerAlerts.id });
  return added !== undefined;
}

/** Channels with one destination have the same alert there, and a row each. */
const alertAt = ({ destination }: Channel, entry: Entry): SQL | undefined =>
  and(
    eq(pagerAlerts.incidentId, entry.incidentId!),
    eq(pagerAlerts.severity, entry.severity!),
    eq(pagerAlerts.destination, destination),
  );

const alertOf = (channel: Channel, entry: Entry): SQL | undefined =>
  and(alertAt(channel, entry), eq(pagerAlerts.channelId, channel.id));

/** Whether a trigger would join an alert that has paged already: one that was acknowledged, or whose end never arrived. */
export async function hasSpentPagerAlert(db: Db, channel: Channel, entry: Entry): Promise<boolean> {
  const open = await db.select().from(pagerAlerts).where(alertAt(channel, entry));
  if (open.length > 0) return open.every(({ acknowledgedAt }) => acknowledgedAt);
  const ends = await db
    .select({ id: alerts.id })
    .from(alerts)
    .innerJoin(deliveries, eq(deliveries.id, alerts.deliveryId))
    .where(
      and(
        eq(alerts.incidentId, entry.incidentId!),
        sql`entry ->> 'event' = 'resolved' and entry ->> 'severity' = ${entry.severity}`,
        // A follow-up keeps its destination until it is sent or withdrawn.
        eq(deliveries.destination, channel.destination),
      ),
    );
  return ends.length > 0;
}

/** For an alert that is over, or that the pager refused to open. */
export async function forgetPagerAlert(db: Db, channel: Channel, entry: Entry): Promise<void> {
  await db.delete(pagerAlerts).where(alertOf(channel, entry));
}

const followUp = sql<FollowUp | null>`case
  when incidents.id is null then 'site-removed'
  when incidents.state <> 'open' then incidents.state
  when sites.paused then 'paused'
  when channels.removed_at is not null then 'channel-removed'
  when incidents.acknowledged_at is not null and pager_alerts.acknowledged_at is distinct from incidents.acknowledged_at
    then 'acknowledged' end`;

/** Two channels with one key trigger the same alert, which stays open while either follows it. */
const isShared = sql<boolean>`exists (
  select from pager_alerts same join channels its on its.id = same.channel_id
  where same.incident_id = pager_alerts.incident_id and same.severity = pager_alerts.severity
    and same.destination = pager_alerts.destination and its.removed_at is null)`;

/** How many of a workspace's alerts are open on a pager, or have an end that is yet to arrive. */
export async function countPagerAlerts(db: Db, workspaceId: string): Promise<number> {
  const isOwn = sql`channel_id in (select id from channels where workspace_id = ${workspaceId})`;
  const isEnding = sql`workspace_id = ${workspaceId} and state = 'pending' and destination is not null`;
  return (await db.$count(pagerAlerts, isOwn)) + (await db.$count(deliveries, isEnding));
}

export const anyFollowUpDue = sql`exists (select from pager_alerts join channels on channels.id = channel_id
  left join incidents on incidents.id = incident_id left join sites on sites.id = site_id where ${followUp} is not null)`;

/** Queues the acknowledgement or the end of each open alert that needs one. It goes to where the alert was opened. */
export async function followUpPagerAlerts(tx: Db, outbox: Outbox): Promise<void> {
  const due = await tx
    .select({
      alert: pagerAlerts,
      channel: channels,
      why: followUp,
      isShared,
      acknowledgedAt: incidents.acknowledgedAt,
    })
    .from(pagerAlerts)
    .innerJoin(channels, eq(channels.id, pagerAlerts.channelId))
    .leftJoin(incidents, eq(incidents.id, pagerAlerts.incidentId))
    .leftJoin(sites, eq(sites.id, incidents.siteId))
    .where(isNotNull(followUp))
    .orderBy(pagerAlerts.id)
    .limit(MOST_AT_ONCE)
    .for('update', { of: pagerAlerts, skipLocked: true });
  for (const { alert, channel, why, isShared, acknowledgedAt } of due) {
    const own = eq(pagerAlerts.id, alert.id);
    if (why === 'acknowledged') await tx.update(pagerAlerts).set({ acknowledgedAt }).where(own);
    else await tx.delete(pagerAlerts).where(own);
    if (why === 'channel-removed' && isShared) continue;

    const message = followUpMessage(alert.entry, why!, outbox.now);
    // The lock keeps a site that is being removed from failing them all.
    const [incident] = await tx
      .select({ id: incidents.id })
      .from(incidents)
      .where(eq(incidents.id, alert.incidentId))
      .for('key share');
    const id = incident
      ? await enqueueAlert(tx, channel, message, outbox)
      : await enqueueMessage(tx, channel, message, outbox);
    await tx.update(deliveries).set({ destination: alert.destination }).where(eq(deliveries.id, id));
  }
}

/** A pager's events are neither grouped nor paced. Each is sent as it was queued, if it is still true. */
export async function takePagerEvent(
  tx: Db,
  channel: Channel,
  delivery: Taken['delivery'],
  now: Date,
): Promise<Taken> {
  const { id, message, attempts, destination } = delivery;
  const entry = message.entries[0]!;
  const isPaged = sql`exists (select from pager_alerts where incident_id = other.id and channel_id = ${channel.id}
    and pager_alerts.severity = other.severity and ${eq(pagerAlerts.destination, channel.destination)})`;
  const [found] = await tx
    .select({
      incident: incidents,
      site: sites,
      isOpenForTwin: onTwin(isPaged),
    })
    .from(incidents)
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .where(eq(incidents.id, entry.incidentId!));
  const open = await tx.$count(
    pagerAlerts,
    alertOf({ ...channel, destination: destination ?? channel.destination }, entry),
  );
  const withdrawn = whyNotPage(entry, { channel, ...found, isOpen: open > 0 }, now);
  if (!withdrawn) {
    await tx
      .update(deliveries)
      .set({ attempts: attempts + 1 })
      .where(eq(deliveries.id, id));
    return {
      channel,
      delivery: { ...delivery, attempts: attempts + 1 },
      decided: { reason: 'send', message, withdrawn: [] },
    };
  }
  const error = WITHDRAWALS[withdrawn];
  await tx.update(alerts).set({ withdrawn }).where(eq(alerts.deliveryId, id));
  await tx
    .update(deliveries)
    .set({ state: 'withdrawn', error, destination: null })
    .where(eq(deliveries.id, id));
  return { channel, delivery, decided: { reason: 'withdraw', error, withdrawn: [] } };
}
