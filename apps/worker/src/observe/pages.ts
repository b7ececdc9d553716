// Reads pages politely, and reads on where one has changed.
import { setTimeout as sleep } from 'node:timers/promises';
import { loadPages } from '@robotswatch/db/worker';
import {
  digestOfPage,
  domainHostsAfter,
  effectOfPage,
  gapOf,
  isHidden,
  isInMaintenance,
  isOutage,
  isThrottle,
  isUsual,
  maintenanceAfter,
  pageAfter,
  PATIENCE_MS,
  sectionNamer,
  slowed,
  twinAfter,
  watchedPaths,
  type Page,
  type PageResponse,
} from '@robotswatch/incidents';
import type { Page as Fetched } from '@robotswatch/net';
import { domainOriginsOf, requestPage, responseOf, urlOf } from './page-response.ts';
import { believe, doubted, type Observation, type Visit } from './visit.ts';

export interface HomePage {
  /** Null unless it was served. */
  content: Extract<Fetched, { outcome: 'read' }> | null;
  isDown: boolean;
  isBelieved: boolean;
  /** Whether it differs in effect from what was known. */
  hasChanged: boolean;
}

const throttles = (response: PageResponse): boolean =>
  response.outcome === 'status' && isThrottle(response.status, response.retryAfterSeconds);

const isUnavailable = (response: PageResponse): response is PageResponse & { outcome: 'status' } =>
  response.outcome === 'status' && response.status === 503;

/** What can open an incident at a first look is seen twice, like any change. */
function isPlainAtFirst({ site }: Visit, path: string, response: PageResponse): boolean {
  if (site.movesTo.length > 0) return isUsual(path, response);
  const isAlarming =
    response.outcome === 'served' ? response.noindex.length > 0 : isOutage(response) || isHidden(response);
  return site.intent === 'open' && !isAlarming;
}

interface Reading {
  path: string;
  response: PageResponse;
  before: Page | undefined;
}

/** True if it differs in effect from what was known, for the first time. */
function take(visit: Visit, seen: Observation, { path, response, before }: Reading): boolean {
  const { surroundings } = seen;
  const effect = effectOfPage(path, response);
  const known = before
    ? effectOfPage(path, before.response)
    : isPlainAtFirst(visit, path, response)
      ? effect
      : 'unread';
  const wasDoubted = doubted(seen, 'page').includes(path);
  // Until it has served a page, the site has had a rest from us, and our own pace cannot have provoked its answer.
  const isFirst = !seen.hasServed;
  seen.hasServed ||= response.outcome === 'served';
  const isAnnounced = isFirst && isUnavailable(response);
  if (isAnnounced && path === '/') surroundings.maintenanceUntil ??= maintenanceAfter(response, visit.at);
  if (throttles(response) && effect !== known && !isAnnounced) {
    surroundings.pace = slowed(
      surroundings.pace,
      response.outcome === 'status' ? response.retryAfterSeconds : null,
      visit.context.now(),
    );
    seen.isThrottled = true;
  }

  const since = believe(visit, seen, { source: 'page', name: path, effect }, known, (since) => {
    const hasLasted = visit.at - since >= PATIENCE_MS;
    if (!isOutage(response)) return true;
    if (isInMaintenance(surroundings, visit.at)) return false;
    return throttles(response) && !isAnnounced ? isFirst && hasLasted : visit.manual || hasLasted;
  });
  if (since !== null) {
    seen.pages.set(path, pageAfter(before, path, response, { at: visit.at, since }));
    const isSame = digestOfPage(path, response) === (before ? digestOfPage(path, before.response) : '');
    // In a move, it is news that a page is as it always was.
    const isLeftBehind = visit.site.movesTo.length > 0 && !response.moved;
    seen.changes += Number(
      !isSame || isLeftBehind || before?.isPartlyRead === true || (!before && path === '/'),
    );
  }
  return !wasDoubted && (before ? effect !== known : !isUsual(path, response));
}

