import { plainSentence } from '@robotswatch/robots';
import { statusPhrase, hasKnownRules, type Answer } from '../answer.ts';
import { isHidden, type Page } from '../evidence/page.ts';
import { endingOfPages, pageName, pagesPhrase, pageSubject, watchedPages } from '../harms/pages.ts';
import { reportOf, type Report } from '../incident.ts';
import type { WatchedSite } from '../situation.ts';
import type { Kind, Source } from './kind.ts';

const LET_THROUGH =
  "Fix: have the firewall let robotswatch through, by its IP address or by a header that you add in the site's settings.";
const ASK_HOST = "Fix: show this cause to whoever runs the site's server or CDN.";

function blindReport(site: WatchedSite, answer: Answer): Report {
  if (answer.status === null)
    return reportOf({
      effect: `robotswatch cannot read the robots.txt of ${site.name}`,
      cause: `${plainSentence(answer.reason ?? '')} Crawlers may not have this trouble, but robotswatch cannot see what they get, and would miss a block.`,
      fix: ASK_HOST,
    });
  if (answer.reason === null)
    return reportOf({
      effect: `${site.name} refuses robotswatch, so it cannot be monitored`,
      cause: `robots.txt answers ${statusPhrase(answer)}, and the home page is refused too. Crawlers may be let through, but robotswatch cannot see what they get, and would miss a block. If they are refused as well, the site drops out of search.`,
      fix: `${LET_THROUGH} If the site is meant to be private, mark it as closed.`,
    });
  return reportOf({
    effect: `A bot challenge hides the robots.txt of ${site.name}`,
    cause: `${answer.reason} answered with a challenge (${statusPhrase(answer)}) in place of the file. Verified crawlers may be let through, but robotswatch cannot see what they get, and would miss a block.`,
    fix: LET_THROUGH,
  });
}

function hiddenReport({ name }: WatchedSite, pages: Page[]): Report {
  const which = pagesPhrase(pages.map(({ path }) => path));
  const paths = pages.map(({ path }) => path);
  const [{ path, response }] = pages as [Page];
  const challenged = response.outcome === 'challenge';
  const what = challenged
    ? `${response.vendor} answered with a challenge in place of ${pageName(path)}.`
    : `${pageSubject(path)} could not be fetched: ${plainSentence('reason' in response ? response.reason : '')}`;
  return reportOf({
    cause: `${what} Crawlers may be let through, but robotswatch cannot see what they get, and would miss a noindex.`,
    ...{ urls: paths.slice(0, 10), urlCount: paths.length, seenThrough: paths },
    effect: challenged
      ? `A bot challenge hides ${which} of ${name}`
      : `robotswatch cannot read ${which} of ${name}`,
    fix: challenged ? LET_THROUGH : ASK_HOST,
    recovered: `robotswatch can read ${which} of ${name} again`,
  });
}

const hiddenFile: Source = {
  detect: ({ answer }) => (answer.outcome === 'challenge' ? [{ severity: 'warning' }] : []),
  report: (_, { situation, answer }) => blindReport(situation.site, answer),
  findings: null,
};

const hiddenPages: Source<Page> = {
  detect: ({ situation }) =>
    watchedPages(situation)
      .filter(({ response }) => isHidden(response))
      .map((page) => ({ severity: 'warning', subject: page.path, urls: [page.path], detail: page })),
  // What hides the file hides the pages too, and that is one piece of news.
  grade: (facts, { answer }) => facts.filter(({ label }) => hasKnownRules(answer) || label !== 'new'),
  report: (facts, { situation }) =>
    hiddenReport(
      situation.site,
      facts.map(({ detail }) => detail),
    ),
  findings: null,
};

export const blind: Kind = {
  name: 'Cannot be seen',
  plainly: 'We were kept from checking the site, or part of it',
  onManySites: 'robotswatch cannot see',
  asAnswer: 'an answer that hides the site',
  when: { warning: 'A firewall or an unreadable response keeps robotswatch from seeing the site.' },
  needs: 'answer',
  canJudge: ({ answer }) => answer.outcome !== 'unreachable',
  closes: 'pages',
  sources: [hiddenFile, hiddenPages],
  ending: endingOfPages,
  recovered: ({ site }) => `robotswatch can read the robots.txt of ${site} again`,
};
