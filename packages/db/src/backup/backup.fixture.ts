import { randomBytes, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { sql } from 'drizzle-orm';
import { onTestFinished } from 'vitest';
import { MIGRATIONS, testDatabase } from '../database.fixture.ts';
import { columnsOf, commaList, rowsOf, tableNames } from './catalogue.ts';
import { backupStream } from './download.ts';
import { openBackup } from './read.ts';
import { restoreBackup } from './restore.ts';

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const AWKWARD = 'a "quote", a \\ and a\nnew line, {braces}, é 語 😀 \u2028 NULL';

export async function open(kind) {
  const database = await testDatabase(kind);
  onTestFinished(() => database.close());
  return database;
}

/** Keys of one type all get the same value, so every reference finds its row. */
function awkwardValue({ name, type }, uuid) {
  // Only a viewer may be limited to tags.
  if (name === 'role') return 'viewer';
  if (type === 'text') return AWKWARD;
  if (type === 'uuid') return uuid;
  if (type === 'bytea') return `\\x${EVERY_BYTE.toString('hex')}`;
  if (type === 'jsonb') return JSON.stringify({ AWKWARD, nothing: null });
  if (type === 'boolean') return 'true';
  if (type === 'site_state') return 'paused';
  if (type === 'integer[]') return '{41,-7}';
  if (type.endsWith('[]')) return '{"a,b","",NULL,"NULL","\\""}';
  return type.startsWith('timestamp') ? '2026-03-04 09:30:00.123+05:30' : '41';
}

/** A row in every table with a value in every column, and a body of the largest size that is kept. */
export async function fill(db) {
  const uuid = randomUUID();
  for (const table of tableNames()) {
    const columns = await columnsOf(db, table);
    const names = commaList(columns.map(({ name }) => sql.identifier(name)));
    const values = commaList(
      columns.map((column) => sql`${awkwardValue(column, uuid)}::text::${sql.raw(column.type)}`),
    );
    await db.execute(sql`insert into ${sql.identifier(table)} (${names}) values (${values})`);
  }
  await db.execute(sql`update sites set ai_policy = 'null'::jsonb, memory = null`);
  await db.execute(
    sql`insert into bodies select n, decode(repeat(md5(n::text), n % 50), 'hex') from generate_series(1, 3000) n`,
  );
}

export async function addLargeBody(db) {
  await db.execute(sql`insert into bodies values ('large', ${randomBytes(5 * 1024 * 1024)})`);
}

/** A digest of each table's rows, made by the database and not by the backup's code. */
export function digests(db) {
  return db.transaction(async (tx) => {
    await tx.execute(sql`set local timezone = 'UTC'`);
    const tables = await rowsOf(tx, sql`select tablename from pg_tables where schemaname = 'public'`);
    const found = {};
    for (const { tablename } of tables)
      [found[tablename]] = await rowsOf(
        tx,
        sql`select count(*)::int, md5(string_agg(md5(t::text), '' order by md5(t::text) collate "C")) from ${sql.identifier(tablename)} t`,
      );
    return found;
  });
}

const EMPTY = { count: 0, md5: null };

/** What a restore must give back: everything, except what would sign a reader of the backup in. */
export async function restorable(db) {
  return {
    ...(await digests(db)),
    sessions: EMPTY,
    secrets: EMPTY,
    verifications: EMPTY,
    rate_limits: EMPTY,
  };
}

export const backUp = (database) => buffer(backupStream(database));

export async function restore(db, bytes, migrations = MIGRATIONS, onProgress = undefined) {
  return restoreBackup(
    db,
    await openBackup(Readable.from([bytes], { objectMode: false })),
    migrations,
    onProgress,
  );
}
