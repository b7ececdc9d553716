// Makes a workspace's sites match a list. Only the list's own columns are touched, and an empty cell is the default.
import * as store from '@robotswatch/db';
import { counted } from '@robotswatch/robots';
import { z } from 'zod';
import { invalid } from '../refusal.ts';
import type { Mover } from '../sites/circles.ts';
import { editSites, refuseCircles, standsFor } from '../sites/moving.ts';
import { sitesMatching } from '../sites/selection.ts';
import { AI_PURPOSES } from '../sites/setting-values.ts';
import { CSV_COLUMNS, describeEdit, withDefaults, withLaunch } from '../sites/settings.ts';
import type { SiteList } from './read.ts';

const BATCH = 250;

export const planInput = {
  update: z
    .boolean()
    .default(false)
    .describe('Also change the sites that exist, in the columns that the list has.'),
  prune: z
    .boolean()
    .default(false)
    .describe('With `update`: remove the sites that are not listed, with their history.'),
};

export const planStep = z.object({
  action: z.enum(['add', 'change', 'remove']),
  origin: z.string(),
  detail: z.string().describe('For a change, the old and new values.'),
});

type PlanStep = z.output<typeof planStep>;
type Planned = PlanStep & { id?: string; edit?: store.SiteEdit };
export type PlanList = Pick<SiteList, 'sites' | 'columns' | 'rejected'>;

function editFor(stored: store.Site, listed: store.NewSite, columns: string[]): store.SiteEdit {
  const wanted = withDefaults(listed);
  const names = CSV_COLUMNS.filter(({ name }) => columns.includes(name)).map(({ setting }) => setting);
  const edit: store.SiteEdit = Object.fromEntries(names.map((name) => [name, wanted[name]]));
  if (edit.aiPolicy === undefined) return edit;
  // Each purpose has a column of its own.
  const stances = AI_PURPOSES.flatMap((purpose) => {
    const stance = (columns.includes(purpose.replace('-', '_')) ? wanted : stored).aiPolicy?.[purpose];
    return stance ? [[purpose, stance]] : [];
  });
  return { ...edit, aiPolicy: stances.length > 0 ? Object.fromEntries(stances) : null };
}

/** An export leaves out a launch date that has passed, and to import it again must not call that launch off. */
function keepsLaunch({ intent, opensAt }: store.Site, edit: store.SiteEdit): boolean {
  if (!opensAt || edit.opensAt === undefined) return false;
  if (edit.opensAt) return edit.opensAt.getTime() === opensAt.getTime();
  return opensAt <= new Date() && (edit.intent ?? intent) === intent;
}

/** What a row of the list makes of a site that exists. */
export function updateFor(stored: store.Site, listed: store.NewSite, columns: string[]): store.SiteEdit {
  const edit = editFor(stored, listed, columns);
  const { intent, opensAt } = stored;
  return keepsLaunch(stored, edit) ? { ...edit, intent, opensAt } : withLaunch(edit, stored);
}

export function checkPrune(
  { rejected }: PlanList,
  { update, prune }: { update: boolean; prune: boolean },
): void {
  if (prune && !update) throw invalid('prune', 'Pruning is part of an update, so ask for that too.');
  if (prune && rejected[0])
    throw invalid(
      'prune',
      `Nothing was changed. The list has ${counted(rejected.length, 'bad row')}, and pruning would remove any site in such a row. Line ${rejected[0].line}: ${rejected[0].reason}`,
    );
}

export async function planFor(
  db: store.Db,
  workspaceId: string,
  { sites, columns }: PlanList,
  prune: boolean,
): Promise<Planned[]> {
  const rows = new Map(sites.map((site) => [site.origin, site]));
  const unmatched = new Map(rows);
  const steps: Planned[] = [];
  const moves: Mover[] = [];
  const judgedAs = new Map<string, string | null>();
  function plan(stored: store.Site, listed: store.NewSite | undefined): void {
    const { id, origin } = stored;
    if (listed) unmatched.delete(listed.origin);
    const edit = listed && updateFor(stored, listed, columns);
    const detail = edit ? describeEdit(stored, { ...stored, ...edit }) : '';
    if (listed) moves.push({ ...stored, ...edit });
    else if (prune) judgedAs.set(origin, stored.twin);
    if (detail) steps.push({ action: 'change', origin, detail, id, edit });
    else if (!listed && prune) steps.push({ action: 'remove', origin, detail, id });
  }
  // A row with a site's twin is that site's only if no site has that very origin, so these go last.
  const byTwin: store.Site[] = [];
  for await (const batch of sitesMatching(db, workspaceId, {}))
    for (const stored of batch) {
      const row = rows.get(stored.twin ?? '');
      if (row && standsFor(row, stored, rows)) byTwin.push(stored);
      else plan(stored, rows.get(stored.origin));
    }
  for (const stored of byTwin) plan(stored, unmatched.get(stored.twin!));
  const added = [...unmatched.keys()].map((origin): Planned => ({ action: 'add', origin, detail: '' }));
  for (const site of unmatched.values()) moves.push(site);
  // The new site of a listed move is part of the list.
  const targets = new Set(moves.map(({ movedTo }) => movedTo));
  const isTarget = (origin: string): boolean =>
    targets.has(origin) || targets.has(judgedAs.get(origin) ?? origin);
  const kept = steps.filter(({ action, origin }) => action !== 'remove' || !isTarget(origin));
  const removed = kept.flatMap(({ action, origin }) => (action === 'remove' ? { origin } : []));
  await refuseCircles(db, workspaceId, [...moves, ...removed]);
  return [...added, ...kept.sort((a, b) => a.action.localeCompare(b.action))];
}

/** Makes the changes and removals, a batch at a time. If it is cut short, doing it again does the rest. */
export async function applyPlan(
  db: store.Db,
  workspaceId: string,
  steps: Planned[],
  actor: string | null,
): Promise<void> {
  for (let from = 0; from < steps.length; from += BATCH) {
    const batch = steps.slice(from, from + BATCH);
    const edits = new Map(batch.flatMap(({ id, edit }) => (edit ? [[id!, edit]] : [])));
    const removed = batch.flatMap(({ action, id }) => (action === 'remove' ? id! : []));
    if (edits.size > 0)
      await editSites(db, [...edits.keys()], ({ id }) => edits.get(id)!, {
        workspaceId,
        actor,
        listed: new Set(),
      });
    if (removed.length > 0) await store.removeSites(db, workspaceId, removed);
  }
}
