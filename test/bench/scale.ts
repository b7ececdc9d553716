// `npm run bench:scale -- --sites 100000`. docs/performance.md gives the method.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { schema } from '@robotswatch/db';
import { sql } from 'drizzle-orm';
import { accessLog } from './bad-days/access-log.ts';
import { clockJumps, fullDisk } from './bad-days/machine.ts';
import { blocked, hostile, importing, large, restless } from './bad-days/sites.ts';
import { dueFrom, HARDWARE, prepare } from './service/rig.ts';
import { stored } from './stored.ts';

const INTERVAL_SECONDS = 300;
const SAMPLE_SECONDS = 2;
/** A check that is stored within this time of falling due counts as on time. */
const ON_TIME_SECONDS = 5;

const { values } = parseArgs({
  options: {
    sites: { type: 'string' },
    lines: { type: 'string' },
    minutes: { type: 'string', default: '5' },
    phases: { type: 'string' },
    embedded: { type: 'boolean' },
  },
});
const [sites, seconds] = [Number(values.sites ?? 10_000), Number(values.minutes) * 60];
const role = values.embedded ? 'serve' : 'worker';

const round = (value) => Math.round(value * 10) / 10;
const most = (samples, pick) => round(Math.max(...samples.map(pick)));
const rate = (samples) =>
  round((samples.at(-1).checks - samples[0].checks) / (samples.at(-1).at - samples[0].at));
const byFifth = (samples, pick) =>
  [0, 1, 2, 3, 4].map((n) =>
    most(
      samples.slice(Math.floor((n * samples.length) / 5), Math.ceil(((n + 1) * samples.length) / 5)),
      pick,
    ),
  );

/** Starts a worker on sites that fell due from `secondsAgo` on, and samples it until `enough` says so. */
async function watch(rig, secondsAgo, enough, more = async () => ({})) {
  await rig.withDb((db) => db.execute(dueFrom(secondsAgo)));
  const worker = await rig.start(role);
  const samples = [];
  do {
    await sleep(SAMPLE_SECONDS * 1000);
    samples.push({ ...(await worker.metrics()), ...(await rig.farm.tell()), ...(await more()) });
  } while (!(await enough(samples)));
  await worker.kill('SIGTERM');
  rig.expectNoErrors();
  return samples;
}

const lasting = (duration) => (samples) => samples.at(-1).at - samples[0].at >= duration;

/** On Postgres, one more figure with each sample. The embedded database can be read only once it is stopped. */
function reading(rig, expression, use) {
  const read = async (db) => ({
    value: Number((await db.select({ value: expression }).from(sql`(select) one`))[0].value),
  });
  if (!values.embedded) return rig.withDb((db) => use(() => read(db)));
  return use(async () => ({ value: NaN }));
}

const megabytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0) / 1e6,
    0,
  );

const PHASES = {
  async steady(rig) {
    const run = (more) => watch(rig, 0, lasting(seconds), more);
    const samples = await (values.embedded
      ? run(() => ({ value: megabytesIn(join(rig.env.DATA_DIR, 'database', 'base')) }))
      : reading(rig, sql`pg_database_size(current_database()) / 1e6`, run));
    const [first, last] = [samples[0], samples.at(-1)];
    return {
      checksPerSecond: rate(samples),
      worstLagSeconds: most(samples.slice(5), ({ lag }) => lag),
      processorShare: round((100 * (last.cpuSeconds - first.cpuSeconds)) / (last.at - first.at)),
      megabytesByFifth: byFifth(samples, ({ megabytes }) => megabytes),
      databaseMegabytesByFifth: byFifth(samples, ({ value }) => value),
    };
  },

  /** One site serves a new 5 MiB file of wildcards and a 45 MB sitemap on each of several checks in a row. */
  async huge(rig) {
    const [{ id }] = await rig.withDb((db) =>
      db
        .select()
        .from(schema.sites)
        .where(sql`origin = ${rig.farm.originOf(1)}`),
    );
    await rig.farm.tell({ serving: [[1, 1, 'huge']] });
    await rig.withDb((db) => db.execute(dueFrom(0)));
    const service = await rig.start('serve');
    await sleep(10_000);
    const samples = [];
    let checking = true;
    const checks = (async () => {
      for (let n = 0; n < 3; n++) await rig.api('POST', `/sites/${id}/check`);
    })().finally(() => (checking = false));
    while (checking) {
      const asked = performance.now();
      await rig.api('GET', '/sites');
      samples.push({ ms: performance.now() - asked, ...(await service.metrics()) });
      await sleep(250);
    }
    await checks;
    await service.kill('SIGTERM');
    await rig.withDb((db) => db.delete(schema.sites).where(sql`id = ${id}`));
    return {
      slowestSiteListMs: most(samples, ({ ms }) => ms),
      worstLagSeconds: most(samples, ({ lag }) => lag),
      megabytes: most(samples, ({ megabytes }) => megabytes),
    };
  },

  async downtime(rig) {
    const samples = await watch(rig, 3600, (so) => so.at(-1).lag < ON_TIME_SECONDS);
    return {
      drainedInSeconds: round(samples.at(-1).at - samples[0].at + SAMPLE_SECONDS),
      mostConnectionsAtOnce: most(samples, ({ mostOpen }) => mostOpen),
      megabytes: most(samples, ({ megabytes }) => megabytes),
    };
  },

  /** A tenth of the sites stop answering at the start, so each goes through confirming and opens its incident. */
  async hanging(rig) {
    await rig.farm.tell({ hangEvery: 10 });
    const waiting = sql`coalesce(extract(epoch from now() - (select min(due_at) from schedule where ticket is null)), 0)`;
    const samples = await reading(rig, waiting, (more) => watch(rig, 0, lasting(seconds + 120), more));
    await rig.farm.tell({ hangEvery: 0 });
    return {
      checksPerSecond: rate(samples),
      latestStartSeconds: most(samples.slice(5), ({ value }) => value),
      worstLagSeconds: most(samples, ({ lag }) => lag),
      mostConnectionsAtOnce: most(samples, ({ mostOpen }) => mostOpen),
      megabytesByFifth: byFifth(samples, ({ megabytes }) => megabytes),
      incidents: await rig.withDb((db) => db.$count(schema.incidents).then(Number)),
    };
  },
};

const BAD_DAYS = {
  import: importing,
  blocked,
  large,
  hostile,
  clock: clockJumps,
  disk: fullDisk,
  restless,
  log: accessLog,
  stored,
};

const { embedded = false } = values;
const phases = values.phases?.split(',') ?? [...Object.keys(PHASES), ...Object.keys(BAD_DAYS)];
const report = (phase, result) => console.log(JSON.stringify({ phase, ...result }));
console.log(`HTTPS sites on loopback, on ${embedded ? 'the embedded database' : 'Postgres'}. ${HARDWARE}.`);

const shared = phases.filter((phase) => phase in PHASES);
if (shared.length > 0) {
  const rig = await prepare({ sites, intervalSeconds: INTERVAL_SECONDS, embedded });
  try {
    for (const phase of shared) report(phase, { sites, ...(await PHASES[phase](rig)) });
  } finally {
    await rig.close();
  }
}
for (const phase of phases.filter((each) => !shared.includes(each))) {
  // `--sites` resizes a bad day only if that is asked for by name.
  const result = await BAD_DAYS[phase]({
    embedded,
    lines: values.lines && Number(values.lines),
    sites: values.phases && values.sites ? sites : undefined,
  });
  report(phase, result);
  if (result.holds === false) process.exitCode = 1;
}
