import { breachesUnder, type AccessTable } from '@robotswatch/incidents';
import { and, count, eq, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { sites, versions } from '../schema/index.ts';
import type { Site } from './add.ts';
import { matching, type SiteFilter } from './list.ts';
import { tagged } from './tags.ts';
import { inScope, type Scope } from './scope.ts';

/** Each crawler's access under the current file, for those of the sites that have one. */
export async function currentAccess(
  db: Db,
  scope: Scope,
  siteIds: string[],
): Promise<Map<string, { access: AccessTable | null } & Pick<Site, 'breaches' | 'aiStance'>>> {
  const rows = await db
    .select({ id: sites.id, access: versions.access, breaches: sites.breaches, aiStance: sites.aiStance })
    .from(sites)
    .innerJoin(versions, and(eq(versions.siteId, sites.id), eq(versions.id, sites.currentVersion)))
    .where(and(inScope(scope), anyOf(sites.id, siteIds)));
  return new Map(rows.map(({ id, ...current }) => [id, current]));
}

/**
 * Counts the sites of a filter that have a file, by their access and by the AI crawlers for which at least
 * `share` of the site is blocked.
 */
export async function countByAccess(
  db: Db,
  scope: Scope,
  filter: SiteFilter,
  { share, now }: { share: number; now: Date },
): Promise<{ access: AccessTable | null; mostlyBlocked: string[] | null; sites: number }[]> {
  const path = `$.partial[*] ? (@.share >= ${share}).crawlers[*]`;
  const mostlyBlocked = sql<
    string[] | null
  >`jsonb_path_query_array(${sites.aiStance}, ${path}::text::jsonpath)`;
  const withTag = filter.tag ? await tagged(db, scope, filter.tag) : undefined;
  return db
    .select({ access: versions.access, mostlyBlocked, sites: count() })
    .from(sites)
    .innerJoin(versions, and(eq(versions.siteId, sites.id), eq(versions.id, sites.currentVersion)))
    .where(and(inScope(scope), matching(filter, now), withTag))
    .groupBy(sql`1, 2`);
}

/** After an edit of sites' policies. A paused site has no check to do this. */
export async function refreshBreaches(tx: Db, workspaceId: string, edited: Site[]): Promise<void> {
  const current = await currentAccess(
    tx,
    workspaceId,
    edited.map(({ id }) => id),
  );
  const changed = new Map<string, string[]>();
  for (const site of edited) {
    const key = JSON.stringify(breachesUnder(current.get(site.id) ?? {}, site));
    if (key !== JSON.stringify(site.breaches) && !changed.get(key)?.push(site.id))
      changed.set(key, [site.id]);
  }
  for (const [key, ids] of changed)
    await tx
      .update(sites)
      .set({ breaches: JSON.parse(key) })
      .where(anyOf(sites.id, ids));
}
