import type { FairQueue } from '@robotswatch/db';

interface Waiter {
  /** When it fell due, in milliseconds. Null puts it ahead of those that have a time, and it is never turned away. */
  dueAt: number | null;
  bytes: number;
}

export interface Backlog {
  /** Runs a task when its turn comes, the longest overdue of a lane first. `busy` if the lane has no room for it. */
  run<Result>(lane: string, waiter: Waiter, task: () => Promise<Result>): Promise<Result | 'busy'>;
}

interface Entry extends Waiter {
  start(): Promise<void>;
  turnAway(): void;
}

/**
 * Keeps at most `mostBytes` waiting in each lane of a queue. A full lane turns away those that fell due last, even
 * if they came first. Otherwise sites that have had their turn would come round again and crowd out the rest.
 */
export function createBacklog(queue: FairQueue, mostBytes: number): Backlog {
  const lanes = new Map<string, Entry[]>();

  /** The queue gives a lane its turns, and each goes to whichever task is first by then. */
  function askForTurn(lane: string): void {
    void queue.run(lane, async () => {
      const waiting = lanes.get(lane);
      const first = waiting?.shift();
      if (waiting?.length === 0) lanes.delete(lane);
      await first?.start();
    });
  }

  function add(lane: string, entry: Entry): void {
    const waiting = [...(lanes.get(lane) ?? []), entry].sort((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0));
    let ahead = 0;
    const kept = waiting.filter(({ dueAt, bytes, turnAway }) => {
      const hasRoom = dueAt === null || ahead < mostBytes;
      ahead += bytes;
      if (!hasRoom) turnAway();
      return hasRoom;
    });
    lanes.set(lane, kept);
    // Otherwise it takes over the turn of one that was turned away.
    if (kept.length === waiting.length) askForTurn(lane);
  }

  return {
    run: (lane, waiter, task) =>
      new Promise((resolve, reject) =>
        add(lane, { ...waiter, start: () => task().then(resolve, reject), turnAway: () => resolve('busy') }),
      ),
  };
}
