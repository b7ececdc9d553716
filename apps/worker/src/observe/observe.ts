// The one observer. A scheduled check, a round of pages and Check now differ only in what is wanted.
import { isDeepStrictEqual } from 'node:util';
import { loadSurroundings } from '@robotswatch/db/worker';
import {
  askedCrawlers,
  certificateAfter,
  domainHostsAfter,
  eased,
  isThrottle,
  maintenanceAfter,
  sitemapLinesOf,
  hasKnownRules,
  type Surroundings,
} from '@robotswatch/incidents';
import { observeCrawlerFiles, observeCrawlerHomes } from './as-crawler.ts';
import { clientFor, fetchSiteAnswer, type FetchedAnswer } from './file.ts';
import { observeHosts, observeStagingHosts, observeTwinFiles } from './hosts.ts';
import { observePages } from './pages.ts';
import { observeSitemaps } from './sitemaps.ts';
import { doubted, type Observation, type Visit } from './visit.ts';

export interface Wanted {
  /** True to fetch robots.txt, or an answer that has just been fetched. */
  file?: boolean | FetchedAnswer;
  pages?: string[];
  /** With the home page: the hosts that it needs, and what crawlers get. They come anyway if it has changed. */
  surroundings?: boolean;
  /** Whatever is in doubt. */
  doubts?: boolean;
  twinFiles?: boolean;
  stagingHosts?: boolean;
  sitemaps?: boolean;
  /** For how long pages are started. */
  withinMs?: number;
}

/** Short enough for the next check, and for someone who waits for Check now. */
export const PAGES_MS = 30_000;

/** Null if the site is gone. */
export async function loadObservation({ context, site }: Visit): Promise<Observation | null> {
  const stored = await context.queueDbWork(() => loadSurroundings(context.db, site.siteId));
  if (!stored) return null;
  const { plan, inSitemaps, ...surroundings } = stored;
  const asked = askedCrawlers(site);
  return {
    ...{
      origin: site.origin,
      twin: site.twin,
      movesTo: site.movesTo,
      plan,
      answers: [],
      pages: new Map(),
      requested: new Set(),
      unread: [],
    },
    ...{ changes: 0, needsConfirming: false, hasPageNews: false, isThrottled: false, hasServed: false },
    surroundings: {
      ...surroundings,
      domainHosts: domainHostsAfter(surroundings.domainHosts, null, inSitemaps),
      pace: eased(surroundings.pace, context.now()),
      crawlerViews: surroundings.crawlerViews.filter(({ crawler }) => asked.includes(crawler)),
    },
  };
}

export function fetchFile(
  { context, site }: Visit,
  address: Pick<Observation, 'origin' | 'twin'> = site,
): Promise<FetchedAnswer> {
  return fetchSiteAnswer(clientFor(context.clients.checks, site), address);
}

function takeAnswer({ at }: Visit, seen: Observation, answer: FetchedAnswer): void {
  const { surroundings } = seen;
  const last = seen.answers.at(-1);
  // An answer that our own requests provoked is no evidence, so the one before it stands.
  const isProvoked = last && seen.requested.size > 0 && answer.status !== 503 && isThrottle(answer.status);
  // A connection that failed only once may have failed at our end, just before the network came back.
  seen.answers =
    !last || (last.noContact && !answer.noContact) ? [answer] : [last, isProvoked ? last : answer];
  if (answer.outcome === 'unreachable') surroundings.maintenanceUntil ??= maintenanceAfter(answer, at);
  else if (answer.status !== null)
    surroundings.certificate = certificateAfter(surroundings.certificate, answer.certificate, at);
}

/** What the site is judged by. JSON has no undefined, and keeps no order of keys. */
function judgedPart({ twin, surroundings }: Observation): unknown {
  const unjudged: Partial<Surroundings> = { doubts: [], pace: null, pagesAt: null, twinFilesAt: null };
  const domainHosts = surroundings.domainHosts.flatMap(({ origin, probe }) => (probe?.isOpen ? origin : []));
  return JSON.parse(JSON.stringify({ twin, ...surroundings, ...unjudged, domainHosts }));
}

