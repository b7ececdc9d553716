import * as store from '@robotswatch/db';
import { z } from 'zod';
import { operation, type Context } from '../operation.ts';
import { found, invalid, Refusal } from '../refusal.ts';
import { addressesIn, readOrigin, withPaths } from './address.ts';
import { mergeEdit, partialEdits, type Address } from './merge.ts';
import { addSites, editSites, watchedAs } from './moving.ts';
import { affectedSites, changedSites, forSelected, selection, showChanged } from './selection.ts';
import { settingsInput } from './settings.ts';
import { readSite, requireSite, site } from './site.ts';
import { slipsIn } from './slips.ts';

export const addSite = operation({
  summary: 'Add a site',
  description: 'Its first check follows within seconds.',
  role: 'editor',
  input: z.object({ url: z.string().describe('A domain, or any URL on the site.'), ...settingsInput.shape }),
  output: site,
  async handle(context, { url, ...settings }) {
    const { db, workspaceId, user } = context;
    const reading = readOrigin(url);
    if ('problem' in reading) throw invalid('url', reading.problem);
    if (addressesIn(url).length > 1)
      throw invalid('url', 'This contains several addresses. Add one at a time, or import them as a list.');
    const { origin } = reading;
    const [added] = await addSites(db, [{ origin, ...withPaths(settings, origin) }], {
      workspaceId,
      actor: user.email,
    });
    if (added) return readSite(context, added.id);
    const existing = (await watchedAs(db, workspaceId, [reading])).get(origin);
    const how =
      existing && existing.origin !== origin ? `, as ${existing.origin}, which redirects to it` : '';
    throw new Refusal('conflict', `${origin} is being watched already${how}.`, { existingId: existing?.id });
  },
});

const edit = z.object({
  ...settingsInput.shape,
  ...partialEdits.shape,
  paused: z.boolean().optional().describe('A paused site is not checked, and keeps its history.'),
  strict: z.boolean().default(false).describe('Refuses an edit that would give a site new `warnings`.'),
});

function refuseNewSlips(before: store.SiteSettings, wanted: store.SiteEdit): void {
  const errors = slipsIn(wanted)
    .filter(({ field, value }) => !before[field].includes(value))
    .map(({ field, detail }) => ({ field, detail }));
  if (errors.length > 0)
    throw new Refusal('invalid', errors.map(({ detail }) => detail).join(' '), { errors, questioned: true });
}

function applyEdit(
  tx: store.Db,
  { workspaceId, user }: Context,
  ids: string[],
  { strict, ...wanted }: z.output<typeof edit>,
  address: Address,
): ReturnType<typeof store.updateSites> {
  const editOf = (before: store.Site): store.SiteEdit => {
    const merged = mergeEdit(before, wanted, address);
    if (strict) refuseNewSlips(before, merged);
    return merged;
  };
  return editSites(tx, ids, editOf, { workspaceId, actor: user.email });
}

export const updateSite = operation({
  summary: "Change a site's settings, or pause it",
  role: 'editor',
  input: z.object({ id: z.uuid(), ...edit.shape }),
  output: site.extend({ changed: z.boolean().describe('False if nothing needed to change.') }),
  async handle(context, { id, ...wanted }) {
    const before = await requireSite(context, id);
    const [edited] = await applyEdit(context.db, context, [id], wanted, before);
    return { ...(await readSite(context, id)), changed: edited?.changed ?? false };
  },
});

export const updateSites = operation({
  summary: 'Make one change to many sites',
  role: 'editor',
  input: z.object({ ...selection, ...edit.shape }),
  output: changedSites,
  handle: async (context, { ids, matching, ...wanted }) =>
    showChanged(
      await forSelected(context, { ids, matching }, (tx, batch) =>
        applyEdit(tx, context, batch, wanted, { origin: null, twin: null }),
      ),
    ),
});

export const removeSite = operation({
  summary: 'Remove a site, with its history',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId }, { id }) {
    found((await store.removeSites(db, workspaceId, [id]))[0], 'site');
  },
});

export const removeSites = operation({
  summary: 'Remove many sites, with their history',
  role: 'editor',
  input: z.object(selection),
  output: affectedSites,
  handle: async (context, chosen) => ({
    ids: await forSelected(context, chosen, (tx, ids) => store.removeSites(tx, context.workspaceId, ids)),
  }),
});
