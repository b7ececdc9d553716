// A site that moves and the site that it moves to are linked by the origin in `movedTo`, and by nothing else.
import { isExplainedByMove, type Decision } from '@robotswatch/incidents';
import { and, eq, inArray, isNotNull, isNull, or, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { acceptIncident } from '../incidents/act.ts';
import { judgeAgain } from '../schedule/judge-again.ts';
import { incidents, schedule, sites } from '../schema/index.ts';
import { addSites, type NewSite, type Site } from './add.ts';
import { logForSites, type Act } from './log.ts';
import { removeSites } from './remove.ts';
import { setPaused } from './update.ts';
import { inScope, type Scope } from './scope.ts';

export type SiteMove = Pick<Site, 'id' | 'name' | 'origin' | 'twin' | 'movedTo' | 'moveBegunAt'>;

const { id, name, origin, twin, movedTo, moveBegunAt } = sites;
const MOVE = { id, name, origin, twin, movedTo, moveBegunAt };

/** Two edits that each close half of a circle must not pass each other. It is taken before any site is locked. */
export async function lockMoves(tx: Db, workspaceId: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${`moves ${workspaceId}`}, 0))`);
}

/** With `to`, only those that move to one of these origins. */
export function listMoves(db: Db, scope: Scope, to?: string[]): Promise<SiteMove[]> {
  return db
    .select(MOVE)
    .from(sites)
    .where(and(inScope(scope), isNotNull(movedTo), to && inArray(movedTo, to)))
    .orderBy(origin);
}

/** Adds the new site of a move, with the old one's uploaded list. One that `waits` is paused until the move begins. */
export async function addNewSite(tx: Db, old: Site, site: NewSite, waits: boolean, act: Act): Promise<void> {
  const [added] = await addSites(tx, old.workspaceId, [site]);
  if (!added) return;
  await tx.execute(sql`
    update evidence set (list, list_summary) = (select list, list_summary from evidence where site_id = ${old.id})
    where site_id = ${added.id}`);
  await logForSites(tx, [added.id], 'edited', act, `Added as the new address of \`${old.origin}\`.`);
  if (!waits) return;
  await setPaused(tx, [added.id], true, act);
  await tx.update(sites).set({ awaitsMove: true }).where(eq(id, added.id));
}

/** For a locked site whose `movedTo` has just been changed from `was`. */
export async function restartMove(tx: Db, site: Site, was: string | null, act: Act): Promise<void> {
  const { workspaceId } = site;
  // A twin that the site moves to is no longer judged in its place.
  const kept = site.twin === site.movedTo ? null : site.twin;
  await tx.update(sites).set({ moveBegunAt: null, twin: kept }).where(eq(id, site.id));

  const open = await tx
    .select({ id: incidents.id, kind: incidents.kind, report: incidents.report })
    .from(incidents)
    .where(and(eq(incidents.siteId, site.id), eq(incidents.state, 'open')));
  for (const incident of open)
    if (site.movedTo && isExplainedByMove(incident, site.movedTo))
      await acceptIncident(tx, workspaceId, incident.id, act);

  // The URLs of a site that moved here may now go straight on.
  const earlier = await listMoves(tx, workspaceId, [site.origin, site.twin ?? site.origin]);
  if (earlier.length > 0)
    await judgeAgain(
      tx,
      earlier.map((each) => each.id),
      act.now,
    );

  // What was added for a move that never began, and has never been looked at, goes with it.
  if (was === null || (await listMoves(tx, workspaceId, [was])).length > 0) return;
  const unused = await tx
    .select({ id })
    .from(sites)
    .where(
      and(
        eq(sites.workspaceId, workspaceId),
        eq(origin, was),
        sites.awaitsMove,
        isNull(sites.latestVersion),
        isNull(movedTo),
      ),
    );
  if (unused[0]) await removeSites(tx, workspaceId, [unused[0].id]);
}

/** A check holds its own site, so it passes over any that it would have to wait for. */
async function lockFree(tx: Db, { workspaceId }: Site, which: SQL | undefined): Promise<string[]> {
  const rows = await tx
    .select({ id })
    .from(schedule)
    .innerJoin(sites, eq(id, schedule.siteId))
    .where(and(eq(sites.workspaceId, workspaceId), which))
    .for('update', { of: schedule, skipLocked: true });
  return rows.map((row) => row.id);
}

/**
 * After a check of a held site. Its new site is resumed once the move has begun or broken. When either site has news,
 * the other is looked at, so that neither is shown as healthy for a fault that they share.
 */
export async function keepMoveInStep(tx: Db, site: Site, decision: Decision, now: Date): Promise<void> {
  const newSite =
    site.movedTo === null
      ? undefined
      : or(eq(origin, site.movedTo), eq(sql`coalesce(twin, origin)`, site.movedTo));
  const news = decision.updates.flatMap((update) => update.news?.entry.kind ?? []);
  if (newSite && (decision.site.moveBegunAt || news.includes('move-broken'))) {
    const waiting = await lockFree(tx, site, and(newSite, sites.awaitsMove));
    if (waiting.length > 0) await setPaused(tx, waiting, false, { actor: null, now });
  }
  if (news.length === 0) return;
  const oldSites = and(inArray(movedTo, [site.origin, site.twin ?? site.origin]), isNotNull(moveBegunAt));
  const others = await lockFree(tx, site, and(or(newSite, oldSites), eq(sites.paused, false)));
  if (others.length === 0) return;
  await tx.update(schedule).set({ dueAt: now, pagesDueAt: now }).where(anyOf(schedule.siteId, others));
}
