import { listOf } from '@robotswatch/robots';
import type { Directive } from '../evidence/page.ts';
import { reasonPhrase, reasonsAtEnd, statusOf } from '../evidence/status.ts';
import { pageSource } from '../harms/page-source.ts';
import { endingOfPages } from '../harms/pages.ts';
import type { Kind } from './kind.ts';

function fixFor({ source, from }: Directive, isSiteWide: boolean): string {
  if (from !== undefined) return 'Fix: remove `unavailable_after`, or give it a later date.';
  if (source === 'header')
    return 'Fix: remove noindex from the header. Look for a preview or staging setting on the server or CDN.';
  return isSiteWide
    ? 'Fix: remove noindex from the tag. In WordPress, untick “Discourage search engines” under Settings, Reading.'
    : "Fix: remove noindex from the tag. Look in the template of these pages, and in an SEO plugin's settings for them.";
}

const onPages = pageSource<Directive>({
  isPerCrawler: true,
  symptomIn: (known, crawler) => (page) => {
    const reason = reasonsAtEnd(statusOf(known, page.path, crawler)).find((each) => each.code === 'noindex');
    if (!reason) return null;
    const { directive, isOwn } = reason;
    const fault = page.faults.find(
      ({ type, detail }) => type === 'noindex' && detail === (directive.agent ?? '*'),
    );
    const phrase =
      reasonPhrase(reason) + (isOwn ? `, but only for a request with the User-Agent of ${crawler}` : '');
    return {
      cause: isOwn ? 'for a crawler' : 'noindex',
      phrase,
      since: fault?.since ?? null,
      mayBeMeant: true,
      isOwn,
      detail: directive,
    };
  },
  ofWatched: () => 'critical',
  ofLarge: 'critical',
  ofSmall: 'warning',
  alertsAtFirstLook: true,
  words: ({ site, which, crawlers, example, paths }) => ({
    effect: `${listOf(crawlers)} ${crawlers.length === 1 ? 'is' : 'are'} told not to index ${which} of ${site}`,
    consequence: 'robots.txt does not show this.',
    fix: fixFor(example.detail, paths.includes('/')),
  }),
  findingCode: ({ scope }) => (scope === 'section' ? 'section-noindex' : 'page-noindex'),
});

export const noindex: Kind = {
  name: 'Noindex',
  plainly: 'Pages asked to be left out of search results',
  onManySites: 'pages say noindex on',
  asAnswer: 'a page that says noindex',
  when: {
    critical: 'The home page, a pinned page or a quarter of the site says noindex.',
    warning: 'Other pages gain a noindex.',
  },
  needs: 'pages',
  yieldsToMove: true,
  closes: 'pages',
  sources: [onPages],
  ending: ({ report, ...incident }, assessment) =>
    endingOfPages({ ...incident, report: { seenThrough: report.urls, ...report } }, assessment),
  recovered: ({ site, crawlers }) => `${crawlers} may index the pages of ${site} again`,
};
