import { incidentSpans, pastFiles, pastVersions, type WatchedSite } from '@robotswatch/db';
import type { PackedSituation } from '@robotswatch/db/packed';
import { INCIDENT_KINDS, judgedOrigin } from '@robotswatch/incidents';
import { findCrawler, printable, type Citation } from '@robotswatch/robots';
import { z } from 'zod';
import type { Trail } from '../analysis/past-verdicts.ts';
import { analyse } from '../analysis/pool.ts';
import { readTypedUrl } from '../analysis/typed-url.ts';
import { csvOf, fileNameFor, type CsvRow } from '../csv.ts';
import { download, siteId } from '../fields.ts';
import { citation, offset, rowLimit } from '../files/schemas.ts';
import { situationOf } from '../files/sources.ts';
import { source } from '../files/versions.ts';
import { incidentSeverity } from '../incidents/read.ts';
import { LIMITS } from '../limits.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { paged, pageOf, paging } from '../paging.ts';
import { isoDay, period, periodIn } from '../period.ts';
import { invalid } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { weightUnit } from '../url-list/upload.ts';
import { headlineOf } from './headline.ts';
import { batchesFor, batchesOf, outagesIn, rulingsIn, spanOf, type Ruling, type Span } from './spans.ts';

const DEFAULT_DAYS = 90;
const ROWS_AT_ONCE = 2000;

const crawler = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .optional()
  .describe('By default, the first primary crawler.');
const crawlerOf = (site: WatchedSite, name: string = site.primary[0]!): string =>
  findCrawler(name)?.name ?? name;
const cut = z.literal(false).default(false).describe('No version is left out, however many there are.');

const span = z.object({
  from: z.date().describe('For an archived version, when it was first captured.'),
  orEarlier: z
    .boolean()
    .describe('True if the time just before `from` was not seen, so it may have begun earlier.'),
  to: z.date().nullable().describe('When it ended. With `endedBy`, when it was last seen.'),
  endedBy: z.date().nullable().describe('Set if its end is not known. That lay between `to` and this.'),
  version: z.int().describe('The version that began it.'),
  endVersion: z.int().nullable(),
  source,
});

type VerdictSpan = Span & { allowed: boolean; rule: Citation | null };

/** Newest first. It reads back only as far as `count` spans reach. */
async function verdictSpans(
  context: ScopedContext,
  siteId: string,
  asked: { path: string; crawler: string },
  count: number,
): Promise<VerdictSpan[]> {
  const rulings = rulingsIn(await pastVersions(context.db, context.scope, siteId));
  const runs: { start: Ruling; allowed: boolean; rule: Citation | null }[] = [];
  for (const versions of batchesOf(rulings)) {
    const verdicts = await analyse(context, 'verdictsOf', async () => ({
      ...{ ...asked, versions },
      files: await pastFiles(context.db, siteId, versions),
    }));
    for (const [place, { allowed, rule }] of [...verdicts.entries()].reverse()) {
      const later = runs.at(-1);
      if (later?.allowed === allowed && later.rule?.text === rule?.text) runs.pop();
      runs.push({ start: versions[place]!, allowed, rule });
    }
    // The oldest run may reach further back.
    if (runs.length > count) break;
  }
  return runs.slice(0, count).map(({ start, ...verdict }, place) => ({
    ...spanOf(start, runs[place - 1]?.start, start === rulings[0]),
    ...verdict,
  }));
}

