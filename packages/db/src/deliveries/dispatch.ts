// Takes deliveries off a channel's queue, and puts one back on it by hand.
import { isPager, typeOf } from '@robotswatch/channels/table';
import {
  changeMessage,
  dispatch,
  dispatchChanges,
  retry,
  withEntries,
  type Dispatch,
} from '@robotswatch/incidents';
import { and, eq, isNotNull, lte, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Channel } from '../channels/manage.ts';
import { takePagerEvent } from '../channels/pagers.ts';
import type { Db } from '../connection/database.ts';
import { withStories } from '../crawls/story.ts';
import { dispatchOutage } from '../monitor/outage.ts';
import { dispatchReport } from '../reports/shared.ts';
import { alerts, channels, deliveries, sites, versions } from '../schema/index.ts';
import type { ChannelLease } from './channel-lease.ts';
import { enqueueMessage } from './enqueue.ts';
import { alikeTo, gather, mayGather, pacedUntil, type Delivery } from './gather.ts';
import { queuedIncidents } from './queued.ts';
import { rerouteAlerts } from './reroute.ts';

/** Of an alert, for the dashboard to show. Its channel is given all of them. */
const MOST_ENTRIES_KEPT = 500;

const isPending = sql`${deliveries.state} = 'pending'`;

/** The channels that have something due to be sent, and no sender. */
export async function channelsToWake(db: Db, now: Date): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: channels.id })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(and(lte(deliveries.dueAt, now), sql`coalesce(${channels.leasedUntil} < now(), true)`, isPending));
  return rows.map(({ id }) => id);
}

export interface Taken {
  channel: Channel;
  delivery: Delivery;
  decided: Dispatch;
}

/** An alert takes in whatever else is queued about its incidents, so that the channel hears only how they stand. */
async function writeAlert(tx: Db, channel: Channel, delivery: Delivery, now: Date): Promise<Taken> {
  const items = await queuedIncidents(tx, delivery);
  const others = items
    .flatMap(({ history }) => history)
    .filter(
      ({ state, withdrawn, deliveryId }) => state === 'pending' && !withdrawn && deliveryId !== delivery.id,
    )
    .map(({ deliveryId }) => deliveryId);
  if (others.length > 0)
    return writeAlert(tx, channel, await gather(tx, delivery, anyOf(deliveries.id, others), now), now);
  return { channel, delivery, decided: dispatch(await withStories(tx, items, now), channel, now) };
}

/** Any other message is written and routed by what holds now too, whatever held when it was queued. */
async function decide(
  tx: Db,
  channel: Channel,
  { message, createdAt }: Delivery,
  now: Date,
): Promise<Dispatch> {
  if (message.type === 'report') return dispatchReport(tx, message, createdAt);
  if (message.outage) return dispatchOutage(tx, channel, message.outage, now);
  if (!['change', 'digest', 'launch'].includes(message.type))
    return { reason: 'send', message, withdrawn: [] };
  const siteIds = message.entries.map(({ site }) => site.id);
  const found = await tx
    .select({ id: sites.id, tags: sites.tags, state: sites.state })
    .from(sites)
    .where(anyOf(sites.id, siteIds));
  return dispatchChanges(message, channel, new Map(found.map((site) => [site.id, site])));
}

/** Stores what was taken out of a message, and has its changes told in another way. */
async function storeWithdrawn(tx: Db, { channel, decided }: Taken, now: Date): Promise<void> {
  for (const { id, reason } of decided.withdrawn)
    await tx.update(alerts).set({ withdrawn: reason }).where(eq(alerts.id, id));
  const digestOwed = { ...channel.digestOwed };
  for (const { siteId, checkedAt, isOwed } of decided.forDigest ?? []) {
    const changes = await tx
      .update(versions)
      .set({ forDigest: true, ...(isOwed && { sentAtOnce: false }) })
      .where(
        and(
          eq(versions.siteId, siteId),
          eq(versions.seenAt, checkedAt),
          eq(versions.confirmed, true),
          isNotNull(versions.effect),
        ),
      )
      .returning({ id: versions.id });
    // The digest for that day may have gone while the message waited.
    if (changes.length > 0 && checkedAt < new Date(digestOwed[siteId] ?? channel.digestFrom))
      digestOwed[siteId] = checkedAt.toISOString();
  }
  if (decided.forDigest?.length)
    await tx.update(channels).set({ digestOwed }).where(eq(channels.id, channel.id));
  if (decided.changes?.length && channel.everyChangeSince)
    await enqueueMessage(tx, channel, changeMessage(decided.changes), { now, dueAt: now });
}

