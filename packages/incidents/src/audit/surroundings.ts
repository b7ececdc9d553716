// Findings that are no harm of any kind: sitemaps that fail, twins that disagree, and what cannot be seen.
import { listOf, plainSentence, quote } from '@robotswatch/robots';
import { isNamedLikeStaging, isSignIn } from '../evidence/domain-hosts.ts';
import { isNewSite } from '../evidence/other-hosts.ts';
import { reasonsAtEnd, statusOf } from '../evidence/status.ts';
import { judgedOrigin } from '../evidence/twin.ts';
import { knownPagesIn } from '../harms/context.ts';
import { homePageOf, pageName } from '../harms/pages.ts';
import type { Assessment } from '../kinds/kind.ts';
import type { Situation } from '../situation.ts';
import { when, type Found } from './finding.ts';

export function sitemapFindings({
  evidence: { sitemapPaths: sitemap, sitemaps: reading },
}: Situation): Found[] {
  if (!reading) return [];
  // With no Sitemap line, /sitemap.xml is only a guess.
  const failing =
    reading.lines.length > 0 || sitemap.length > 0 ? reading.files.filter(({ problem }) => problem) : [];
  return [
    ...failing.map(({ url, problem }): Found => {
      const message = `The sitemap ${quote(url)} cannot be read. ${plainSentence(problem!)}`;
      return { code: 'sitemap-fails', severity: 'warning', subject: url, message };
    }),
    ...when(sitemap.length === 0 && failing.length === 0, {
      code: 'no-sitemap',
      severity: 'notice',
      subject: '',
      message:
        'No sitemap lists a URL of this site. Add a Sitemap line to robots.txt, or upload a list of URLs, so that a blocked section is noticed.',
    }),
  ];
}

export function hostFindings(situation: Situation): Found[] {
  const { twinFiles, hosts, incompleteChains } = situation.evidence;
  return [
    ...twinFiles.map(({ origin, crawlers, closedTo }): Found => {
      const says =
        closedTo.length > 0 ? `closes it to ${listOf(closedTo)}` : `has other rules for ${listOf(crawlers)}`;
      const message = `${quote(origin)} serves a robots.txt of its own, which ${says}. Crawlers follow that file for every link to that address.`;
      return { code: 'twins-disagree', severity: 'warning', subject: `${origin} ${closedTo}`, message };
    }),
    ...hosts
      .filter((host) => !isNewSite(host))
      .flatMap(({ origin, problem }) =>
        when(problem, {
          code: 'host-not-seen',
          severity: 'notice',
          subject: origin,
          message: `The home page needs ${quote(origin)}. ${plainSentence(problem ?? '')}`,
        }),
      ),
    ...incompleteChains.map((host): Found => {
      const message = `${quote(host)} leaves out an intermediate certificate, so a crawler that does not download it cannot connect.`;
      return { code: 'incomplete-chain', severity: 'warning', subject: host, message };
    }),
  ];
}

function isHomeOpen(assessment: Assessment): boolean {
  const { response } = homePageOf(assessment.situation) ?? {};
  if (response?.outcome !== 'served' || isSignIn(response.redirects?.at(-1) ?? '')) return false;
  return (
    reasonsAtEnd(statusOf(knownPagesIn(assessment), '/', assessment.situation.site.primary[0]!)).length === 0
  );
}

/** Staging hosts that search engines can index: those that the site names, and the site itself if it is meant to be open. */
export function stagingFindings(assessment: Assessment): Found[] {
  const { site, evidence } = assessment.situation;
  if (site.intent === 'closed') return [];
  const own = judgedOrigin(site);
  const isOpen = isNamedLikeStaging(own) && isHomeOpen(assessment);
  const open = [
    ...(isOpen ? [{ origin: own, more: 'Then set this site to "meant to be closed".' }] : []),
    ...evidence.domainHosts.flatMap(({ origin, page, probe }) =>
      probe?.isOpen
        ? { origin, more: `It was found in ${page === null ? 'the sitemap' : pageName(page)}.` }
        : [],
    ),
  ];
  return open.map(({ origin, more }) => {
    const message = `${quote(origin)} is named like a staging site, and search engines can index it. Put it behind a login, or have it say noindex. ${more}`;
    return { code: 'staging-open', severity: 'warning', subject: origin, message };
  });
}