/** Gives new evidence, and leaves `previous` as it is. Only sitemaps, which have their own job too, are stored here. */
export async function observe(visit: Visit, previous: Observation, wanted: Wanted): Promise<Observation> {
  const { context, site, manual, at } = visit;
  const seen: Observation = {
    ...previous,
    ...{
      surroundings: { ...previous.surroundings },
      pages: new Map(previous.pages),
      requested: new Set(previous.requested),
    },
    ...{ unread: [...previous.unread], needsConfirming: previous.needsConfirming && !wanted.doubts },
  };
  const inDoubt = (source: Parameters<typeof doubted>[1]): string[] =>
    wanted.doubts ? doubted(previous, source) : [];
  if (wanted.file) takeAnswer(visit, seen, wanted.file === true ? await fetchFile(visit, seen) : wanted.file);
  const { outcome, retryAfterSeconds = null } = seen.answers.at(-1) ?? {};
  const isResting =
    (outcome === 'unreachable' && retryAfterSeconds !== null) ||
    (!manual && at < (seen.surroundings.pace?.restUntil ?? 0));

  const aroundHome = [...inDoubt('host'), ...inDoubt('crawler-home')].length > 0 ? ['/'] : [];
  const again = [...inDoubt('page'), ...aroundHome];
  const deadline = performance.now() + (wanted.withinMs ?? PAGES_MS);
  const home = isResting
    ? undefined
    : await observePages(visit, seen, { paths: wanted.pages ?? [], again, deadline });
  if (seen.twin !== previous.twin) {
    seen.answers = [];
    takeAnswer(visit, seen, await fetchFile(visit, seen));
  }

  const answer = seen.answers.at(-1);
  const mayAskMore = !isResting && !seen.isThrottled && (!answer || hasKnownRules(answer));
  const asked = mayAskMore ? askedCrawlers(site) : [];
  const isWide = home !== undefined && (wanted.surroundings || home.hasChanged || aroundHome.length > 0);
  // A primary crawler's file is asked for at each check.
  const forFile = asked.filter(
    (name) => inDoubt('crawler-file').includes(name) || (site.primary.includes(name) ? wanted.file : isWide),
  );
  const ordinary = forFile.length > 0 && (answer ?? (await fetchFile(visit, seen)));
  if (ordinary && hasKnownRules(ordinary)) await observeCrawlerFiles(visit, seen, forFile, ordinary);
  if (isWide && home.content && asked.length > 0 && site.intent === 'open')
    await observeCrawlerHomes(visit, seen, asked);
  const hasPins = site.pinned.some((path) => seen.pages.get(path) !== previous.pages.get(path));
  if (isWide || hasPins) await observeHosts(visit, seen, isWide && home.isBelieved ? home.content : null);
  if (isWide) seen.surroundings.pagesAt = new Date(at);
  if (wanted.twinFiles && mayAskMore) await observeTwinFiles(visit, seen);
  if (wanted.sitemaps && mayAskMore && answer) {
    const lines = sitemapLinesOf(answer);
    const read = await observeSitemaps(context, { ...site, twin: seen.twin }, lines, new Date(at));
    const { domainHosts } = seen.surroundings;
    seen.surroundings.domainHosts = domainHostsAfter(domainHosts, null, read?.domainOrigins ?? []);
  }
  // Such a host can be slow to fail, so news of the site itself goes first.
  if (wanted.stagingHosts && mayAskMore && !seen.needsConfirming) await observeStagingHosts(visit, seen);

  if (home && !home.isDown && answer?.outcome !== 'unreachable') seen.surroundings.maintenanceUntil = null;
  // What was not asked for again is no longer watched, or cannot be told from an outage of the whole site.
  if (wanted.doubts && !isResting && !seen.isThrottled)
    seen.surroundings.doubts = seen.surroundings.doubts.filter(
      (doubt) => !previous.surroundings.doubts.includes(doubt) || seen.unread.includes(doubt.name),
    );
  seen.changes += Number(!isDeepStrictEqual(judgedPart(seen), judgedPart(previous)));
  return seen;
}
