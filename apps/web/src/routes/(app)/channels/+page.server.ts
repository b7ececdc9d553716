import { addChannel, CHANNEL_TYPES, listChannels, testChannel } from '@robotswatch/operations';
import { fail } from '@sveltejs/kit';
import { channelIn } from '$lib/server/channel-form.ts';
import { pageAt } from '$lib/server/page-of.ts';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url, depends }) => {
  depends('app:live');
  return { channels: await run(locals, listChannels, pageAt(url)), types: CHANNEL_TYPES };
};

export const actions = {
  async add(event) {
    const outcome = await act(event, addChannel, channelIn);
    return 'result' in outcome ? { added: outcome.result } : outcome;
  },
  async test(event) {
    let id = '';
    const outcome = await act(event, testChannel, (form) => ({ id: (id = String(form.get('id'))) }));
    if ('result' in outcome) return { tested: { id, ...outcome.result } };
    return fail(outcome.status, { tested: { id, outcome: 'refused', error: outcome.data.problem } });
  },
} satisfies Actions;
