// Makes one message of those that wait together, and says when it may go.
import { heldUntil, type Message, type Tone } from '@robotswatch/incidents';
import { and, desc, eq, ne, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { alerts, deliveries, incidents } from '../schema/index.ts';

export type Delivery = typeof deliveries.$inferSelect;

const MOST_GATHERED = 10_000;
/** The two last messages of a type are looked for among this many. */
const MOST_RECENT = 20;
const REPLACED = 'More happened before it arrived, so a later message took its place.';

const typeIs = ({ type }: Message): SQL => sql`message ->> 'type' = ${type}`;

/** Each type goes apart. For a program, each change does too, and whatever has been tried. */
export function mayGather({ message, attempts }: Delivery, isProgram: boolean): boolean {
  if (isProgram && (attempts > 0 || message.type === 'change')) return false;
  return ['alert', 'change', 'launch'].includes(message.type);
}

/** The others that `head` takes in, if it may gather. */
export const alikeTo = (head: Delivery, isProgram: boolean): SQL =>
  isProgram ? sql`${typeIs(head.message)} and attempts = 0` : typeIs(head.message);

/**
 * Makes one delivery of `head` and the channel's other pending ones for which `which` holds.
 * One that has been tried may have arrived, and a receiver drops a second message with its id. So it takes in
 * nothing, and its news moves to a delivery that was never tried.
 */
export async function gather(tx: Db, head: Delivery, which: SQL, now: Date): Promise<Delivery> {
  const { channelId, workspaceId, message } = head;
  const { id, attempts } = deliveries;
  // What an alert says is in its own table.
  const entries = sql<
    Message['entries']
  >`${message.type === 'alert' ? sql`'[]'::jsonb` : sql`message -> 'entries'`}`;
  const others = await tx
    .select({ id, attempts, entries })
    .from(deliveries)
    .where(and(eq(deliveries.channelId, channelId), sql`state = 'pending'`, ne(id, head.id), which))
    .orderBy(deliveries.position)
    .limit(MOST_GATHERED);
  if (others.length === 0) return head;

  const all = [{ ...head, entries: message.entries }, ...others];
  const keptId = all.find((each) => each.attempts === 0)?.id;
  const inTurn = all.flatMap((each) => each.entries).sort((a, b) => a.at.localeCompare(b.at));
  const values = { message: { ...message, entries: inTurn }, queuedAt: now, dueAt: now };
  const [kept] = await (keptId
    ? tx.update(deliveries).set(values).where(eq(id, keptId)).returning()
    : tx
        .insert(deliveries)
        .values({ ...values, channelId, workspaceId, createdAt: now })
        .returning());
  const rest = all.flatMap((each) => (each.id === keptId ? [] : each.id));
  await tx.update(alerts).set({ deliveryId: kept!.id }).where(anyOf(alerts.deliveryId, rest));
  await tx.delete(deliveries).where(and(anyOf(id, rest), eq(attempts, 0)));
  await tx.update(deliveries).set({ state: 'withdrawn', error: REPLACED }).where(anyOf(id, rest));
  return kept!;
}

/** Whether the channel was alerted to incidents that began with these, are of their kind, and are still open. */
async function othersAreOpen(tx: Db, { channelId, workspaceId }: Delivery, ids: string[]): Promise<boolean> {
  const found = await tx
    .select({ id: incidents.id })
    .from(incidents)
    .where(
      sql`workspace_id = ${workspaceId} and state = 'open' and exists (
        select from (
          select kind, min(opened_at) as first, max(opened_at) as last from incidents
          where ${anyOf(incidents.id, ids)} group by kind) ended
        where ended.kind = incidents.kind
          and opened_at between first - interval '10 minutes' and last + interval '10 minutes')
      and exists (
        select from alerts where incident_id = incidents.id and withdrawn is null
          and (select channel_id from deliveries where id = delivery_id) = ${channelId})`,
    )
    .limit(1);
  return found.length > 0;
}

/** Until when the channel's pace holds back a delivery that would now say `message`, if it does. */
export async function pacedUntil(
  tx: Db,
  delivery: Delivery,
  message: Message,
  { groupSeconds, now }: { groupSeconds: number; now: Date },
): Promise<Date | null> {
  const recent = await tx
    .select({ at: deliveries.sentAt, isAlike: typeIs(message), tone: sql<Tone>`message ->> 'tone'` })
    .from(deliveries)
    .where(and(eq(deliveries.channelId, delivery.channelId), eq(deliveries.state, 'sent')))
    .orderBy(desc(deliveries.position))
    .limit(MOST_RECENT);
  const sent = recent
    .flatMap(({ at, isAlike, tone }) => (at && isAlike ? { at, tone } : []))
    .sort((a, b) => +a.at - +b.at);
  const { entries } = message;
  const repaired = entries.flatMap(({ event, missed, incidentId }) =>
    event === 'resolved' && !missed ? incidentId! : [],
  );
  const awaitsRepairs = repaired.length === entries.length && (await othersAreOpen(tx, delivery, repaired));
  return heldUntil({ sent, awaitsRepairs, groupSeconds }, now);
}
