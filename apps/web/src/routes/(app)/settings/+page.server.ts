import { isLimited } from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = ({ locals }) =>
  redirect(303, isLimited(locals.caller!.scope) ? '/settings/account' : '/settings/team');
