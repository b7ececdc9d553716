import { countByAccess, currentAccess, readEvidence } from '@robotswatch/db';
import { BEHAVIOURS, caveatsOn } from '@robotswatch/incidents';
import { MAJOR_CRAWLERS, TRAINING_PREFERENCE } from '@robotswatch/robots';
import { z } from 'zod';
import { aiBehaviour, aiBehaviourOn, type AiBehaviour } from '../crawls/behaviour.ts';
import { csvOf, type CsvRow } from '../csv.ts';
import { download } from '../fields.ts';
import { access } from '../files/versions.ts';
import { accessIn } from '../history/lanes.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { pageOf, paging } from '../paging.ts';
import { crawlerAnswer, crawlerAnswersOf } from '../watched/crawler-answers.ts';
import { worstFirst } from './list.ts';
import { siteFilter, sitesMatching } from './selection.ts';
import { AI_PURPOSES } from './setting-values.ts';
import { site } from './site.ts';

const AI_CRAWLERS = MAJOR_CRAWLERS.filter(
  ({ purpose, obsolete }) => purpose.startsWith('ai-') && !obsolete,
).map(({ name }) => name);
const SIGNALS = ['search', 'ai-input', 'ai-train'];
/** From this share of a site's URLs, partial access is mostly blocked. */
const MOST = 0.5;

const extent = z.enum(['open', 'partial', 'mostly-blocked', 'closed']);

const signals = z.record(z.string(), z.string());

const stance = z.object({
  access: z
    .record(z.string(), access)
    .nullable()
    .describe('By major crawler. Null until a file has been read.'),
  minor: z
    .record(z.string(), z.object({ closed: z.int(), total: z.int() }))
    .nullable()
    .describe('By purpose, how many minor crawlers are shut out. Null until they have been counted.'),
  partial: z
    .array(
      z.object({
        crawlers: z.array(z.string()),
        share: z
          .number()
          .nullable()
          .describe('How much of the site is blocked for them. Null with no sitemap or URL list to go by.'),
        mostly: z.boolean().describe('Whether that is half or more.'),
        rules: z.array(z.string()).describe('The first of their Disallow lines.'),
        ruleCount: z.int(),
      }),
    )
    .describe('For the crawlers whose access is partial.'),
  signals: signals.describe(
    "What Content-Signal and Content-Usage state for all crawlers and the whole site, in Content-Signal's words.",
  ),
  pathSignals: z
    .array(z.object({ path: z.string(), signals }))
    .describe('The first of the paths that have signals of their own.'),
  pathSignalCount: z.int(),
  breaches: z.array(z.string()),
  behaviour: aiBehaviour.describe('What the crawlers did in the last 30 days.'),
});

type Stance = z.output<typeof stance>;

const row = site
  .pick({ id: true, name: true, origin: true, stale: true, paused: true, aiPolicy: true })
  .extend({
    ...stance.shape,
    crawlerAnswers: z.array(crawlerAnswer).describe('Empty unless the site has `askAsCrawler`.'),
  });

export type AiRow = z.output<typeof row>;

const filter = siteFilter.extend({
  breaching: z.boolean().default(false).describe('Only sites with a breach, accepted or not.'),
});

async function withStances<Site extends { id: string }>(
  { db, scope }: ScopedContext,
  sites: Site[],
): Promise<(Site & Stance)[]> {
  const current = await currentAccess(
    db,
    scope,
    sites.map(({ id }) => id),
  );
  const behaviours = await aiBehaviourOn(db, sites);
  return sites.map((each) => {
    const { access: stored, breaches = [], aiStance } = current.get(each.id) ?? {};
    const names = [
      ...AI_CRAWLERS,
      ...(stored && TRAINING_PREFERENCE in stored.except ? [TRAINING_PREFERENCE] : []),
    ];
    return {
      ...each,
      access: stored ? Object.fromEntries(names.map((name) => [name, accessIn(stored, name)])) : null,
      minor: aiStance?.minor
        ? Object.fromEntries(
            Object.entries(aiStance.minor).map(([purpose, { closed, total }]) => [
              purpose,
              { closed, total },
            ]),
          )
        : null,
      partial: (aiStance?.partial ?? []).map((group) => ({ ...group, mostly: (group.share ?? 0) >= MOST })),
      signals: aiStance?.signals ?? {},
      pathSignals: aiStance?.pathSignals ?? [],
      pathSignalCount: aiStance?.pathSignalCount ?? 0,
      breaches,
      behaviour: behaviours.get(each.id)!,
    };
  });
}

type Extent = z.output<typeof extent>;

const extentOf = (plain: z.output<typeof access>, isMostly: boolean): Extent =>
  plain === 'partial' && isMostly ? 'mostly-blocked' : plain;

