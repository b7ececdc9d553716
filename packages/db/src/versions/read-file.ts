import { and, eq } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { bodies, sites, versions } from '../schema/index.ts';
import { inScope, type Scope } from '../sites/scope.ts';

export interface VersionBytes {
  /** As the version was first served. */
  served: Uint8Array;
  /** The last change folded into it, or else the same. */
  latest: Uint8Array;
}

export async function readFile(
  db: Db,
  scope: Scope,
  siteId: string,
  version: number,
): Promise<VersionBytes | null> {
  const [row] = await db
    .select({ served: bodies.bytes, folded: versions.foldedBody })
    .from(versions)
    .innerJoin(sites, eq(sites.id, versions.siteId))
    .innerJoin(bodies, eq(bodies.hash, versions.bodyHash))
    .where(and(inScope(scope), eq(versions.siteId, siteId), eq(versions.id, version)));
  return row ? { served: row.served, latest: row.folded ?? row.served } : null;
}
