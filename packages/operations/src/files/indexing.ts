import { Readable } from 'node:stream';
import type { WatchedSite } from '@robotswatch/db';
import { REASON_CODES, type DatedTally } from '@robotswatch/incidents';
import { z } from 'zod';
import { URL_SOURCES } from '../analysis/indexing.ts';
import { analyse } from '../analysis/pool.ts';
import { fileNameFor } from '../csv.ts';
import { download } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { requireSite } from '../sites/site.ts';
import { citation, offset } from './schemas.ts';
import { requireLiveVersion, situationOf } from './sources.ts';

const reasonCode = z.enum(REASON_CODES);
const standing = z.enum(['indexable', 'unread', ...REASON_CODES]);
const tally = z
  .partialRecord(standing, z.int())
  .describe('How many pages have each standing. One that none has is left out.');

const urlQuery = z.object({
  id: z.uuid(),
  crawler: z.string().max(100).optional().describe('By default, the first primary crawler.'),
  find: z
    .string()
    .max(4000)
    .optional()
    .describe('List only URLs that contain this text, or start with this URL.'),
  section: z.string().max(4000).optional().describe('List only one of `sections`; `/` is the top level.'),
  standing: standing.optional().describe('List only the pages that `pages` counts under this.'),
  reason: reasonCode
    .optional()
    .describe('List only URLs that have this reason, first or not, or that redirect to one that has it.'),
  blockedOnly: z.boolean().default(false),
});

const knownUrl = z.object({
  path: z.string(),
  source: z.enum(URL_SOURCES),
  weight: z.number().nullable().describe("By the site's uploaded list."),
  allowed: z.boolean().describe('By the robots.txt that this crawler is served.'),
  rule: citation.nullable(),
  standing: standing
    .nullable()
    .describe(
      'The first reason that a crawler meets, if there is one. Null for a URL that is not read as a page, such as a script or an image.',
    ),
  indexable: z
    .boolean()
    .nullable()
    .describe('Null if nothing is known against it, but it has not been read.'),
  reasons: z.array(
    z.object({
      code: reasonCode,
      text: z.string().describe('The evidence. Text from the site is enclosed in backticks.'),
      at: z.date().nullable().describe('When it was last seen.'),
    }),
  ),
  readAt: z.date().nullable(),
  leftAt: z.date().nullable().describe('When it left the sitemap, if it is only remembered.'),
});

export const indexing = z.object({
  crawler: z.string(),
  ownFile: z.boolean().describe('Whether this crawler is served a robots.txt of its own.'),
  known: z.int().describe('Pages, and also styles, scripts and images.'),
  blocked: z.int(),
  judged: z.int().describe('Below `known` only if rules that are built to be slow cut the count short.'),
  pages: tally,
  history: z
    .array(z.object({ day: z.iso.date(), tally }))
    .describe(
      '`pages` for the last 90 days in UTC, oldest first. A day that is left out was like the one before. It is kept only for the first primary crawler.',
    ),
  remembered: z.int().describe('How many known URLs have left the sitemap.'),
  sample: z
    .object({ size: z.int(), total: z.int() })
    .nullable()
    .describe("Set if the sitemap's URLs are sampled. All counts are then of the sample."),
  sweep: z
    .object({
      days: z.int().describe('How long it takes to read every page once, at the present pace.'),
      offLimits: z.int().describe('How many pages robots.txt keeps `robotswatch` from reading.'),
      slowedBy: z.int().describe('Above 1 if the site has made robotswatch slow down, by this factor.'),
    })
    .nullable()
    .describe('Null for a site that is meant to be closed.'),
  sections: z
    .array(z.object({ section: z.string(), count: z.int(), blocked: z.int(), pages: tally }))
    .describe('The largest first, up to 600.'),
  sectionCount: z.int(),
  elsewhere: z.string().nullable().describe('The origin of `find`, if it is a URL on another site.'),
  urls: z.array(knownUrl),
  offset: z.int(),
  total: z.int(),
});

export type Indexing = z.output<typeof indexing>;

async function siteAndCrawler(
  context: ScopedContext,
  { id, crawler }: z.output<typeof urlQuery>,
): Promise<{ site: WatchedSite; crawler: string }> {
  const site = await requireSite(context, id);
  requireLiveVersion(site);
  return { site, crawler: crawler ?? site.primary[0] ?? 'Googlebot' };
}

export const getIndexing = operation({
  summary: 'Say which known URLs a crawler can index, with the reasons against the rest',
  role: 'viewer',
  scoped: true,
  input: urlQuery.extend({ offset }),
  output: indexing,
  async handle(context, query) {
    const { site, crawler } = await siteAndCrawler(context, query);
    let history: DatedTally[] = [];
    const found = await analyse(context, 'indexingOf', async () => {
      const situation = await situationOf(context, site);
      if (crawler.toLowerCase() === site.primary[0]?.toLowerCase()) history = situation.evidence.tallies;
      return { ...query, crawler, situation };
    });
    return { ...found, crawler, history };
  },
});

export const exportIndexing = operation({
  summary: 'Download the known URLs with their statuses, as CSV',
  description: "If the sitemap is sampled, the file's name ends in `-sample.csv`.",
  role: 'viewer',
  scoped: true,
  input: urlQuery,
  output: download,
  async handle(context, query) {
    const { site, crawler } = await siteAndCrawler(context, query);
    const { csv, isSample } = await analyse(context, 'indexingCsv', async () => ({
      ...{ ...query, crawler },
      situation: await situationOf(context, site),
    }));
    return {
      fileName: fileNameFor(site.name, `known-urls${isSample ? '-sample' : ''}.csv`),
      content: Readable.from(csv),
    };
  },
});
