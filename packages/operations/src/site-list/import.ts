import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Db, NewSite } from '@robotswatch/db';
import { z } from 'zod';
import { chooseWorkspace, workspaceChoice } from '../account/operator.ts';
import { fileContent, streamOf } from '../fields.ts';
import { operation } from '../operation.ts';
import { invalid } from '../refusal.ts';
import { addSites, refuseCircles, watchedAs } from '../sites/moving.ts';
import { redacted, settingsOutput, withDefaults } from '../sites/settings.ts';
import { applyPlan, checkPrune, planFor, planInput, planStep, type PlanList } from './plan.ts';
import { readSiteList, type SiteList } from './read.ts';

/** The embedded database holds up the whole process while it works, so each batch is kept short. */
const BATCH = 50;

export interface ImportProgress {
  done: number;
  added: number;
  total: number;
}

/** Adds sites a batch at a time, reporting progress. If it is cut short, doing it again adds the rest. */
async function* inBatches(
  db: Db,
  workspaceId: string,
  sites: NewSite[],
  actor: string | null,
): AsyncGenerator<ImportProgress> {
  const listed = new Set(sites.map(({ origin }) => origin));
  const total = sites.length;
  yield { done: 0, added: 0, total };
  let added = 0;
  for (let from = 0; from < sites.length; from += BATCH) {
    const batch = sites.slice(from, from + BATCH);
    added += (await addSites(db, batch, { workspaceId, actor, listed })).length;
    yield { done: from + batch.length, added, total };
    await yieldToEventLoop();
  }
}

/** The origins among them that the workspace has already. */
async function alreadyWatched(db: Db, workspaceId: string, sites: NewSite[]): Promise<Set<string>> {
  const [watched, listed] = [new Set<string>(), new Set(sites.map(({ origin }) => origin))];
  for (let from = 0; from < sites.length; from += BATCH) {
    const batch = sites.slice(from, from + BATCH);
    for (const origin of (await watchedAs(db, workspaceId, batch, listed)).keys()) watched.add(origin);
    await yieldToEventLoop();
  }
  return watched;
}

/** Before the first is added, refuses moves that would make a circle with those of the workspace. */
async function storeSites(
  db: Db,
  workspaceId: string,
  sites: NewSite[],
  actor: string | null,
): Promise<AsyncGenerator<ImportProgress>> {
  const moving = sites.filter(({ movedTo }) => movedTo);
  const watched = await alreadyWatched(db, workspaceId, moving);
  await refuseCircles(
    db,
    workspaceId,
    moving.filter(({ origin }) => !watched.has(origin)),
  );
  return inBatches(db, workspaceId, sites, actor);
}

const MOST_PREVIEWED = 100;

const text = fileContent('One domain or URL a line, or CSV with a header.');

const rowNotes = z.array(z.object({ line: z.int(), value: z.string(), reason: z.string() }));

const report = z.object({
  added: z.int().describe('In a dry run, how many would be.'),
  existing: z.int().describe('Watched already. Without `update`, they are left as they are.'),
  plan: z
    .array(planStep)
    .describe('With `update`: each site that is added, changed or removed, or in a dry run would be.'),
  duplicates: z.int(),
  ignoredColumns: z.array(z.string()),
  notes: z.array(z.string()).describe('About the file as a whole.'),
  rejected: rowNotes,
  warnings: rowNotes.describe('Rows that are taken, with a setting that may not be what was meant.'),
  preview: z
    .array(z.object({ origin: z.string(), ...settingsOutput.shape }))
    .describe(`In a dry run, the first ${MOST_PREVIEWED} that would be added.`),
});

export type ImportReport = z.output<typeof report>;

async function read(list: Buffer): Promise<SiteList> {
  const reading = await readSiteList(list);
  if (reading.outcome === 'refused') throw invalid('text', reading.reason);
  return reading;
}

export const importSites = operation({
  summary: 'Add sites from a list or CSV',
  description: 'The good rows go in, and each bad one is named with its reason.',
  role: 'editor',
  input: z.object({ text, dryRun: z.boolean().default(false), ...planInput }),
  output: report,
  async handle({ db, workspaceId, user }, { text, dryRun, ...how }) {
    const list = await read(text);
    const { sites } = list;
    checkPrune(list, how);
    const plan = how.update ? await planFor(db, workspaceId, list, how.prune) : [];
    if (dryRun) {
      const watched = await alreadyWatched(db, workspaceId, sites);
      const fresh = sites.filter(({ origin }) => !watched.has(origin));
      if (!how.update) await refuseCircles(db, workspaceId, fresh);
      return {
        ...list,
        plan,
        added: fresh.length,
        existing: watched.size,
        preview: fresh.slice(0, MOST_PREVIEWED).map(withDefaults).map(redacted),
      };
    }
    let added = 0;
    for await (const progress of await storeSites(db, workspaceId, sites, user.email)) added = progress.added;
    await applyPlan(db, workspaceId, plan, user.email);
    return { ...list, plan, added, existing: sites.length - added, preview: [] };
  },
});

export const importSitesWithProgress = operation({
  summary: 'Add sites from a list or CSV, with progress',
  role: 'editor',
  input: z.object({ text }),
  output: streamOf<ImportProgress>(),
  handle: async ({ db, workspaceId, user }, { text }) =>
    storeSites(db, workspaceId, (await read(text)).sites, user.email),
});

export const addListedSites = operation({
  summary: 'Add the sites that `readSiteList` has read and checked, with progress',
  role: 'operator',
  input: z.object({ sites: z.array(z.custom<NewSite>()), workspace: workspaceChoice }),
  output: streamOf<ImportProgress>(),
  handle: async ({ db }, { sites, workspace }) =>
    storeSites(db, await chooseWorkspace(db, workspace), sites, null),
});

export const updateListedSites = operation({
  summary:
    'Plan, and then make, the changes and removals that a list asks for. `addListedSites` adds the rest',
  role: 'operator',
  input: z.object({
    list: z.custom<PlanList>(),
    workspace: workspaceChoice,
    dryRun: z.boolean(),
    ...planInput,
  }),
  output: z.object({ plan: z.array(planStep) }),
  async handle({ db }, { list, workspace, dryRun, ...how }) {
    checkPrune(list, how);
    const workspaceId = await chooseWorkspace(db, workspace);
    const plan = await planFor(db, workspaceId, list, how.prune);
    if (!dryRun) await applyPlan(db, workspaceId, plan, null);
    return { plan };
  },
});
