import { digest, digestWindow, wantsDigest, type Change } from '@robotswatch/incidents';
import { and, eq, gte, lt, lte, or, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Channel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { channels, sites, versions } from '../schema/index.ts';
import { enqueueMessage, type Outbox } from './enqueue.ts';

function changesFor(
  tx: Db,
  { workspaceId, digestFrom, digestOwed }: Channel,
  until: Date,
): Promise<Change[]> {
  const { id, name, origin, tags, snoozedUntil, windowFrom, currentVersion } = sites;
  const { seenAt, severity, summary, weight, sentAtOnce } = versions;
  const [oldest] = Object.values(digestOwed).sort();
  const owed = oldest ? and(anyOf(id, Object.keys(digestOwed)), gte(seenAt, new Date(oldest))) : undefined;
  return tx
    .select({
      site: { id, name, origin, tags, snoozedUntil, windowFrom, currentVersion },
      version: versions.id,
      seenAt,
      severity,
      summary,
      weight,
      sentAtOnce,
    })
    .from(versions)
    .innerJoin(sites, eq(id, versions.siteId))
    .where(
      and(
        sql`${versions.forDigest}`,
        or(gte(seenAt, digestFrom), owed),
        lt(seenAt, until),
        eq(sites.workspaceId, workspaceId),
      ),
    );
}

/** Enqueues the digest of every channel whose day is up, if it has anything to say. */
export async function enqueueDigests(tx: Db, outbox: Outbox): Promise<void> {
  const { dueFrom, until } = digestWindow(outbox.now);
  const due = await tx
    .select()
    .from(channels)
    .where(lte(channels.digestFrom, dueFrom))
    .for('no key update', { skipLocked: true });
  for (const channel of due) {
    const { message, edit } = digest(
      channel,
      wantsDigest(channel) ? await changesFor(tx, channel, until) : [],
      outbox.now,
    );
    if (message) await enqueueMessage(tx, channel, message, outbox);
    await tx.update(channels).set(edit).where(eq(channels.id, channel.id));
  }
}
