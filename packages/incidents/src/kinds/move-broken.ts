import {
  blockersOn,
  counted,
  countOf,
  groupBy,
  LARGE_SHARE,
  listOf,
  percent,
  quote,
  rulesFor,
  trafficOf,
  verdict,
  type Citation,
} from '@robotswatch/robots';
import type { KnownPages } from '../evidence/known-pages.ts';
import { blockOf, failsMove, fatePhrase, type Fate } from '../evidence/move.ts';
import { harmedSince, isHidden } from '../evidence/page.ts';
import type { Reason } from '../evidence/status.ts';
import { isOnNewSite } from '../evidence/twin.ts';
import { knownPagesIn } from '../harms/context.ts';
import type { Words, Wording } from '../harms/page-report.ts';
import { pageSource } from '../harms/page-source.ts';
import { pageSubject } from '../harms/pages.ts';
import { reportOf, type Report } from '../incident.ts';
import { crawlersOf, type Context, type Fact, type Kind, type Labelled, type Source } from './kind.ts';

/** Its host, unless only the scheme tells it from the old site. */
function newSiteName({ situation: { site } }: Context, url: string = site.movesTo![0]!): string {
  const { host, origin } = new URL(url);
  return quote(host === new URL(site.origin).host ? origin : host);
}

type Said = ReturnType<Wording<Fate>>;

const LOSES_ALL = 'Search engines drop the old URL, and put no new one in its place.';

/** For a fault of the new site, the redirect is right and must stay. */
function targetWords({ site, context, which, example, paths }: Words<Fate>, reason: Reason): Said {
  const host = newSiteName(context, example.detail.target!);
  const say = (fault: string, fix: string, sameAs: Report['sameAs']): Said => ({
    effect: `${site} redirects ${which} to ${host}, ${fault}`,
    consequence: LOSES_ALL,
    fix: `Fix: keep the redirects, and ${fix}`,
    sameAs: paths.includes('/') ? sameAs : undefined,
  });
  switch (reason.code) {
    case 'blocked':
      return say(
        'where robots.txt blocks crawlers',
        `open ${host}: take ${quote(reason.rule.text)} out of its robots.txt, or allow these URLs there.`,
        'site-blocked',
      );
    case 'unreachable':
      return say(
        'whose robots.txt is unreachable',
        `have the robots.txt of ${host} answer 200, or 404 if it needs no rules.`,
        'unreachable',
      );
    case 'noindex':
      return say(
        'which says noindex',
        `remove noindex from the pages on ${host}. It is often left over from staging.`,
        'noindex',
      );
    case 'canonical':
      return say(
        'which names another URL as the canonical',
        `have each page on ${host} name its own URL as its canonical. Look for the old address in the base URL setting.`,
        'canonical',
      );
    case 'refused':
      return say(
        'which refuses requests',
        `take the login or firewall rule off ${host}. If it stops only robotswatch, let that through by its IP address.`,
        undefined,
      );
    default:
      return say(
        reason.code === 'missing' ? 'where no page is found' : 'which fails',
        `serve these pages on ${host}, or point each redirect at the page that took its place.`,
        'page-lost',
      );
  }
}

function moveWords(words: Words<Fate>): Said {
  const { site, context, which, example } = words;
  const { outcome, reason, target } = example.detail;
  const host = newSiteName(context);
  const redirect = `redirect each old URL, with HTTP 301 or 308, to its own page on ${host}.`;
  switch (outcome) {
    case 'target-not-indexable':
      return targetWords(words, reason!);
    case 'temporary':
      return {
        effect: `${site} redirects ${which} to ${host} only temporarily`,
        consequence: 'Search engines take that to mean that the old URL is still the right one.',
        fix: 'Fix: make the redirects permanent, with HTTP 301 or 308.',
      };
    case 'one-page':
      return {
        effect: `${site} redirects ${which} to one page, ${quote(target!)}`,
        consequence: 'That is not a page of its own, so search engines take the old URL as missing.',
        fix: `Fix: ${redirect} Look for a rule that drops the path.`,
      };
    case 'not-redirected':
      return {
        effect: `${site} does not redirect ${which} to ${host}`,
        consequence: 'Search engines keep the old URL, and it competes with the new one.',
        fix: `Fix: ${redirect} If the move is off, clear it under Plan in the site's settings.`,
      };
    case 'elsewhere':
      return {
        effect: `${site} redirects ${which} to ${newSiteName(context, target!)}, and not to ${host}`,
        consequence: 'Search engines follow the redirect that they find.',
        fix: `Fix: ${redirect} If the site has moved to that other address, change it under Plan in the site's settings.`,
      };
    default: {
      const status = reason && 'status' in reason && reason.status;
      return {
        effect: `${site} ${status ? `answers HTTP ${status}` : 'fails'} for ${which}, in place of a redirect to ${host}`,
        consequence:
          'Search engines drop the old URL, and its links and ranking do not pass to the new site.',
        fix: `Fix: ${redirect} If these pages have no successor, accept this.`,
      };
    }
  }
}

