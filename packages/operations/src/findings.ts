import * as store from '@robotswatch/db';
import { MOST_CASES } from '@robotswatch/incidents';
import { z } from 'zod';
import { csvOf, type CsvRow } from './csv.ts';
import { download, siteId } from './fields.ts';
import { operation, type ScopedContext } from './operation.ts';
import { paged, pageOf, paging } from './paging.ts';
import { siteSearch } from './sites/address.ts';

const severity = z.enum(store.FINDING_SEVERITIES);

const filter = z.object({
  site: siteId.optional(),
  ...siteSearch,
  code: z.string().max(100).optional(),
  severity: severity.default('notice').describe('The lowest severity to list.'),
  dismissed: z.boolean().default(false).describe('List the dismissed ones, in place of the others.'),
});

const finding = z.object({
  id: z.uuid(),
  siteId: z.uuid(),
  siteName: z.string(),
  code: z.string(),
  severity,
  line: z.int().nullable().describe('Of the costliest case, in the current file.'),
  message: z.string().describe('About the costliest case. Text from the site is enclosed in backticks.'),
  count: z.int().describe('How many cases it has, such as lines, sitemaps or sections.'),
  lines: z.array(z.int()).describe(`The first ${MOST_CASES}.`),
  others: z
    .array(z.object({ line: z.int().nullable(), message: z.string() }))
    .describe(`The other cases that have a message of their own, among the costliest ${MOST_CASES}.`),
  urls: z.int().describe('How many known URLs it is known to affect.'),
  traffic: z.number().describe("What those bring, in the unit of the site's uploaded list, such as clicks."),
  foundAt: z.date(),
  dismissed: z.boolean(),
});

export type ShownFinding = z.output<typeof finding>;

function storeFilter({ site, severity, ...rest }: z.output<typeof filter>): store.FindingFilter {
  return { ...rest, siteId: site, upToRank: store.FINDING_SEVERITIES.indexOf(severity) };
}

const withSeverity = <Row extends { rank: number }>(row: Row): Row & Pick<ShownFinding, 'severity'> => ({
  ...row,
  severity: store.FINDING_SEVERITIES[row.rank]!,
});

export const listFindings = operation({
  summary: 'List current findings, the costliest first: by severity, then traffic, then URLs',
  description: 'A finding is one problem that a site has today, with all its cases. It sends no alert.',
  role: 'viewer',
  scoped: true,
  input: filter.extend(paging),
  output: pageOf(finding),
  async handle({ db, scope }, input) {
    const { items, next } = await paged(
      input,
      z.object({
        rank: z.int32(),
        traffic: z.number(),
        urls: z.int32(),
        code: z.string(),
        siteName: z.string(),
        id: z.uuid(),
      }),
      (after, limit) => store.listFindings(db, scope, { ...storeFilter(input), after, limit }),
      ({ rank, traffic, urls, code, siteName, id }) => ({ rank, traffic, urls, code, siteName, id }),
    );
    return { items: items.map(withSeverity), next };
  },
});

export const tallyFindings = operation({
  summary: 'Count current findings by code and severity, worst first',
  role: 'viewer',
  scoped: true,
  input: filter.omit({ code: true }),
  output: z.object({
    groups: z.array(
      z.object({ code: z.string(), severity, count: z.int().describe(`It stops at ${store.COUNT_CAP}.`) }),
    ),
    cut: z
      .boolean()
      .describe(
        `True if only ${store.COUNT_CAP} of the sites that \`search\` and \`tag\` match were counted.`,
      ),
  }),
  async handle({ db, scope }, input) {
    const { groups, cut } = await store.tallyFindings(db, scope, storeFilter(input));
    return { groups: groups.map(withSeverity), cut };
  },
});

const BATCH = 1000;

async function* rowsOf({ db, scope }: ScopedContext, wanted: store.FindingFilter): AsyncGenerator<CsvRow[]> {
  let after: store.Finding | undefined;
  do {
    const rows = await store.listFindings(db, scope, { ...wanted, after, limit: BATCH });
    yield rows
      .map(withSeverity)
      .map((row) => [
        row.siteName,
        row.severity,
        row.code,
        row.line,
        row.message,
        row.foundAt,
        row.count,
        row.lines.join(' '),
        row.urls,
        row.traffic,
        row.others.map(({ message }) => message).join('\n'),
      ]);
    after = rows[BATCH - 1];
  } while (after);
}

export const exportFindings = operation({
  summary: 'Download the findings that the list shows under the same filter, as CSV',
  role: 'viewer',
  scoped: true,
  input: filter,
  output: download,
  handle: async (context, input) => ({
    fileName: 'findings.csv',
    content: csvOf(
      [
        'site',
        'severity',
        'code',
        'line',
        'message',
        'found_at',
        'count',
        'lines',
        'urls',
        'traffic',
        'others',
      ],
      rowsOf(context, storeFilter(input)),
    ),
  }),
});

export const dismissFindings = operation({
  summary: 'Dismiss findings, or bring them back',
  description:
    'A finding stays dismissed unless its severity rises, it gains a quarter as many new cases, or its URLs or traffic double. If it is fixed and returns, it is a new finding.',
  role: 'editor',
  input: z.object({
    ids: z.array(z.uuid()).min(1).max(BATCH),
    dismissed: z.boolean().default(true),
    severity: severity
      .optional()
      .describe(
        'The highest severity that you saw among them. One that has since risen above it is left as it is.',
      ),
  }),
  output: z.object({ changed: z.int().describe('How many were actually changed.') }),
  handle: async ({ db, workspaceId }, { ids, dismissed, severity }) => ({
    changed: await store.setDismissed(db, workspaceId, ids, dismissed, severity),
  }),
});
