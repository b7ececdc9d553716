import type { Effect } from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, gt, lt, lte, not, sql, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { versions } from '../schema/index.ts';
import { inScope, type Scope } from '../sites/scope.ts';

export type Version = Omit<typeof versions.$inferSelect, 'foldedBody' | 'effect'>;

const COLUMNS = { ...getTableColumns(versions), foldedBody: sql`null`, effect: sql`null` };

/** Not a join, so that the versions are read straight off their index. */
export function versionsOf(scope: Scope, siteId: string): SQL {
  return sql`${versions.siteId} = ${siteId}
    and exists (select from sites where sites.id = ${siteId} and ${inScope(scope)})`;
}

/** Newest first. */
export function listVersions(
  db: Db,
  scope: Scope,
  siteId: string,
  { before, limit }: { before?: number; limit: number },
): Promise<Version[]> {
  return db
    .select(COLUMNS)
    .from(versions)
    .where(and(versionsOf(scope, siteId), before === undefined ? undefined : lt(versions.id, before)))
    .orderBy(desc(versions.id))
    .limit(limit);
}

export async function findVersion(db: Db, scope: Scope, siteId: string, id: number): Promise<Version | null> {
  const [version] = await db
    .select(COLUMNS)
    .from(versions)
    .where(and(versionsOf(scope, siteId), eq(versions.id, id)));
  return version ?? null;
}

/** What a version did to its site when it was seen. Null if it changed no rule, or that was not recorded. */
export async function storedEffect(db: Db, scope: Scope, siteId: string, id: number): Promise<Effect | null> {
  const [row] = await db
    .select({ effect: versions.effect })
    .from(versions)
    .where(and(versionsOf(scope, siteId), eq(versions.id, id)));
  return row?.effect ?? null;
}

export type Turn = Pick<Version, 'id' | 'seenAt' | 'outcome' | 'status' | 'confirmed' | 'access'>;

export interface AccessHistory {
  /** Oldest first. The first ones say how things stood at `from`. */
  turns: Turn[];
  /** Later than was asked for if there were more turns than the limit. */
  from: Date;
}

/** The versions that changed the effect since a time, as far back as `limit` of them reach. */
export async function accessHistory(
  db: Db,
  scope: Scope,
  siteId: string,
  { since, limit }: { since: Date; limit: number },
): Promise<AccessHistory> {
  const { id, seenAt, outcome, status, confirmed, access } = versions;
  const newest = (where: SQL | undefined, count: number): Promise<Turn[]> =>
    db
      .select({ id, seenAt, outcome, status, confirmed, access })
      .from(versions)
      .where(and(versionsOf(scope, siteId), where))
      .orderBy(desc(seenAt), desc(id))
      .limit(count);

  const within = await newest(and(gt(seenAt, since), not(versions.inert)), limit);
  const from = within[limit - 1]?.seenAt ?? since;
  const [answer, rules] = await Promise.all([
    newest(lte(seenAt, from), 1),
    newest(and(lte(seenAt, from), sql`${confirmed} and ${access} is not null`), 1),
  ]);
  const byId = new Map([...rules, ...answer, ...within].map((turn) => [turn.id, turn]));
  return { turns: [...byId.values()].sort((a, b) => a.id - b.id), from };
}
