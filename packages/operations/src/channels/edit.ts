import { isPager, readerOf, typeOf, type Destination } from '@robotswatch/channels/table';
import * as store from '@robotswatch/db';
import { z } from 'zod';
import { label } from '../fields.ts';
import { operation, type Context } from '../operation.ts';
import { sendLimits, enforceLimits } from '../rate-limits.ts';
import { found, invalid, Refusal } from '../refusal.ts';
import { askWorker } from '../services.ts';
import { tags } from '../sites/setting-values.ts';
import {
  channel,
  escalateAfterMinutes,
  everyChange,
  leastSeverity,
  requireChannel,
  showChannel,
} from './channel.ts';
import { channelFinder } from './coverage.ts';
import { channelType, destinationFields, destinationOf, secretOf, targetOf } from './destination.ts';
import { SEND_WAIT_SECONDS } from './send-wait.ts';

const settings = {
  ...destinationFields,
  name: label.optional(),
  tags: tags.optional(),
  leastSeverity: leastSeverity.optional(),
  everyChange: everyChange.optional(),
  escalateAfterMinutes: escalateAfterMinutes.optional(),
};
type Settings = z.output<z.ZodObject<typeof settings>>;
type Routing = Pick<store.Channel, 'tags' | 'leastSeverity' | 'everyChangeSince' | 'escalateAfterMinutes'>;

/** Which messages a channel gets. What is not given stays as it was, as far as the rest allows. */
function routingOf(destination: Destination, given: Settings, before?: Routing): Routing {
  const { escalateAfterMinutes = before?.escalateAfterMinutes ?? null, tags = before?.tags ?? [] } = given;
  const onCall = escalateAfterMinutes
    ? 'A channel that escalates'
    : isPager(destination) && typeOf(destination).label;
  const usual = escalateAfterMinutes
    ? 'critical'
    : (before?.leastSeverity ?? (onCall ? 'critical' : 'notice'));
  const { leastSeverity = usual, everyChange = !onCall && Boolean(before?.everyChangeSince) } = given;
  if (escalateAfterMinutes && leastSeverity !== 'critical')
    throw invalid('leastSeverity', `${onCall} gets critical incidents only.`);
  if (onCall && leastSeverity === 'notice')
    throw invalid('leastSeverity', `${onCall} gets only incidents, and no digest.`);
  if (onCall && everyChange)
    throw invalid('everyChange', `${onCall} gets only incidents, and not every change.`);
  const everyChangeSince = everyChange ? (before?.everyChangeSince ?? new Date()) : null;
  return { tags, leastSeverity, everyChangeSince, escalateAfterMinutes };
}

const defaultName = (destination: Destination): string =>
  typeOf(destination).defaultName?.(destination) ?? targetOf(destination);
const withoutNumber = (name: string): string => name.replace(/ \(\d+\)$/, '');

