// Adds and edits sites together with what their moves bring about: the checks, and the watch on the new site.
import * as store from '@robotswatch/db';
import { mayGetHeadersOf } from '@robotswatch/robots';
import { invalid } from '../refusal.ts';
import { movesProblem, type Mover } from './circles.ts';
import { describeEdit, withDefaults } from './settings.ts';

interface Work {
  workspaceId: string;
  actor: string | null;
  /** For a part of an import, which has been checked as a whole: the origins that it adds with settings of their own. */
  listed?: ReadonlySet<string>;
}

export async function refuseCircles(db: store.Db, workspaceId: string, wanted: Mover[]): Promise<void> {
  if (!wanted.some(({ movedTo }) => movedTo)) return;
  const problem = movesProblem(wanted, await store.listMoves(db, workspaceId));
  if (problem) throw invalid('movedTo', problem);
}

/** A new site that the workspace has already is left as it is. */
async function watchNewSites(tx: store.Db, moved: store.Site[], work: Work, now: Date): Promise<void> {
  const { workspaceId, actor, listed } = work;
  if (!listed) await refuseCircles(tx, workspaceId, moved);
  for (const old of moved) {
    const origin = old.movedTo;
    if (!origin || listed?.has(origin)) continue;
    if ((await store.sitesKnownAs(tx, workspaceId, [origin])).length > 0) continue;
    const headers = mayGetHeadersOf(new URL(old.origin), new URL(origin)) ? old.headers : {};
    // Before a move its new site is often closed, or not there yet. That is no fault while the old one is live.
    const waits = old.intent === 'open' && !old.paused && old.state !== 'critical';
    const site = withDefaults({ ...old, origin, headers, movedTo: null });
    await store.addNewSite(tx, old, site, waits, { actor, now });
  }
}

/** Whether an address means the site that redirects to it. It is a site apart if that is listed too, or is where it moves. */
export function standsFor(
  wanted: Mover,
  site: Pick<store.Site, 'origin' | 'twin'>,
  listed?: { has(origin: string): boolean },
): boolean {
  return site.twin === wanted.origin && wanted.movedTo !== site.origin && !listed?.has(site.origin);
}

/** For each of these origins that is watched: the site that has it, or else one that it stands for. */
export async function watchedAs(
  db: store.Db,
  scope: store.Scope,
  wanted: Mover[],
  listed?: ReadonlySet<string>,
): Promise<Map<string, Pick<store.Site, 'id' | 'origin'>>> {
  const known = await store.sitesKnownAs(
    db,
    scope,
    wanted.map(({ origin }) => origin),
  );
  return new Map(
    wanted.flatMap((each) => {
      const site =
        known.find(({ origin }) => origin === each.origin) ??
        known.find((site) => standsFor(each, site, listed));
      return site ? [[each.origin, site]] : [];
    }),
  );
}

export function addSites(db: store.Db, sites: store.NewSite[], work: Work): Promise<store.Site[]> {
  return db.transaction(async (tx) => {
    if (sites.some(({ movedTo }) => movedTo)) await store.lockMoves(tx, work.workspaceId);
    const watched = await watchedAs(tx, work.workspaceId, sites, work.listed);
    const fresh = sites.filter(({ origin }) => !watched.has(origin));
    const added = await store.addSites(tx, work.workspaceId, fresh.map(withDefaults));
    await watchNewSites(tx, added, work, new Date());
    return added;
  });
}

export function editSites(
  db: store.Db,
  ids: string[],
  editOf: (site: store.Site) => store.SiteEdit,
  work: Work,
): ReturnType<typeof store.updateSites> {
  const { workspaceId, actor } = work;
  const act = { actor, now: new Date() };
  return db.transaction(async (tx) => {
    await store.lockMoves(tx, workspaceId);
    const [all, before]: [store.Site[], store.Site[]] = [[], []];
    const notingMoves = (site: store.Site): store.SiteEdit => {
      const edit = editOf(site);
      all.push(site);
      if (edit.movedTo !== undefined && edit.movedTo !== site.movedTo) before.push(site);
      return edit;
    };
    const edited = await store.updateSites(tx, workspaceId, ids, notingMoves, act, describeEdit);

    const moved: store.Site[] = [];
    for (const { id, movedTo: was } of before) {
      const site = (await store.findSite(tx, workspaceId, id, act.now))!;
      await store.restartMove(tx, site, was, act);
      moved.push(site);
    }
    await watchNewSites(tx, moved, work, act.now);
    await store.resumeNewSites(tx, workspaceId, all, act);
    return edited;
  });
}
