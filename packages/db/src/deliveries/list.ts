import { typeOf, type TypeName } from '@robotswatch/channels/table';
import type { DeliveryState, Message } from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, inArray, lt, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { alerts, channels, deliveries } from '../schema/index.ts';

export interface ListedDelivery extends Omit<typeof deliveries.$inferSelect, 'message' | 'destination'> {
  subject: string;
  channel: { id: string; name: string; type: TypeName; typeLabel: string; removed: boolean };
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- It holds secrets.
const { message, destination, ...plain } = getTableColumns(deliveries);
const listed = {
  ...plain,
  subject: sql<string>`${message}->>'subject'`,
  channel: {
    id: channels.id,
    name: channels.name,
    type: sql<TypeName>`${channels.destination}->>'type'`,
    typeLabel: sql`${channels.destination}->>'type'`.mapWith((type: TypeName) => typeOf({ type }).label),
    removed: sql<boolean>`${channels.removedAt} is not null`,
  },
};

/** Newest first, from before a position. */
export function listDeliveries(
  db: Db,
  workspaceId: string,
  {
    state,
    channelId,
    incidentId,
    before,
    limit,
  }: { state?: DeliveryState; channelId?: string; incidentId?: string; before?: number; limit: number },
): Promise<ListedDelivery[]> {
  const tellingOf = (id: string): SQL =>
    inArray(
      deliveries.id,
      db.select({ id: alerts.deliveryId }).from(alerts).where(eq(alerts.incidentId, id)),
    );
  return db
    .select(listed)
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(
      and(
        eq(deliveries.workspaceId, workspaceId),
        state && eq(deliveries.state, state),
        channelId === undefined ? undefined : eq(deliveries.channelId, channelId),
        incidentId === undefined ? undefined : tellingOf(incidentId),
        before === undefined ? undefined : lt(deliveries.position, before),
      ),
    )
    .orderBy(desc(deliveries.position))
    .limit(limit);
}

export async function findDelivery(
  db: Db,
  workspaceId: string,
  id: string,
): Promise<(ListedDelivery & { message: Message }) | undefined> {
  const [delivery] = await db
    .select({ ...listed, message })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(and(eq(deliveries.workspaceId, workspaceId), eq(deliveries.id, id)));
  return delivery;
}
