import { acceptInvitation, getInvitation, getSignInOptions } from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, params }) => ({
  ...(await run(locals, getInvitation, params)),
  signOn: (await run(locals, getSignInOptions)).signOn,
});

export const actions = {
  async default(event) {
    const outcome = await act(event, acceptInvitation, event.params);
    return 'result' in outcome ? redirect(303, '/') : outcome;
  },
} satisfies Actions;
