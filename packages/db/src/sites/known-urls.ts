import { and, eq, getTableColumns, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { sites, surveys } from '../schema/index.ts';

const { sitemapPass, ...columns } = getTableColumns(surveys);
export const KNOWN_URL_COLUMNS = columns;

/** For a query on `surveys`: how many URLs a site is judged by, without loading them. */
export const URL_COUNT = sql<number>`sitemap_count + coalesce((list_summary ->> 'urls')::int, 0)`;

export type KnownUrls = Omit<typeof surveys.$inferSelect, 'sitemapPass'>;

export async function readKnownUrls(db: Db, workspaceId: string, siteId: string): Promise<KnownUrls | null> {
  const [row] = await db
    .select(KNOWN_URL_COLUMNS)
    .from(sitemapPass.table)
    .innerJoin(sites, eq(sites.id, surveys.siteId))
    .where(and(eq(sites.workspaceId, workspaceId), eq(surveys.siteId, siteId)));
  return row ?? null;
}

const { siteId, pages, pagesAt, sections, hosts, crawlerViews, incompleteChains } = surveys;
const { pagesDueAt, sitemaps, sitemapsAt, sitemapCount, listSummary } = surveys;
const FACTS = {
  siteId,
  pages,
  pagesAt,
  pagesDueAt,
  sections,
  hosts,
  crawlerViews,
  incompleteChains,
  sitemaps,
  sitemapsAt,
  sitemapCount,
  listSummary,
};

/** What the surveys of a site found, without its lists of URLs, which can be long. */
export type SurveyFacts = Pick<KnownUrls, keyof typeof FACTS>;

export async function readSurveyFacts(db: Db, workspaceId: string, id: string): Promise<SurveyFacts | null> {
  const [row] = await db
    .select(FACTS)
    .from(surveys)
    .innerJoin(sites, eq(sites.id, siteId))
    .where(and(eq(sites.workspaceId, workspaceId), eq(siteId, id)));
  return row ?? null;
}

/** For those of the sites that are asked as a crawler. */
export function readCrawlerViews(
  db: Db,
  workspaceId: string,
  ids: string[],
): Promise<Pick<SurveyFacts, 'siteId' | 'crawlerViews' | 'pages'>[]> {
  return db
    .select({ siteId, crawlerViews, pages })
    .from(surveys)
    .innerJoin(sites, eq(sites.id, siteId))
    .where(and(eq(sites.workspaceId, workspaceId), eq(sites.askAsCrawler, true), anyOf(siteId, ids)));
}
