import { randomUUID } from 'node:crypto';
import { readerOf, type Destination } from '@robotswatch/channels/table';
import { and, desc, eq, gt, isNull, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { eraseDestinations } from '../deliveries/record.ts';
import { releaseReportsOf } from '../reports/shared.ts';
import { channels, deliveries, escalations } from '../schema/index.ts';

export type Channel = typeof channels.$inferSelect;
type ChannelSettings = Pick<Channel, 'name' | 'destination' | 'tags' | 'leastSeverity'> &
  Partial<Pick<Channel, 'everyChangeSince' | 'escalateAfterMinutes'>>;

const present = (workspaceId: string) =>
  and(eq(channels.workspaceId, workspaceId), isNull(channels.removedAt));
const own = (workspaceId: string, id: string) => and(present(workspaceId), eq(channels.id, id));

export const listChannels = (db: Db, workspaceId: string): Promise<Channel[]> =>
  db.select().from(channels).where(present(workspaceId)).orderBy(desc(channels.createdAt), channels.id);

export async function findChannel(db: Db, workspaceId: string, id: string): Promise<Channel | undefined> {
  return (await db.select().from(channels).where(own(workspaceId, id)))[0];
}

export async function addChannel(db: Db, workspaceId: string, settings: ChannelSettings): Promise<Channel> {
  const [channel] = await db
    .insert(channels)
    .values({ ...settings, workspaceId })
    .returning();
  return channel!;
}

/** A channel that gets everything, for somebody who starts a workspace. */
export function addMailChannel(db: Db, workspaceId: string, address: string): Promise<Channel> {
  const destination = { type: 'email', address } as const;
  return addChannel(db, workspaceId, { name: address, destination, tags: [], leastSeverity: 'notice' });
}

/** Deliveries from before addresses were stored would otherwise seem to have gone to the new one. */
async function keepOldAddress(db: Db, channel: Channel): Promise<void> {
  if (channel.destination.type !== 'email') return;
  await db
    .update(deliveries)
    .set({ address: channel.destination.address })
    .where(and(eq(deliveries.channelId, channel.id), isNull(deliveries.address), gt(deliveries.attempts, 0)));
}

export async function updateChannel(
  db: Db,
  workspaceId: string,
  id: string,
  edit: Partial<ChannelSettings & Pick<Channel, 'state' | 'digestFrom'>>,
): Promise<Channel | undefined> {
  const before = await findChannel(db, workspaceId, id);
  if (!before) return undefined;
  const hasMoved = edit.destination && readerOf(edit.destination) !== readerOf(before.destination);
  if (hasMoved) await keepOldAddress(db, before);
  // The old recipient must not unsubscribe the new one. The last error stays: only a success shows that it is mended.
  const fresh = hasMoved && { destinationAt: sql`now()`, unsubscribeToken: randomUUID() };
  const [channel] = await db
    .update(channels)
    .set({ ...edit, ...fresh, workspaceId })
    .where(own(workspaceId, id))
    .returning();
  return channel;
}

/** For a service that says where the same readers are from now on. An edit that came in between stands. */
export async function followDestination(
  db: Db,
  { id, destination }: Channel,
  moved: Record<string, string>,
): Promise<void> {
  await db
    .update(channels)
    .set({ destination: { ...destination, ...moved } })
    .where(and(eq(channels.id, id), eq(channels.destination, destination)));
}

/** The condition for a workspace's channels that are on and mail an address. */
export const mailing = (workspaceId: string, address: string): SQL | undefined =>
  and(
    eq(channels.workspaceId, workspaceId),
    eq(channels.state, 'active'),
    sql`${channels.destination} ->> 'address' = ${address}`,
  );

/** Turns off the channels that mail an address, and says how many that was. */
export async function stopMailTo(db: Db, workspaceId: string, address: string): Promise<number> {
  const stopped = await db
    .update(channels)
    .set({ state: 'off' })
    .where(mailing(workspaceId, address))
    .returning({ id: channels.id });
  return stopped.length;
}

/** Erases its destination, and keeps its name and its deliveries. What it left open on a pager is still resolved. */
export function removeChannel(db: Db, workspaceId: string, id: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    // The full lock waits for any check that is queuing a message for it.
    const [channel] = await tx.select().from(channels).where(own(workspaceId, id)).for('update');
    if (!channel) return false;
    await keepOldAddress(tx, channel);
    await releaseReportsOf(tx, id);
    const destination = { type: channel.destination.type } as Destination;
    const erased = { destination, escalateAfterMinutes: null, unsubscribeToken: randomUUID() };
    await tx
      .update(channels)
      .set({ ...erased, state: 'off', removedAt: sql`now()` })
      .where(eq(channels.id, id));
    await tx
      .update(deliveries)
      .set({ state: 'withdrawn', error: 'The channel was removed.' })
      .where(
        and(eq(deliveries.channelId, id), eq(deliveries.state, 'pending'), isNull(deliveries.destination)),
      );
    await eraseDestinations(tx, id);
    await tx.delete(escalations).where(eq(escalations.channelId, id));
    return true;
  });
}
