import {
  blockedUrls,
  counted,
  countOf,
  groupBy,
  listOf,
  percent,
  printable,
  quote,
  trafficOf,
  verdict,
} from '@robotswatch/robots';
import type { Found } from '../audit/finding.ts';
import { crawlerFileSource, endingOfFile, fileSource } from '../harms/file-source.ts';
import { pageName, pageSubject, watchedPages } from '../harms/pages.ts';
import { reportOf, type Report } from '../incident.ts';
import type { HostBlock, OtherHost } from '../evidence/other-hosts.ts';
import {
  crawlersOf,
  type Assessment,
  type Context,
  type Fact,
  type Kind,
  type Labelled,
  type Recovery,
  type Source,
} from './kind.ts';

/** One finding for each rule and each sort of known URL that it blocks. */
function blockedFindings(standing: Labelled[], { comparison: { current, site } }: Assessment): Found[] {
  const facts = standing.filter(({ severity }) => severity !== 'notice');
  const isPage = (path: string): boolean => site.sitemap.has(path) || site.listed.has(path);
  const sortOf = (path: string) =>
    site.assets.has(path) ? 'assets-blocked' : isPage(path) ? 'urls-blocked' : 'images-blocked';
  return [...groupBy(facts, ({ subject }) => subject)].flatMap(([subject, alike]) => {
    const all = crawlersOf(alike);
    const primary = all.filter((name) => site.primary.includes(name));
    const [crawlers, own] =
      primary.length > 0
        ? [primary, alike.filter((fact) => primary.includes(fact.crawlers[0]!))]
        : [all, alike];
    const { rule } = verdict(current, own[0]!.crawlers[0]!, own[0]!.urls[0]!);
    return [...groupBy(new Set(own.flatMap(({ urls }) => urls)), sortOf)].map(([code, urls]): Found => {
      const traffic = site.traffic ? trafficOf(site, urls) : 0;
      const brings = site.traffic && traffic / site.traffic.total;
      const what = {
        'assets-blocked': `${urls.length} of the home page's styles and scripts`,
        'urls-blocked': `${counted(countOf(site, urls), 'URL')} from ${urls.every((path) => site.sitemap.has(path)) ? 'the sitemap' : 'your list'}`,
        'images-blocked': `${counted(urls.length, 'icon or image', 'icons or images')}`,
      }[code];
      const cost = brings ? ` That is ${percent(brings)} of your ${site.traffic!.unit}.` : '';
      const message = `${quote(rule?.text ?? subject)} blocks ${what} for ${listOf(crawlers)}${urls.length > 1 ? ', such as' : ':'} ${quote(urls[0])}.${cost}`;
      const severity = primary.length > 0 ? 'warning' : 'notice';
      return { code, severity, subject, line: rule?.line, message, urls: countOf(site, urls), traffic };
    });
  });
}

const inFile = fileSource({
  detect: ({ comparison }, pastBlocks) => blockedUrls(comparison, pastBlocks),
  findings: blockedFindings,
});

interface OnHost {
  host: OtherHost;
  block: HostBlock;
}

/** A blocked target of a redirect is critical. Anything else is news only if the host's file has changed. */
function hostFacts({ situation }: Context): Fact<OnHost>[] {
  const { site, evidence } = situation;
  const watched = watchedPages(situation).map(({ path }) => path);
  return evidence.hosts.flatMap((stored) => {
    const host = { ...stored, urls: stored.urls.filter(({ page }) => watched.includes(page)) };
    const isNeeded = ({ use, crawler, urls }: HostBlock): boolean =>
      (use === 'share-image' || site.primary.includes(crawler)) &&
      host.urls.some(
        (needed) => needed.use === use && (use !== 'redirect' || urls.includes(needed.url) || host.problem),
      );
    return host.blocks.filter(isNeeded).map((block) => ({
      subject: `host ${block.id}`,
      crawlers: [block.crawler],
      severity: block.use === 'redirect' ? 'critical' : 'warning',
      urls: block.urls,
      detail: { host, block },
      isStanding: !block.isChange && block.use !== 'redirect',
    }));
  });
}

