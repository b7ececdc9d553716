// The other hosts that a site needs, its twins that have a robots.txt of their own, and its staging hosts.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  effectOfHost,
  hostAfter,
  hostsServing,
  isNamedLikeStaging,
  isNewSite,
  isOnNewSite,
  isProbeDue,
  judgedOrigin,
  PATIENCE_MS,
  probedHost,
  rulesOf,
  hasKnownRules,
  twinsToCompare,
  watchedPaths,
  type DomainHost,
  type HostUrl,
  type OtherHost,
  type TwinFile,
} from '@robotswatch/incidents';
import { accessOf, parseRobots, pathOf, sameRules } from '@robotswatch/robots';
import { clientFor, fetchAnswer } from './file.ts';
import { createTracer } from './inspect.ts';
import type { HomePage } from './pages.ts';
import { believe, doubted, type Observation, type Visit } from './visit.ts';

const isTarget = ({ use }: HostUrl): boolean => use === 'redirect' || use === 'move';

/** What the home page needs on other hosts. While it is not served, its last needs stand. */
function needsOf(seen: Observation, home: HomePage['content']): HostUrl[] {
  if (!home) return seen.surroundings.hosts.flatMap(({ urls }) => urls.filter((url) => !isTarget(url)));
  const { assets, icons, shareImages, incompleteChains } = home;
  const isOwn = (url: string): boolean => new URL(url).origin === judgedOrigin(seen);
  const own = (urls: string[]): string[] => urls.filter(isOwn).map(pathOf);
  const others = (urls: string[], use: HostUrl['use']): HostUrl[] =>
    urls.filter((url) => !isOwn(url)).map((url) => ({ url, use, page: '/' }));
  Object.assign(seen.surroundings, {
    assets: own(assets),
    icons: own(icons),
    shareImages: own(shareImages),
    incompleteChains,
  });
  return [...others(shareImages.slice(0, 2), 'share-image'), ...others([...assets, ...icons], 'asset')];
}

function redirectTargets({ site }: Visit, seen: Observation): HostUrl[] {
  const { pages, surroundings } = seen;
  const earlier = surroundings.hosts.flatMap(({ urls }) => urls.filter(isTarget));
  const newSites = site.movesTo.map((origin): HostUrl => ({ url: `${origin}/`, use: 'move', page: '' }));
  const targets = watchedPaths(site).flatMap((page): HostUrl[] => {
    const response = pages.get(page)?.response;
    if (!response) return earlier.filter((each) => each.page === page);
    return (response.redirects ?? [])
      .filter((url) => !url.startsWith('/'))
      .map((url) => ({ url, use: isOnNewSite(seen, url) ? 'move' : 'redirect', page }));
  });
  return [...newSites, ...targets];
}

async function observeHost(visit: Visit, seen: Observation, before: OtherHost): Promise<OtherHost> {
  const { context, site, manual, at } = visit;
  const isDoubted = doubted(seen, 'host').includes(before.origin);
  // What the last round saw is not good enough for this one.
  const since = isDoubted
    ? Number(context.now())
    : manual
      ? at
      : Number(seen.surroundings.pagesAt) + PATIENCE_MS;
  const file = await context.hostFiles(before.origin, Math.min(since, Number(context.now())));
  const host =
    'rules' in file
      ? hostAfter(before, parseRobots(file.rules), site.primary)
      : { ...before, problem: file.problem };
  if (isNewSite(host)) {
    if ('rules' in file) host.rules = Buffer.from(file.rules).toString('base64');
    host.outage = ('outage' in file && file.outage) || undefined;
  }
  const doubt = { source: 'host', name: host.origin, effect: effectOfHost(host) } as const;
  const hasLasted = (since: number): boolean => !host.outage || manual || at - since >= PATIENCE_MS;
  return believe(visit, seen, doubt, effectOfHost(before), hasLasted) === null ? before : host;
}

export async function observeHosts(
  visit: Visit,
  seen: Observation,
  home: HomePage['content'],
): Promise<void> {
  const needs = [...redirectTargets(visit, seen), ...needsOf(seen, home)];
  const hosts = visit.site.intent === 'open' ? hostsServing(needs, seen.surroundings.hosts) : [];
  seen.surroundings.hosts = await Promise.all(hosts.map((host) => observeHost(visit, seen, host)));
}

const DAY_MS = 24 * 3_600_000;

/** Daily, and in every round while one disagrees, so that a repair is soon seen. */
export async function observeTwinFiles(
  { context, site, manual, at }: Visit,
  seen: Observation,
): Promise<void> {
  const { surroundings } = seen;
  if (
    !manual &&
    surroundings.twinFiles.length === 0 &&
    Math.abs(at - Number(surroundings.twinFilesAt)) < DAY_MS
  )
    return;
  const client = clientFor(context.clients.pages, site);
  const ownFile = `${judgedOrigin(seen)}/robots.txt`;
  const twinFiles: TwinFile[] = [];
  // A twin that the site moves to is watched by itself.
  for (const origin of twinsToCompare(seen).filter((twin) => !site.movesTo.includes(twin))) {
    const { outcome, redirects, body } = await fetchAnswer(client, origin);
    if (outcome !== 'file' || redirects.some(({ url }) => url === ownFile)) continue;
    // The stored file may be a deploy behind.
    const own = await fetchAnswer(client, judgedOrigin(seen));
    if (!hasKnownRules(own)) return;
    const [ours, theirs] = [parseRobots(rulesOf(own)), parseRobots(body)];
    const crawlers = site.primary.filter((crawler) => !sameRules(ours, theirs, crawler));
    const closedTo = crawlers.filter((crawler) => accessOf(theirs, crawler) === 'closed');
    if (crawlers.length > 0) twinFiles.push({ origin, crawlers, closedTo });
  }
  Object.assign(surroundings, { twinFiles, twinFilesAt: new Date(at) });
}

const MOST_PROBED = 5;
/** A firewall often leaves a request unanswered, and the site's own check waits meanwhile. */
const PROBE_MS = 8000;

/** Each is asked as a stranger would, without the site's headers. */
export async function observeStagingHosts(
  { context, site, manual, at }: Visit,
  seen: Observation,
): Promise<void> {
  const { surroundings } = seen;
  const due = surroundings.domainHosts
    .filter((host) => isNamedLikeStaging(host.origin) && (manual || isProbeDue(host, at)))
    .sort((a, b) => (a.probe?.at ?? 0) - (b.probe?.at ?? 0))
    .slice(0, site.intent === 'open' ? MOST_PROBED : 0);
  const trace = createTracer(context.clients.pages);
  async function probed(host: DomainHost): Promise<DomainHost> {
    if (!due.includes(host)) return host;
    const traced = await Promise.race([trace(`${host.origin}/`), sleep(PROBE_MS, null, { ref: false })]);
    return probedHost(host, traced, site.primary[0]!, at);
  }
  surroundings.domainHosts = await Promise.all(surroundings.domainHosts.map(probed));
}
