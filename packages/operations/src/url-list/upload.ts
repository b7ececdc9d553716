import * as store from '@robotswatch/db';
import { judgedOrigin } from '@robotswatch/incidents';
import { areTwins, counted, groupBy, listOf, type UrlList } from '@robotswatch/robots';
import { z } from 'zod';
import { fileContent } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { operation, type Context } from '../operation.ts';
import { found, invalid } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { listOfUrls, readUrlTable, type ListedUrl, type UrlTable } from './read.ts';

const MOST_SHOWN = 100;
const MOST_ORIGINS = 5000;
const TOP_URLS = 5;

export const weightUnit = z.enum(['clicks', 'visits', 'views', 'impressions', 'inlinks']);

const summary = z.object({
  urls: z.int(),
  unit: weightUnit.nullable().describe('Null if every URL counts the same.'),
  total: z.number().describe('Of the weights.'),
  uploadedAt: z.iso.datetime(),
});

const input = {
  file: fileContent(
    'One URL or path a line, or an export from Search Console, GA4, Ahrefs or Screaming Frog.',
  ),
  dryRun: z.boolean().default(false).describe('Store nothing.'),
};

const report = z.object({
  file: z.string().nullable().describe('Which file of a ZIP was read.'),
  columns: z
    .object({ url: z.string().nullable(), weight: z.string().nullable() })
    .describe('The headings that were read.'),
  sites: z.array(
    summary.extend({
      id: z.uuid(),
      name: z.string(),
      top: z.array(z.object({ path: z.string(), weight: z.number().nullable() })),
    }),
  ),
  elsewhere: z.int().describe('How many rows are on other sites, and left out.'),
  otherOrigins: z
    .array(z.object({ origin: z.string(), rows: z.int() }))
    .describe(`The ${MOST_SHOWN} with the most rows.`),
  skipped: z.int().describe('How many rows are totals, redirects, assets and the like.'),
  skipReasons: z
    .array(z.object({ reason: z.string(), rows: z.int(), line: z.int(), value: z.string() }))
    .describe('Why, each with its first row.'),
  ignoredColumns: z.array(z.string()).describe('The headings that were not read.'),
  problemCount: z.int(),
  problems: z
    .array(z.object({ line: z.int(), value: z.string(), reason: z.string() }))
    .describe(`The first ${MOST_SHOWN}.`),
  notes: z.array(z.string()),
});

export type UrlListReport = z.output<typeof report>;

type Site = Pick<store.Site, 'id' | 'name' | 'origin' | 'twin'>;
type ByOrigin = Map<string | null, ListedUrl[]>;

async function read(file: Buffer): Promise<{ table: UrlTable; byOrigin: ByOrigin }> {
  const table = await readUrlTable(file);
  if (table.outcome === 'refused') throw invalid('file', table.reason);
  const [problem] = table.problems;
  if (table.urls.length === 0)
    throw invalid(
      'file',
      problem ? `No row could be read. Line ${problem.line}: ${problem.reason}` : 'No row of this is a page.',
    );
  const byOrigin = groupBy(table.urls, ({ origin }) => origin);
  if (byOrigin.size > MOST_ORIGINS)
    throw invalid('file', 'A URL list may be about at most 5,000 sites. Split the file.');
  return { table, byOrigin };
}

