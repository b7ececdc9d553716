import { mayBePolicy } from '@robotswatch/incidents';
import {
  acceptIncident,
  acknowledgeIncident,
  getIncident,
  getSite,
  getSiteChannels,
  listSiteLog,
  reopenIncident,
  updateSite,
} from '@robotswatch/operations';
import { act, run, runUnlessLimited } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, params, url, depends }) => {
  depends('app:live');
  const incident = await run(locals, getIncident, params);
  const log = await run(
    locals,
    listSiteLog,
    { id: incident.siteId, incident: incident.id },
    url.searchParams,
  );
  const site = { id: incident.siteId };
  const offersPolicy =
    incident.state === 'open' &&
    incident.kind === 'site-blocked' &&
    mayBePolicy(incident.report, await run(locals, getSite, site));
  return { incident, log, offersPolicy, siteChannels: await runUnlessLimited(locals, getSiteChannels, site) };
};

export const actions = {
  acknowledge: (event) => act(event, acknowledgeIncident, event.params),
  accept: (event) => act(event, acceptIncident, event.params),
  reopen: (event) => act(event, reopenIncident, event.params),
  policy: (event) =>
    act(event, updateSite, async () => {
      const { siteId: id } = await run(event.locals, getIncident, event.params);
      return { id, mergeAiPolicy: { 'ai-search': 'block' } };
    }),
} satisfies Actions;
