import {
  invite,
  listInvitations,
  listMembers,
  listTags,
  removeMember,
  splitTags,
  updateMember,
  withdrawInvitation,
} from '@robotswatch/operations';
import { pageAt } from '$lib/server/page-of.ts';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url }) => ({
  members: await run(locals, listMembers, pageAt(url)),
  tags: (await run(locals, listTags)).items,
  invitations:
    locals.caller?.role === 'owner' ? await run(locals, listInvitations, pageAt(url, 'invitations')) : null,
});

/** A form's `client` is a viewer with tags. Tags that were typed always count, so that none is dropped unseen. */
function grantIn(form: FormData, otherwise?: null): { role: unknown; tags: unknown } {
  const [role, tags] = [form.get('role'), splitTags(String(form.get('tags') ?? ''))];
  return role === 'client' ? { role: 'viewer', tags } : { role, tags: tags.length > 0 ? tags : otherwise };
}

export const actions = {
  invite: (event) => act(event, invite, grantIn),
  withdraw: (event) => act(event, withdrawInvitation),
  role: (event) => act(event, updateMember, (form) => grantIn(form, null)),
  async remove(event) {
    const outcome = await act(event, removeMember);
    return 'result' in outcome ? { removed: outcome.result } : outcome;
  },
} satisfies Actions;
