// tick > queue > check (checks/check.ts) > queue > send > record (deliveries/deliver.ts)
import { vacuum } from '@robotswatch/db/worker';
import type { Registry } from 'prom-client';
import { createImporter } from './archive/importer.ts';
import { createConnectivity } from './checks/connectivity.ts';
import { createChecks } from './checks/runner.ts';
import { closeContext, createContext, type WorkerOptions } from './create-context.ts';
import { createDeliverer } from './deliveries/deliver.ts';
import { answerRequest } from './requests.ts';
import { createSurveyor } from './surveys/survey.ts';
import { createEnqueuer } from './upkeep/enqueue-due.ts';
import { createProgress } from './upkeep/health.ts';
import { beat } from './upkeep/heartbeat.ts';
import { startTicks } from './upkeep/ticks.ts';
import { tidy } from './upkeep/tidy.ts';

export type { Judgement, PackedCheck } from './checks/judging.ts';
export type { WorkerSettings } from './context.ts';

export interface Worker {
  metrics: Registry;
  /** True if checks are overdue, and no worker has stored one for minutes. */
  isStalled(): boolean;
  /** True while any work is under way. */
  isBusy(): boolean;
  /** Lets the work under way finish for up to `seconds`, and hands back the rest. */
  stop(seconds: number): Promise<void>;
}

export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const context = createContext(options);
  const { database, queue, tasks, settings } = context;
  const connectivity = createConnectivity(context);
  const checks = createChecks(context, connectivity);
  const surveyor = createSurveyor(context);
  const deliverer = createDeliverer(context);
  const importer = createImporter(context);

  await queue.work('checks', 2, checks.take);
  await queue.work('surveys', 2, surveyor.take);
  await queue.work('deliveries', 100, async (jobs) =>
    jobs.forEach(({ channelId }) => deliverer.wake(channelId)),
  );
  await queue.work('archive', 100, async () => importer.wake());
  await queue.takeRequests((request, reply) => {
    const answered = answerRequest(context, checks, request).then(
      (output) => reply({ outcome: 'answered', output }),
      (error: unknown) => reply({ outcome: 'failed' }).then(() => Promise.reject(error)),
    );
    void tasks.run(request.name, answered);
  });

  const progress = createProgress(context);
  const enqueueDue = createEnqueuer(context, { checks, surveyor, connectivity });
  const stopTicks = startTicks(tasks, [
    { what: 'finding due work', when: '* * * * * *', run: enqueueDue },
    { what: 'watching progress', when: '*/15 * * * * *', run: progress.observe },
    { what: 'the heartbeat', when: '*/30 * * * * *', run: () => beat(context, progress) },
    { what: 'vacuuming', when: '20 * * * * *', run: () => vacuum(database, 'busy') },
    { what: 'tidying', when: '40 17 * * * *', run: () => tidy(context) },
  ]);
  // Not a tick: leases must be renewed through a drain too.
  const renewing = setInterval(
    tasks.oneAtATime('renewing leases', () =>
      Promise.all([checks.renew(), deliverer.renew(), importer.renew()]),
    ),
    (settings.leaseSeconds * 1000) / 3,
  );

  return {
    metrics: context.metrics.registry,
    isStalled: progress.isStalled,
    isBusy: () => tasks.count > 0,
    async stop(seconds) {
      await stopTicks();
      await queue.stopTaking();
      importer.stop();
      await tasks.drain(seconds);
      clearInterval(renewing);
      await tasks.run('handing back checks', checks.release());
      await closeContext(context);
    },
  };
}
