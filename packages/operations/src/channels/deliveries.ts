import * as store from '@robotswatch/db';
import { DELIVERY_STATES, type Message } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation, type Context } from '../operation.ts';
import { paged, pageOf, paging } from '../paging.ts';
import { found, Refusal } from '../refusal.ts';
import { requireChannel } from './channel.ts';
import { channelType } from './destination.ts';

const state = z
  .enum(DELIVERY_STATES)
  .describe(
    '`unsent` is mail that was kept because no SMTP server is set. For `withdrawn`, `error` has the reason.',
  );

const delivery = z.object({
  id: z.uuid().describe('The same on every attempt, and in the Message-ID or webhook-id.'),
  channel: z.object({
    id: z.uuid(),
    name: z.string(),
    type: channelType,
    typeLabel: z.string(),
    removed: z.boolean(),
  }),
  address: z.string().nullable().describe('For mail that has been tried, where it went.'),
  subject: z.string(),
  state,
  attempts: z.int(),
  error: z.string().nullable(),
  createdAt: z.date(),
  dueAt: z.date().describe('While it is pending, the time of the next attempt.'),
  sentAt: z.date().nullable(),
});

export const listDeliveries = operation({
  summary: 'List the deliveries',
  role: 'viewer',
  input: z.object({
    state: state.optional(),
    channel: z.uuid().optional(),
    incident: z.uuid().optional().describe('Only the deliveries about this incident.'),
    ...paging,
  }),
  output: pageOf(delivery),
  handle: ({ db, workspaceId }, input) =>
    paged(
      input,
      z.int(),
      (before, limit) =>
        store.listDeliveries(db, workspaceId, {
          state: input.state,
          channelId: input.channel,
          incidentId: input.incident,
          before,
          limit,
        }),
      ({ position }) => position,
    ),
});

const deliveryWithText = delivery.extend({
  text: z.string().describe('The message, as the plain text of a mail.'),
});

/** A report's link works without an account. A viewer may not list such links, nor take one along on leaving. */
function asShownTo(role: store.Role, message: Message): Message {
  if (message.type !== 'report' || store.atLeast(role, 'editor')) return message;
  const path = '/reports';
  const entries = message.entries.map((entry) => ({ ...entry, path }));
  return { ...message, entries, action: { ...message.action, path } };
}

async function readDelivery(
  { db, workspaceId, role, renderMail }: Context,
  id: string,
): Promise<z.output<typeof deliveryWithText>> {
  const row = found(await store.findDelivery(db, workspaceId, id), 'delivery');
  return { ...row, text: renderMail(asShownTo(role, row.message)).text };
}

export const getDelivery = operation({
  summary: 'Get a delivery',
  role: 'viewer',
  input: z.object({ id: z.uuid() }),
  output: deliveryWithText,
  handle: (context, { id }) => readDelivery(context, id),
});

export const getDeliveryMail = operation({
  summary: "Get a delivery's message, as the HTML of a mail",
  role: 'viewer',
  input: z.object({ id: z.uuid() }),
  output: z.object({ html: z.string() }),
  async handle({ db, workspaceId, role, renderMail }, { id }) {
    const { message } = found(await store.findDelivery(db, workspaceId, id), 'delivery');
    return renderMail(asShownTo(role, message));
  },
});

export const retryDelivery = operation({
  summary: 'Try a delivery again',
  description: "The channel's other undelivered messages about the same incidents go with it, in order.",
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: deliveryWithText,
  async handle(context, { id }) {
    const { channel } = await readDelivery(context, id);
    if (channel.removed) throw new Refusal('conflict', 'Its channel has been removed.');
    if ((await requireChannel(context, channel.id)).state !== 'active')
      throw new Refusal('conflict', 'Turn its channel on first.');
    const result = await store.retryDelivery(context.db, context.workspaceId, id, new Date());
    if (result === 'already-sent') throw new Refusal('conflict', 'This delivery has been sent.');
    if (result === 'superseded')
      throw new Refusal(
        'conflict',
        'The channel has since received a newer message about this, so a retry would be misleading.',
      );
    return readDelivery(context, id);
  },
});