function hostReport(facts: Labelled<OnHost>[], { situation: { site } }: Assessment): Report {
  const { host } = facts[0]!.detail;
  const blocks = (['redirect', 'asset', 'share-image'] as const).flatMap((use) =>
    facts.map(({ detail }) => detail.block).filter((block) => block.use === use),
  );
  const { use, line, rule } = blocks[0]!;
  const worst = blocks.filter((block) => block.use === use);
  const crawlers = [...new Set(worst.map(({ crawler }) => crawler))];
  const urls = [...new Set(blocks.flatMap((block) => block.urls))];
  const pages = [...new Set(host.urls.filter(({ url }) => urls.includes(url)).map(({ page }) => page))];
  const [page = '/'] = pages;
  const name = quote(new URL(host.origin).host);

  const { what, why } = {
    redirect: {
      what: `the page on ${name} that ${pageName(page)} of ${site.name} redirects to`,
      why: `${pageSubject(page)} redirects to ${quote(urls[0]!)}, so crawlers cannot get to its content.`,
    },
    asset: {
      what: `${counted(new Set(worst.flatMap((block) => block.urls)).size, 'file')} on ${name} that the home page of ${site.name} needs`,
      why: 'Without its styles, scripts or icon, crawlers may not see the page as visitors do.',
    },
    'share-image': {
      what: `the share image of ${site.name}, on ${name}`,
      why: 'Links to the home page are then shown without their picture.',
    },
  }[use];
  return reportOf({
    effect: `${listOf(crawlers)} ${crawlers.length === 1 ? 'is' : 'are'} blocked from ${what}`,
    cause: `Line ${line} of ${quote(`${host.origin}/robots.txt`)} says ${quote(rule)}. ${why} The site's own robots.txt does not show this.`,
    urls: urls.slice(0, 10),
    urlCount: urls.length,
    fix:
      use === 'redirect' && page === '/'
        ? `Fix: open ${name} to crawlers: take ${quote(rule)} out of its robots.txt.`
        : `Fix: have the robots.txt of ${name} allow ${urls.length === 1 ? 'this URL' : 'these URLs'}, or ${use === 'redirect' ? 'change the redirect' : `serve ${urls.length === 1 ? 'it' : 'them'} from another host`}.`,
    crawlers: crawlersOf(facts),
    seenThrough: pages.length > 0 ? pages : [page],
    recovered: `${listOf(crawlers)} ${crawlers.length === 1 ? 'is' : 'are'} no longer blocked on ${name} from what ${site.name} needs`,
  });
}

const onOtherHosts: Source<OnHost> = {
  detect: hostFacts,
  causeOf: ({ detail }) => detail.host.origin,
  report: hostReport,
  findings(facts, assessment) {
    const { effect, cause } = hostReport(facts, assessment);
    const subject = facts[0]!.detail.host.origin;
    // Many third parties keep crawlers away from their scripts.
    return [{ code: 'other-host-blocks', severity: 'notice', subject, message: `${effect}. ${cause}` }];
  },
};

/** The all-clear of a critical block must not suggest that nothing is blocked. */
export function standingBlocksNote({ incident, assessment: { facts, situation } }: Recovery): string | null {
  const blocks = facts.filter(
    ({ source, label, hiddenBy, crawlers }) =>
      source === inFile &&
      !hiddenBy &&
      (label === 'finding' || label === 'accepted') &&
      crawlers.some((name) => situation.site.primary.includes(name)),
  );
  const count = new Set(blocks.flatMap(({ urls }) => urls)).size;
  if (count === 0 || incident.severity !== 'critical') return null;
  return `${counted(count, 'known URL')} ${count === 1 ? 'stays' : 'stay'} blocked, as when robotswatch first looked.`;
}

export const urlsBlocked: Kind = {
  name: 'URLs blocked',
  plainly: 'Search engines were told not to read some pages or files',
  onManySites: 'known URLs are blocked on',
  asAnswer: 'a file that blocks known URLs',
  when: {
    critical: 'The home page, a pinned URL or a quarter of the sitemap is blocked.',
    warning:
      'Another known URL becomes blocked, or a quarter of the sitemap does for another major search or ads crawler.',
  },
  needs: 'file',
  closes: 'pages',
  sources: [inFile, crawlerFileSource('urls-blocked', true), onOtherHosts],
  ending: endingOfFile,
  recovered({ site, crawlers, incident }) {
    const {
      urls: [first = ''],
      urlCount,
    } = incident.report;
    return `${crawlers} may fetch ${urlCount === 1 ? quote(printable(first, 80)) : counted(urlCount, 'known URL')} on ${site} again`;
  },
  partlyRecovered({ site, crawlers, incident, isOutlasted, assessment }) {
    const stays =
      isOutlasted ||
      assessment.facts.some(({ kind, label }) => kind === incident.kind && label === 'accepted');
    return stays && incident.severity === 'critical'
      ? `The critical block of ${crawlers} on ${site} is over`
      : null;
  },
  recoveryNote: standingBlocksNote,
};
