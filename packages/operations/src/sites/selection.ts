import { listSites, type Db, type Scope, type WatchedSite } from '@robotswatch/db';
import { z } from 'zod';
import type { ScopedContext } from '../operation.ts';
import { invalid } from '../refusal.ts';
import { siteSearch } from './address.ts';
import { siteState } from './site.ts';

const BATCH = 1000;
const NONE_CHOSEN = 'Choose at least one site.';

export const siteFilter = z.object({ ...siteSearch, state: siteState.optional() });

/** Every site that a filter shows, by origin, a batch at a time. */
export async function* sitesMatching(
  db: Db,
  scope: Scope,
  filter: z.output<typeof siteFilter>,
): AsyncGenerator<WatchedSite[]> {
  const now = new Date();
  let after: WatchedSite | undefined;
  do {
    const order = { by: 'origin' as const, after };
    const sites = await listSites(db, scope, { ...filter, order, limit: BATCH }, now);
    yield sites;
    after = sites[BATCH - 1];
  } while (after);
}

/** Spread into the input of an operation on many sites. */
export const selection = {
  ids: z
    .array(z.uuid(), NONE_CHOSEN)
    .min(1, NONE_CHOSEN)
    .max(BATCH, 'At most 1,000 sites can be named at once.')
    .optional(),
  matching: siteFilter
    .strict()
    .optional()
    .describe('Instead of `ids`: every site that the list shows under this filter. `{}` is all of them.'),
};

export const affectedSites = z.object({
  ids: z.array(z.uuid()).describe('Those of the sites that were found.'),
});

export const changedSites = affectedSites.extend({
  changed: z.int().describe('How many of those were actually changed.'),
});

type Selection = z.output<z.ZodObject<typeof selection>>;

export async function selectedIds(
  { db, scope }: ScopedContext,
  { ids, matching }: Selection,
): Promise<string[]> {
  if (ids && matching) throw invalid('matching', 'Give either ids or matching, not both.');
  if (!ids && !matching) throw invalid('ids', NONE_CHOSEN);
  const chosen = [...(ids ?? [])];
  if (matching)
    for await (const sites of sitesMatching(db, scope, matching)) chosen.push(...sites.map(({ id }) => id));
  return chosen;
}

/** Does `work` on the selected sites, a batch at a time, in one transaction: all of them change, or none. */
export async function forSelected<Done>(
  context: ScopedContext,
  selected: Selection,
  work: (tx: Db, ids: string[]) => Promise<Done[]>,
): Promise<Done[]> {
  const chosen = await selectedIds(context, selected);
  // Sites are locked in order of id, across batches too.
  chosen.sort();
  return context.db.transaction(async (tx) => {
    const done: Done[] = [];
    for (let from = 0; from < chosen.length; from += BATCH)
      done.push(...(await work(tx, chosen.slice(from, from + BATCH))));
    return done;
  });
}

export function showChanged(sites: { id: string; changed: boolean }[]): z.output<typeof changedSites> {
  return { ids: sites.map(({ id }) => id), changed: sites.filter(({ changed }) => changed).length };
}
