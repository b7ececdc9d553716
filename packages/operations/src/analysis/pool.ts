import { workspaceOf, type Lane, type Scope } from '@robotswatch/db';
import type { Threads } from '@robotswatch/db/threads';
import { Refusal } from '../refusal.ts';
import type * as tasks from './tasks.ts';

type Tasks = typeof tasks;

const MOST_IN_LANE = 25;
const LONGEST_WAIT_MS = 30_000;
const TIMEOUT_MS = 60_000;

const tooMany = (): Refusal =>
  new Refusal(
    'rate-limited',
    'Too many files of this workspace are waiting to be analysed. Try again shortly.',
    { retryAfterSeconds: 10 },
  );

/** Runs a task on a thread for someone who is waiting, and refuses it if it would take too long. */
export async function analyse<Name extends keyof Tasks>(
  { threads, scope }: { threads: Threads<Tasks>; scope: Scope },
  name: Name,
  loadInput: () => Promise<Parameters<Tasks[Name]>[0]> | Parameters<Tasks[Name]>[0],
): Promise<ReturnType<Tasks[Name]>> {
  const lane: Lane = { workspaceId: workspaceOf(scope), kind: name === 'tryFile' ? 'tests' : 'dashboard' };
  if (threads.size(lane) >= MOST_IN_LANE) throw tooMany();
  const askedAt = performance.now();
  const loadInTime = async () => {
    if (performance.now() - askedAt > LONGEST_WAIT_MS) throw tooMany();
    return loadInput();
  };
  try {
    return (await threads.run(lane, name, loadInTime, { timeoutMs: TIMEOUT_MS })) as ReturnType<Tasks[Name]>;
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) throw error;
    throw new Refusal('unavailable', 'The file could not be read within a minute. Try again shortly.');
  }
}
