import {
  getIncident,
  getVersion,
  getWatched,
  listFindings,
  listIncidents,
  tallyFindings,
  type Result,
  type ShownFinding,
  type ShownIncident,
  type ShownSite,
  type ShownVersion,
} from '@robotswatch/operations';
import { run } from './run.ts';

/** What a site's verdict rests on, beside the site and its open incidents. */
interface Health {
  /** The last response, if it is not the one whose rules hold. */
  latest: ShownVersion | null;
  watched: Result<typeof getWatched.output>;
  findings: ShownFinding[];
  findingCount: number;
  dismissed: number;
  /** Whether any of those is more than a notice. */
  hasDismissedProblem: boolean;
  accepted: ShownIncident[];
  /** By open incident, what the access logs show. */
  stories: Record<string, string[] | undefined>;
}

const totalOf = (groups: { count: number }[]): number => groups.reduce((sum, { count }) => sum + count, 0);

export async function readHealth(locals: App.Locals, site: ShownSite): Promise<Health> {
  const { id, latestVersion: version } = site;
  const tally = async (dismissed: boolean) =>
    (await run(locals, tallyFindings, { site: id, dismissed })).groups;
  const [latest, watched, findings, dismissed, accepted] = await Promise.all([
    version === null || version === site.currentVersion ? null : run(locals, getVersion, { id, version }),
    run(locals, getWatched, { id }),
    run(locals, listFindings, { site: id }),
    tally(true),
    run(locals, listIncidents, { site: id, state: 'accepted', limit: 500 }),
  ]);
  const hasLogs = watched.topics.some(({ topic }) => topic === 'logs');
  const open = hasLogs ? (await run(locals, listIncidents, { site: id, state: 'open' })).items : [];
  const told = await Promise.all(open.map((each) => run(locals, getIncident, { id: each.id })));
  return {
    latest,
    watched,
    findings: findings.items,
    findingCount: findings.next ? totalOf(await tally(false)) : findings.items.length,
    dismissed: totalOf(dismissed),
    hasDismissedProblem: dismissed.some(({ severity }) => severity !== 'notice'),
    accepted: accepted.items.filter(({ endedAt }) => !endedAt),
    stories: Object.fromEntries(told.map((each) => [each.id, each.crawls?.lines])),
  };
}
