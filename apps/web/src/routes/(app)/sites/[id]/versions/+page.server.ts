import { DAY_MS, getTimeline, isoDay, listRobotsFetches, listVersions } from '@robotswatch/operations';
import { run } from '$lib/server/run.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, params: { id }, url, depends }) => {
  depends('app:checked');
  const [timeline, versions] = await Promise.all([
    run(locals, getTimeline, { id }, url.searchParams),
    run(locals, listVersions, { id }, url.searchParams),
  ]);
  const earliest = Math.min(Date.now(), +timeline.from, ...versions.items.map(({ seenAt }) => +seenAt));
  const { items } = await run(locals, listRobotsFetches, {
    id,
    from: isoDay(earliest - DAY_MS),
    primary: true,
  });
  return { timeline, versions, fetches: items.filter((fetch) => fetch.versions.length === 1) };
};
