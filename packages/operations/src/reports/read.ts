import { loadReport, type Db, type Scope } from '@robotswatch/db';
import { MOST_LISTED, totalsOf, type Period } from '@robotswatch/incidents';
import { z } from 'zod';
import { aiCrawlers } from '../crawls/behaviour.ts';
import { severity } from '../files/versions.ts';
import { incidentSeverity } from '../incidents/read.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { period, periodIn } from '../period.ts';
import { invalid } from '../refusal.ts';
import { siteSearch } from '../sites/address.ts';
import { aiPolicy } from '../sites/setting-values.ts';
import { requireSite } from '../sites/site.ts';

export const REPORT_DAYS = 30;
const MOST_SITES_LISTED = 10_000;

/** Spread into the input of an operation on a report. With neither, it covers the whole workspace. */
export const scope = { site: z.uuid().optional(), tag: siteSearch.tag };

const openShare = z
  .number()
  .nullable()
  .describe('The share of counted time with no critical incident. Null if no time was counted.');

const ongoingCriticals = z
  .int()
  .describe('How many critical incidents were still open at the end of the period.');

export const report = z.object({
  title: z.string(),
  from: z.date(),
  to: z.date(),
  cut: z
    .boolean()
    .describe(`True if \`sites\` lists only the worst ${MOST_SITES_LISTED}. \`totals\` has them all.`),
  totals: z.object({
    sites: z.int(),
    openShare,
    ongoingCriticals,
    incidents: z.int().describe('Without those that were meant.'),
    changes: z.int(),
    findings: z.int(),
    breaching: z.int(),
  }),
  sites: z.array(
    z.object({
      site: z.object({
        id: z.uuid(),
        name: z.string(),
        intent: z.enum(['open', 'closed']),
        aiPolicy: aiPolicy.nullable(),
        breaches: z.array(z.string()),
        fileRead: z.boolean().describe('If false, nothing is known of whether it keeps its AI policy.'),
      }),
      watchedSeconds: z.number().describe('The time for which robotswatch could see the site.'),
      meantSeconds: z
        .object({ closed: z.number(), accepted: z.number(), maintenance: z.number(), snoozed: z.number() })
        .describe('The parts of that in which it was out of search on purpose.'),
      countedSeconds: z.number().describe('The rest.'),
      openShare,
      ongoingCriticals,
      incidentCount: z.int().describe('Without those that were meant.'),
      incidents: z.array(
        z.object({
          id: z.uuid(),
          effect: z.string(),
          severity: incidentSeverity,
          from: z.date(),
          seconds: z.number(),
          maintenanceSeconds: z.number().describe('The part of those that lay in maintenance windows.'),
          ongoing: z.boolean(),
          meant: z
            .enum(['accepted', 'maintenance', 'snoozed'])
            .nullable()
            .describe('Why it is not counted, if it is not.'),
        }),
      ),
      changeCount: z.int(),
      changes: z
        .array(z.object({ version: z.int(), at: z.date(), severity, summary: z.string() }))
        .describe(`The last ${MOST_LISTED}.`),
      findingCount: z.int().describe('Findings and the AI policy are as they stand today.'),
      findings: z.array(z.object({ severity, message: z.string() })).describe(`The worst ${MOST_LISTED}.`),
      aiCrawlers,
    }),
  ),
});

export type ShownReport = z.output<typeof report>;

export async function readReport(
  db: Db,
  of: { within: Scope; title: string; siteId?: string | null; tag?: string | null },
  { from, to }: Period,
): Promise<z.input<typeof report>> {
  const sites = await loadReport(db, of.within, of, { from, to });
  return {
    title: of.title,
    from: new Date(from),
    to: new Date(to),
    cut: sites.length > MOST_SITES_LISTED,
    totals: totalsOf(sites),
    sites: sites.slice(0, MOST_SITES_LISTED),
  };
}

/** Refuses a scope that names both, or another workspace's site. */
export async function titleOf(
  context: ScopedContext,
  { site, tag }: { site?: string; tag?: string },
): Promise<string> {
  if (tag === '') throw invalid('tag', 'The tag is empty. For the whole workspace, leave it out.');
  if (site && tag) throw invalid('tag', 'A report is for a site or for a tag, not both.');
  return site ? (await requireSite(context, site)).name : (tag ?? context.workspaceName);
}

export const getReport = operation({
  summary: 'Get a report on a site, a tag or the whole workspace, over a period',
  description: `By default, the last ${REPORT_DAYS} days.`,
  role: 'viewer',
  scoped: true,
  input: z.object({ ...scope, ...period }),
  output: report,
  async handle(context, input) {
    const of = {
      within: context.scope,
      title: await titleOf(context, input),
      siteId: input.site,
      tag: input.tag,
    };
    return readReport(context.db, of, periodIn(input, REPORT_DAYS));
  },
});
