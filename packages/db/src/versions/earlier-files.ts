import { and, desc, eq, lte, sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { bodies, versions } from '../schema/index.ts';
import { versionsOf } from './list.ts';
import type { Scope } from '../sites/scope.ts';

export interface EarlierFile {
  id: number;
  seenAt: Date;
  bytes: Uint8Array;
}

const MOST_FILES = 200;
const MOST_BYTES = 6 * 1024 * 1024;

/** The confirmed files from `version` back, newest first, as many as are quick to read. */
export async function earlierFiles(
  db: Db,
  scope: Scope,
  siteId: string,
  version: number,
): Promise<EarlierFile[]> {
  const files = db
    .select({
      id: versions.id,
      seenAt: versions.seenAt,
      hash: versions.bodyHash,
      bytesBefore: sql`sum(size) over (order by id desc) - size`.as('bytes_before'),
    })
    .from(versions)
    .where(
      and(
        versionsOf(scope, siteId),
        lte(versions.id, version),
        eq(versions.outcome, 'file'),
        versions.confirmed,
      ),
    )
    .orderBy(desc(versions.id))
    .limit(MOST_FILES)
    .as('files');
  return db
    .select({ id: files.id, seenAt: files.seenAt, bytes: bodies.bytes })
    .from(files)
    .innerJoin(bodies, eq(bodies.hash, files.hash))
    .where(sql`${files.bytesBefore} < ${MOST_BYTES}`)
    .orderBy(desc(files.id));
}
