import {
  CHANNEL_TYPES,
  getChannel,
  removeChannel,
  replaceChannelSecret,
  updateChannel,
} from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { channelIn } from '$lib/server/channel-form.ts';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, params }) => {
  const channel = await run(locals, getChannel, params);
  return { channel, type: CHANNEL_TYPES.find(({ type }) => type === channel.type)! };
};

export const actions = {
  async save(event) {
    const outcome = await act(event, updateChannel, (form) => ({
      ...channelIn(form),
      ...event.params,
    }));
    return 'result' in outcome ? redirect(303, '/channels') : outcome;
  },
  async remove(event) {
    const outcome = await act(event, removeChannel, event.params);
    return 'result' in outcome ? redirect(303, '/channels') : outcome;
  },
  async secret(event) {
    const outcome = await act(event, replaceChannelSecret, event.params);
    return 'result' in outcome ? outcome.result : outcome;
  },
  turn: (event) => act(event, updateChannel, event.params),
} satisfies Actions;
