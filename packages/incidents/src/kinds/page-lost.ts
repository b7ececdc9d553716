import { counted, quote } from '@robotswatch/robots';
import { hasKnownRules } from '../answer.ts';
import type { KnownPages } from '../evidence/known-pages.ts';
import { overrunWords } from '../evidence/pace.ts';
import { harmedSince, isGone, isHidden, targetOf, type Page } from '../evidence/page.ts';
import { reasonPhrase, reasonsAtEnd, statusOf } from '../evidence/status.ts';
import { knownPagesIn } from '../harms/context.ts';
import type { Symptom } from '../harms/page-groups.ts';
import type { Words } from '../harms/page-report.ts';
import { pageSource } from '../harms/page-source.ts';
import { endingOfPages, sharedTargets } from '../harms/pages.ts';
import { reportOf } from '../incident.ts';
import type { Kind, Source } from './kind.ts';

type Loss =
  | { how: 'missing' | 'error' | 'refused'; status: number | null }
  /** To another site, with many other pages to one URL, or to a URL that is blocked. */
  | { how: 'moved' | 'merged' | 'dead-end'; to: string };

const isGrave = (path: string, { how }: Loss): boolean =>
  path === '/' && (how === 'missing' || how === 'error');

/** How a page was lost before something came to hide it, if it was. */
function earlierLoss({ faults }: Page): Loss | null {
  const { detail } =
    faults.findLast((fault) => fault.type === 'unserved' && fault.since && fault.detail !== 'challenge') ??
    {};
  if (detail === undefined) return null;
  return { how: detail === 'missing' || detail === 'error' ? detail : 'refused', status: null };
}

function lossIn(known: KnownPages, crawler: string): (page: Page) => Symptom<Loss> | null {
  const isShared = sharedTargets(known, targetOf);
  return (page) => {
    const isWatched = known.watched.includes(page.path);
    const symptom = (phrase: string, detail: Loss, since: number | null): Symptom<Loss> => {
      const isDoubtful = detail.how === 'refused' && (isWatched || !isGone(page));
      return {
        ...{ cause: detail.how, phrase, since, detail, isDoubtful },
        mayBeMeant: isGone(page) || 'to' in detail || known.departures.has(page.path),
        variant: isGrave(page.path, detail) ? 'critical' : isDoubtful && !isWatched ? 'refused' : undefined,
      };
    };
    // What hides a watched page is `blind`, and repairs nothing.
    if (isWatched && isHidden(page.response)) {
      const loss = earlierLoss(page);
      const phrase = 'was not served when it could last be seen';
      return loss && { ...symptom(phrase, loss, harmedSince(page, 'unserved')), isCovered: true };
    }
    const status = statusOf(known, page.path, crawler);
    const wasIndexable =
      isWatched ||
      !page.faults.some(({ type, detail, since }) => type === 'noindex' && detail === '*' && !since);
    const lostSince = wasIndexable ? harmedSince(page, 'unserved') : null;
    for (const reason of reasonsAtEnd(status)) {
      if ('status' in reason && !reason.isOwn)
        return symptom(reasonPhrase(reason), { how: reason.code, status: reason.status }, lostSince);
      if (reason.code === 'redirects')
        return symptom(reasonPhrase(reason), { how: 'moved', to: reason.to }, lostSince);
    }

    const redirect = status.reasons.find((reason) => reason.code === 'redirects');
    if (!redirect || page.path === '/') return null;
    const [to, since] = [targetOf(page)!, harmedSince(page, 'redirect')];
    if (isShared(to))
      return symptom(`${reasonPhrase(redirect)}, as other pages do`, { how: 'merged', to }, since);
    // A blocked target of a watched page is `urls-blocked`.
    const isDeadEnd =
      since &&
      !isWatched &&
      status.reasons.length === 1 &&
      redirect.target!.reasons.some(({ code }) => code === 'blocked');
    return isDeadEnd
      ? symptom(`${reasonPhrase(redirect)}, which robots.txt blocks`, { how: 'dead-end', to }, since)
      : null;
  };
}

