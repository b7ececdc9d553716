import { recheckWorkspace, wantsEveryChange, type Outbox } from '@robotswatch/db/worker';
import type { Decision, IncidentKind } from '@robotswatch/incidents';
import { outboxGrouped, type Context } from '../context.ts';

const RECHECK_REST_MS = 60_000;
/** The longest that an outage's alert waits for those of other sites. */
const LONGEST_WAIT_MS = 30_000;

/** Gets the sites of a workspace that have one fault into one message. */
export interface Grouping {
  /** When a check's alerts are due. An outage's waits for the workspace's others that are about to be believed. */
  outboxFor(workspaceId: string, decision: Decision, now: Date): Outbox;
  /** After news that other sites may share, checks them at once. `tookMs` is how long the check did. */
  afterCheck(workspaceId: string, decision: Decision, tookMs: number): Promise<void>;
}

const opens = ({ updates }: Decision, kind?: string): boolean =>
  updates.some(
    ({ reason, edit }) => (reason === 'opened' || reason === 'reopened') && (kind ?? edit.kind) === edit.kind,
  );

export function createGrouping(context: Context): Grouping {
  const recheckedAt = new Map<string, number>();
  const lastOutageDueAt = new Map<string, number>();
  const groups = context.settings.alertGroupSeconds > 0;

  /** Each occasion rests by itself, so that a harmless change never delays the search for a shared block. */
  async function recheck(workspaceId: string, occasion: string, kinds?: IncidentKind[]): Promise<void> {
    const [key, now] = [`${workspaceId} ${occasion}`, context.now()];
    if (Math.abs(now.getTime() - (recheckedAt.get(key) ?? Infinity)) < RECHECK_REST_MS) return;
    recheckedAt.set(key, now.getTime());
    await recheckWorkspace(context.db, workspaceId, now, kinds);
  }

  return {
    outboxFor(workspaceId, decision, now) {
      const outbox = outboxGrouped(context, now);
      if (!groups || !opens(decision, 'unreachable')) return outbox;
      const others = Math.min(lastOutageDueAt.get(workspaceId) ?? 0, now.getTime() + LONGEST_WAIT_MS);
      return others > now.getTime() ? { ...outboxGrouped(context, new Date(others)), now } : outbox;
    },

    async afterCheck(workspaceId, decision, tookMs) {
      const { reason, recheckAt, versions } = decision;
      if (reason === 'too-soon' && recheckAt) lastOutageDueAt.set(workspaceId, recheckAt.getTime() + tookMs);
      if (!groups) return;
      const repaired = decision.updates.flatMap(({ news }) =>
        news?.entry.event === 'resolved' ? news.entry.kind! : [],
      );
      const alerts = opens(decision) || decision.updates.some(({ reason }) => reason === 'worsened');
      if (reason === 'too-soon' || ((alerts || decision.launch.entry) && versions.length > 0))
        await recheck(workspaceId, 'alert');
      else if (repaired.length > 0) await recheck(workspaceId, 'repair', repaired);
      else if (decision.change && (await wantsEveryChange(context.db, workspaceId)))
        await recheck(workspaceId, 'change');
    },
  };
}
