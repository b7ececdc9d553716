import { createFairQueue } from '@robotswatch/db';
import type { PackedSituation } from '@robotswatch/db/surveyed';
import { sizeOfSituation, type Lease } from '@robotswatch/db/worker';
import type { Answer, Archived, Archiving, Check, judge } from '@robotswatch/incidents';
import { Piscina } from 'piscina';
import { createBacklog } from './backlog.ts';

export type Judgement = ReturnType<typeof judge>;
export type PackedCheck = Omit<Check, 'situation'> & { situation: PackedSituation };

export interface Judge {
  /**
   * Runs `use` when a check's turn comes. It is then that the check loads its site, so one that waits holds
   * little. `busy` if its lane is full: the rest of a backlog waits in the schedule, where it holds nothing.
   */
  inTurn<Result>(
    check: Pick<Lease, 'workspaceId' | 'dueAt'> & { answers: Answer[]; size: Size; manual: boolean },
    use: (judge: (check: PackedCheck) => Promise<Judgement>) => Promise<Result>,
  ): Promise<Result | 'busy'>;
  describeArchived(archiving: Archiving): Promise<Archived>;
  close(): Promise<void>;
}

type Size = NonNullable<Awaited<ReturnType<typeof sizeOfSituation>>>;

const LARGE_BYTES = 32 * 1024;
const MANY_URLS = 2000;
/** One more than a workspace has lanes. */
const THREADS = 4;
/** How many sites are in memory at once. The next is loaded while one is judged. */
const MOST_LOADED = 16;
const SMALL = 'small';
/** How much of fetched files may be waiting to be judged in one lane. */
const MOST_BYTES_WAITING = 128 * 1024 * 1024;

/**
 * Judges on other threads, since a file can be built to take seconds. A workspace has a lane each for large files,
 * sites with many URLs and the rest, and a lane has one thread at a time. So slow work delays only its like.
 */
export function createJudge(threadFile: URL): Judge {
  const threads = new Piscina({
    filename: threadFile.href,
    name: 'judge',
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 300_000,
  });
  const loaded = createFairQueue(MOST_LOADED, (lane) => (lane.endsWith(SMALL) ? MOST_LOADED / 2 : 2));
  const backlog = createBacklog(loaded, MOST_BYTES_WAITING);
  const turns = createFairQueue(THREADS, () => 1);

  return {
    inTurn({ workspaceId, dueAt, answers, size, manual }, use) {
      const fileBytes = Math.max(...answers.map(({ body }) => body.length));
      const isLarge = Math.max(fileBytes, size.fileBytes) > LARGE_BYTES;
      const lane = `${workspaceId} ${isLarge ? 'large file' : size.urls > MANY_URLS ? 'many URLs' : SMALL}`;
      // A check that has been confirmed goes first, or the first alert would wait for every site to be looked at.
      const urgent = manual || answers.length > 1;
      const waiter = { dueAt: urgent ? null : Number(dueAt), bytes: fileBytes };
      return backlog.run(lane, waiter, () => use((check) => turns.run(lane, () => threads.run(check))));
    },
    describeArchived: (archiving) =>
      turns.run('archive', () => threads.run(archiving, { name: 'describeArchived' })),
    close: () => threads.destroy(),
  };
}
