import { and, eq, inArray, lte, sql, type SQL } from 'drizzle-orm';
import { rowsOf } from '../backup/catalogue.ts';
import { cappedCount, COUNT_CAP } from '../capped-count.ts';
import type { Db } from '../connection/database.ts';
import { findings, sites } from '../schema/index.ts';
import { named, type SiteFilter } from '../sites/list.ts';
import { tagged } from '../sites/tags.ts';
import { limitOf, workspaceOf, type Scope } from '../sites/scope.ts';

export type Finding = typeof findings.$inferSelect;

export interface FindingFilter extends Pick<SiteFilter, 'search' | 'tag'> {
  siteId?: string;
  code?: string;
  /** The greatest rank, which is the least severity. */
  upToRank: number;
  dismissed: boolean;
}

/** The sites that the filter is narrowed to, if it is. */
async function sitesOf(
  db: Db,
  scope: Scope,
  { siteId, search, tag }: FindingFilter,
): Promise<SQL | undefined> {
  const narrowed = and(
    limitOf(scope),
    siteId ? eq(sites.id, siteId) : undefined,
    search ? named(search) : undefined,
    tag ? await tagged(db, scope, tag) : undefined,
  );
  return narrowed && and(eq(sites.workspaceId, workspaceOf(scope)), narrowed);
}

function matching(workspaceId: string, { code, upToRank, dismissed }: FindingFilter): SQL {
  return and(
    eq(findings.workspaceId, workspaceId),
    eq(findings.dismissed, dismissed),
    lte(findings.rank, upToRank),
    code ? eq(findings.code, code) : undefined,
  )!;
}

export type FindingKey = Pick<Finding, 'rank' | 'traffic' | 'urls' | 'code' | 'siteName' | 'id'>;

/** Costliest first, then by code and site. That is the order of an index, so a page costs the same wherever it lies. */
export async function listFindings(
  db: Db,
  scope: Scope,
  { after, limit, ...filter }: FindingFilter & { after?: FindingKey; limit: number },
): Promise<Finding[]> {
  const { rank, code, siteName, id } = findings;
  const order = sql`${rank}, -traffic, -urls, ${code}, ${siteName}, ${id}`;
  const following =
    after &&
    sql`(${order}) > (${after.rank}::int, ${-after.traffic}::float8, ${-after.urls}::int, ${after.code}::text, ${after.siteName}::text, ${after.id}::uuid)`;
  const chosen = await sitesOf(db, scope, filter);
  const onSites = chosen && inArray(findings.siteId, db.select({ id: sites.id }).from(sites).where(chosen));
  return db
    .select()
    .from(findings)
    .where(and(matching(workspaceOf(scope), filter), onSites, following))
    .orderBy(order)
    .limit(limit);
}

type Group = Pick<Finding, 'rank' | 'code'> & { count: number };

/** It hops along the index from one group to the next, and counts each up to COUNT_CAP. */
function groupsOfWorkspace(db: Db, workspaceId: string, filter: FindingFilter): Promise<Group[]> {
  const all = matching(workspaceId, filter);
  const first = (after: SQL): SQL =>
    sql`select rank, code from findings where ${all} ${after} order by rank, code limit 1`;
  const count = cappedCount(
    sql`from findings where ${all} and rank = kinds.rank and code = kinds.code order by site_name`,
  );
  return rowsOf<Group>(
    db,
    sql`with recursive kinds as (
          (${first(sql``)})
          union all
          select later.* from kinds, lateral (${first(sql`and (rank, code) > (kinds.rank, kinds.code)`)}) later)
        select rank, code, ${count} as count from kinds`,
  );
}

/** How many findings there are of each rank and code. `cut` if the filter has more than the COUNT_CAP sites that were counted. */
export async function tallyFindings(
  db: Db,
  scope: Scope,
  filter: FindingFilter,
): Promise<{ groups: Group[]; cut: boolean }> {
  const chosen = await sitesOf(db, scope, filter);
  if (!chosen) return { groups: await groupsOfWorkspace(db, workspaceOf(scope), filter), cut: false };
  const some = await db
    .select({ id: sites.id })
    .from(sites)
    .where(chosen)
    .limit(COUNT_CAP + 1);
  const ids = some.slice(0, COUNT_CAP).map(({ id }) => id);
  const { rank, code } = findings;
  const groups = await db
    .select({ rank, code, count: sql<number>`least(count(*), ${COUNT_CAP})::int` })
    .from(findings)
    .where(and(matching(workspaceOf(scope), filter), inArray(findings.siteId, ids)))
    .groupBy(rank, code)
    .orderBy(rank, code);
  return { groups, cut: some.length > COUNT_CAP };
}
