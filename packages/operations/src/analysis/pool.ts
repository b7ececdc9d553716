// The threads on which the dashboard reads files, shared fairly between workspaces.
import { createFairQueue, type FairQueue } from '@robotswatch/db';
import type { Piscina } from 'piscina';
import { Refusal } from '../refusal.ts';
import type * as tasks from './tasks.ts';

type Tasks = typeof tasks;

/** One more than a workspace has lanes. */
const THREADS = 3;
const MOST_IN_LANE = 25;
const LONGEST_WAIT_MS = 30_000;
const TIMEOUT_MS = 60_000;

export interface AnalysisPool {
  threads: Piscina;
  turns: FairQueue;
}

/** `startThreads` runs tasks.ts, as it was built, on at most so many threads. */
export function createAnalysisPool(startThreads: (maxThreads: number) => Piscina): AnalysisPool {
  return { threads: startThreads(THREADS), turns: createFairQueue(THREADS, () => 1) };
}

const tooMany = (): Refusal =>
  new Refusal(
    'rate-limited',
    'Too many files of this workspace are waiting to be analysed. Try again shortly.',
    {
      retryAfterSeconds: 10,
    },
  );

/** On a busy machine a thread takes a second or more to start. An empty task starts one, if none is free. */
function keepThreadReady(threads: Piscina): void {
  const empty: Parameters<Tasks['summariseFile']>[0] = {
    bytes: new Uint8Array(),
    origin: 'https://example.com',
  };
  // A fault here will show in the next real task.
  threads.run(empty, { name: 'summariseFile' }).catch(() => {});
}

/**
 * Runs a task on a thread. A workspace has one lane for tests of a file and one for its pages, and a lane has one
 * thread at a time. The input is loaded when the turn comes, so a request that waits holds little.
 */
export async function analyse<Name extends keyof Tasks>(
  { analysisPool: { threads, turns }, workspaceId }: { analysisPool: AnalysisPool; workspaceId: string },
  name: Name,
  loadInput: () => Promise<Parameters<Tasks[Name]>[0]> | Parameters<Tasks[Name]>[0],
): Promise<ReturnType<Tasks[Name]>> {
  const lane = `${workspaceId} ${name === 'tryFile' ? 'tests' : 'pages'}`;
  if (turns.size(lane) >= MOST_IN_LANE) throw tooMany();
  const askedAt = performance.now();
  return turns.run(lane, async () => {
    if (performance.now() - askedAt > LONGEST_WAIT_MS) throw tooMany();
    const input = await loadInput();
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const running = threads.run(input, { name, signal });
    if (turns.size(lane) > 1) keepThreadReady(threads);
    return running.catch((error: unknown) => {
      if (!signal.aborted) throw error;
      throw new Refusal('unavailable', 'The file could not be read within a minute. Try again shortly.');
    });
  });
}
