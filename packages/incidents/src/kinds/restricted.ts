import { listOf, quote } from '@robotswatch/robots';
import { contentOf, directiveFor, type Restriction } from '../evidence/page.ts';
import { directivePhrase } from '../evidence/status.ts';
import { pageSource } from '../harms/page-source.ts';
import { endingOfPages } from '../harms/pages.ts';
import type { Kind } from './kind.ts';

const COSTS = {
  nosnippet: 'With that, search results and AI answers show none of its text.',
  nofollow: 'Crawlers do not follow its links to other pages.',
};

/** The page can still be indexed, so this is no reason in its status. */
const restrictedPages = pageSource<Restriction[]>({
  isPerCrawler: true,
  symptomIn: (_, crawler) => (page) => {
    const { noindex, restrictions = [] } = contentOf(page) ?? {};
    const sinceOf = ({ rule, agent }: Restriction): number | null =>
      page.faults.find(({ type, detail }) => type === 'restriction' && detail === `${rule} ${agent ?? '*'}`)
        ?.since ?? null;
    const all = (['nosnippet', 'nofollow'] as const).flatMap(
      (rule) =>
        directiveFor(
          restrictions.filter((each) => each.rule === rule),
          crawler,
        ) ?? [],
    );
    const gained = all.filter((each) => sinceOf(each) !== null);
    const detail = gained.length > 0 ? gained : all;
    if (!detail[0]) return null;
    return {
      cause: 'restricted',
      phrase: `has ${directivePhrase(detail[0])}`,
      since: sinceOf(detail[0]),
      // With a noindex the page is not in search at all.
      isCovered: directiveFor(noindex, crawler) !== undefined,
      detail,
    };
  },
  ofWatched: (path) => (path === '/' ? 'warning' : null),
  ofLarge: 'warning',
  ofSmall: null,
  words({ site, which, crawlers, example: { detail } }) {
    const { source, text } = detail[0]!;
    return {
      effect: `${listOf(crawlers)} ${crawlers.length === 1 ? 'is' : 'are'} told ${listOf(detail.map(({ rule }) => rule))} on ${which} of ${site}`,
      consequence: detail.map(({ rule }) => COSTS[rule]).join(' '),
      fix: `Fix: remove ${quote(text)} from the ${source === 'meta' ? "tag. Look in the SEO plugin's settings" : 'header. Look in the settings of the server or CDN'}.`,
    };
  },
  findingCode: () => 'restricted',
});

export const restricted: Kind = {
  name: 'Restricted',
  plainly: 'Pages limited what search engines may show or follow',
  onManySites: 'snippets or links are restricted on',
  asAnswer: 'a page that says nosnippet or nofollow',
  when: {
    warning: 'The home page or a quarter of the site gains `nosnippet`, `max-snippet:0` or `nofollow`.',
  },
  needs: 'pages',
  yieldsToMove: true,
  closes: 'nothing',
  sources: [restrictedPages],
  ending: endingOfPages,
  recovered: ({ site }) => `The pages of ${site} no longer say nosnippet or nofollow`,
};
