import {
  COUNT_CAP,
  getAttention,
  getChannelCoverage,
  getMe,
  LIMITS,
  listSharedReports,
  listWorkspaces,
} from '@robotswatch/operations';
import { error } from '@sveltejs/kit';
import { run, runUnlessLimited } from '$lib/server/run.ts';
import type { LayoutServerLoad } from './$types';

/** A standing fact about alerts is told on these pages, and leaves the others calm. */
const ABOUT_ALERTS = /^\/\(app\)($|\/(inbox|channels|deliveries))/;

export const load: LayoutServerLoad = async ({ locals, route, url, depends }) => {
  depends('app:attention');
  const [{ tags, ...me }, attention, joined, coverage, shared] = await Promise.all([
    run(locals, getMe),
    run(locals, getAttention),
    run(locals, listWorkspaces),
    ABOUT_ALERTS.test(route.id) ? runUnlessLimited(locals, getChannelCoverage) : null,
    ABOUT_ALERTS.test(route.id) && locals.caller?.role !== 'viewer' ? run(locals, listSharedReports) : null,
  ]);
  // Otherwise another workspace's empty inbox would pass for the one that the link is about.
  const linked = url.searchParams.get('workspace');
  if (linked && !joined.items.some(({ id }) => id === linked))
    error(404, `${me.user.email} is not a member of the workspace that this link is for.`);
  return {
    ...me,
    limitedTo: tags,
    switchedByLink: locals.switchedByLink ?? false,
    attention,
    channelCoverage: coverage,
    /** The tags that scheduled reports are about, and that no site has. */
    lostTags: [
      ...new Set(
        shared?.items.flatMap(({ empty, channelId, channelProblem, tag }) =>
          empty && channelId && channelProblem !== 'removed' ? tag! : [],
        ),
      ),
    ],
    joined: joined.items,
    mayEdit: me.role !== 'viewer',
    countCap: COUNT_CAP,
    limits: LIMITS,
  };
};
