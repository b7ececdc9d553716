import { finishSignOn } from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { run } from '$lib/server/run.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url }) =>
  redirect(303, (await run(locals, finishSignOn, { query: `?${url.searchParams}` })).next);