export const getUrlHistory = operation({
  summary: 'Say when a crawler was allowed a URL and when it was blocked, newest first',
  description:
    'Any URL of the site will do. A span ends when the verdict or the deciding rule changes. The last span starts with the oldest version whose rules are known.',
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: siteId,
    url: z.string().max(4000).describe('A URL on the site, or a path.'),
    crawler,
    ...paging,
  }),
  output: pageOf(
    span.omit({ endedBy: true }).extend({
      to: z.date().nullable().describe('When the next span was first seen.'),
      lastSeen: z.date().nullable().describe('Set if its end is not known. That lay between this and `to`.'),
      allowed: z.boolean(),
      rule: citation.nullable().describe('The deciding line of that version.'),
    }),
  ).extend({ path: z.string(), crawler: z.string(), cut }),
  async handle(context, input) {
    const site = await requireSite(context, input.id);
    const url = readTypedUrl(input.url, site);
    if ('origin' in url)
      throw invalid(
        'url',
        `That URL is on ${printable(url.origin)}, and this site is ${judgedOrigin(site)}.`,
      );
    const asked = { path: url.path, crawler: crawlerOf(site, input.crawler) };
    const page = await paged(
      input,
      z.int().min(0),
      async (after = -1, limit) =>
        (await verdictSpans(context, site.id, asked, after + 1 + limit))
          .map(({ to, endedBy, ...each }, place) => ({
            ...each,
            to: endedBy ?? to,
            lastSeen: endedBy && to,
            place,
          }))
          .slice(after + 1),
      ({ place }) => place,
    );
    return { ...page, ...asked };
  },
});

const periodQuery = z.object({ id: siteId, ...period, crawler });

async function blockedIn(
  context: ScopedContext,
  input: z.output<typeof periodQuery>,
  window: { offset: number; limit: number },
) {
  const site = await requireSite(context, input.id);
  const asked = { period: periodIn(input, DEFAULT_DAYS), crawler: crawlerOf(site, input.crawler) };
  const past = await pastVersions(context.db, context.scope, site.id);
  const batches = batchesFor(rulingsIn(past), asked.period);
  let situation!: PackedSituation;
  let trail: Trail | null = null;
  const load = async (versions: Ruling[]) => ({
    ...{ versions, trail, crawler: asked.crawler },
    files: await pastFiles(context.db, site.id, versions),
    situation: (situation ??= await situationOf(context, site)),
  });
  for (const batch of batches.slice(0, -1)) trail = await analyse(context, 'followBlocks', () => load(batch));
  const { isSample, ...found } = await analyse(context, 'blockedInPeriod', async () => ({
    ...(await load(batches.at(-1)!)),
    ...{ window, period: asked.period },
  }));
  const { unit, total = 0 } = situation.evidence.listSummary ?? {};
  return { site, past, weights: unit ? { unit, total } : null, isSample, ...asked, found };
}

const total = span.extend({
  seconds: z.number().describe('How long it is known to have been blocked, within the period.'),
  times: z.int(),
  from: z.date().describe('When its first block began, which may be before the period.'),
  to: z
    .date()
    .nullable()
    .describe(
      'When its last ended, or with `endedBy` was last seen. Null if that was not within the period.',
    ),
  rule: citation,
});

const blockedUrl = total.extend({
  path: z.string(),
  weight: z.number().nullable(),
  standing: z.boolean().describe('True if it was blocked for all of the period that is known.'),
  rule: citation.describe('The rule that decided for longest, as `version` has it.'),
  rules: z.array(total).describe('Every rule that decided, the earliest first.'),
});

const blockedUrls = z.object({
  summary: z.string().describe('The answer in a few sentences.'),
  crawler: z.string(),
  from: z.date(),
  to: z.date(),
  knownFrom: z
    .date()
    .nullable()
    .describe(
      'The oldest version before `to` whose rules are known. Nothing is known of the time before it.',
    ),
  gap: z
    .object({ from: z.date(), to: z.date() })
    .nullable()
    .describe(
      "From the archive's last capture to the first check, if the blocks changed at an unknown time in between.",
    ),
  cut,
  known: z.int().describe('The current known URLs are evaluated, whether or not the site had them then.'),
  isSample: z.boolean().describe("Whether the sitemap's are a sample."),
  isArchived: z
    .boolean()
    .describe(
      'Whether part of the period is based on archived versions. They miss changes that were undone between two captures.',
    ),
  blocked: z.int().describe('How many known URLs were blocked at some time of the period.'),
  standing: z.int().describe('How many of those were blocked for all of the period that is known.'),
  traffic: z
    .object({ unit: weightUnit, total: z.number(), blocked: z.number() })
    .nullable()
    .describe("By the site's uploaded list."),
  blocks: z
    .array(
      span.extend({
        standing: z.boolean().describe('True if its URLs were blocked for all of the period that is known.'),
        ...{ rule: citation, urls: z.int(), weight: z.number(), example: z.string() },
      }),
    )
    .describe('Each time that one rule blocked some URLs, the most important first.'),
  blockOffset: z.int(),
  moreBlocks: z.int().describe('How many follow these. Raise `blockOffset` to get them.'),
  closures: z.array(span).describe('When the site was closed to the crawler.'),
  outages: z.array(span).describe('When robots.txt was unreachable, which stops crawling.'),
  incidents: z.array(
    z.object({
      id: z.uuid(),
      kind: z.enum(INCIDENT_KINDS),
      severity: incidentSeverity,
      from: z.date(),
      to: z.date().nullable(),
    }),
  ),
  urls: z.array(blockedUrl),
  offset: z.int(),
});

