import type { NewSite } from '@robotswatch/db';
import type { z } from 'zod';
import { csvOf, type CsvRow } from '../csv.ts';
import { download } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { siteFilter, sitesMatching } from '../sites/selection.ts';
import { CSV_COLUMNS } from '../sites/settings.ts';

const COLUMNS = CSV_COLUMNS.filter(({ write }) => write);

export const SITE_HEADINGS = ['url', ...COLUMNS.map(({ name }) => name)];

/** A row that `readSiteList` takes back. */
export function siteRow(site: Required<NewSite>): CsvRow {
  return [site.origin, ...COLUMNS.map(({ setting, write }) => write!(site[setting]))];
}

async function* rowsOf(
  { db, scope }: ScopedContext,
  filter: z.output<typeof siteFilter>,
): AsyncGenerator<CsvRow[]> {
  for await (const sites of sitesMatching(db, scope, filter)) yield sites.map(siteRow);
}

export const exportSites = operation({
  summary: 'Download the sites and their settings, as CSV that imports again',
  description: 'It holds the sites that the list shows under the same filter, sorted by origin.',
  role: 'viewer',
  scoped: true,
  input: siteFilter,
  output: download,
  handle: async (context, filter) => ({
    fileName: 'sites.csv',
    content: csvOf(SITE_HEADINGS, rowsOf(context, filter)),
  }),
});
