import { quote } from '@robotswatch/robots';
import { contentOf, harmedSince, targetOf } from '../evidence/page.ts';
import { reasonPhrase, reasonsAtEnd, statusOf } from '../evidence/status.ts';
import { pageSource } from '../harms/page-source.ts';
import { endingOfPages, sharedTargets } from '../harms/pages.ts';
import type { Kind } from './kind.ts';

const FIXES = {
  'other host': "Look for a staging or CDN address in the site's base URL setting, or in the SEO plugin.",
  'one URL':
    'Look in the template of these pages for a canonical that is written out, or built without the path.',
  'not indexable': 'Or make the URL that it names indexable.',
};

/** A page may name another that can be indexed, as a duplicate does. These are the ways in which that goes wrong. */
const wrongCanonicals = pageSource<{ how: keyof typeof FIXES; url: string }>({
  isPerCrawler: false,
  symptomIn(known, crawler) {
    // Where the home page redirects to `/en/`, that page may name it.
    const home = known.pages.get('/');
    const isHome = (path: string): boolean => path === '/' || path === (home && targetOf(home));
    const isShared = sharedTargets(known, (page) =>
      isHome(page.path) ? undefined : contentOf(page)?.canonical?.url,
    );
    return (page) => {
      const reason = reasonsAtEnd(statusOf(known, page.path, crawler)).find(
        (each) => each.code === 'canonical',
      );
      if (!reason) return null;
      const { url } = reason;
      const symptom = (how: keyof typeof FIXES, more = '') => ({
        cause: how,
        phrase: reasonPhrase(reason) + more,
        since: harmedSince(page, 'canonical'),
        detail: { how, url },
      });
      if (!url.startsWith('/')) return symptom('other host');
      if (!isHome(page.path) && isShared(url)) return symptom('one URL', ', as other pages do');
      // An outage or a block of the page is an incident of its own, and a redirect leads crawlers on, or back here.
      const against = reasonsAtEnd(statusOf(known, url, crawler)).find(
        (each) =>
          !each.isOwn &&
          each.code !== 'unreachable' &&
          !(each.code === 'blocked' && reason.unseen) &&
          !(each.code === 'canonical' && each.url === url),
      );
      return against ? symptom('not indexable', `, and that page ${reasonPhrase(against)}`) : null;
    };
  },
  ofWatched: (path) => (path === '/' ? 'critical' : 'warning'),
  ofLarge: 'critical',
  ofSmall: 'warning',
  words({ site, which, example: { detail } }) {
    const named = {
      'other host': () => `another host, ${quote(new URL(detail.url).host)}`,
      'one URL': () => (detail.url === '/' ? 'the home page' : quote(detail.url)),
      'not indexable': () => 'a URL that cannot be indexed',
    }[detail.how]();
    return {
      effect: `On ${site}, the canonical of ${which} names ${named}`,
      consequence: 'Search engines index the URL that a canonical names, and not the page.',
      fix: `Fix: have each page name its own URL as its canonical. ${FIXES[detail.how]}`,
    };
  },
  findingCode: () => 'canonical',
});

export const canonical: Kind = {
  name: 'Wrong canonical',
  plainly: 'Pages told search engines to show another page instead',
  onManySites: 'canonicals are wrong on',
  asAnswer: 'a page with a wrong canonical',
  when: {
    critical:
      'The canonical of the home page or a quarter of the site names another host, one URL for many pages, or an unindexable URL.',
    warning: 'Fewer become wrong.',
  },
  needs: 'pages',
  yieldsToMove: true,
  closes: 'pages',
  sources: [wrongCanonicals],
  ending: endingOfPages,
  recovered: ({ site }) => `The canonicals of ${site} are right again`,
};
