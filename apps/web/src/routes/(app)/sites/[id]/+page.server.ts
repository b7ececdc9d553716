import {
  addSite,
  checkSite,
  getAccess,
  getIndexing,
  getLaunch,
  getMove,
  getSite,
  getVersion,
  importArchive,
  listSiblings,
  probeSiblings,
  siblingSettings,
} from '@robotswatch/operations';
import { act, run } from '$lib/server/run.ts';
import { readHealth } from '$lib/server/site-health.ts';
import type { Actions, PageServerLoad } from './$types';

/** Counting more URLs than this would hold up the page, so the browser asks for those counts afterwards. */
const MOST_COUNTED = 5000;

export const load: PageServerLoad = async ({ locals, params: { id }, depends }) => {
  depends('app:checked');
  const site = await run(locals, getSite, { id });
  const { currentVersion: version, latestVersion, intent, opensAt, moveBegunAt } = site;
  const [health, current, access, { siblings }] = await Promise.all([
    readHealth(locals, site),
    version === null ? null : run(locals, getVersion, { id, version }),
    version === null ? null : run(locals, getAccess, { id, version }),
    run(locals, listSiblings, { id }),
  ]);
  const hasMoved = moveBegunAt !== null && intent === 'open';
  const isCounted = version !== null && health.watched.listed <= MOST_COUNTED;
  // Pages and sitemaps are first read after the check that would load this again.
  if (health.watched.pending) depends('app:live');
  return {
    health,
    current,
    access,
    siblings,
    hasMoved,
    indexing: isCounted && !hasMoved ? await run(locals, getIndexing, { id }) : null,
    move: isCounted && hasMoved ? await run(locals, getMove, { id }) : null,
    launch: opensAt && intent === 'closed' && latestVersion ? await run(locals, getLaunch, { id }) : null,
  };
};

export const actions = {
  check: (event) => act(event, checkSite, event.params),
  archive: (event) => act(event, importArchive, event.params),
  probe: (event) => act(event, probeSiblings, event.params),
  async addSibling(event) {
    const site = await run(event.locals, getSite, event.params);
    return act(event, addSite, (form) => ({
      ...siblingSettings(site),
      intent: form.get('intent') ?? site.intent,
    }));
  },
} satisfies Actions;
