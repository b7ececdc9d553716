import { setTimeout as sleep } from 'node:timers/promises';
import { finishUnchanged, type Lease, type Unchanged } from '@robotswatch/db/worker';
import type { Context } from '../context.ts';
import type { FetchedAnswer } from './fetch-answer.ts';
import { nextAt } from './store.ts';

const GATHER_MS = 250;
const SCHEDULED = { manual: false, recheckAt: null };

/** Nearly every check finds what the last one did. Those are stored many to a statement. */
export interface UnchangedChecks {
  add(lease: Lease, answer: FetchedAnswer): void;
}

export function createUnchangedChecks(context: Context): UnchangedChecks {
  let gathered: Unchanged[] = [];

  async function store(): Promise<void> {
    await sleep(GATHER_MS);
    const checks = gathered;
    gathered = [];
    await finishUnchanged(context.db, checks);
    context.metrics.checks.inc({ result: 'unchanged' }, checks.length);
  }

  return {
    add(lease, answer) {
      const checkedAt = context.now();
      gathered.push({
        lease,
        checkedAt,
        nextAt: nextAt(lease, answer, SCHEDULED, checkedAt),
        contact: !answer.noContact,
      });
      if (gathered.length === 1) void context.tasks.run('storing checks', store());
    },
  };
}
