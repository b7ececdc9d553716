import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '@robotswatch/db';
import postgres from 'postgres';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { DATABASE_KINDS } from '../../packages/db/src/database.fixture.ts';
import { addOwner, apiClient } from '../support/api.ts';
import { startPostgres } from '../support/postgres.ts';
import { startRole, until } from '../support/process.ts';
import { serviceEnv, startService } from '../support/service.ts';
import { CLOSED, startSite } from '../support/site.ts';
import { createFakeClock, createSmallDisk, LIBFAKETIME, withEnv } from './machine.fixture.ts';

const HOUR = 3600;
const disk = createSmallDisk();
afterAll(() => disk?.remove());
if (!LIBFAKETIME) console.warn('Skipping the tests of a clock that jumps: faketime is not installed.');
if (!disk) console.warn('Skipping the tests of a full disk: this user may not mount a file system.');

/** A service whose database, on either kind, is started with `env` too. */
async function startWith(kind, env, postgresEnv = env) {
  if (kind === 'embedded') {
    const service = await withEnv({ TMPDIR: env.TMPDIR ?? '' }, () => startService({ kind, env }));
    onTestFinished(() => service.stop());
    return service;
  }
  const server = await withEnv(postgresEnv, startPostgres);
  const settings = { ...(await serviceEnv()), ...env, DATABASE_URL: server.url };
  const url = `http://127.0.0.1:${settings.PORT}`;
  const service = { url, postgres: server, ...apiClient(url, await addOwner(settings)) };
  service.restart = async () => void (service.process = await startRole('serve', settings));
  await service.restart();
  onTestFinished(() => service.process.kill().then(server.remove));
  return service;
}

async function watch(service) {
  const site = await startSite();
  onTestFinished(() => site.close());
  const { id } = await service.api('POST', '/sites', { url: site.origin });
  await service.api('POST', `/sites/${id}/check`);
  const read = () => service.api('GET', `/sites/${id}`);
  return { ...site, id, read, becomes: (state) => until(async () => (await read()).state === state, state) };
}

const health = ({ url }) =>
  fetch(`${url}/healthz`).then(
    ({ status }) => status,
    () => 'down',
  );

it.skipIf(!LIBFAKETIME || !DATABASE_KINDS.includes('postgres'))(
  "a lease ends when only the database's clock is set back",
  async () => {
    const clock = createFakeClock();
    clock.setOffset(2 * HOUR);
    const service = await startWith('postgres', {}, clock.env);
    onTestFinished(clock.remove);
    const site = await watch(service);
    const sql = postgres(service.postgres.url);
    onTestFinished(() => sql.end());

    // As a check is left whose job was queued just before the jump.
    await sql`update schedule set due_at = checked_at, leased_until = now() + interval '1 minute'`;
    site.serve(CLOSED);
    clock.setOffset(0);
    await site.becomes('critical');
    expect(await health(service)).toBe(200);
  },
);

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  it.skipIf(!LIBFAKETIME)('checks go on when the clock jumps forward and back', async () => {
    const clock = createFakeClock();
    const service = await startWith(kind, clock.env);
    onTestFinished(clock.remove);
    const site = await watch(service);

    site.serve(CLOSED);
    clock.setOffset(24 * 365 * HOUR);
    await site.becomes('critical');
    site.serve('User-agent: *\nDisallow: /basket/\n');
    clock.setOffset(HOUR);
    await site.becomes('healthy');
    expect(await health(service)).toBe(200);
  });

  it.skipIf(!disk)('/healthz fails while the disk is full, and nothing is lost', async () => {
    const service = await startWith(kind, disk.env);
    const site = await watch(service);
    expect(await health(service)).toBe(200);

    const failsWhenFull = async () => (disk.fill(), (await health(service)) !== 200);
    await until(failsWhenFull, '/healthz to fail').finally(disk.free);
    await until(async () => {
      await service.postgres?.restartIfStopped();
      return service.process.ended || (await health(service)) === 200;
    }, '/healthz to recover');
    if (service.process.ended) await service.restart();
    site.serve(CLOSED);
    await service.api('POST', `/sites/${site.id}/check`);
    expect(await site.read()).toMatchObject({ state: 'critical', latestVersion: 2 });
  });
});

describe.skipIf(!disk)('the embedded database on a full disk', () => {
  /** Opens a database in a process of its own, and runs `script` there once the disk is full. */
  function runWhenFull(script) {
    const dataDir = mkdtempSync(join(disk.env.TMPDIR, 'data-'));
    const filler = join(dataDir, 'filler');
    onTestFinished(() => rmSync(dataDir, { recursive: true }));
    const options = { url: null, dataDir, migrationsFolder: 'migrations' };
    const program = `
      import { spawnSync } from 'node:child_process';
      import { openDatabase } from '@robotswatch/db';
      import { vacuum } from '@robotswatch/db/worker';
      const database = await openDatabase(${JSON.stringify(options)});
      await database.db.execute("create table kept as select 'whole' as state");
      spawnSync('dd', ['if=/dev/zero', 'of=${filler}', 'bs=64k']);
      ${script}`;
    const flags = ['--import=tsx', '--input-type=module', '--eval', program];
    const ended = spawnSync(process.execPath, flags, {
      encoding: 'utf8',
      timeout: 100_000,
      killSignal: 'SIGKILL',
    });
    rmSync(filler);
    return { ...ended, options };
  }

  it('is not crashed by its own vacuum', () => {
    const { status, stdout } = runWhenFull(`
      await vacuum(database, 'busy').catch(({ cause }) => console.log(cause.code));
      console.log((await database.db.execute('select state from kept')).rows[0].state);
      process.exit(0);`);
    expect({ status, stdout }).toEqual({ status: 0, stdout: '53100\nwhole\n' });
  }, 120_000);

  it('ends the process with one sentence if it crashes, and opens whole afterwards', async () => {
    const { status, stderr, options } = runWhenFull(`
      for (const statement of ['checkpoint', 'select 1', 'select 1']) await database.db.execute(statement).catch(() => {});`);
    expect(stderr).toMatch(
      /^The embedded database in \S+ has stopped: check that its disk has free space.*\n$/,
    );
    expect(status).toBe(2);
    const { db, close } = await openDatabase(options);
    expect((await db.execute('select state from kept').finally(close)).rows).toEqual([{ state: 'whole' }]);
  }, 120_000);
});
