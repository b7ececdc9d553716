import {
  getArchiveImport,
  getMoveLinks,
  getSite,
  getSiteChannels,
  listIncidents,
} from '@robotswatch/operations';
import { run, runUnlessLimited } from '$lib/server/run.ts';
import type { LayoutServerLoad } from './$types';

export const load: LayoutServerLoad = async ({ locals, params: { id }, depends }) => {
  depends('app:live');
  const site = await run(locals, getSite, { id });
  const [open, siteChannels, archive, moves] = await Promise.all([
    run(locals, listIncidents, { site: id, state: 'open' }),
    runUnlessLimited(locals, getSiteChannels, { id }),
    run(locals, getArchiveImport, { id }),
    run(locals, getMoveLinks, { id }),
  ]);
  const isImporting = archive.state === 'running' && !archive.waiting;
  return { site, open: open.items, siteChannels, archive, moves, eager: site.state === 'new' || isImporting };
};
