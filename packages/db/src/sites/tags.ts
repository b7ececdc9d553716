import { and, arrayOverlaps, eq, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { sites } from '../schema/index.ts';
import { inScope, seesTag, workspaceOf, type Scope } from './scope.ts';

const FEW_TAGGED = 1000;

/** Letter case is folded here and not by SQL's `lower`, which under the C locale knows only ASCII. */
async function spellingsOf(db: Db, workspaceId: string, tags: string[]): Promise<string[]> {
  const lists = db
    .selectDistinct({ tags: sites.tags })
    .from(sites)
    .where(eq(sites.workspaceId, workspaceId))
    .as('lists');
  const rows = await db.selectDistinct({ tag: sql<string>`unnest(${lists.tags})` }).from(lists);
  const keys = new Set(tags.map((tag) => tag.toLowerCase()));
  return rows.map((row) => row.tag).filter((spelling) => keys.has(spelling.toLowerCase()));
}

async function taggedWithAny(db: Db, workspaceId: string, tags: string[]): Promise<SQL> {
  const spellings = await spellingsOf(db, workspaceId, tags);
  if (spellings.length === 0) return sql`false`;
  const hasTag = arrayOverlaps(sites.tags, spellings);
  // The planner takes a rare tag for a common one, and would walk every site in order to find its few.
  const some = await db
    .select({ id: sites.id })
    .from(sites)
    .where(and(eq(sites.workspaceId, workspaceId), hasTag))
    .limit(FEW_TAGGED);
  const ids = some.map(({ id }) => id);
  return ids.length < FEW_TAGGED ? anyOf(sites.id, ids) : hasTag;
}

/** A condition on `sites`: it has the tag, in any letter case. None has a tag that is hidden from the scope. */
export async function tagged(db: Db, scope: Scope, tag: string): Promise<SQL> {
  return seesTag(scope, tag) ? taggedWithAny(db, workspaceOf(scope), [tag]) : sql`false`;
}

/** What a member may see at this moment. Only null is no limit: an empty list, or a tag on no site, shows nothing. */
export async function scopeOf(db: Db, workspaceId: string, tags: string[] | null): Promise<Scope> {
  return tags === null
    ? workspaceId
    : { workspaceId, tags, sites: await taggedWithAny(db, workspaceId, tags) };
}

/** The tags to offer as filters, each in its commonest spelling. */
export async function tagsInUse(db: Db, scope: Scope): Promise<string[]> {
  const lists = db
    .select({ tags: sites.tags, uses: sql`count(*)`.as('uses') })
    .from(sites)
    .where(inScope(scope))
    .groupBy(sites.tags)
    .as('lists');
  const rarestFirst = await db
    .select({ tag: sql<string>`tag` })
    .from(sql`(select unnest(tags) as tag, uses from ${lists}) used`)
    .groupBy(sql`tag`)
    .orderBy(sql`sum(uses), tag collate "C"`);
  const byKey = new Map(rarestFirst.map(({ tag }) => [tag.toLowerCase(), tag]));
  return [...byKey.keys()]
    .sort()
    .map((key) => byKey.get(key)!)
    .filter((tag) => seesTag(scope, tag));
}
