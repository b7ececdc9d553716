import { getSignInOptions, signIn } from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { destination } from '$lib/server/auth/client.ts';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url }) => {
  if (locals.caller) redirect(303, destination(url));
  const { setUp, signOn } = await run(locals, getSignInOptions);
  if (!setUp) redirect(303, '/setup');
  return { signOn, next: destination(url), passwordChanged: url.searchParams.has('reset') };
};

export const actions = {
  async default(event) {
    const outcome = await act(event, signIn, { next: destination(event.url) });
    return 'result' in outcome ? redirect(303, destination(event.url)) : outcome;
  },
} satisfies Actions;
