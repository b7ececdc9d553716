import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';

/** The work under way in the background. */
export interface Tasks {
  /** Logs a failure and goes on: whatever was due is still due. */
  run(what: string, work: Promise<unknown>): Promise<void>;
  /** Gives a function that starts the work, unless it is still under way. */
  oneAtATime(what: string, work: () => Promise<unknown>): () => void;
  readonly count: number;
  /** True from the moment the worker is told to stop: start nothing new. */
  readonly draining: boolean;
  /** True once it has stopped waiting. A fetch that fails now says nothing about the site. */
  readonly abandoned: boolean;
  drain(seconds: number): Promise<void>;
}

export function createTasks(log: Logger): Tasks {
  const running = new Set<Promise<void>>();
  const tasks = {
    get count(): number {
      return running.size;
    },
    draining: false,
    abandoned: false,
    run(what: string, work: Promise<unknown>): Promise<void> {
      const task: Promise<void> = work.then(
        () => void running.delete(task),
        (err: unknown) => {
          running.delete(task);
          if (!tasks.abandoned) log.error({ err }, `${what} failed`);
        },
      );
      running.add(task);
      return task;
    },
    oneAtATime(what: string, work: () => Promise<unknown>): () => void {
      let busy = false;
      return () => {
        if (busy) return;
        busy = true;
        void tasks.run(what, work()).then(() => (busy = false));
      };
    },
    async drain(seconds: number): Promise<void> {
      tasks.draining = true;
      const deadline = performance.now() + seconds * 1000;
      while (running.size > 0 && performance.now() < deadline) await sleep(50);
      tasks.abandoned = true;
    },
  };
  return tasks;
}