const oldPages = pageSource<Fate>({
  isPerCrawler: false,
  isOfMove: true,
  symptomIn: (known) => (page) => {
    if (!failsMove(page)) return null;
    const { primary } = known.site;
    const fate = known.move!.fates.get(page.path)!;
    const { outcome, reason } = fate;
    const cause = reason ? `${outcome} ${reason.code}` : outcome;
    return {
      ...{ cause, variant: cause, phrase: fatePhrase(fate), since: harmedSince(page, 'move'), detail: fate },
      // A firewall may turn away robotswatch alone, but a login is for everyone.
      isDoubtful: reason?.code === 'refused' && reason.status !== 401,
      // The other source tells of a block, and `blind` of a watched page that is hidden.
      isCovered:
        (known.move!.begunAt !== null && primary.every((crawler) => blockOf(known, page.path, crawler))) ||
        (isHidden(page.response) && known.watched.includes(page.path)),
    };
  },
  ofWatched: (path, { isDoubtful }) => (path === '/' && !isDoubtful ? 'critical' : 'warning'),
  ofLarge: 'critical',
  ofSmall: 'warning',
  words: moveWords,
  findingCode: () => 'pages-lost',
});

/** Of the URLs or of the clicks, whichever is greater. */
function shareOf({ site, listedSize }: KnownPages, paths: readonly string[]): number {
  const ofTraffic = site.traffic ? trafficOf(site, paths) / site.traffic.total : 0;
  return Math.max(ofTraffic, listedSize && countOf(site, paths) / listedSize);
}

/** Rules are matched against every old URL, read or not. */
function blockedFacts(context: Context): Fact<Citation>[] {
  if (!context.situation.site.movesTo?.length) return [];
  const known = knownPagesIn(context);
  const { site, move } = known;
  return (move?.begunAt ? site.primary : []).flatMap((crawler) => {
    const { robots } = known.fileFor(crawler)!;
    const blockers = blockersOn(site, rulesFor(robots, crawler));
    const suspects = blockers ? site.pages.filter((_, place) => blockers[place]) : known.watched;
    const blocked = suspects.flatMap((path) => {
      const { allowed, rule } = verdict(robots, crawler, path);
      return !allowed && rule && known.isKnown(path) ? { path, rule } : [];
    });
    const paths = blocked.map(({ path }) => path);
    const isLarge = paths.includes('/') || shareOf(known, paths) >= LARGE_SHARE;
    const factOf = (subject: string, some: typeof blocked, severity: Fact['severity']): Fact<Citation> => ({
      ...{ subject, severity, crawlers: [crawler] },
      urls: some.map(({ path }) => path),
      detail: some[0]!.rule,
    });
    return [
      ...(isLarge ? [factOf('largely blocked', blocked, 'critical')] : []),
      // This one keeps the incident open when one rule gives way to another.
      ...(blocked.length > 0 ? [factOf('blocked', blocked, 'warning')] : []),
      ...[...groupBy(blocked, ({ rule }) => rule.text)].map(([text, some]) =>
        factOf(`blocked by ${text}`, some, 'warning'),
      ),
    ];
  });
}

function blockedReport(facts: Labelled<Citation>[], context: Context): Report {
  const { situation, answer } = context;
  const { site, listedSize } = knownPagesIn(context);
  const urls = [...new Set(facts.flatMap((fact) => fact.urls))];
  const [crawlers, rule, count] = [crawlersOf(facts), facts[0]!.detail, countOf(site, urls)];
  const fileUrl = answer.redirects.at(-1)?.url;
  const host = fileUrl && isOnNewSite(situation.site, fileUrl) ? newSiteName(context, fileUrl) : null;
  const total = Math.max(listedSize, count);
  const { traffic } = site;
  const brought = traffic ? trafficOf(site, urls) : 0;
  const number = (value: number): string => Math.round(value).toLocaleString('en-GB');
  return reportOf({
    effect: `${listOf(crawlers)} cannot follow the move of ${situation.site.name}: ${host ? `the robots.txt of ${host}` : 'its robots.txt'} blocks ${counted(count, 'old URL')}`,
    cause: [
      host && `The old robots.txt redirects to ${quote(fileUrl!)}, so that file rules both sites.`,
      `${pageSubject(urls[0]!)} is blocked by line ${rule.line}, ${quote(rule.text)}.`,
      'A crawler that may not fetch an old URL never sees its redirect.',
    ]
      .filter(Boolean)
      .join(' '),
    impact: `${number(count)} of ${counted(total, 'known URL')} (${percent(count / total)}).${
      traffic && brought >= 1
        ? ` That is ${number(brought)} of your ${number(traffic.total)} ${traffic.unit} (${percent(brought / traffic.total)}).`
        : ''
    }`,
    fix: host
      ? `Fix: keep the redirects, and open ${host}: take ${quote(rule.text)} out of its robots.txt.`
      : `Fix: take ${quote(rule.text)} out of the robots.txt of ${situation.site.name}. The old site must stay open to crawlers for as long as it redirects.`,
    ...{ urls: urls.slice(0, 10), urlCount: count, crawlers },
    sameAs: host && urls.includes('/') ? 'site-blocked' : undefined,
  });
}

const blockedUrls: Source<Citation> = { detect: blockedFacts, report: blockedReport, findings: null };

export const moveBroken: Kind = {
  name: 'Move broken',
  plainly: 'Some old addresses did not lead to the new site',
  onManySites: 'the move is broken on',
  asAnswer: 'an answer that breaks the move',
  when: {
    critical: 'After a [move](move.md), the home page or a quarter of the old URLs do not arrive.',
    warning: 'Fewer do not.',
  },
  needs: 'file',
  yieldsToMove: false,
  closes: 'pages',
  sources: [blockedUrls, oldPages],
  ending: (_, { situation }) => (situation.site.movesTo?.length ? 'repaired' : 'no-longer-applies'),
  recovered: ({ site }) => `The move of ${site} is in order again`,
};
