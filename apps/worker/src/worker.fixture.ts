import { randomUUID } from 'node:crypto';
import { addSites, schema, startQueue } from '@robotswatch/db';
import { startThreads } from '@robotswatch/db/threads';
import { channelsToWake, findDueWork } from '@robotswatch/db/worker';
import { and, eq, lte, sql } from 'drizzle-orm';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, inject } from 'vitest';
import { addWorkspace, DATABASE_KINDS, testDatabase } from '../../../packages/db/src/database.fixture.ts';
import { until } from '../../../test/support/process.ts';
import { html, startSite } from '../../../test/support/site.ts';
import { startSmtp } from '../../../test/support/smtp.ts';
import { startWorker } from './index.ts';

export { addWorkspace, until };
export * from '../../../test/support/site.ts';

export const NOINDEX = html('<meta name="robots" content="noindex">');
export const pathsIn = (directory, length) => Array.from({ length }, (_, n) => `${directory}${n}`);

/** Sends each request on to the same path of another origin. */
export const redirectTo = (origin) => (request, response) =>
  response.writeHead(301, { location: origin + request.url }).end();

export const MINUTE = 60;
export const HOUR = 3600;

/** The delays that the other tests leave out, as a new installation has them. */
export const DEFAULT_DELAYS = { confirmDelaySeconds: 5, alertGroupSeconds: 10 };

const SETTINGS = {
  publicUrl: 'https://robots.example.com',
  mailFrom: 'robotswatch@example.com',
  userAgent: 'robotswatch/test',
  allowPrivate: ['127.0.0.0/8'],
  requestsPerAddress: 8,
  checksAtOnce: 100,
  confirmDelaySeconds: 0,
  alertGroupSeconds: 0,
  leaseSeconds: 30,
  versionsPerDay: 20,
  retentionDays: null,
  heartbeatUrl: null,
  proxyUrl: null,
  archiveUrl: 'http://archive.invalid',
  crawlerRangesDir: 'none',
};

/** Whether anything is due or queued. A check that has been told to rest, and mail behind a retry, are not. */
async function hasWork(db, now) {
  const { deadlines, sitemaps, logs, timedMessages } = await findDueWork(db, now);
  const checks = sql`least(due_at, pages_due_at) <= ${now.toISOString()} and due_at is not null
    and (ticket is not null or leased_until is null)`;
  return (
    deadlines ||
    sitemaps ||
    logs ||
    timedMessages ||
    (await db.$count(schema.schedule, checks)) > 0 ||
    (await channelsToWake(db, now)).length > 0 ||
    (await db.$count(sql`pgboss.job`, sql`state <= 'active'`)) > 0
  );
}

/** A thread takes longer to start than most tests do, so a process's tests share them. */
const threads = startThreads(new URL('../../cli/dist/thread.js', import.meta.url));

