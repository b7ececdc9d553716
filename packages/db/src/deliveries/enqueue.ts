import { isPager } from '@robotswatch/channels/table';
import {
  alertMessage,
  changeMessage,
  entryOfChange,
  LAUNCH_NOTE,
  launchMessage,
  route,
  wantsChange,
  wantsLaunch,
  withEdit,
  type FileChange,
  type Entry,
  type EntryEvent,
  type Message,
  type News,
  type AlertRecord,
} from '@robotswatch/incidents';
import { and, eq, inArray, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Channel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { alerts, channels, deliveries } from '../schema/index.ts';
import type { Site } from '../sites/add.ts';

/** When messages are queued and due. */
export interface Outbox {
  now: Date;
  dueAt: Date;
}

/** Adds a delivery, and returns its id. */
export async function enqueueMessage(
  tx: Db,
  { id: channelId, workspaceId }: Channel,
  message: Message,
  { now, dueAt }: Outbox,
): Promise<string> {
  const [delivery] = await tx
    .insert(deliveries)
    .values({ channelId, workspaceId, message, createdAt: now, queuedAt: dueAt, dueAt })
    .returning({ id: deliveries.id });
  return delivery!.id;
}

/** Adds a delivery that tells of incidents, and returns its id. */
export async function enqueueAlert(
  tx: Db,
  channel: Channel,
  message: Message,
  outbox: Outbox,
): Promise<string> {
  const deliveryId = await enqueueMessage(tx, channel, message, outbox);
  await tx
    .insert(alerts)
    .values(message.entries.map((entry) => ({ deliveryId, incidentId: entry.incidentId!, entry })));
  return deliveryId;
}

/**
 * What has been queued about some incidents, oldest first. What went to a channel's earlier address is left
 * out, as its present reader never saw it.
 */
export function alertHistory(
  tx: Db,
  incidentIds: string[],
  which?: SQL,
): Promise<(AlertRecord & { id: number; channelId: string; incidentId: string })[]> {
  const { channelId, state, sentAt } = deliveries;
  const { id, incidentId, deliveryId } = alerts;
  // A mail's own address also settles one that was on its way as the address changed.
  const toPresentReader = sql`${sentAt} is null or coalesce(
    ${deliveries.address} = ${channels.destination} ->> 'address', ${sentAt} >= ${channels.destinationAt}, true)`;
  // The limit keeps it a lookup. A join would be planned for an empty queue, and then read every delivery.
  const byKey = tx.select().from(deliveries).where(eq(deliveries.id, deliveryId)).limit(1).as('deliveries');
  return tx
    .select({
      id,
      channelId,
      incidentId,
      deliveryId,
      state,
      withdrawn: alerts.withdrawn,
      event: sql<EntryEvent>`${alerts.entry} ->> 'event'`,
    })
    .from(alerts)
    .crossJoinLateral(byKey)
    .innerJoin(channels, eq(channels.id, channelId))
    .where(and(anyOf(incidentId, incidentIds), sql`(${toPresentReader})`, which))
    .orderBy(id);
}

/** Waits for any sender that is deciding on a queued alert, so that `alertHistory` then sees what it withdrew. */
export async function waitForSenders(tx: Db, workspaceIds: string[]): Promise<void> {
  await tx
    .select({ id: channels.id })
    .from(channels)
    .where(inArray(channels.workspaceId, [...new Set(workspaceIds)]))
    .orderBy(channels.id)
    .for('share');
}

/** Whether any of a workspace's channels is sent every change. */
export async function wantsEveryChange(db: Db, workspaceId: string): Promise<boolean> {
  const wants = sql`workspace_id = ${workspaceId} and state = 'active' and every_change_since is not null`;
  return (await db.$count(channels, wants)) > 0;
}

/** What a check saw that is no incident. */
export interface Happened {
  change?: FileChange | null;
  launch?: Entry | null;
}

/** One delivery for each channel that is to hear any of a site's news, or of what came with it. */
export async function enqueueNews(
  tx: Db,
  site: Site,
  news: News[],
  outbox: Outbox,
  { change = null, launch = null }: Happened = {},
): Promise<void> {
  if (news.length === 0 && !change && !launch) return;
  // The lock keeps a channel that is being removed from failing the whole check.
  const routes = await tx
    .select()
    .from(channels)
    .where(eq(channels.workspaceId, site.workspaceId))
    .for('key share');
  const history = await alertHistory(
    tx,
    news.map(({ entry }) => entry.incidentId!),
  );

  for (const channel of routes) {
    const routed = news.flatMap((item) => {
      const own = history.filter(
        ({ channelId, incidentId }) => channelId === channel.id && incidentId === item.entry.incidentId,
      );
      return route(channel, site.tags, item, own).entry ?? [];
    });
    if (isPager(channel.destination)) {
      // One incident a message. `followUpPagerAlerts` tells it of their ends.
      for (const entry of routed.filter(({ event }) => event !== 'resolved'))
        await enqueueAlert(tx, channel, alertMessage([entry]), outbox);
      continue;
    }
    const isWanted = wantsChange(channel, site.tags);
    const withChange = (entries: Entry[]): Entry[] =>
      change ? withEdit(entries, change, isWanted) : entries;
    if (routed.length === 0) {
      if (launch && wantsLaunch(channel, site.tags))
        await enqueueMessage(tx, channel, launchMessage(withChange([launch])), outbox);
      else if (change && isWanted)
        await enqueueMessage(tx, channel, changeMessage([entryOfChange(site, change, outbox.now)]), outbox);
      continue;
    }
    const entries = withChange(launch ? routed.with(0, { ...routed[0]!, preface: LAUNCH_NOTE }) : routed);
    const deliveryId = await enqueueMessage(tx, channel, alertMessage(entries), outbox);
    await tx
      .insert(alerts)
      .values(entries.map((entry) => ({ deliveryId, incidentId: entry.incidentId!, entry })));
  }
}