/** "example.com", or "example.com (2)" if that is taken. */
function freeName(destination: Destination, others: store.Channel[]): string {
  const taken = new Set(others.map(({ name }) => name.toLowerCase()));
  const base = defaultName(destination);
  let name = base;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${base} (${number})`;
  return name;
}

/** Two channels may go to one reader only for different tags. Otherwise the reader gets alerts twice. */
function refuseDuplicate(destination: Destination, tags: string[], others: store.Channel[]): void {
  const sameReader = others.filter((other) => readerOf(other.destination) === readerOf(destination));
  const [other] = tags.length === 0 ? sameReader : channelFinder(sameReader)(tags);
  if (!other) return;
  const reader =
    'address' in destination ? destination.address : 'url' in destination ? 'This URL' : 'This destination';
  const named = other.name === reader ? '' : `, named ${other.name}`;
  throw new Refusal(
    'conflict',
    `${reader} has a channel for these sites already${named}. Edit that one instead.`,
    {
      existingId: other.id,
    },
  );
}

const secret = z.string().describe("A webhook's signing secret. It is never shown again.");

export const addChannel = operation({
  summary: 'Add a channel',
  description: 'By default it covers every site, from `notice` up. A pager starts at `critical`.',
  role: 'editor',
  input: z.object({ type: channelType, ...settings }),
  output: channel.extend({ secret: secret.optional() }),
  async handle(context, input) {
    const { db, workspaceId } = context;
    const destination = destinationOf(input.type, input);
    const routing = routingOf(destination, input);
    const added = await store.withWorkspaceLocked(db, workspaceId, async (tx) => {
      const others = await store.listChannels(tx, workspaceId);
      refuseDuplicate(destination, routing.tags, others);
      const name = input.name ?? freeName(destination, others);
      return store.addChannel(tx, workspaceId, { name, destination, ...routing });
    });
    await store.rerouteAlerts(db, workspaceId, new Date());
    await store.escalateOpenIncidents(db, added.id);
    return { ...showChannel(context, added), secret: secretOf(destination) };
  },
});

async function edited(
  context: Context,
  id: string,
  input: Settings & { state?: 'active' | 'off' },
): Promise<store.Channel | undefined> {
  const { db, workspaceId } = context;
  const { destination: old, ...before } = await requireChannel(context, id);
  const others = (await store.listChannels(db, workspaceId)).filter((other) => other.id !== id);
  const destination = destinationOf(old.type, input, old);
  const routing = routingOf(destination, input, before);
  const moved = readerOf(destination) !== readerOf(old);
  // Duplicates that an earlier release let in can still be renamed and turned off.
  if (moved || String(routing.tags) !== String(before.tags))
    refuseDuplicate(destination, routing.tags, others);
  // "Unsubscribed" and "gone" were true of the old destination, so a new one starts active.
  const isRenewed = moved || (before.state === 'gone' && destination !== old);
  const state = input.state ?? (isRenewed && before.state !== 'off' ? 'active' : undefined);
  const digestFrom = state === 'active' && before.state !== 'active' ? new Date() : undefined;
  const isRenamed =
    withoutNumber(input.name ?? before.name) === defaultName(old) &&
    defaultName(destination) !== defaultName(old);
  const name = isRenamed ? freeName(destination, others) : input.name;
  return store.updateChannel(db, workspaceId, id, { ...routing, name, destination, state, digestFrom });
}

export const updateChannel = operation({
  summary: 'Change a channel, or turn it on or off',
  description: 'To point it at another server, give its secrets and headers again.',
  role: 'editor',
  input: z.object({ id: z.uuid(), ...settings, state: z.enum(['active', 'off']).optional() }),
  output: channel,
  async handle(context, { id, ...input }) {
    const { db, workspaceId } = context;
    const updated = await store.withWorkspaceLocked(db, workspaceId, (tx) =>
      edited({ ...context, db: tx }, id, input),
    );
    if (input.tags) await store.rerouteAlerts(db, workspaceId, new Date());
    await store.escalateOpenIncidents(db, id);
    return showChannel(context, found(updated, 'channel'));
  },
});

export const replaceChannelSecret = operation({
  summary: "Replace a webhook's signing secret",
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: z.object({ secret }),
  async handle(context, { id }) {
    return store.withWorkspaceLocked(context.db, context.workspaceId, async (tx) => {
      const { destination: old } = await requireChannel({ ...context, db: tx }, id);
      const secret = typeOf(old).newSecret?.();
      if (!secret) throw new Refusal('conflict', 'Only a webhook has a signing secret.');
      await store.updateChannel(tx, context.workspaceId, id, {
        destination: { ...old, secret } as Destination,
      });
      return { secret };
    });
  },
});

export const removeChannel = operation({
  summary: 'Remove a channel',
  description: 'Its secrets are erased, and its deliveries stay.',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId }, { id }) {
    found(await store.removeChannel(db, workspaceId, id), 'channel');
  },
});

export const testChannel = operation({
  summary: 'Send a test message',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: z.object({
    outcome: z.enum(['sent', 'failed', 'unconfigured']).describe('`unconfigured`: no SMTP server is set.'),
    error: z.string().optional(),
  }),
  async handle(context, { id }) {
    const { state } = await requireChannel(context, id);
    if (state === 'unsubscribed') throw new Refusal('conflict', 'This recipient has unsubscribed.');
    await enforceLimits(context.db, sendLimits(context.user.id), 'tests and invitations');
    return askWorker(context.queue, 'test-channel', { channelId: id }, SEND_WAIT_SECONDS);
  },
});
