// A site that is due to open, and whose home page is kept out of search by something that no other kind calls news.
import { isHidden } from '../evidence/page.ts';
import { reasonPhrase, reasonsAtEnd, statusOf, type Reason, type ReasonCode } from '../evidence/status.ts';
import { knownPagesIn } from '../harms/context.ts';
import { homePageOf } from '../harms/pages.ts';
import { reportOf } from '../incident.ts';
import type { Kind, Source } from './kind.ts';

const SERVE = 'Fix: serve the home page with HTTP 200.';

/** A block, an outage and a noindex alert even if they have always been there, so they need no entry. */
const FIXES: Partial<Record<ReasonCode, string>> = {
  refused: 'Fix: remove the login or access rule that kept the site private.',
  missing: SERVE,
  error: SERVE,
  redirects: 'Fix: remove the redirect.',
  canonical: 'Fix: have the home page name its own address as its canonical.',
};

const homePage: Source<Reason> = {
  detect(context) {
    const { intent, opensAt, primary } = context.situation.site;
    const home = homePageOf(context.situation);
    if (intent === 'closed' || !opensAt || !home || isHidden(home.response)) return [];
    return (
      reasonsAtEnd(statusOf(knownPagesIn(context), '/', primary[0]!))
        .filter(({ code }) => code in FIXES)
        // Many a home page names a language's or an index page's address.
        .filter((reason) => reason.code !== 'canonical' || !reason.url.startsWith('/'))
        .map((reason) => ({ severity: 'critical', subject: reason.code, urls: ['/'], detail: reason }))
    );
  },
  grade(facts, _, broader) {
    const isTold = broader.some(
      ({ kind, label, severity, urls }) =>
        (kind === 'page-lost' || kind === 'canonical') &&
        label !== 'finding' &&
        severity === 'critical' &&
        urls.includes('/'),
    );
    return facts.filter(({ label }) => label !== 'new' || !isTold);
  },
  report: ([first], { situation }) =>
    reportOf({
      effect: `${situation.site.name} is due to launch, and its home page cannot be indexed`,
      cause: `The home page ${reasonPhrase(first!.detail)}.`,
      fix: FIXES[first!.detail.code],
    }),
  findings: null,
};

export const notLaunched: Kind = {
  name: 'Not launched',
  plainly: 'The site was not open to search engines at its launch',
  onManySites: 'the launch has not happened on',
  asAnswer: 'a home page that cannot be indexed',
  when: { critical: 'At its [launch](launch.md), the home page needs a login, fails or points elsewhere.' },
  needs: 'pages',
  yieldsToMove: true,
  canJudge({ answer, situation }) {
    const home = homePageOf(situation);
    return answer.outcome !== 'unreachable' && !(home && isHidden(home.response));
  },
  closes: 'pages',
  sources: [homePage],
  ending: (_, { situation: { site } }) =>
    site.opensAt && site.intent === 'open' ? 'repaired' : 'no-longer-applies',
  recovered: ({ site }) => `The home page of ${site} is served`,
};
