import { findCrawler, groupBy, listOf } from '@robotswatch/robots';
import { isRecent, mayBeOutage, type LoggedRefusal } from '../crawls/evidence.ts';
import { viewsOf } from '../evidence/crawler-view.ts';
import { isInMaintenance } from '../evidence/pace.ts';
import { userAgents } from '../harms/file-source.ts';
import { endingOfPages } from '../harms/pages.ts';
import { reportOf, type Incident, type Report } from '../incident.ts';
import { UTC } from '../message.ts';
import type { WatchedSite } from '../situation.ts';
import { crawlersOf, type Context, type Ending, type Kind, type Labelled, type Source } from './kind.ts';

const refusedWords = (facts: Labelled[]): string =>
  listOf([...new Set(facts.map(({ subject }) => (subject === 'file' ? 'robots.txt' : 'the home page')))]);

function policyAllows({ aiPolicy }: WatchedSite, crawler: string): boolean {
  const stances: Partial<Record<string, string>> = aiPolicy ?? {};
  return stances[findCrawler(crawler)?.purpose ?? ''] === 'allow';
}

const SPOOFED =
  'This proves little by itself: a firewall that verifies IP addresses refuses a spoofed User-Agent, but lets the real crawler in.';

function refusalReport(facts: Labelled<string>[], { situation }: Context): Report {
  const { name } = situation.site;
  const crawlers = crawlersOf(facts);
  const refusal = facts[0]!.detail;
  return reportOf({
    effect: `${name} has begun to refuse requests with the User-Agent of ${listOf(crawlers)}`,
    cause: `${userAgents(crawlers)} used to be served ${refusedWords(facts)}, and is now refused (${refusal}). Other requests are still served.`,
    fix: "Fix: look for a new bot rule in the firewall or CDN, and check its logs for the crawler's own requests.",
    note: SPOOFED,
    crawlers,
    seenThrough: crawlers,
  });
}

/** The detail is what turned the request away. */
const refusals: Source<string> = {
  detect: ({ situation }) =>
    (situation.site.intent === 'open' ? viewsOf(situation) : []).flatMap((view) =>
      (['file', 'home'] as const).flatMap((subject) => {
        const { refusal: detail, wasServed } = view[subject];
        if (detail === null) return [];
        return { subject, crawlers: [view.crawler], severity: 'warning', detail, isStanding: !wasServed };
      }),
    ),
  report: refusalReport,
  findings(standing, { situation: { site } }) {
    const isAllowed = ({ crawlers: [name = ''] }: Labelled): boolean => policyAllows(site, name);
    return [...groupBy(standing, isAllowed)].map(([isAgainstPolicy, facts]) => {
      const policy = isAgainstPolicy ? ", which the site's AI policy allows" : '';
      return {
        code: 'crawler-served-differently',
        // Many firewalls refuse a search engine's borrowed name. One that refuses an AI crawler's usually means it.
        severity: isAgainstPolicy ? 'warning' : 'notice',
        subject: 'crawler-refused',
        message: `${site.name} refuses ${refusedWords(facts)} (${facts[0].detail}) to requests with the User-Agent of ${listOf(crawlersOf(facts))}${policy}. It has done so since robotswatch first asked. ${SPOOFED}`,
      };
    });
  },
};

const LOGGED = { file: 'file in logs', pages: 'pages in logs' };

function loggedWords({ crawler, of, refused, requests, last }: LoggedRefusal): string {
  const what =
    of === 'file'
      ? `The last ${requests} fetches of robots.txt by ${crawler} failed`
      : `${refused} of the last ${requests} requests by ${crawler} for allowed URLs were refused`;
  return `${what}, the latest with HTTP ${last.status} on ${UTC.format(last.time)}.`;
}

/** What the access log shows of the real crawlers. */
const loggedRefusals: Source<LoggedRefusal> = {
  detect: ({ situation: { site, evidence } }) =>
    ((site.intent === 'open' && evidence.logs?.refusals) || []).flatMap((detail) => {
      const isPrimary = site.primary.includes(detail.crawler);
      if (!isPrimary && !policyAllows(site, detail.crawler)) return [];
      const severity = isPrimary ? 'critical' : 'warning';
      return { subject: LOGGED[detail.of], crawlers: [detail.crawler], severity, detail };
    }),
  grade(facts, { situation, answer, now }, broader) {
    const isDown =
      answer.outcome === 'unreachable' ||
      isInMaintenance(situation.evidence, now.getTime()) ||
      broader.some(({ kind, severity }) => kind === 'page-lost' && severity === 'critical');
    return facts.filter(
      ({ label, detail }) =>
        label !== 'new' || (isRecent(detail, now.getTime()) && !(isDown && mayBeOutage(detail.last))),
    );
  },
  report(facts, { situation: { site } }) {
    const crawlers = crawlersOf(facts);
    return reportOf({
      effect: `${site.name} is turning away the real ${listOf(crawlers)}`,
      cause: `The access log shows it, from verified addresses. ${facts.map(({ detail }) => loggedWords(detail)).join(' ')}`,
      impact: facts.some(({ detail }) => detail.of === 'file')
        ? 'A crawler that cannot fetch robots.txt stops crawling the site.'
        : 'Pages that a crawler is refused drop out of its index.',
      fix: "Fix: look for a bot rule, a rate limit or a blocked address range in the firewall or CDN, and let the crawler's published addresses in.",
      note: 'This ends when a log shows that it is served again.',
      crawlers,
    });
  },
  findings: null,
};

const wasLogged = ({ memory }: Incident): boolean =>
  memory.told.some(({ harms }) =>
    harms.some(({ subjects }) => subjects.includes(LOGGED.file) || subjects.includes(LOGGED.pages)),
  );

function ending(incident: Incident, context: Context): Ending {
  if (!wasLogged(incident)) return endingOfPages(incident, context);
  const { site, evidence } = context.situation;
  const crawlers = incident.report.crawlers.filter(
    (name) => incident.severity === 'warning' || site.primary.includes(name),
  );
  const isServed = (name: string): boolean =>
    !evidence.logs?.refusals.some(({ crawler }) => crawler === name);
  return crawlers.some(isServed) ? 'repaired' : 'no-longer-applies';
}

export const crawlerRefused: Kind = {
  name: 'Crawler refused',
  plainly: 'The site turned away requests in the name of a search engine or AI service',
  onManySites: 'crawlers are refused on',
  asAnswer: "a refusal of a crawler's User-Agent",
  when: {
    critical: '[Access logs](logs.md) show that a primary crawler is turned away.',
    warning: "An AI crawler that you allow is, or a crawler's User-Agent is newly refused.",
  },
  needs: 'pages',
  yieldsToMove: true,
  closes: 'pages',
  sources: [loggedRefusals, refusals],
  ending,
  recovered: ({ site, crawlers, incident }) =>
    `${site} serves ${wasLogged(incident) ? '' : 'requests that name '}${crawlers} again`,
};