/** Gives each site the rows of the origins that `sitesOf` gives it for, and stores those lists. */
async function upload(
  { db, workspaceId, user }: Context,
  { table, byOrigin }: Awaited<ReturnType<typeof read>>,
  sitesOf: (origin: string | null) => Site[],
  dryRun: boolean,
): Promise<UrlListReport> {
  const shares = [...byOrigin].flatMap(([origin, urls]) => sitesOf(origin).map((site) => ({ site, urls })));
  const others = [...byOrigin]
    .flatMap(([origin, { length: rows }]) =>
      sitesOf(origin).length > 0 ? [] : { origin: origin ?? 'paths with no site', rows },
    )
    .sort((a, b) => b.rows - a.rows);
  if (shares.length === 0)
    throw invalid(
      'file',
      `None of its URLs is on a site that it was uploaded for. They are on ${listOf(
        others.map(({ origin }) => origin),
        3,
      )}.`,
    );

  const lists = [...groupBy(shares, ({ site }) => site)].map(([site, own]): [Site, UrlList] => {
    const list = listOfUrls(
      own.flatMap(({ urls }) => urls),
      table.unit,
    );
    if (list.paths.length > LIMITS.listedUrls)
      throw invalid(
        'file',
        `This has ${counted(list.paths.length, 'URL')} on ${site.name}, and a site's list may have at most 100,000.`,
      );
    return [site, list];
  });
  const act = { actor: user.email, now: new Date() };
  // Each list is stored whole, in a transaction of its own, so that checks go on in between.
  if (!dryRun) for (const [{ id }, list] of lists) await store.replaceUrlList(db, workspaceId, id, list, act);
  return {
    ...table,
    sites: lists.map(([site, list]) => ({
      ...site,
      ...store.summaryOfList(list, act.now),
      top: list.paths
        .slice(0, TOP_URLS)
        .map((path, place) => ({ path, weight: list.weights?.values[place] ?? null })),
    })),
    elsewhere: others.reduce((sum, { rows }) => sum + rows, 0),
    otherOrigins: others.slice(0, MOST_SHOWN),
    problemCount: table.problems.length,
    problems: table.problems.slice(0, MOST_SHOWN),
  };
}

const isTwinOf = (site: Site, origin: string): boolean =>
  areTwins(new URL(judgedOrigin(site)), new URL(origin));

export const uploadUrlList = operation({
  summary: "Replace a site's list of the URLs that matter",
  description: 'Paths count as on the site, and so do URLs on its www, apex, http and https forms.',
  role: 'editor',
  input: z.object({ id: z.uuid(), ...input }),
  output: report,
  async handle(context, { id, file, dryRun }) {
    const site = await requireSite(context, id);
    return upload(
      context,
      await read(file),
      (origin) => (origin === null || isTwinOf(site, origin) ? [site] : []),
      dryRun,
    );
  },
});

function formsOf(origin: string): string[] {
  const apex = new URL(origin).host.replace(/^www\./, '');
  return ['https://', 'https://www.', 'http://', 'http://www.'].map((start) => start + apex);
}

export const uploadUrlLists = operation({
  summary: 'Replace the URL lists of all the sites that one file has URLs of',
  role: 'editor',
  input: z.object(input),
  output: report,
  async handle(context, { file, dryRun }) {
    const reading = await read(file);
    const origins = [...reading.byOrigin.keys()].filter((origin) => origin !== null);
    if (origins.length === 0)
      throw invalid('file', "This has only paths, which name no site. Upload it on a site's Pages tab.");
    const sites = await store.sitesKnownAs(context.db, context.workspaceId, [
      ...new Set(origins.flatMap(formsOf)),
    ]);
    const byForms = groupBy(sites, (site) => formsOf(judgedOrigin(site))[0]);
    const sitesOf = (origin: string | null): Site[] => {
      const twins = (origin && byForms.get(formsOf(origin)[0])) || [];
      const exact = twins.filter((site) => site.origin === origin || site.twin === origin);
      return exact.length > 0 ? exact : twins;
    };
    return upload(context, reading, sitesOf, dryRun);
  },
});

export const getUrlList = operation({
  summary: "Get the size and date of a site's uploaded URL list",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({ list: summary.nullable() }),
  handle: async ({ db, scope }, { id }) => ({
    list: found((await store.readEvidence(db, scope, [id]))[0], 'site').listSummary,
  }),
});

export const removeUrlList = operation({
  summary: "Remove a site's uploaded URL list",
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId, user }, { id }) {
    const { listSummary } = found((await store.readEvidence(db, workspaceId, [id]))[0], 'site');
    if (listSummary)
      await store.replaceUrlList(db, workspaceId, id, null, { actor: user.email, now: new Date() });
  },
});
