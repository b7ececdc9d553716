import { accept, acknowledge, reopen, type Acting, type Action, type Refusal } from '@robotswatch/incidents';
import { and, eq } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { waitForSenders } from '../deliveries/enqueue.ts';
import { judgeAgain } from '../schedule/judge-again.ts';
import { incidents, sites } from '../schema/index.ts';
import { setIntent } from '../sites/launch.ts';
import { lockSites } from '../sites/lock.ts';
import type { Act } from '../sites/log.ts';
import { refreshState } from '../sites/state.ts';
import { applyUpdates } from './apply.ts';
import { othersOn } from './others.ts';

export type ActionResult = 'done' | 'not-found' | Refusal;

/** Has a policy decide for each of the incidents that are the workspace's, once no check can change them. */
function actOn(
  db: Db,
  workspaceId: string,
  ids: string[],
  { actor, now }: Act,
  policy: (acting: Acting) => Action,
): Promise<Map<string, ActionResult>> {
  return db.transaction(async (tx) => {
    const mine = and(anyOf(incidents.id, ids), eq(incidents.workspaceId, workspaceId));
    const siteIds = (await tx.select({ id: incidents.siteId }).from(incidents).where(mine)).map(
      ({ id }) => id,
    );
    const locked = new Map((await lockSites(tx, workspaceId, siteIds)).map((site) => [site.id, site]));
    const othersOf = await othersOn(tx, siteIds);

    const results = new Map<string, ActionResult>();
    for (const incident of await tx.select().from(incidents).where(mine)) {
      const site = locked.get(incident.siteId)!;
      const action = policy({ site, incident, others: othersOf(incident), now });
      results.set(incident.id, action.reason);
      if (action.reason !== 'done' || !action.update) continue;

      if (action.update.news) await waitForSenders(tx, [workspaceId]);
      await applyUpdates(tx, site, [action.update], { now, dueAt: now }, actor);
      if (action.site) await tx.update(sites).set(action.site).where(eq(sites.id, site.id));
      if (action.intent) {
        await tx.update(sites).set({ opensAt: null }).where(eq(sites.id, site.id));
        const why = `its opening was ${action.intent === 'open' ? 'accepted' : 'not intended after all'}`;
        await setIntent(tx, site, action.intent, why, { actor, now });
      }
      if (action.judge) await judgeAgain(tx, [site.id], action.judge === 'now' ? now : undefined);
    }
    await refreshState(tx, siteIds);
    return results;
  });
}

/** Returns the ids of those that are the workspace's, are open, and have not alerted since they were `seen`. */
export async function acknowledgeIncidents(
  db: Db,
  workspaceId: string,
  ids: string[],
  act: Act,
  seen?: Map<string, number>,
): Promise<string[]> {
  const results = await actOn(db, workspaceId, ids, act, (acting) =>
    acknowledge({ ...acting, seenAlerts: seen?.get(acting.incident.id) }),
  );
  return [...results].flatMap(([id, result]) => (result === 'done' ? id : []));
}

/** `seenAlerts` is the incident's `alerts` as the person saw it. */
export async function acceptIncident(
  db: Db,
  workspaceId: string,
  id: string,
  act: Act,
  seenAlerts?: number,
): Promise<ActionResult> {
  const results = await actOn(db, workspaceId, [id], act, (acting) => accept({ ...acting, seenAlerts }));
  return results.get(id) ?? 'not-found';
}

/** `seen` has each incident's `alerts` as the person saw it, by id. Those of other workspaces get no result. */
export function acceptIncidents(
  db: Db,
  workspaceId: string,
  seen: Map<string, number>,
  mayLaunch: boolean,
  act: Act,
): Promise<Map<string, ActionResult>> {
  return actOn(db, workspaceId, [...seen.keys()], act, (acting) =>
    accept({ ...acting, seenAlerts: seen.get(acting.incident.id), mayLaunch }),
  );
}

export async function reopenIncident(
  db: Db,
  workspaceId: string,
  id: string,
  act: Act,
): Promise<ActionResult> {
  return (await actOn(db, workspaceId, [id], act, reopen)).get(id) ?? 'not-found';
}
