import { sql } from 'drizzle-orm';
import { fromDrizzle, PgBoss } from 'pg-boss';
import type { Database, Db } from '../connection/database.ts';
import { schemaProblem } from '../connection/failure.ts';
import { PlainError } from '../plain-error.ts';
import type { Jobs, Reply, Request, Requests } from './jobs.ts';
import { createReplyWatch, jobs as jobTable } from './replies.ts';

type QueueName = keyof Jobs | 'requests' | 'replies';

const QUEUES: QueueName[] = ['checks', 'surveys', 'deliveries', 'archive', 'requests', 'replies'];
const QUEUE_OPTIONS = {
  notify: true,
  retryLimit: 0,
  expireInSeconds: 60,
  retentionSeconds: 300,
  deleteAfterSeconds: 30,
};
/** A notification wakes a worker for each job, so the slower polling only makes up for one that was lost. */
const POLLING = { pollingIntervalSeconds: 0.5, notifyPollingIntervalSeconds: 5, burstWhenBatchFull: true };

/** pg-boss's upkeep is some fifty statements. It only clears old jobs away, since lost work falls due again by itself. */
const UPKEEP_SECONDS = 300;

export interface Queue {
  /** Commits with `tx`. */
  send<Name extends keyof Jobs>(tx: Db, name: Name, jobs: Jobs[Name][]): Promise<void>;
  /** No more jobs of that name are taken until `handle` resolves. */
  work<Name extends keyof Jobs>(
    name: Name,
    batchSize: number,
    handle: (jobs: Jobs[Name][]) => Promise<void>,
  ): Promise<void>;
  /** Has a worker do something, and waits for its reply. */
  ask<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name]['input'],
    timeoutSeconds: number,
  ): Promise<Reply<Requests[Name]['output']>>;
  /** `take` must not wait for the work: it calls `reply` when that is done. */
  takeRequests(
    take: (request: Request, reply: (reply: Reply<object>) => Promise<void>) => void,
  ): Promise<void>;
  /** Jobs that no worker has taken yet. */
  depth(name: keyof Jobs): Promise<number>;
  stopTaking(): Promise<void>;
  stop(): Promise<void>;
}

export async function startQueue(database: Database, onError: (error: Error) => void): Promise<Queue> {
  const boss = new PgBoss({
    ...database.queueConnection,
    useListenNotify: true,
    schedule: false,
    registerInstance: false,
    superviseIntervalSeconds: UPKEEP_SECONDS,
    maintenanceIntervalSeconds: UPKEEP_SECONDS,
  });
  boss.on('error', onError);
  await boss.start().catch((cause: unknown) => {
    throw new PlainError(`The job queue could not start: ${schemaProblem(cause)}.`, { cause });
  });
  for (const name of QUEUES) await boss.createQueue(name, QUEUE_OPTIONS);
  const replyTo = createReplyWatch(database.db);

  return {
    async send(tx, name, jobs) {
      if (jobs.length === 0) return;
      const rows = jobs.map((data) => ({ data }));
      await boss.insert(name, rows, { db: fromDrizzle(tx, sql) });
    },
    async work(name, batchSize, handle) {
      await boss.work<Jobs[typeof name]>(name, { ...POLLING, batchSize }, (jobs) =>
        handle(jobs.map(({ data }) => data)).catch(onError),
      );
    },
    async ask(name, input, timeoutSeconds) {
      const id = (await boss.send('requests', { name, input }, { retentionSeconds: timeoutSeconds }))!;
      const reply = await replyTo(id, timeoutSeconds);
      // It may hold a secret link, and one that has timed out must not be taken later.
      await boss.deleteJob('requests', id);
      return reply as Reply<Requests[typeof name]['output']>;
    },
    async takeRequests(take) {
      await boss.work<Request>('requests', { ...POLLING, batchSize: 20 }, async (jobs) => {
        for (const { id, data } of jobs)
          take(data, async (reply) => void (await boss.send('replies', reply, { id, retentionSeconds: 60 })));
      });
    },
    // No worker takes a job that was made before the clock was set back.
    depth: (name) =>
      database.db.$count(jobTable, sql`name = ${name} and state < 'active' and start_after <= now()`),
    async stopTaking() {
      await Promise.all(QUEUES.map((name) => boss.offWork(name, { wait: false })));
    },
    stop: () => boss.stop({ timeout: 5000 }),
  };
}
