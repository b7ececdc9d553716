import {
  addSite,
  checkSite,
  DAY_MS,
  getAccess,
  getIncident,
  getIndexing,
  getLaunch,
  getMove,
  getSite,
  getWatched,
  getTimeline,
  getVersion,
  importArchive,
  isoDay,
  listFindings,
  listIncidents,
  listRobotsFetches,
  listSiblings,
  listVersions,
  probeSiblings,
  siblingSettings,
  tallyFindings,
  type RobotsFetch,
} from '@robotswatch/operations';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

/** Counting more URLs than this would hold up the page, so the browser asks for those counts afterwards. */
const MOST_COUNTED = 5000;

/** The primary crawlers' fetches of robots.txt since the earliest of some times, and each open incident's story. */
async function readLogs(
  locals: App.Locals,
  id: string,
  times: Date[],
): Promise<{ fetches: RobotsFetch[]; stories: Record<string, string[] | undefined> }> {
  const from = isoDay(Math.min(Date.now(), ...times.map(Number)) - DAY_MS);
  const fetches = await run(locals, listRobotsFetches, { id, from, primary: true });
  const open = await run(locals, listIncidents, { site: id, state: 'open' });
  const told = await Promise.all(open.items.map((each) => run(locals, getIncident, { id: each.id })));
  return {
    fetches: fetches.items,
    stories: Object.fromEntries(told.map((each) => [each.id, each.crawls?.lines])),
  };
}

export const load: PageServerLoad = async ({ locals, params: { id }, url, depends }) => {
  depends('app:checked');
  const {
    currentVersion: version,
    latestVersion,
    intent,
    opensAt,
    moveBegunAt,
  } = await run(locals, getSite, { id });
  const read = (number: number | null) =>
    number === null ? null : run(locals, getVersion, { id, version: number });
  const [current, latest, access, timeline, versions, accepted, { siblings }, watched] = await Promise.all([
    read(version),
    latestVersion === version ? null : read(latestVersion),
    version === null ? null : run(locals, getAccess, { id, version }),
    run(locals, getTimeline, { id }, url.searchParams),
    run(locals, listVersions, { id }, url.searchParams),
    run(locals, listIncidents, { site: id, state: 'accepted', limit: 500 }),
    run(locals, listSiblings, { id }),
    run(locals, getWatched, { id }),
  ]);
  const countFindings = async (dismissed: boolean): Promise<number> =>
    (await run(locals, tallyFindings, { site: id, dismissed })).groups.reduce(
      (sum, { count }) => sum + count,
      0,
    );
  const hasMoved = moveBegunAt !== null && intent === 'open';
  const isCounted = version !== null && watched.listed <= MOST_COUNTED;
  const [findings, dismissed, indexing, move] = await Promise.all([
    run(locals, listFindings, { site: id }),
    countFindings(true),
    isCounted && !hasMoved ? run(locals, getIndexing, { id }) : null,
    isCounted && hasMoved ? run(locals, getMove, { id }) : null,
  ]);
  const logs = watched.topics.some(({ topic }) => topic === 'logs')
    ? await readLogs(locals, id, [timeline.from, ...versions.items.map(({ seenAt }) => seenAt)])
    : null;
  // Pages and sitemaps are first read after the check that would load this again.
  if (watched.pending) depends('app:live');
  return {
    current,
    latest,
    access,
    timeline,
    versions,
    siblings,
    watched,
    logs,
    indexing,
    launch: opensAt && intent === 'closed' && latestVersion ? await run(locals, getLaunch, { id }) : null,
    hasMoved,
    move,
    findings: findings.items,
    findingCount: findings.next ? await countFindings(false) : findings.items.length,
    dismissed,
    accepted: accepted.items.filter(({ endedAt }) => !endedAt),
  };
};

export const actions = {
  check: (event) => act(event, checkSite, event.params),
  archive: (event) => act(event, importArchive, event.params),
  probe: (event) => act(event, probeSiblings, event.params),
  async addSibling(event) {
    const site = await run(event.locals, getSite, event.params);
    return act(event, addSite, (form) => ({
      ...siblingSettings(site),
      intent: form.get('intent') ?? site.intent,
    }));
  },
} satisfies Actions;
