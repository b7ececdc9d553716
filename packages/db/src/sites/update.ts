import { and, eq, isNotNull, not, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import { escalateOpenIncidents } from '../channels/escalations.ts';
import type { Db } from '../connection/database.ts';
import { rerouteAlerts } from '../deliveries/reroute.ts';
import { handOverAlerts } from '../incidents/others.ts';
import { judgeAgain } from '../schedule/judge-again.ts';
import { evidence, incidents, logEntries, schedule, sites } from '../schema/index.ts';
import { readPagesSoon } from '../evidence/due.ts';
import type { Site, SiteSettings } from './add.ts';
import { refreshBreaches } from './current-access.ts';
import { lockSchedules, lockSites } from './lock.ts';
import { logForSites, type Act } from './log.ts';
import { refreshState } from './state.ts';
import { lockTagWindows, planWindows } from './windows.ts';

export interface SiteEdit extends Partial<SiteSettings> {
  paused?: boolean;
}

/** Long enough for the check that resuming brings. */
const REMIND_AFTER_RESUMING_MS = 2 * 60_000;

export async function setPaused(tx: Db, ids: string[], paused: boolean, act: Act): Promise<void> {
  const dueAt = paused ? null : act.now;
  await tx.update(schedule).set({ dueAt }).where(anyOf(schedule.siteId, ids));
  await tx.update(evidence).set({ sitemapsDueAt: dueAt }).where(anyOf(evidence.siteId, ids));
  await tx.update(sites).set({ paused, awaitsMove: false }).where(anyOf(sites.id, ids));
  // A pause ends pages and escalations, so a critical that outlasts it is told again.
  if (!paused)
    await tx
      .update(incidents)
      .set({ remindAt: new Date(act.now.getTime() + REMIND_AFTER_RESUMING_MS) })
      .where(and(anyOf(incidents.siteId, ids), isNotNull(incidents.remindAt)));
  await logForSites(tx, ids, paused ? 'paused' : 'resumed', act);
  await refreshState(tx, ids);
}

/**
 * After some sites have been edited or removed. A new site that waits for one of their moves is resumed, unless an old
 * site is still watched that would tell when the move begins.
 */
export async function resumeNewSites(
  tx: Db,
  workspaceId: string,
  before: Pick<Site, 'id' | 'movedTo'>[],
  act: Act,
): Promise<void> {
  const origins = before.flatMap(({ movedTo }) => movedTo ?? []);
  if (origins.length === 0) return;
  const edited = before.map(({ id }) => id);
  const ids = await lockSchedules(
    tx,
    and(
      eq(sites.workspaceId, workspaceId),
      sites.awaitsMove,
      anyOf(sites.origin, origins),
      not(anyOf(sites.id, edited)),
      sql`not exists (select from sites mover where mover.workspace_id = sites.workspace_id
        and mover.moved_to = sites.origin and mover.intent = 'open' and not mover.paused)`,
    ),
  );
  if (ids.length > 0) await setPaused(tx, ids, false, act);
}

/** The log's words for what changed in a site. Empty if nothing did. */
type DescribeEdit = (before: Site, after: Site) => string;

/**
 * A setting can silence a site as surely as a snooze can, so the log says who changed which. Returns the ids
 * of the sites whose settings changed.
 */
async function logEdits(
  tx: Db,
  before: Site[],
  after: Site[],
  act: Act,
  describe: DescribeEdit,
): Promise<string[]> {
  const earlier = new Map(before.map((site) => [site.id, site]));
  const entries = after.flatMap((site) => {
    const old = earlier.get(site.id)!;
    const detail = describe(old, site);
    const intent = site.intent === old.intent ? null : site.intent;
    return detail
      ? { siteId: site.id, at: act.now, action: 'edited' as const, actor: act.actor, detail, intent }
      : [];
  });
  if (entries.length > 0) await tx.insert(logEntries).values(entries);
  return entries.map(({ siteId }) => siteId);
}

/** One statement for each distinct edit, which is most often the same for all. */
async function storeEdits(tx: Db, ids: string[], edits: SiteEdit[]): Promise<Site[]> {
  const groups = new Map<string, { edit: SiteEdit; ids: string[] }>();
  for (const [index, edit] of edits.entries()) {
    const key = JSON.stringify(edit);
    if (!groups.has(key)) groups.set(key, { edit, ids: [] });
    groups.get(key)!.ids.push(ids[index]!);
  }
  groups.delete('{}');
  for (const group of groups.values())
    await tx.update(sites).set(group.edit).where(anyOf(sites.id, group.ids));
  return tx.select().from(sites).where(anyOf(sites.id, ids));
}

/**
 * Edits those of the sites that are the workspace's, and says which changed. An edit that is a function is
 * worked out from each site while it is locked, and must name the same settings for each.
 */
export async function updateSites(
  db: Db,
  workspaceId: string,
  siteIds: string[],
  editOf: SiteEdit | ((site: Site) => SiteEdit),
  act: Act,
  describe?: DescribeEdit,
): Promise<{ id: string; changed: boolean }[]> {
  return db.transaction(async (tx) => {
    await lockTagWindows(tx, workspaceId, 'read');
    const before = await lockSites(tx, workspaceId, siteIds);
    const ids = before.map(({ id }) => id);
    const edits = before.map((site) => (typeof editOf === 'function' ? editOf(site) : editOf));
    if (edits[0]?.paused) await handOverAlerts(tx, workspaceId, ids, act.now);
    const after = await storeEdits(tx, ids, edits);
    const logged = new Set(describe && (await logEdits(tx, before, after, act, describe)));

    const [edit = {}] = edits;
    // Tags and windows only route and hold alerts, so they are no reason to judge a site again.
    const { paused, ...checkSettings } = { ...edit, tags: undefined, windows: undefined };
    if (paused !== undefined) {
      const switched = before.filter((site) => site.paused !== paused).map(({ id }) => id);
      await setPaused(tx, switched, paused, act);
    }
    if (Object.values(checkSettings).some((setting) => setting !== undefined))
      await judgeAgain(tx, ids, act.now);
    if (edit.tags || edit.windows) await planWindows(tx, after, act.now);
    if (edit.tags) await rerouteAlerts(tx, workspaceId, act.now, ids);
    if (edit.tags) await escalateOpenIncidents(tx, { siteIds: ids });
    if (edit.aiPolicy !== undefined || edit.intent) await refreshBreaches(tx, workspaceId, after);
    if (
      Object.values({ ...checkSettings, intervalSeconds: undefined }).some((setting) => setting !== undefined)
    )
      await readPagesSoon(tx, ids, act.now);
    return before.map((site) => ({ id: site.id, changed: logged.has(site.id) || paused === !site.paused }));
  });
}
