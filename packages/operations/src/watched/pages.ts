// The pages that are read most often: the home page, the pinned ones, and a few of each large section.
import type { EvidenceSummary, Site } from '@robotswatch/db';
import {
  isHidden,
  isOutage,
  reasonsAtEnd,
  reasonWords,
  statusOf,
  watchedPaths,
  type Section,
} from '@robotswatch/incidents';
import { counted, listOf, plainSentence, printable, quote } from '@robotswatch/robots';
import { item, sentences, worstStatus, type WatchedItem, type Detail } from './item.ts';

type Settings = Pick<Site, 'pinned' | 'intent' | 'primary'>;

const pageAt = ({ pages }: EvidenceSummary, path: string) => pages.find((page) => page.path === path);

const isDoubted = ({ doubts }: EvidenceSummary, path: string): boolean =>
  doubts.some(({ source, name }) => source === 'page' && name === path);

export const isServed = (evidence: EvidenceSummary, path: string): boolean =>
  pageAt(evidence, path)?.response.outcome === 'served' && !isDoubted(evidence, path);

/** What the page itself shows. What robots.txt says of it is told elsewhere. */
function readingOf(
  { intent, primary }: Settings,
  evidence: EvidenceSummary,
  path: string,
): Omit<Detail, 'subject'> {
  const page = pageAt(evidence, path);
  if (isDoubted(evidence, path))
    return { status: 'gap', text: 'Its last fetch failed or differed, and has yet to be confirmed.' };
  if (!page) return { status: 'gap', text: 'It has not been read yet.' };
  const { response } = page;
  if (response.outcome === 'failed' && response.unreadable)
    return {
      status: 'gap',
      text: `robotswatch could not read the reply, though crawlers may. ${plainSentence(response.reason)}`,
    };

  const ofPage = { fileFor: () => null, outage: null, fileAt: null, pageFor: () => page };
  const statuses = primary.map((crawler) => statusOf(ofPage, path, crawler));
  const against = [...new Set(statuses.flatMap(reasonsAtEnd).map(reasonWords))];
  const redirect = statuses[0]!.reasons.find((reason) => reason.code === 'redirects' && reason.target);
  const cutAt = response.outcome === 'served' && response.cutAt;
  const cut =
    cutAt &&
    (cutAt === 'length'
      ? 'Only its start could be read, which is 2 MiB at most.'
      : 'It names more than 200 styles, scripts or images, and the rest are not watched.');
  const text = sentences(
    redirect && reasonWords(redirect),
    ...against,
    against.length === 0 && 'Nothing in it keeps it out of search.',
    cut,
  );
  // An error keeps a closed site out of search only for as long as it lasts.
  if (intent === 'closed' && isOutage(response)) return { status: 'gap', text };
  if (isHidden(response) || (cut && against.length === 0)) return { status: 'gap', text };
  // A login or a noindex is how many a closed site is kept out of search.
  const isAsMeant = against.length > 0 === (intent === 'closed');
  return { status: isAsMeant ? 'ok' : intent === 'open' ? 'fault' : 'note', text };
}

/** "Read: …. A problem on …. Not read: …." */
function summaryOf(details: Detail[], read: string, nameOf: (subject: string) => string): string {
  const named = (status: Detail['status']): string =>
    listOf(
      details.filter((each) => each.status === status).map(({ subject }) => nameOf(subject)),
      3,
    );
  const gaps = details.filter(({ status }) => status === 'gap');
  return sentences(
    gaps.length < details.length && read,
    named('fault') && `There is a problem with ${named('fault')}.`,
    gaps.length > 0 && `Not read in full: ${named('gap')}.`,
    gaps.length === 1 && details.length === 1 && gaps[0]!.text,
  );
}

export function pagesItem(site: Settings, evidence: EvidenceSummary): WatchedItem {
  const details = watchedPaths(site).map((path) => ({
    subject: printable(path, 300),
    ...readingOf(site, evidence, path),
  }));
  const read = `Read hourly: the home page${details.length > 1 ? ` and ${counted(details.length - 1, 'pinned page')}` : ''}.`;
  const summary = summaryOf(details, read, (path) => (path === '/' ? 'the home page' : quote(path)));
  return item('pages', worstStatus(details), summary, details, evidence.pagesAt);
}

const OTHER_PAGES = 'Other pages';

function sectionDetail(site: Settings, evidence: EvidenceSummary, { name, urls, samples }: Section): Detail {
  const readings = samples.map((path) => ({ path, ...readingOf(site, evidence, path) }));
  const having = (status: Detail['status']): number =>
    readings.filter((each) => each.status === status).length;
  return {
    subject: name === '/' ? OTHER_PAGES : printable(name),
    status: having('fault') >= Math.min(2, samples.length) ? 'fault' : having('ok') > 0 ? 'ok' : 'gap',
    text: sentences(
      `${counted(urls, 'URL')}.`,
      ...readings.map(({ path, text }) => `${quote(path)}: ${text}`),
    ),
  };
}

export function sectionsItem(site: Settings, evidence: EvidenceSummary): WatchedItem {
  if (site.intent === 'closed')
    return item('sections', 'note', 'Not sampled, as the site is meant to be closed.');
  const sections = evidence.plan?.sections.filter(({ leftAt }) => !leftAt) ?? [];
  if (sections.length === 0) {
    const hasUrls = evidence.sitemapCount > 0 || evidence.listSummary !== null;
    return item(
      'sections',
      'gap',
      `No inner page is read: ${hasUrls ? 'none has been sampled yet' : 'no sitemap URL is known'}.`,
    );
  }
  const details = sections.map((section) => sectionDetail(site, evidence, section));
  const read = `Sampled: ${counted(sections.length, 'section')}.`;
  const summary = summaryOf(details, read, (name) =>
    name === OTHER_PAGES ? 'the other pages' : quote(name),
  );
  return item('sections', worstStatus(details), summary, details, evidence.pagesAt);
}