function lossWords({ site, context, which, example: { detail: loss, since }, paths }: Words<Loss>) {
  const [it, now] = [paths.length === 1 ? 'the page' : 'the pages', since === null ? '' : 'now '];
  const recovered = `${site} serves ${which} again`;
  switch (loss.how) {
    case 'missing':
    case 'error':
      return {
        effect: `${site} ${since === null ? 'does not serve' : 'no longer serves'} ${which}${loss.status ? ` (HTTP ${loss.status})` : ''}`,
        consequence:
          `${overrunWords(context.situation.evidence, context.now)} Search engines drop a page that stays that way.`.trim(),
        fix:
          loss.how === 'error' || paths.includes('/')
            ? `Fix: serve ${it} again. Look in the server's error log, and at the last deploy.`
            : `Fix: serve ${it} again, or redirect each to its successor. If the removal was meant, accept this, and take ${it} out of the sitemap and the pinned URLs.`,
        recovered,
      };
    case 'refused':
      return {
        effect: `${site} ${now}refuses requests for ${which}`,
        consequence:
          'That may be meant for robotswatch alone. If crawlers are refused too, search engines drop the page.',
        fix: "Fix: look for a new login or firewall rule. If it is only for robotswatch, let it through by its IP address or by a header that you add in the site's settings.",
        recovered,
      };
    case 'moved':
      return {
        effect: `${site} ${now}redirects ${which} to ${quote(new URL(loss.to).host)}`,
        consequence: 'Search engines treat that as a move.',
        fix: paths.includes('/')
          ? 'Fix: if the site has moved, press “This site has moved” on the incident, and every old URL is watched for its redirect. If it has not, serve the pages again.'
          : 'Fix: remove the redirect. If it is meant, accept this.',
        recovered,
      };
    case 'merged':
    case 'dead-end':
      return {
        effect: `${site} ${now}redirects ${which} to ${loss.how === 'dead-end' ? 'blocked URLs' : loss.to === '/' ? 'its home page' : quote(loss.to)}`,
        consequence: 'Search engines drop a page whose redirect does not lead to a page of its own.',
        fix: `Fix: serve ${it} again, or redirect each to its own successor that crawlers may fetch.`,
        recovered,
      };
  }
}

const lostPages = pageSource<Loss>({
  isPerCrawler: false,
  symptomIn: lossIn,
  ofWatched: (path, { detail }) => (isGrave(path, detail) ? 'critical' : 'warning'),
  ofLarge: 'critical',
  ofSmall: 'warning',
  words: lossWords,
  findingCode: ({ scope }) => (scope === 'watched' ? 'page-not-seen' : 'pages-lost'),
});

function redirectWords(moved: [Page, ...Page[]]): string {
  const [[first], count] = [moved, moved.length];
  const pages = count === 1 ? '1 known URL redirects' : `${counted(count, 'known URL')} redirect, each`;
  return `${pages} to a page of its own that can be indexed, as ${quote(first.path)} does to ${quote(targetOf(first)!)}. Search engines follow that. List and pin the new URLs in place of the old.`;
}

/** Pages that redirect one to one are taken to have moved on purpose. */
const movedPages: Source<[Page, ...Page[]]> = {
  detect(context) {
    const { intent, primary } = context.situation.site;
    if (intent === 'closed') return [];
    const known = knownPagesIn(context);
    const isShared = sharedTargets(known, targetOf);
    const [first, ...rest] = [...known.pages.values()]
      .filter((page) => {
        const to = page.path !== '/' && known.isKnown(page.path) && targetOf(page);
        if (!to || isShared(to)) return false;
        return statusOf(known, page.path, primary[0]!).reasons.some(
          (reason) => reason.code === 'redirects' && reason.target?.indexable,
        );
      })
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    return first
      ? [{ subject: 'redirected', severity: 'notice', isStanding: true, detail: [first, ...rest] }]
      : [];
  },
  report: ([fact]) => reportOf({ effect: redirectWords(fact!.detail) }),
  findings: ([fact]) => [
    { code: 'pages-redirected', severity: 'notice', subject: '', message: redirectWords(fact!.detail) },
  ],
};

export const pageLost: Kind = {
  name: 'Pages lost',
  plainly: 'Pages were missing or did not load',
  onManySites: 'pages are lost on',
  asAnswer: 'a page that is not served',
  when: {
    critical: 'The home page or a quarter of the site is missing, fails or redirects astray.',
    warning: 'Other pages are lost.',
  },
  needs: 'pages',
  yieldsToMove: true,
  // What takes the file away takes the pages too, and that is one piece of news.
  canJudge: ({ answer }) => hasKnownRules(answer),
  closes: 'pages',
  sources: [lostPages, movedPages],
  ending: endingOfPages,
  recovered: ({ site }) => `${site} serves its pages again`,
};
