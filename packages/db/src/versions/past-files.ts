import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Outcome } from '@robotswatch/incidents';
import { SIZE_LIMIT } from '@robotswatch/robots';
import { and, desc, eq, inArray, lt, sql, type Column, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { bodies, versions } from '../schema/index.ts';
import { versionsOf } from './list.ts';
import type { Scope } from '../sites/scope.ts';

export interface PastVersion {
  id: number;
  source: 'check' | 'archive';
  seenAt: Date;
  /** Of an archived version. */
  lastCapturedAt: Date | null;
  outcome: Outcome;
  /** Equal for equal bytes. */
  bodyKey: string;
  size: number;
}

const BODIES_AT_ONCE = 10;

export const foldedKey = (version: number): string => `folded into ${version}`;

/** A site's confirmed answers, oldest first. One with no effect counts too: it can change the deciding rule. */
export async function pastVersions(db: Db, scope: Scope, siteId: string): Promise<PastVersion[]> {
  const { id, source, seenAt, lastCapturedAt, outcome, size, foldedAt } = versions;
  const stored = await db
    .select({
      version: { id, source, seenAt, lastCapturedAt, outcome, size, bodyKey: versions.bodyHash },
      foldedAt,
      foldedSize: sql<number>`coalesce(length(${versions.foldedBody}), 0)`,
    })
    .from(versions)
    .where(and(versionsOf(scope, siteId), versions.confirmed))
    .orderBy(id);
  // The last change that was folded into a version may have other rules, which then held until the next version.
  return stored.flatMap(({ version, foldedAt, foldedSize }) =>
    foldedAt && version.outcome === 'file'
      ? [version, { ...version, seenAt: foldedAt, bodyKey: foldedKey(version.id), size: foldedSize }]
      : [version],
  );
}

/** The files among some of a site's versions, by `bodyKey`: as much of each as crawlers read. */
export async function pastFiles(
  db: Db,
  siteId: string,
  past: Pick<PastVersion, 'id' | 'outcome' | 'bodyKey'>[],
): Promise<Map<string, Uint8Array>> {
  const keys = new Set(past.filter(({ outcome }) => outcome === 'file').map(({ bodyKey }) => bodyKey));
  const found = new Map<string, Uint8Array>();
  // One byte past the limit tells the parser that the last line is cut.
  const head = (column: Column): SQL<Uint8Array> =>
    sql`substring(${column} for ${sql.raw(String(SIZE_LIMIT + 1))})`.mapWith(bodies.bytes);
  const folded = past.map(({ id }) => id).filter((id) => keys.delete(foldedKey(id)));
  for (; folded.length > 0; await yieldToEventLoop())
    for (const { id, bytes } of await db
      .select({ id: versions.id, bytes: head(versions.foldedBody) })
      .from(versions)
      .where(and(eq(versions.siteId, siteId), inArray(versions.id, folded.splice(0, BODIES_AT_ONCE)))))
      found.set(foldedKey(id), bytes);
  for (const wanted = [...keys]; wanted.length > 0; await yieldToEventLoop())
    for (const { hash, bytes } of await db
      .select({ hash: bodies.hash, bytes: head(bodies.bytes) })
      .from(bodies)
      .where(inArray(bodies.hash, wanted.splice(0, BODIES_AT_ONCE))))
      found.set(hash, bytes);
  return found;
}

/** The last confirmed answer before a time that told the rules. */
export async function versionBefore(
  db: Db,
  scope: Scope,
  siteId: string,
  before: Date,
): Promise<number | null> {
  const [row] = await db
    .select({ id: versions.id })
    .from(versions)
    .where(
      and(
        versionsOf(scope, siteId),
        lt(versions.seenAt, before),
        versions.confirmed,
        inArray(versions.outcome, ['file', 'missing']),
      ),
    )
    .orderBy(desc(versions.seenAt), desc(versions.id))
    .limit(1);
  return row?.id ?? null;
}