export type BlockedUrls = z.output<typeof blockedUrls>;

export const getBlockedUrls = operation({
  summary: 'Say which known URLs were blocked in a period, for how long, and their traffic',
  description: `By default, the last ${DEFAULT_DAYS} days.`,
  role: 'viewer',
  scoped: true,
  input: periodQuery.extend({ offset, limit: rowLimit(LIMITS.urlsPerPage), blockOffset: offset }),
  output: blockedUrls,
  async handle(context, input) {
    const window = { offset: input.offset, limit: input.limit };
    const { site, past, weights, found, period, ...rest } = await blockedIn(context, input, window);
    const [from, to] = [new Date(period.from), new Date(period.to)];
    const spans = await incidentSpans(context.db, context.scope, site.id, from, to);
    const traffic = weights && { ...weights, blocked: found.blocked.weight };
    const knownFrom = rulingsIn(past).find(({ seenAt }) => seenAt < to)?.seenAt ?? null;
    const answer = { ...found, ...rest, period, traffic, knownFrom, outages: outagesIn(past, period) };
    const blocksEnd = input.blockOffset + LIMITS.blocksPerPage;
    return {
      ...{ ...answer, from, to, offset: input.offset, blockOffset: input.blockOffset },
      summary: headlineOf(answer),
      blocked: found.blocked.urls,
      standing: found.standing.urls,
      blocks: found.blocks.slice(input.blockOffset, blocksEnd),
      moreBlocks: Math.max(0, found.blocks.length - blocksEnd),
      urls: found.urls.map(({ past, ...url }) => ({ ...past, ...url })),
      isArchived: past.some(
        ({ source, seenAt }, place) =>
          source === 'archive' && seenAt < to && (past[place + 1]?.seenAt ?? to) > from,
      ),
      incidents: spans
        .filter((each) => each.from < period.to)
        .map((each) => ({ ...each, from: new Date(each.from), to: each.to ? new Date(each.to) : null })),
    };
  },
});

export const exportBlockedUrls = operation({
  summary: 'Download the known URLs that were blocked in a period, as CSV',
  description: 'A URL gets a new row whenever another rule decides.',
  role: 'viewer',
  scoped: true,
  input: periodQuery,
  output: download,
  async handle(context, input) {
    const { site, weights, found, period, crawler } = await blockedIn(context, input, {
      offset: 0,
      limit: Infinity,
    });
    function* rows(): Generator<CsvRow[]> {
      let batch: CsvRow[] = [];
      for (const { path, weight, past } of found.urls) {
        for (const { seconds, times, from, to, version, rule, endedBy } of past.rows)
          batch.push([
            ...[judgedOrigin(site) + path, crawler, weight, Math.round(seconds / 36) / 100, times],
            ...[from, to, version, rule.line, rule.text, endedBy],
          ]);
        if (batch.length < ROWS_AT_ONCE) continue;
        yield batch;
        batch = [];
      }
      yield batch;
    }
    const names = [
      'url',
      'crawler',
      weights?.unit ?? 'clicks',
      'hours_blocked',
      'times',
      'from',
      'to',
      'version',
      'line',
      'rule',
      'ended_by',
    ];
    return {
      fileName: fileNameFor(site.name, `blocked-${isoDay(period.from)}-${isoDay(period.to - 1)}.csv`),
      content: csvOf(names, rows()),
    };
  },
});
