import {
  beginConnecting,
  changePassword,
  disconnectSignOn,
  getSignInMethods,
  listSessions,
  revokeSession,
} from '@robotswatch/operations';
import { pageAt } from '$lib/server/page-of.ts';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url }) => ({
  sessions: await run(locals, listSessions, pageAt(url)),
  ...(await run(locals, getSignInMethods)),
});

export const actions = {
  revoke: (event) => act(event, revokeSession),
  disconnect: (event) => act(event, disconnectSignOn),
  async connect(event) {
    const outcome = await act(event, beginConnecting);
    return 'result' in outcome ? { providerUrl: outcome.result.url } : outcome;
  },
  async password(event) {
    const outcome = await act(event, changePassword);
    return 'result' in outcome ? { passwordChanged: true } : outcome;
  },
} satisfies Actions;
