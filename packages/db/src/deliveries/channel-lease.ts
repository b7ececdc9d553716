import { and, eq, isNull, sql } from 'drizzle-orm';
import type { Channel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { leasesOn } from '../lease.ts';
import { channels } from '../schema/index.ts';

export interface ChannelLease {
  channelId: string;
  ticket: string;
}

export const channelLeases = leasesOn<ChannelLease>(channels, channels.id, ({ channelId }) => channelId);

/** Takes the channel if no other worker has it. */
export async function leaseChannel(db: Db, id: string, seconds: number): Promise<ChannelLease | undefined> {
  const [lease] = await db
    .update(channels)
    .set(channelLeases.take(seconds))
    .where(and(eq(channels.id, id), channelLeases.isFree))
    .returning({ channelId: channels.id, ticket: sql<string>`ticket` });
  return lease;
}

/** With its secrets: for the worker alone. */
export async function channelToSendTo(db: Db, channelId: string): Promise<Channel | undefined> {
  const [channel] = await db
    .select()
    .from(channels)
    .where(and(eq(channels.id, channelId), isNull(channels.removedAt)));
  return channel;
}