function extentFor({ access, partial }: Stance, crawler: string): Extent | undefined {
  const isMostly = partial.some(({ crawlers, mostly }) => mostly && crawlers.includes(crawler));
  return access?.[crawler] && extentOf(access[crawler], isMostly);
}

export const listAiAccess = operation({
  summary: "List each site's access for AI crawlers, with breaches of its policy",
  role: 'viewer',
  scoped: true,
  input: filter.extend(paging),
  output: pageOf(row),
  async handle(context, query) {
    const { items, next } = await worstFirst(context, query);
    const [rows, asked] = await Promise.all([
      withStances(context, items),
      readEvidence(
        context.db,
        context.scope,
        items.filter(({ askAsCrawler }) => askAsCrawler).map(({ id }) => id),
      ),
    ]);
    const answers = new Map(asked.map((evidence) => [evidence.siteId, crawlerAnswersOf(evidence)]));
    return { items: rows.map((each) => ({ ...each, crawlerAnswers: answers.get(each.id) ?? [] })), next };
  },
});

const totals = z.object({
  sites: z.int().describe('How many sites with a file were counted.'),
  crawlers: z.record(z.string(), z.record(extent, z.int())),
});

export type AiTotals = z.output<typeof totals>;

export const getAiTotals = operation({
  summary: 'Count the sites by their access, for each AI crawler',
  role: 'viewer',
  scoped: true,
  input: filter,
  output: totals,
  async handle({ db, scope }, query) {
    const groups = await countByAccess(db, scope, query, { share: MOST, now: new Date() });
    const read = groups.flatMap(({ access, ...group }) => (access ? { access, ...group } : []));
    const countsFor = (crawler: string): AiTotals['crawlers'][string] => {
      const counts = { open: 0, partial: 0, 'mostly-blocked': 0, closed: 0 };
      for (const { access, mostlyBlocked, sites } of read)
        counts[extentOf(accessIn(access, crawler), mostlyBlocked?.includes(crawler) ?? false)] += sites;
      return counts;
    };
    return {
      sites: read.reduce((sum, { sites }) => sum + sites, 0),
      crawlers: Object.fromEntries(AI_CRAWLERS.map((name) => [name, countsFor(name)])),
    };
  },
});

/** "/blog/ ai-train=no, search=yes; /docs/ ai-train=yes" */
function pathSignalsCell({ pathSignals, pathSignalCount }: Stance): string {
  const rest = pathSignalCount - pathSignals.length;
  const lines = pathSignals.map(({ path, signals }) => {
    const stated = SIGNALS.flatMap((name) => (signals[name] ? `${name}=${signals[name]}` : []));
    return `${path} ${stated.join(', ')}`;
  });
  return [...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join('; ');
}

function minorCell({ minor }: Stance, purpose: string): string | undefined {
  return minor?.[purpose] && `${minor[purpose].closed} of ${minor[purpose].total}`;
}

/** The state of its logs, and the crawlers of each behaviour. All are empty for a site with no logs. */
function behaviourCells({ logs, crawlers }: AiBehaviour): CsvRow {
  const lists = BEHAVIOURS.map((behaviour) =>
    crawlers
      .filter((each) => each.behaviour === behaviour)
      .map((each) => each.crawler + caveatsOn(each))
      .join(', '),
  );
  return [logs === 'none' ? null : logs, ...lists];
}

async function* rowsOf(context: ScopedContext, query: z.output<typeof filter>): AsyncGenerator<CsvRow[]> {
  for await (const sites of sitesMatching(context.db, context.scope, query))
    yield (await withStances(context, sites)).map((each) => [
      each.origin,
      ...AI_PURPOSES.map((purpose) => each.aiPolicy?.[purpose]),
      each.breaches.join(' '),
      ...SIGNALS.map((name) => each.signals[name]),
      ...AI_CRAWLERS.map((name) => extentFor(each, name)),
      pathSignalsCell(each),
      ...AI_PURPOSES.map((purpose) => minorCell(each, purpose)),
      ...behaviourCells(each.behaviour),
    ]);
}

export const exportAiAccess = operation({
  summary: "Download each site's access for AI crawlers, as CSV",
  role: 'viewer',
  scoped: true,
  input: filter,
  output: download,
  async handle(context, query) {
    const policy = AI_PURPOSES.map((purpose) => `policy_${purpose}`);
    const names = ['url', ...policy, 'breaches', ...SIGNALS.map((name) => `signal_${name}`)].map((name) =>
      name.replaceAll('-', '_'),
    );
    const minor = AI_PURPOSES.map((purpose) => `minor_${purpose.replace('-', '_')}_closed`);
    const logs = ['logs', ...BEHAVIOURS.map((behaviour) => `logs_${behaviour.replace('-', '_')}`)];
    return {
      fileName: 'ai-crawlers.csv',
      content: csvOf(
        [...names, ...AI_CRAWLERS, 'signals_by_path', ...minor, ...logs],
        rowsOf(context, query),
      ),
    };
  },
});
