import { loadReport, type Db, type Scope } from '@robotswatch/db';
import {
  INCIDENT_KINDS,
  MOST_LISTED,
  RESULT_NAMES,
  resultOf,
  totalsOf,
  verdictOf,
  type Period,
} from '@robotswatch/incidents';
import { z } from 'zod';
import { aiCrawlers } from '../crawls/behaviour.ts';
import { severity } from '../files/versions.ts';
import { incidentSeverity } from '../incidents/read.ts';
import { LIMITS } from '../limits.ts';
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

const orNone = (text: z.ZodString): z.ZodType<string | null | undefined, string | null | undefined> =>
  text
    .nullable()
    .overwrite((value) => value || null)
    .optional();

/** Spread into the input of an operation that gives a report its own words. Both are plain text. */
export const wording = {
  title: orNone(
    z
      .string()
      .trim()
      .max(LIMITS.longestTitle, `A title may have at most ${LIMITS.longestTitle} characters.`)
      .regex(/^\P{Cc}*$/u, 'A title must be one line of text.'),
  ),
  note: orNone(
    z
      .string()
      .trim()
      .overwrite((text) => text.replace(/\r\n?/g, '\n'))
      .max(LIMITS.longestNote, `A note may have at most ${LIMITS.longestNote} characters.`)
      .regex(/^[\P{Cc}\n\t]*$/u, 'A note cannot hold control characters.'),
  ),
};

const openShare = z
  .number()
  .nullable()
  .describe('The share of counted time with no critical incident. Null if no time was counted.');

const ongoingCriticals = z
  .int()
  .describe('How many critical incidents were still open at the end of the period.');

export const report = z.object({
  title: z.string().describe('By default, its `subject`.'),
  subject: z.string().describe('The name of its site or workspace, or its tag.'),
  note: z.string().nullable(),
  verdict: z.object({
    tone: z.enum(['critical', 'warning', 'neutral', 'good']),
    headline: z.string().describe('A sentence on the sites that fared worst.'),
    others: z.array(z.string()).describe('One on each other group of sites.'),
  }),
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
      result: z
        .enum(RESULT_NAMES)
        .describe(
          'The first of these that holds. A name that ends in `today` is by its findings or AI policy.',
        ),
      watchedSeconds: z.number().describe('The time for which robotswatch could see the site.'),
      unseenSeconds: z.number().describe('The rest of the period.'),
      meantSeconds: z
        .object({ closed: z.number(), accepted: z.number(), maintenance: z.number(), snoozed: z.number() })
        .describe('The parts of the watched time in which it was out of search on purpose.'),
      countedSeconds: z.number().describe('The rest.'),
      openShare,
      ongoingCriticals,
      incidentCount: z.int().describe('Without those that were meant.'),
      incidents: z.array(
        z.object({
          id: z.uuid(),
          kind: z.enum(INCIDENT_KINDS),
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
      findings: z
        .array(
          z.object({
            code: z.string(),
            severity,
            message: z.string(),
            lines: z.array(z.int()),
            urls: z.int(),
          }),
        )
        .describe(`The worst ${MOST_LISTED}.`),
      aiCrawlers,
    }),
  ),
});

export type ShownReport = z.output<typeof report>;

export async function readReport(
  db: Db,
  of: {
    within: Scope;
    subject: string;
    title?: string | null;
    note?: string | null;
    siteId?: string | null;
    tag?: string | null;
  },
  { from, to }: Period,
): Promise<z.input<typeof report>> {
  const sites = await loadReport(db, of.within, of, { from, to });
  return {
    title: of.title ?? of.subject,
    subject: of.subject,
    note: of.note ?? null,
    verdict: verdictOf(sites),
    from: new Date(from),
    to: new Date(to),
    cut: sites.length > MOST_SITES_LISTED,
    totals: totalsOf(sites),
    sites: sites.slice(0, MOST_SITES_LISTED).map((row) => ({ ...row, result: resultOf(row) })),
  };
}

/** Refuses a scope that names both, or another workspace's site. */
export async function subjectOf(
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
  input: z.object({ ...scope, ...period, ...wording }),
  output: report,
  async handle(context, input) {
    const of = {
      within: context.scope,
      subject: await subjectOf(context, input),
      title: input.title,
      note: input.note,
      siteId: input.site,
      tag: input.tag,
    };
    return readReport(context.db, of, periodIn(input, REPORT_DAYS));
  },
});