/**
 * The next delivery for a leased channel, written from what is true now, and what is to become of it. If it is to
 * be sent, its attempt is counted. `held` if it must wait for the channel's pace.
 */
export function takeDelivery(
  db: Db,
  lease: ChannelLease,
  { groupSeconds, now }: { groupSeconds: number; now: Date },
): Promise<Taken | 'held' | null> {
  return db.transaction(async (tx) => {
    const [channel] = await tx
      .select()
      .from(channels)
      .where(and(eq(channels.id, lease.channelId), eq(channels.ticket, lease.ticket)))
      .for('no key update');
    if (!channel) return null;
    const [head] = await tx
      .select()
      .from(deliveries)
      .where(and(eq(deliveries.channelId, channel.id), lte(deliveries.dueAt, now), isPending))
      .orderBy(deliveries.dueAt, deliveries.position)
      .limit(1);
    if (!head) return null;
    if (isPager(channel.destination)) return takePagerEvent(tx, channel, head, now);

    const { isProgram = false } = typeOf(channel.destination);
    const groups = groupSeconds > 0 && mayGather(head, isProgram);
    const next = groups ? await gather(tx, head, alikeTo(head, isProgram), now) : head;
    const isAlert = next.message.type === 'alert';
    const taken = isAlert
      ? await writeAlert(tx, channel, next, now)
      : { channel, delivery: next, decided: await decide(tx, channel, next, now) };
    const { delivery, decided } = taken;
    const store = (edit: Partial<Delivery>): Promise<unknown> =>
      tx.update(deliveries).set(edit).where(eq(deliveries.id, delivery.id));

    if (decided.reason === 'withdraw') {
      await storeWithdrawn(tx, taken, now);
      await store({ state: 'withdrawn', error: decided.error });
      return taken;
    }
    const { message } = decided;
    const kept = isAlert ? withEntries(message, MOST_ENTRIES_KEPT) : message;
    const isPaced = groups && delivery.attempts === 0;
    const dueAt = isPaced && (await pacedUntil(tx, delivery, message, { groupSeconds, now }));
    if (dueAt) {
      await store({ dueAt, ...(isAlert && { message: kept }) });
      return 'held';
    }
    await storeWithdrawn(tx, taken, now);
    const address = channel.destination.type === 'email' ? channel.destination.address : null;
    const attempt = { attempts: delivery.attempts + 1, address };
    await store({ ...attempt, message: kept });
    return { channel, delivery: { ...delivery, ...attempt, message }, decided };
  });
}

/** Makes a delivery that has not gone due now, with those that the policy brings along. */
export async function retryDelivery(
  db: Db,
  workspaceId: string,
  id: string,
  now: Date,
): Promise<'not-found' | ReturnType<typeof retry>['reason']> {
  const { channelId, state } = deliveries;
  const [delivery] = await db
    .select({ id: deliveries.id, channelId, state })
    .from(deliveries)
    .where(and(eq(deliveries.id, id), eq(deliveries.workspaceId, workspaceId)));
  if (!delivery) return 'not-found';
  const decided = retry(delivery.state, await queuedIncidents(db, delivery));
  if (decided.reason !== 'done') return decided.reason;
  await db
    .update(deliveries)
    .set({ state: 'pending', queuedAt: now, dueAt: now })
    .where(and(anyOf(deliveries.id, [id, ...decided.alongWith]), sql`${state} not in ('sent', 'withdrawn')`));
  await rerouteAlerts(db, workspaceId, now);
  return decided.reason;
}
