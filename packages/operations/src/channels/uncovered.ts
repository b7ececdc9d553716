// Where nobody would be told: in the workspace as a whole, and of one site.
import * as store from '@robotswatch/db';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { paged, pageOf, paging, singlePage } from '../paging.ts';
import { requireSite } from '../sites/site.ts';
import { channel, showChannel } from './channel.ts';
import { channelFinder, readCoverage } from './coverage.ts';

export const getChannelCoverage = operation({
  summary: 'Count the sites that no working channel covers, and name the channels that cover no site',
  description: 'Paused sites are not counted.',
  role: 'viewer',
  input: z.object({}),
  output: z.object({
    checkedSites: z.int(),
    uncoveredSites: z.int(),
    channelCount: z.int(),
    workingChannelCount: z.int(),
    idleChannels: z
      .array(channel.pick({ id: true, name: true, tags: true }))
      .describe('Channels that are on, cover only tags that no site has, and get no report.'),
  }),
  async handle(context) {
    const { channels, checkedSites, uncoveredSites } = await readCoverage(context);
    const reports = await store.listSharedReports(context.db, context.workspaceId);
    const getReports = new Set(reports.map(({ channelId }) => channelId));
    return {
      checkedSites,
      uncoveredSites,
      channelCount: channels.length,
      workingChannelCount: channels.filter(({ health }) => health === 'working').length,
      idleChannels: channels.filter(
        ({ id, state, tags, siteCount }) =>
          state === 'active' && tags.length > 0 && siteCount === 0 && !getReports.has(id),
      ),
    };
  },
});

export const listUncoveredSites = operation({
  summary: 'List the sites that no working channel covers, by origin',
  description: 'Paused sites are left out.',
  role: 'viewer',
  input: z.object(paging),
  output: pageOf(z.object({ id: z.uuid(), name: z.string(), origin: z.string(), tags: z.array(z.string()) })),
  async handle(context, input) {
    const { uncoveredSites, coveredTags } = await readCoverage(context);
    if (uncoveredSites === 0) return singlePage([]);
    return paged(
      input,
      z.string(),
      (after, limit) =>
        store.sitesWithoutTags(context.db, context.workspaceId, { tags: coveredTags(), after, limit }),
      ({ origin }) => origin,
    );
  },
});

const siteChannels = z.object({
  channels: z.array(channel).describe('The channels that cover its tags, whether or not they work.'),
  covered: z
    .object({ critical: z.boolean(), warning: z.boolean() })
    .describe('Whether a working channel would get an incident of that severity.'),
  delayMinutes: z
    .int()
    .describe('If only channels that escalate would get a critical: after how long. Otherwise 0.'),
});

export type SiteChannels = z.output<typeof siteChannels>;

export const getSiteChannels = operation({
  summary: "Say which channels get a site's alerts",
  role: 'viewer',
  input: z.object({ id: z.uuid() }),
  output: siteChannels,
  async handle(context, { id }) {
    const { tags } = await requireSite(context, id);
    const takers = channelFinder(await store.listChannels(context.db, context.workspaceId))(tags);
    const channels = takers.map((row) => showChannel(context, row));
    const working = channels.filter(({ health }) => health === 'working');
    const warning = working.some(({ leastSeverity }) => leastSeverity !== 'critical');
    const delays = working.map(({ escalateAfterMinutes }) => escalateAfterMinutes ?? 0);
    const critical = working.length > 0;
    return { channels, covered: { critical, warning }, delayMinutes: critical ? Math.min(...delays) : 0 };
  },
});
