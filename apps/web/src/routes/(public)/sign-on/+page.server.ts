// A link leads here, and not a form, since the policy's `form-action` would stop a form's redirect to the provider.
import { beginSignOn } from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { destination } from '$lib/server/auth/client.ts';
import { run } from '$lib/server/run.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, request, url }) => {
  const invitation = url.searchParams.get('invitation') ?? '';
  // The provider may ask nothing, and another site's link must not accept an invitation unseen.
  if (invitation && (request.headers.get('sec-fetch-site') ?? 'same-origin') !== 'same-origin')
    redirect(303, `/invitation/${encodeURIComponent(invitation)}`);
  redirect(303, (await run(locals, beginSignOn, { next: destination(url), invitation })).url);
};
