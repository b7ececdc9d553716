import type { Evidence, Page, Plan, Surroundings } from '@robotswatch/incidents';
import { and, eq, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { evidence, sites } from '../schema/index.ts';
import { unpackPages } from './packed.ts';
import { inScope, type Scope } from '../sites/scope.ts';

/** For a query on `evidence`: how many URLs a site is judged by, without loading them. */
export const URL_COUNT = sql<number>`sitemap_count + coalesce((list_summary ->> 'urls')::int, 0)`;

/** For a query on `sites`: `movesTo`, as the incidents package describes it. */
export const MOVES_TO = sql<
  string[]
>`case when sites.moved_to is null or sites.intent = 'closed' then '[]' else (
  with recursive chain (origin) as (
    select sites.moved_to
    union
    select later.moved_to from chain
    join sites later on later.workspace_id = sites.workspace_id and chain.origin in (later.origin, later.twin)
    where later.moved_to not in (sites.origin, coalesce(sites.twin, '')))
  select json_agg(origin order by origin <> sites.moved_to, origin) from chain) end`;

const { assets, icons, shareImages, hosts, crawlerViews, incompleteChains, certificate } = evidence;
const { twinFiles, twinFilesAt, maintenanceUntil, pace, doubts, pagesAt, plan, tallies } = evidence;
const { sitemaps, sitemapsAt, sitemapImages, sitemapCount, listSummary, domainHosts } = evidence;

const SURROUNDINGS = {
  ...{ assets, icons, shareImages, hosts, crawlerViews, incompleteChains, certificate },
  ...{ twinFiles, twinFilesAt, maintenanceUntil, pace, doubts, pagesAt, domainHosts },
};

/** For a query on `evidence`: the site's pages, or those whose paths are in a JSON list. */
function packedPages(paths?: SQL): SQL<string> {
  const chosen = paths
    ? sql`and key = any(array(select md5(value)::uuid from jsonb_array_elements_text(${paths})))`
    : sql``;
  return sql<string>`(
    select coalesce(json_agg(json_build_array(path, (1000 * date_part('epoch', read_at))::int8, detail)), '[]')::text
    from pages where pages.site_id = evidence.site_id ${chosen})`;
}

export const PACKED_EVIDENCE = {
  ...{ ...SURROUNDINGS, plan, tallies, sitemaps, sitemapsAt, sitemapImages, listSummary },
  logs: evidence.logs,
  sitemapPaths: sql<string>`${evidence.sitemapPaths}::text`,
  remembered: sql<string>`${evidence.remembered}::text`,
  list: sql<string>`coalesce(${evidence.list}::text, 'null')`,
  pages: packedPages(),
};

export async function loadSurroundings(
  db: Db,
  siteId: string,
): Promise<(Surroundings & { plan: Plan | null; inSitemaps: string[] }) | undefined> {
  const [row] = await db
    .select({ ...SURROUNDINGS, plan, inSitemaps: sql<string[]>`coalesce(sitemaps -> 'domainOrigins', '[]')` })
    .from(evidence)
    .where(eq(evidence.siteId, siteId));
  return row;
}

export async function loadPages(db: Db, siteId: string, paths: string[]): Promise<Map<string, Page>> {
  const [row] = await db
    .select({ pages: packedPages(sql`${JSON.stringify(paths)}::text::jsonb`) })
    .from(evidence)
    .where(eq(evidence.siteId, siteId));
  return new Map(unpackPages(row?.pages ?? '[]').map((page) => [page.path, page]));
}

/** A site's evidence without its long lists. `pages` are the watched ones, and the sections' samples. */
export type EvidenceSummary = Omit<
  Evidence,
  'sitemapPaths' | 'sitemapImages' | 'remembered' | 'list' | 'logs'
> & {
  siteId: string;
  sitemapCount: number;
};

/** For those of the sites that are in the scope. */
export async function readEvidence(db: Db, scope: Scope, ids: string[]): Promise<EvidenceSummary[]> {
  const paths = sql`'["/"]' || to_jsonb(sites.pinned) || coalesce(jsonb_path_query_array(plan, '$.sections[*].samples[*]'), '[]')`;
  const rows = await db
    .select({
      ...{ ...SURROUNDINGS, plan, tallies, sitemaps, sitemapsAt, sitemapCount, listSummary },
      siteId: evidence.siteId,
      pages: packedPages(paths),
    })
    .from(evidence)
    .innerJoin(sites, eq(sites.id, evidence.siteId))
    .where(and(inScope(scope), anyOf(evidence.siteId, ids)));
  return rows.map((row) => ({ ...row, pages: unpackPages(row.pages) }));
}