export function createRig(database, queue, smtp, workspaceId, errors) {
  const { db } = database;
  const closers = [];
  // Starting a minute back leaves a new site's first check to the test, until it moves the clock.
  let ahead = -60_000;
  // A site's turn in its interval comes from its id. These have just had theirs, so none comes by chance.
  const turn = ((Date.now() + ahead) % (24 * HOUR * 1000)).toString(16).padStart(8, '0');
  const newId = () => turn + randomUUID().slice(8);
  let worker;
  const isAtRest = async () => !worker.isBusy() && !(await hasWork(db, rig.now())) && !worker.isBusy();
  const rowsOf = (table, column, value, order) =>
    db.select().from(table).where(eq(column, value)).orderBy(order);
  const { versions, incidents, deliveries, channels, logEntries } = schema;
  const dueToSend = () =>
    db.$count(deliveries, and(eq(deliveries.state, 'pending'), lte(deliveries.dueAt, rig.now())));
  const triedAllDue = () => until(async () => (await dueToSend()) === 0, 'the due messages to be tried');

  const rig = {
    db,
    queue,
    smtp,
    workspaceId,
    now: () => new Date(Date.now() + ahead),
    /** Waits until the worker has done all that is due. */
    settle: () => until(isAtRest, 'the worker to come to rest'),
    /** Lets time pass between two pieces of work. Within one, an old answer would be stored under a new time. */
    advance: (seconds) => rig.settle().then(() => rig.jump(seconds)),
    /** Moves the clock whatever is under way. */
    jump: (seconds) => void (ahead += seconds * 1000),
    act: () => ({ actor: 'editor@example.com', now: rig.now() }),
    /** Starts the worker, or starts it again with other settings. */
    async start(settings = {}) {
      await worker?.stop(5);
      worker = await startWorker({
        database,
        queue,
        settings: { ...SETTINGS, smtpUrl: smtp.url, ...settings },
        log: pino({ level: 'error' }, { write: (line) => errors.push(line) }),
        threads,
        now: rig.now,
      });
    },
    stopWorker: () => worker.stop(5).then(() => void (worker = undefined)),
    async server(...how) {
      const server = await startSite(...how);
      closers.push(server.close);
      return server;
    },
    async site({ workspaceId = rig.workspaceId, ...settings } = {}, ...how) {
      const server = await rig.server(...how);
      const [{ id }] = await addSites(db, workspaceId, [{ id: newId(), origin: server.origin, ...settings }]);
      return rig.watch(server, id);
    },
    /** Watches a server by a name, so that it can have twins and neighbours. */
    async named(server, name, settings = {}) {
      const [{ id }] = await addSites(db, rig.workspaceId, [
        { id: newId(), origin: server.originAs(name), ...settings },
      ]);
      return rig.watch({ ...server }, id);
    },
    /** Gives a server the means to check and read the stored site that it is. */
    watch(server, id) {
      const one = async (table, column) => (await rowsOf(table, column, id, column))[0];
      return Object.assign(server, {
        id,
        /** Checks now, whatever is being sent. */
        async checkNow() {
          expect(await queue.ask('check-now', { siteId: id }, 90)).toMatchObject({
            output: { outcome: 'checked' },
          });
        },
        /**
         * Serves the answer, if one is given, and checks. A message takes in all that happens before it is sent,
         * so what is due goes first, and what the check brings goes before the test's next step.
         */
        async check(answer) {
          await triedAllDue();
          if (answer !== undefined) server.serve(answer);
          await server.checkNow();
          await triedAllDue();
        },
        row: () => one(schema.sites, schema.sites.id),
        schedule: () => one(schema.schedule, schema.schedule.siteId),
        evidence: () => one(schema.evidence, schema.evidence.siteId),
        pages: () => rowsOf(schema.pages, schema.pages.siteId, id, schema.pages.path),
        versions: () => rowsOf(versions, versions.siteId, id, versions.id),
        incidents: () => rowsOf(incidents, incidents.siteId, id, incidents.openedAt),
        open: async () =>
          (await server.incidents()).filter(({ state }) => state === 'open').map(({ kind }) => kind),
        log: async () =>
          (await rowsOf(logEntries, logEntries.siteId, id, logEntries.id)).map(({ action, actor }) =>
            [action, actor ?? []].flat().join(' by '),
          ),
      });
    },
    async channel(values = {}) {
      const destination = { type: 'email', address: 'owner@example.com' };
      const row = { workspaceId, name: 'Channel', destination, digestFrom: rig.now(), ...values };
      const [{ id }] = await db.insert(channels).values(row).returning();
      const all = () => rowsOf(deliveries, deliveries.channelId, id, deliveries.position);
      return {
        id,
        row: async () => (await rowsOf(channels, channels.id, id, channels.id))[0],
        deliveries: all,
        /** The start of each subject, such as "Critical". */
        told: async () => (await all()).map(({ message }) => message.subject.split(':')[0]),
        /** The subjects of what was sent, once nothing is left to send. */
        async sent() {
          await until(async () => (await all()).every(({ state }) => state !== 'pending'), 'an empty queue');
          return (await all()).flatMap(({ state, message }) => (state === 'sent' ? message.subject : []));
        },
        reaches: (...states) =>
          until(
            async () => String((await all()).map(({ state }) => state)) === String(states),
            `deliveries ${states}`,
          ),
      };
    },
    /** Lets time pass and the worker do what it brings, which must include a check of these sites. */
    async pass(seconds, ...sites) {
      await rig.settle();
      rig.jump(seconds);
      const from = rig.now() - 1;
      await rig.settle();
      for (const site of sites) expect(+(await site.schedule()).checkedAt).toBeGreaterThanOrEqual(from);
    },
    async stop() {
      await worker?.stop(5);
      await Promise.all([smtp.close(), ...closers.map((close) => close())]);
    },
  };
  return rig;
}

/** A project of vitest.config.ts may ask for just one. */
const KINDS =
  { cheapest: DATABASE_KINDS.slice(-1), embedded: ['embedded'] }[inject('workerDatabase')] ?? DATABASE_KINDS;

/** Runs the tests on each database, each with a real worker, sites and SMTP server, and a clock that it can move. */
export function describeWorker(name, tests) {
  describe.each(KINDS)(`${name}, on %s`, (kind) => {
    const rig = {};
    const errors = [];
    let database, queue;
    beforeAll(async () => {
      database = await testDatabase(kind);
      queue = await startQueue(database, (error) => errors.push(error));
    });
    beforeEach(async () => {
      Object.assign(
        rig,
        createRig(database, queue, await startSmtp(), await addWorkspace(database.db), errors),
      );
      await rig.start();
    });
    afterEach(async () => {
      await rig.stop();
      await database.db.delete(schema.workspaces);
      await database.db.delete(schema.outage);
      await database.db.delete(schema.gaps);
      expect(errors.splice(0)).toEqual([]);
    });
    afterAll(async () => {
      await queue.stop();
      await database.close();
    });
    tests(rig);
  });
}
