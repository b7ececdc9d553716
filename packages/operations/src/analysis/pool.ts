// The threads on which the dashboard reads files, shared fairly between workspaces.
import { createFairQueue, type FairQueue } from '@robotswatch/db';
import type { Piscina } from 'piscina';
import { Refusal } from '../refusal.ts';
import type * as tasks from './tasks.ts';

type Tasks = typeof tasks;

/** One more than a workspace has lanes. */
const THREADS = 3;
const MOST_IN_LANE = 25;
/** More tasks than this in a lane are a backlog. */
const FEW_IN_LANE = 4;
/** A third of a normal thread's share of a busy core. Outside Linux, it would apply to the whole process. */
const BACKLOG_NICENESS = process.platform === 'linux' ? 5 : 0;
const LONGEST_WAIT_MS = 30_000;
const TIMEOUT_MS = 60_000;

export interface AnalysisPool {
  threads: Piscina;
  /** For lanes with a backlog. They leave the warmed-up threads, and the processor, to those who ask for little. */
  backlogThreads: Piscina;
  turns: FairQueue;
}

/** `startThreads` runs tasks.ts, as it was built, with these options. */
export function createAnalysisPool(
  startThreads: (options: { maxThreads: number; niceIncrement?: number }) => Piscina,
): AnalysisPool {
  return {
    threads: startThreads({ maxThreads: THREADS }),
    backlogThreads: startThreads({ maxThreads: THREADS, niceIncrement: BACKLOG_NICENESS }),
    turns: createFairQueue(THREADS, () => 1),
  };
}

const tooMany = (): Refusal =>
  new Refusal(
    'rate-limited',
    'Too many files of this workspace are waiting to be analysed. Try again shortly.',
    {
      retryAfterSeconds: 10,
    },
  );

/**
 * Runs a task on a thread. A workspace has one lane for tests of a file and one for its pages, and a lane has one
 * thread at a time. The input is loaded when the turn comes, so a request that waits holds little.
 */
export async function analyse<Name extends keyof Tasks>(
  { analysisPool, workspaceId }: { analysisPool: AnalysisPool; workspaceId: string },
  name: Name,
  loadInput: () => Promise<Parameters<Tasks[Name]>[0]> | Parameters<Tasks[Name]>[0],
): Promise<ReturnType<Tasks[Name]>> {
  const { threads, backlogThreads, turns } = analysisPool;
  const lane = `${workspaceId} ${name === 'tryFile' ? 'tests' : 'pages'}`;
  if (turns.size(lane) >= MOST_IN_LANE) throw tooMany();
  const askedAt = performance.now();
  return turns.run(lane, async () => {
    if (performance.now() - askedAt > LONGEST_WAIT_MS) throw tooMany();
    const input = await loadInput();
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const pool = turns.size(lane) > FEW_IN_LANE ? backlogThreads : threads;
    return pool.run(input, { name, signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      throw new Refusal('unavailable', 'The file could not be read within a minute. Try again shortly.');
    });
  });
}
