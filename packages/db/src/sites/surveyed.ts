// Turns stored known URLs into what a site is judged by. The worker's threads load this, so it imports only types.
import type { Situation, Surveyed } from '@robotswatch/incidents';
import type { KnownUrls } from './known-urls.ts';

type LongList = 'sitemapPaths' | 'list';

/**
 * A situation whose long lists of URLs are still JSON text. The main thread then passes on two strings, instead of
 * building and copying tens of thousands.
 */
export interface PackedSituation extends Omit<Situation, 'known'> {
  survey: Omit<KnownUrls, LongList> & Record<LongList, string>;
}

export function surveyedIn({
  sitemapPaths,
  sitemaps,
  list,
  listSummary,
  incompleteChains,
  twinFiles,
  ...row
}: KnownUrls): Surveyed {
  const { sitemapImages, assets, icons, shareImages, pages, sections, hosts, crawlerViews } = row;
  return {
    sitemap: sitemapPaths,
    sitemapReading: sitemaps && { failures: 0, everRead: sitemapPaths.length > 0, ...sitemaps },
    ...{ sitemapImages, assets, icons, shareImages, pages, sections, hosts, crawlerViews },
    ...{ incompleteChains, twinFiles },
    list: list && listSummary && { ...list, uploadedAt: listSummary.uploadedAt },
  };
}

export function unpackSituation({ survey, ...situation }: PackedSituation): Situation {
  const sitemapPaths = JSON.parse(survey.sitemapPaths) as KnownUrls['sitemapPaths'];
  const list = JSON.parse(survey.list) as KnownUrls['list'];
  return { ...situation, known: surveyedIn({ ...survey, sitemapPaths, list }) };
}
