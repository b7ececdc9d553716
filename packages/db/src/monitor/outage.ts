import { isPager, typeOf } from '@robotswatch/channels/table';
import {
  outageMessage,
  servesSite,
  type Dispatch,
  type Message,
  type ServedSites,
} from '@robotswatch/incidents';
import { and, count, eq, gt, inArray, isNotNull, isNull, lte, min, not, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Channel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { enqueueMessage, type Outbox } from '../deliveries/enqueue.ts';
import { channels, outage, schedule, sites } from '../schema/index.ts';

export async function offlineSince(db: Db): Promise<Date | null> {
  const [row] = await db.select().from(outage);
  return row?.since ?? null;
}

export async function anyAnsweredSince(db: Db, since: Date): Promise<boolean> {
  const rows = await db
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .where(gt(schedule.answeredAt, since))
    .limit(1);
  return rows.length > 0;
}

/** The origins of active sites: first those that answered last time, and by turns from each workspace. */
export async function originsToTry(db: Db, limit: number): Promise<string[]> {
  const turn = sql`row_number() over (partition by ${sites.workspaceId}, ${schedule.contact} order by random())`;
  const rows = await db
    .select({ origin: sites.origin })
    .from(schedule)
    .innerJoin(sites, eq(sites.id, schedule.siteId))
    .where(eq(sites.paused, false))
    .orderBy(sql`case ${schedule.contact} when true then 0 when false then 2 else 1 end`, turn)
    .limit(limit);
  return [...new Set(rows.map(({ origin }) => origin))];
}

/** Where the channels that are on send to, other than mail, the last to have worked first. */
export async function webhookUrls(db: Db): Promise<string[]> {
  const rows = await db
    .select({ destination: channels.destination })
    .from(channels)
    .where(eq(channels.state, 'active'))
    .orderBy(sql`${channels.lastSentAt} desc nulls last`);
  return rows.flatMap(({ destination }) => typeOf(destination).endpoint?.(destination) ?? []);
}

export async function declareOffline(db: Db, since: Date): Promise<void> {
  await db.insert(outage).values({ since }).onConflictDoNothing();
}

/** The active channels that have been warned of an outage, or those that have not. */
function channelsThat(tx: Db, state: 'were warned' | 'were not warned', since: Date): Promise<Channel[]> {
  const warned = sql`exists (select from deliveries where channel_id = channels.id
    and created_at >= ${since.toISOString()} and message ->> 'type' = 'monitor' and message ->> 'tone' = 'warning')`;
  return tx
    .select()
    .from(channels)
    .where(and(eq(channels.state, 'active'), state === 'were warned' ? warned : not(warned)))
    .for('key share');
}

type Outage = NonNullable<Message['outage']>;

/** The sites of each channel that an outage is about. A snoozed one counts only when it is over. */
async function servedSites(
  tx: Db,
  listeners: Channel[],
  { until }: Outage,
  now: Date,
): Promise<(ServedSites | null)[]> {
  const workspaceIds = listeners.map(({ workspaceId }) => workspaceId);
  const awake = until
    ? undefined
    : sql`(${gt(sites.snoozedUntil, now)} or ${lte(sites.windowFrom, now)}) is not true`;
  const groups = await tx
    .select({ workspaceId: sites.workspaceId, tags: sites.tags, count: count(), name: min(sites.name) })
    .from(sites)
    .where(and(anyOf(sites.workspaceId, workspaceIds), eq(sites.paused, false), awake))
    .groupBy(sites.workspaceId, sites.tags);
  return listeners.map((channel) => {
    const served = groups.filter(
      ({ workspaceId, tags }) => workspaceId === channel.workspaceId && servesSite(channel, tags),
    );
    const total = served.reduce((sum, group) => sum + group.count, 0);
    return total > 0 ? { count: total, name: served[0]!.name! } : null;
  });
}

/** A channel that serves no site gets no message. */
async function tell(tx: Db, listeners: Channel[], span: Outage, outbox: Outbox): Promise<void> {
  if (listeners.length === 0) return;
  for (const [place, served] of (await servedSites(tx, listeners, span, outbox.now)).entries())
    if (served) await enqueueMessage(tx, listeners[place]!, outageMessage(served, span), outbox);
}

/** It is written afresh at each attempt, so that it names only the sites that its channel serves by then. */
export async function dispatchOutage(tx: Db, channel: Channel, span: Outage, now: Date): Promise<Dispatch> {
  // The message that it is over says how long it lasted.
  if (!span.until && (await tx.$count(outage, eq(outage.since, new Date(span.since)))) === 0)
    return {
      reason: 'withdraw',
      error: 'Connections worked again before this could be sent.',
      withdrawn: [],
    };
  const [served] = await servedSites(tx, [channel], span, now);
  return served
    ? { reason: 'send', message: outageMessage(served, span), withdrawn: [] }
    : { reason: 'withdraw', error: 'The channel no longer covers a site that this is about.', withdrawn: [] };
}

/** Warns each channel once, however often it is called. A channel whose sites are all snoozed waits for that to end. */
export async function tellOffline(db: Db, outbox: Outbox): Promise<void> {
  await db.transaction(async (tx) => {
    const [current] = await tx.select().from(outage).for('update');
    if (!current) return;
    // It is no incident, so nobody can acknowledge it, and it would reach whoever is on call only once it is over.
    const unwarned = (await channelsThat(tx, 'were not warned', current.since)).filter(
      ({ destination, escalateAfterMinutes }) => !isPager(destination) && !escalateAfterMinutes,
    );
    await tell(tx, unwarned, { since: current.since.toISOString(), until: null }, outbox);
  });
}

/** Tells the channels that were warned, and has the sites that could not be reached checked again at once. */
export async function declareOnline(db: Db, outbox: Outbox): Promise<void> {
  await db.transaction(async (tx) => {
    const [ended] = await tx.delete(outage).returning();
    if (!ended) return;
    const warned = await channelsThat(tx, 'were warned', ended.since);
    await tell(tx, warned, { since: ended.since.toISOString(), until: outbox.now.toISOString() }, outbox);
  });
  const resting = db
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .where(and(isNull(schedule.ticket), isNotNull(schedule.leasedUntil)))
    .for('update', { skipLocked: true });
  await db.update(schedule).set({ leasedUntil: null }).where(inArray(schedule.siteId, resting));
}
