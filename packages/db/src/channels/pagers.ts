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

/**
 * Call it before the attempt, since one that seems to fail may have arrived. Returns the alert's id if it was not
 * open before.
 */
export async function openPagerAlert(
  db: Db,
  { id: channelId, destination }: Channel,
  entry: Entry,
): Promise<number | null> {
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
  return added?.id ?? null;
}

const alertOf = ({ id, destination }: Channel, entry: Entry): SQL | undefined =>
  and(
    eq(pagerAlerts.incidentId, entry.incidentId!),
    eq(pagerAlerts.channelId, id),
    eq(pagerAlerts.severity, entry.severity!),
    eq(pagerAlerts.destination, destination),
  );

/** The id of the alert that a trigger would join, if that has been acknowledged. */
export async function acknowledgedPagerAlert(
  db: Db,
  channel: Channel,
  entry: Entry,
): Promise<number | undefined> {
  const which = and(alertOf(channel, entry), isNotNull(pagerAlerts.acknowledgedAt));
  return (await db.select({ id: pagerAlerts.id }).from(pagerAlerts).where(which))[0]?.id;
}

/** For an alert that is over, or that the pager refused to open. */
export async function forgetPagerAlert(db: Db, id: number): Promise<void> {
  await db.delete(pagerAlerts).where(eq(pagerAlerts.id, id));
}

const followUp = sql<FollowUp | null>`case
  when incidents.id is null then 'site-removed'
  when incidents.state <> 'open' then incidents.state
  when sites.paused then 'paused'
  when channels.removed_at is not null then 'channel-removed'
  when incidents.acknowledged_at is not null and pager_alerts.acknowledged_at is distinct from incidents.acknowledged_at
    then 'acknowledged' end`;

export const anyFollowUpDue = sql`exists (select from pager_alerts join channels on channels.id = channel_id
  left join incidents on incidents.id = incident_id left join sites on sites.id = site_id where ${followUp} is not null)`;

/** Queues the acknowledgement or the end of each open alert that needs one. It goes to where the alert was opened. */
export async function followUpPagerAlerts(tx: Db, outbox: Outbox): Promise<void> {
  const due = await tx
    .select({
      alert: pagerAlerts,
      channel: channels,
      why: followUp,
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
  for (const { alert, channel, why, acknowledgedAt } of due) {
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
    if (why === 'acknowledged')
      await tx.update(pagerAlerts).set({ acknowledgedAt }).where(eq(pagerAlerts.id, alert.id));
    else await forgetPagerAlert(tx, alert.id);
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
  const isPaged = sql`exists (select from pager_alerts where incident_id = other.id and channel_id = ${channel.id})`;
  const [found] = await tx
    .select({ incident: incidents, site: sites, isOpenForTwin: onTwin(isPaged) })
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
