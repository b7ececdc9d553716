import { closures, findCrawler, listOf, type AiPolicy } from '@robotswatch/robots';
import { crawlerFileSource, endingOfFile, fileSource } from '../harms/file-source.ts';
import type { Incident } from '../incident.ts';
import { crawlersOf, type Kind, type Source } from './kind.ts';
import { standingBlocksNote } from './urls-blocked.ts';

/** Whether only AI search crawlers are shut out, on a site that has not said what it wants of them. */
export function mayBePolicy(
  { crawlers }: Pick<Incident['report'], 'crawlers'>,
  site: { primary: string[]; aiPolicy: AiPolicy | null },
): boolean {
  const isAiSearch = (name: string): boolean =>
    findCrawler(name)?.purpose === 'ai-search' && !site.primary.includes(name);
  return !site.aiPolicy?.['ai-search'] && crawlers.length > 0 && crawlers.every(isAiSearch);
}

const OFFER =
  "If the block is deliberate, make it the policy: set AI search to Block in the site's settings. To block only some AI search crawlers, accept the incident.";

const closed: Source = fileSource({
  detect: ({ comparison }) => closures(comparison),
  isStanding: (fact, { comparison, isFirstLook }) =>
    isFirstLook && fact.severity !== 'critical' && fact.isIn(comparison.baseline),
  findings(facts) {
    const crawlers = crawlersOf(facts);
    const message = `The site is closed to ${listOf(crawlers)}, which could bring visitors.`;
    return [{ code: 'crawler-closed-out', severity: 'notice', subject: crawlers.join(), message }];
  },
});

const inFile: Source = {
  ...closed,
  report(facts, assessment) {
    const report = closed.report(facts, assessment);
    if (!mayBePolicy(report, assessment.situation.site)) return report;
    return { ...report, fix: [report.fix, OFFER].filter(Boolean).join(' ') };
  },
};

export const siteBlocked: Kind = {
  name: 'Site blocked',
  plainly: {
    critical: 'Search engines were told to stay away from the whole site',
    warning: 'A service that can bring visitors was told to stay away from the site',
  },
  onManySites: 'crawlers are blocked from',
  asAnswer: 'a file that blocks the site',
  when: {
    critical: 'The site is closed to a primary crawler.',
    warning: 'It closes to another major crawler that brings visitors, unless your AI policy asks for that.',
  },
  needs: 'file',
  broadFrom: 'critical',
  closes: 'site',
  sources: [inFile, crawlerFileSource('site-blocked', true)],
  ending: endingOfFile,
  recovered: ({ site, crawlers }) => `${crawlers} may crawl ${site} again`,
  partlyRecovered: () => null,
  recoveryNote: standingBlocksNote,
};
