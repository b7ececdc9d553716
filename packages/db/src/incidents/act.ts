import { accept, acknowledge, reopen, type Acting, type Action, type Refusal } from '@robotswatch/incidents';
import { and, eq, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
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
import { onTwin, othersOn } from './others.ts';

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

/** The same faults on the twins of these incidents' sites, with their `alerts`, by id. */
async function onTwinsOf(db: Db, workspaceId: string, ids: string[]): Promise<Map<string, number>> {
  const judgedOrigin = sql`coalesce(${sites.twin}, ${sites.origin})`;
  const withSites = eq(sites.id, incidents.siteId);
  const origins = db
    .select({ judgedOrigin })
    .from(incidents)
    .innerJoin(sites, withSites)
    .where(anyOf(incidents.id, ids));
  const isSame = onTwin(anyOf(alias(incidents, 'other').id, ids));
  const rows = await db
    .select({ id: incidents.id, alerts: incidents.alerts })
    .from(incidents)
    .innerJoin(sites, withSites)
    .where(
      sql`incidents.workspace_id = ${workspaceId} and incidents.state = 'open' and acknowledged_at is null
        and case when ${judgedOrigin} in ${origins} then ${isSame} end`,
    );
  return new Map(rows.map(({ id, alerts }) => [id, alerts]));
}

/**
 * `seen` has incidents' `alerts` as the person saw them, by id. Those of other workspaces get no result. Of two
 * twins only one has paged, so to acknowledge either is to acknowledge both.
 */
export async function acknowledgeIncidents(
  db: Db,
  workspaceId: string,
  ids: string[],
  act: Act,
  seen = new Map<string, number | undefined>(),
): Promise<Map<string, ActionResult>> {
  const acknowledgeAs = (some: string[], alerts: typeof seen): Promise<Map<string, ActionResult>> =>
    actOn(db, workspaceId, some, act, (acting) =>
      acknowledge({ ...acting, seenAlerts: alerts.get(acting.incident.id) }),
    );
  const results = await acknowledgeAs(ids, seen);
  const done = [...results].flatMap(([id, result]) => (result === 'done' ? id : []));
  const twins = await onTwinsOf(db, workspaceId, done);
  const others = [...twins.keys()].filter((id) => !results.has(id));
  if (others.length > 0) await acknowledgeAs(others, twins);
  return results;
}

/** `seenAlerts` is the incident's `alerts` as the person saw it. */
type ActionOnOne = (
  db: Db,
  workspaceId: string,
  id: string,
  act: Act,
  seenAlerts?: number,
) => Promise<ActionResult>;

function onOne(policy: (acting: Acting) => Action): ActionOnOne {
  return async (db, workspaceId, id, act, seenAlerts) => {
    const results = await actOn(db, workspaceId, [id], act, (acting) => policy({ ...acting, seenAlerts }));
    return results.get(id) ?? 'not-found';
  };
}

export const acceptIncident = onOne(accept);
export const reopenIncident = onOne(reopen);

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
