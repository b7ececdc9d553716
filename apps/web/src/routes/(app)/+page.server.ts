import {
  addSite,
  approveLiveFiles,
  getOverview,
  getSiteChannels,
  importArchives,
  listIncidents,
  listTags,
  markSitesSeen,
  removeSites,
  snoozeSites,
  updateSites,
} from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { act, run, runUnlessLimited } from '$lib/server/run.ts';
import { selectionIn, settingsIn, windowIn } from '$lib/server/site-form.ts';
import { readHealth } from '$lib/server/site-health.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url, depends }) => {
  depends('app:live');
  const [overview, tags] = await Promise.all([
    run(locals, getOverview, {}, url.searchParams),
    run(locals, listTags),
  ]);
  const [only, second] = overview.items;
  // One site needs no list, unless the address asks for one by a filter.
  const isPlain = [...url.searchParams.keys()].every((name) => name === 'workspace');
  const site = only && !second && isPlain ? only : null;
  const single = site && {
    site,
    open: (await run(locals, listIncidents, { site: site.id, state: 'open' })).items,
    channels: await runUnlessLimited(locals, getSiteChannels, { id: site.id }),
    health: await readHealth(locals, site),
  };
  return { overview, tags: tags.items, single };
};

export const actions = {
  async add(event) {
    const outcome = await act(event, addSite);
    if ('result' in outcome) redirect(303, `/sites/${outcome.result.id}`);
    const { existingId } = outcome.data;
    return existingId ? redirect(303, `/sites/${existingId}#watched-already`) : outcome;
  },
  edit: (event) => act(event, updateSites, (form) => ({ ...selectionIn(form), ...settingsIn(form) })),
  snooze: (event) => act(event, snoozeSites, (form) => ({ ...selectionIn(form), ...windowIn(form) })),
  approve: (event) => act(event, approveLiveFiles, selectionIn),
  archive: (event) => act(event, importArchives, selectionIn),
  seen: (event) => act(event, markSitesSeen, selectionIn),
  remove: (event) => act(event, removeSites, selectionIn),
} satisfies Actions;
