import type { RequestListener, Server } from 'node:http';
import { renderMail } from '@robotswatch/channels';
import { backupStream, startQueue, type Database, type Queue } from '@robotswatch/db';
import { startThreads, type Threads } from '@robotswatch/db/threads';
import { startWorker } from '@robotswatch/worker';
import type { Logger } from 'pino';
import { connect } from '../database.ts';
import { DASHBOARD_BUILD, THREAD_FILE } from '../installation.ts';
import type { Settings } from '../settings.ts';
import type * as threadTasks from '../thread.ts';
import { createHealthCheck } from './health.ts';
import { closeServer, listen } from './listen.ts';
import { createLog } from './log.ts';
import { answerPlainly, withProbes } from './probes.ts';

/** Time for a check to time out once. Compose's stop_grace_period must be longer. */
const DRAIN_SECONDS = 20;

export type Role = 'serve' | 'web' | 'worker';

export interface Service {
  database: Database;
  queue: Queue;
  threads: Threads<typeof threadTasks>;
  log: Logger;
  /** Creates the first owner. Null once there is one, and in a worker. */
  setupLink: string | null;
  stop(): Promise<void>;
}

async function openDashboard(
  { publicUrl, smtpUrl, trustedProxies, crawlerRangesDir, provider }: Settings,
  parts: Pick<Service, 'database' | 'queue' | 'threads' | 'log'>,
): Promise<{ handler: RequestListener; setupLink: string | null }> {
  const { createDashboard } = await import('@robotswatch/web');
  return createDashboard({
    ...parts,
    publicUrl,
    trustedProxies,
    crawlerRangesDir,
    provider,
    buildDir: DASHBOARD_BUILD,
    mailConfigured: smtpUrl !== null,
    renderMail: (message) => renderMail(message, { publicUrl, unsubscribeUrl: null }),
    backup: () => backupStream(parts.database),
  });
}

/** A worker listens only if asked to, so that several can share a machine and one `.env`. */
function listenAs(
  role: Role,
  { host, port, workerPort }: Settings,
  handler: RequestListener,
): Promise<Server> | null {
  if (role !== 'worker') return listen(host, port, 'PORT', handler);
  return workerPort ? listen(host, workerPort, 'WORKER_PORT', handler) : null;
}

/** `now` is the worker's clock, which the demo sets back to make its history. */
export async function startService(role: Role, settings: Settings, now?: () => Date): Promise<Service> {
  const log = createLog(settings.logLevel);
  // Listening first tells of a busy port at once, and not after the database has started.
  let handler: RequestListener = (_, response) => answerPlainly(response, 503, 'robotswatch is starting.');
  const server = await listenAs(role, settings, (request, response) => handler(request, response));

  const database = await connect(settings);
  const queue = await startQueue(database, (err) => log.error({ err }, 'the queue failed'));
  const threads = startThreads<typeof threadTasks>(THREAD_FILE);
  const parts = { database, queue, threads, log };
  const dashboard = role === 'worker' ? null : await openDashboard(settings, parts);
  const worker = role === 'web' ? null : await startWorker({ ...parts, settings, now });
  handler = withProbes(
    {
      findFault: createHealthCheck(database.db, worker, log),
      metrics: worker?.metrics ?? null,
      metricsToken: settings.metricsToken,
    },
    dashboard?.handler ?? ((_, response) => answerPlainly(response, 404, 'This is a worker.')),
  );

  return {
    ...parts,
    setupLink: dashboard?.setupLink ?? null,
    async stop() {
      await Promise.all([worker?.stop(DRAIN_SECONDS), server && closeServer(server)]);
      await Promise.all([queue.stop(), threads.close()]);
      await database.close();
    },
  };
}
