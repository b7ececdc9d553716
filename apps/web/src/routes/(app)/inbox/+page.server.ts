import {
  acceptIncidents,
  acknowledgeIncidents,
  listIncidents,
  listSelectableIncidents,
  listTags,
} from '@robotswatch/operations';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

const ROWS = 25;

export const load: PageServerLoad = async ({ locals, url, depends, parent }) => {
  depends('app:live');
  const state = url.searchParams.get('state') ?? 'open';
  const [incidents, tags, { mayEdit }] = await Promise.all([
    run(locals, listIncidents, { state, limit: ROWS }, url.searchParams),
    run(locals, listTags),
    parent(),
  ]);
  // They are loaded with the page, so that "all" means these as they are now, and nothing that happens later.
  const hasMore = mayEdit && state === 'open' && (incidents.next !== null || url.searchParams.has('cursor'));
  const matching = hasMore ? await run(locals, listSelectableIncidents, {}, url.searchParams) : null;
  return { state, incidents, matching, tags: tags.items };
};

/** Each `seen` is an incident's id and its count of alerts. */
function seenIn(form: FormData): [id: string, alerts: number][] {
  const pairs = form.getAll('seen').map((pair) => String(pair).split(' '));
  return pairs.map(([id = '', alerts]) => [id, Number(alerts)]);
}

export const actions = {
  acknowledge: (event) =>
    act(event, acknowledgeIncidents, (form) => {
      const alerts = Object.fromEntries(seenIn(form));
      return { ids: Object.keys(alerts), alerts };
    }),
  accept: (event) =>
    act(event, acceptIncidents, (form) => ({
      incidents: seenIn(form).map(([id, alerts]) => ({ id, alerts })),
    })),
} satisfies Actions;
