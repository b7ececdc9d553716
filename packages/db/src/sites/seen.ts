import { sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { sites } from '../schema/index.ts';
import { inScope, type Scope } from './scope.ts';

/** Notes that a user has looked at every version that the sites have so far. */
export async function markSeen(db: Db, scope: Scope, siteIds: string[], userId: string): Promise<void> {
  await db.execute(sql`
    insert into site_views (site_id, user_id, version)
    select id, ${userId}, latest_version from sites
    where ${inScope(scope)} and ${anyOf(sites.id, siteIds)} and latest_version is not null
    on conflict (site_id, user_id) do update set version = excluded.version
    where site_views.version < excluded.version`);
}
