import { isPager, typeOf } from '@robotswatch/channels/table';
import * as store from '@robotswatch/db';
import { z } from 'zod';
import { operation, type Context } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { found } from '../refusal.ts';
import { channelHealth, healthOf, readCoverage } from './coverage.ts';
import { showDestination, shownDestination } from './destination.ts';

export const leastSeverity = z
  .enum(['notice', 'warning', 'critical'])
  .describe('At `notice` the channel also gets the daily digest.');

export const everyChange = z
  .boolean()
  .describe('Whether it immediately gets each change that affects a crawler, with its text diff.');

const ESCALATION_RANGE = 'An escalation waits from 1 to 1,440 minutes.';

export const escalateAfterMinutes = z
  .int(ESCALATION_RANGE)
  .min(1, ESCALATION_RANGE)
  .max(1440, ESCALATION_RANGE)
  .nullable()
  .describe(
    'If set, it gets only the criticals that nobody has acknowledged after this many minutes, and their recoveries.',
  );

export const channel = z.object({
  id: z.uuid(),
  ...shownDestination.shape,
  typeLabel: z.string(),
  takesReports: z.boolean(),
  name: z.string(),
  tags: z
    .array(z.string())
    .describe('It serves sites with any of these, in any letter case, or every site if there are none.'),
  leastSeverity,
  everyChange,
  escalateAfterMinutes,
  state: z
    .enum(['active', 'off', 'unsubscribed', 'gone'])
    .describe('`gone` follows an HTTP 410, or a chat service saying that the webhook was removed.'),
  health: channelHealth,
  createdAt: z.date(),
  lastSentAt: z.date().nullable(),
  lastError: z.string().nullable().describe('Cleared by the next success.'),
  lastErrorAt: z.date().nullable(),
});

export const showChannel = ({ settings }: Context, row: store.Channel): z.output<typeof channel> => ({
  ...row,
  ...showDestination(row.destination),
  typeLabel: typeOf(row.destination).label,
  takesReports: !isPager(row.destination),
  everyChange: row.everyChangeSince !== null,
  health: healthOf(row, settings.mailConfigured),
});

export async function requireChannel({ db, workspaceId }: Context, id: string): Promise<store.Channel> {
  return found(await store.findChannel(db, workspaceId, id), 'channel');
}

const channelWithCount = channel.extend({
  siteCount: z.int().describe('How many sites it covers, whether or not it works.'),
  lastSentIsListed: z.boolean().describe('Whether its last message is among its 50 newest sent deliveries.'),
});

async function channelsWithCounts(context: Context): Promise<z.output<typeof channelWithCount>[]> {
  const [{ channels }, listed] = await Promise.all([
    readCoverage(context),
    store.channelsWithLastDelivery(context.db, context.workspaceId),
  ]);
  return channels.map((row) => ({
    ...showChannel(context, row),
    siteCount: row.siteCount,
    lastSentIsListed: listed.has(row.id),
  }));
}

export const listChannels = operation({
  summary: 'List the channels',
  role: 'viewer',
  input: z.object(optionalPaging),
  output: pageOf(channelWithCount),
  handle: async (context, input) => pagedInMemory(input, await channelsWithCounts(context)),
});

export const getChannel = operation({
  summary: 'Get a channel',
  role: 'viewer',
  input: z.object({ id: z.uuid() }),
  output: channelWithCount,
  handle: async (context, { id }) =>
    found(
      (await channelsWithCounts(context)).find((row) => row.id === id),
      'channel',
    ),
});
