import { and, eq, gt, isNull, lt, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { channels, deliveries } from '../schema/index.ts';
import type { Delivery } from './gather.ts';

export type Attempt =
  | { outcome: 'sent' }
  /** It was not tried, and will not be unless someone asks. */
  | { outcome: 'held'; state: 'failed' | 'unsent'; error: string }
  /** With no `retryAt` it has failed for good. `throttled` if the service asked us to wait. */
  | { outcome: 'failed'; error: string; retryAt: Date | null; throttled: boolean; gone: boolean };

/** Keeps on a channel how its last send went. */
export async function noteOnChannel(
  db: Db,
  channelId: string,
  error: string | null,
  now: Date,
): Promise<void> {
  const note = error
    ? { lastError: error, lastErrorAt: now }
    : { lastError: null, lastErrorAt: null, lastSentAt: now };
  await db.update(channels).set(note).where(eq(channels.id, channelId));
}

/** A follow-up that has failed keeps its destination for a retry by hand, unless its channel is removed. */
export async function eraseDestinations(tx: Db, channelId: string): Promise<void> {
  await tx
    .update(deliveries)
    .set({ destination: null })
    .where(
      sql`channel_id = (select id from channels where id = ${channelId} and removed_at is not null) and state = 'failed'`,
    );
}

export async function recordAttempt(
  db: Db,
  { id, channelId, destination }: Delivery,
  attempt: Attempt,
  now: Date,
): Promise<void> {
  const pending = and(eq(deliveries.channelId, channelId), eq(deliveries.state, 'pending'));
  const update = (
    tx: Db,
    values: Partial<Delivery>,
    which = and(pending, eq(deliveries.id, id)),
  ): Promise<unknown> => tx.update(deliveries).set(values).where(which);
  if (attempt.outcome === 'held')
    return void (await update(db, { state: attempt.state, error: attempt.error }));

  await db.transaction(async (tx) => {
    // A follow-up to where the channel led before says nothing of where it leads now.
    const isPresent =
      !destination ||
      (await tx.$count(channels, and(eq(channels.id, channelId), eq(channels.destination, destination)))) > 0;
    if (isPresent) await noteOnChannel(tx, channelId, attempt.outcome === 'sent' ? null : attempt.error, now);
    if (attempt.outcome === 'sent') {
      await update(tx, { state: 'sent', sentAt: now, error: null, destination: null }, eq(deliveries.id, id));
      // The channel works again, so whatever was backing off need wait no longer.
      await update(tx, { dueAt: now }, and(pending, gt(deliveries.attempts, 0), gt(deliveries.dueAt, now)));
      return;
    }
    const { error, retryAt, throttled, gone } = attempt;
    await update(tx, retryAt ? { error, dueAt: retryAt } : { error, state: 'failed' });
    await eraseDestinations(tx, channelId);
    if (retryAt && throttled)
      await update(tx, { dueAt: retryAt }, and(pending, lt(deliveries.dueAt, retryAt)));
    if (gone && isPresent)
      await tx
        .update(channels)
        .set({ state: 'gone' })
        .where(and(eq(channels.id, channelId), isNull(channels.removedAt)));
  });
}