/** A changed page has its section's samples read, and a changed page of the stable set has all of that read. */
function toReadAfter({ site }: Visit, { plan }: Observation, path: string, wasRead: boolean): string[] {
  const { sections = [], stable = watchedPaths(site), again = [] } = plan ?? {};
  if (stable.includes(path)) return wasRead ? [...stable, ...again] : [];
  const name = sectionNamer(sections.map((section) => section.name))(path);
  return sections.find((section) => section.name === name && !section.leftAt)?.samples ?? [];
}

export interface PagesWanted {
  paths: string[];
  /** Those that have been asked for in this visit are not asked for again, unless these are set. */
  again: string[];
  /** No request starts after this, by `performance.now`. */
  deadline: number;
}

/** On a schedule one request is made at a time, which leaves one for the sitemaps. Gives the home page, if it was asked for. */
export async function observePages(
  visit: Visit,
  seen: Observation,
  wanted: PagesWanted,
): Promise<HomePage | undefined> {
  const { context, site, manual } = visit;
  const queue = [...new Set([...wanted.again, ...wanted.paths.filter((path) => !seen.requested.has(path))])];
  if (queue.length === 0) return undefined;
  const { stable = [], again = [] } = seen.plan ?? {};
  const stored = await context.queueDbWork(
    () => loadPages(context.db, site.siteId, [...queue, ...stable, ...again]),
    { urgent: true },
  );
  const isDown = seen.answers.at(-1)?.outcome === 'unreachable';
  let home: HomePage | undefined;
  let hasEnded = false;

  async function read(path: string): Promise<void> {
    seen.requested.add(path);
    const gap = gapOf(seen.surroundings.pace);
    if (gap > 0) await sleep(gap);
    const url = urlOf(seen, path);
    const fetched = await requestPage(context.clients.pages, site, url);
    if (path === '/') seen.twin = twinAfter(seen, fetched.redirects, fetched.outcome === 'read');
    const response = responseOf(seen, url, fetched, visit.at);
    // A failure is the page's own only if robots.txt answers meanwhile.
    if (path === '/') home = { content: null, isDown: true, isBelieved: false, hasChanged: false };
    if (isDown && isOutage(response)) return;

    const named = domainOriginsOf(fetched, response);
    if (named) seen.surroundings.domainHosts = domainHostsAfter(seen.surroundings.domainHosts, path, named);
    const before = seen.pages.get(path) ?? stored.get(path);
    if (take(visit, seen, { path, response, before }) && site.intent === 'open') {
      seen.hasPageNews ||= before !== undefined && stable.includes(path);
      queue.push(
        ...toReadAfter(visit, seen, path, before !== undefined).filter(
          (each) => !seen.requested.has(each) && !queue.includes(each),
        ),
      );
    }
    // The home page says whether that is maintenance.
    if (isUnavailable(response) && !seen.requested.has('/'))
      queue.splice(0, queue.length, '/', ...queue.filter((each) => each !== '/'));
    if (path === '/')
      home = {
        content:
          response.outcome === 'served' && !response.moved && fetched.outcome === 'read' ? fetched : null,
        isDown: isOutage(response),
        isBelieved: !doubted(seen, 'page').includes(path),
        hasChanged: !before || effectOfPage(path, before.response) !== effectOfPage(path, response),
      };
    // A site that turns us away at its door is not asked for more.
    hasEnded ||= path === '/' && (throttles(response) || response.outcome === 'challenge');
  }

  async function readOn(most: number = Infinity): Promise<void> {
    const mayGoOn = (): boolean =>
      !hasEnded && !seen.isThrottled && performance.now() < wanted.deadline && !context.tasks.abandoned;
    for (let count = 0; count < most && queue.length > 0 && mayGoOn(); count++) await read(queue.shift()!);
  }

  await readOn(1);
  if (!isDown)
    await Promise.all(Array.from({ length: manual && !seen.surroundings.pace ? 2 : 1 }, () => readOn()));
  if (!isDown && !hasEnded) seen.unread.push(...queue);
  return home;
}
