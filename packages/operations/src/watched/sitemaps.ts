import type { Site, EvidenceSummary } from '@robotswatch/db';
import { counted, plainSentence, printable } from '@robotswatch/robots';
import { item, sentences, type WatchedItem, type Detail } from './item.ts';

type Reading = NonNullable<EvidenceSummary['sitemaps']>;

/** The protocol's limit on one file. */
const MOST_ENTRIES = 50_000;

function fileDetail({ url, urls, index, problem }: Reading['files'][number]): Detail {
  const subject = printable(url, 300);
  const entries = counted(urls, index ? 'sitemap' : 'URL');
  if (problem !== null)
    return {
      subject,
      status: 'gap',
      text: sentences(plainSentence(problem), urls > 0 && `It gave ${entries}.`),
    };
  if (urls <= MOST_ENTRIES) return { subject, status: 'ok', text: `It lists ${entries}.` };
  const text = `It lists ${entries}. The protocol allows 50,000, so crawlers may not read them all.`;
  return { subject, status: 'note', text };
}

export function sitemapsItem(
  { intent, currentVersion }: Pick<Site, 'intent' | 'currentVersion'>,
  { sitemaps: reading, sitemapCount: count, sitemapsAt, listSummary }: EvidenceSummary,
): WatchedItem {
  if (!reading)
    return item('sitemaps', 'gap', 'Not read yet. Sitemaps are read after robots.txt has been fetched.');
  const { files, lines, sampling, total = count, foreign = 0, unread = 0, skipped = 0 } = reading;
  const details = files.map(fileDetail);
  const failing = files.filter(({ problem }) => problem !== null).length;
  const isPartial = files.some(({ problem, urls }) => problem !== null && urls > 0);
  const isSample = sampling !== undefined && total > count;
  // With no Sitemap line, /sitemap.xml is only a guess.
  const hasNone = count === 0 && lines.length === 0 && failing === files.length;
  const gaps = sentences(
    failing > 0 &&
      !hasNone &&
      `${counted(failing, 'sitemap')} could not be read${isPartial ? ' in full' : ''}.`,
    failing > 0 && count > 0 && reading.wholeAt !== null && 'URLs from earlier fetches are kept.',
    unread > 0 && `${counted(unread, 'sitemap is', 'sitemaps are')} still to be read.`,
    skipped > 0 && `${counted(skipped, 'sitemap is', 'sitemaps are')} past the limit of 2,000, and not read.`,
  );
  const elsewhere =
    foreign > 0 &&
    `${counted(foreign, count > 0 ? 'more URL is' : 'URL is', count > 0 ? 'more URLs are' : 'URLs are')} on other sites, and not watched.`;
  if (count === 0) {
    const summary = sentences(
      `No sitemap URL is known, so ${listSummary ? 'only your list is watched' : 'a blocked section can go unnoticed'}.`,
      hasNone &&
        `robots.txt ${currentVersion === null ? 'has not been read' : 'names no sitemap'}, and \`/sitemap.xml\` gives none.`,
      gaps,
      elsewhere,
    );
    return item(
      'sitemaps',
      intent === 'closed' || (listSummary && !gaps) ? 'note' : 'gap',
      summary,
      details,
      sitemapsAt,
    );
  }
  const watched = isSample
    ? `A sample of ${count.toLocaleString('en-GB')} of about ${counted(total, 'URL')} is watched, so a block of only a few can go unnoticed. Pin or upload those that matter.`
    : `${gaps || elsewhere || count === 1 ? '' : 'All '}${counted(count, 'URL is', 'URLs are')} watched.`;
  const images = reading.imagesSampled && 'Of their images, a sample is watched.';
  const status = gaps ? 'gap' : isSample || images || elsewhere ? 'note' : 'ok';
  return item('sitemaps', status, sentences(watched, images, gaps, elsewhere), details, sitemapsAt);
}
