import type { Standing, Tally } from '@robotswatch/incidents';
import type { IconName } from '../ui/icons.ts';
import type { Tone } from '../ui/tone.ts';

/**
 * The labels are those of Search Console's page indexing report. A redirect, a noindex or a canonical is
 * often meant, so those are not shown as faults.
 */
export const STANDINGS: Record<Standing, { label: string; tone: Tone; icon: IconName }> = {
  indexable: { label: 'Indexable', tone: 'good', icon: 'check' },
  unreachable: { label: 'robots.txt unreachable', tone: 'critical', icon: 'stop' },
  blocked: { label: 'Blocked by robots.txt', tone: 'critical', icon: 'close' },
  refused: { label: 'Blocked due to access forbidden (403)', tone: 'critical', icon: 'stop' },
  missing: { label: 'Not found (404)', tone: 'critical', icon: 'stop' },
  error: { label: 'Server error (5xx)', tone: 'critical', icon: 'stop' },
  redirects: { label: 'Page with redirect', tone: 'warning', icon: 'arrow' },
  noindex: { label: "Excluded by 'noindex' tag", tone: 'warning', icon: 'warning' },
  canonical: { label: 'Alternate page with canonical tag', tone: 'warning', icon: 'arrow' },
  unread: { label: 'Not read yet', tone: 'neutral', icon: 'clock' },
};

/** Those that some page has, in the order above. */
export function countsIn(tally: Tally): { standing: Standing; count: number }[] {
  return (Object.keys(STANDINGS) as Standing[]).flatMap((standing) => {
    const count = tally[standing];
    return count ? { standing, count } : [];
  });
}

export const sizeOf = (tally: Tally): number => countsIn(tally).reduce((sum, { count }) => sum + count, 0);

export const notIndexable = (tally: Tally): number =>
  sizeOf(tally) - (tally.indexable ?? 0) - (tally.unread ?? 0);

export const number = (count: number): string => count.toLocaleString('en-GB');

export const tallyWords = (tally: Tally): string =>
  countsIn(tally)
    .map(({ standing, count }) => `${STANDINGS[standing].label}: ${number(count)}`)
    .join(', ');

export const sectionName = (section: string): string => (section === '/' ? 'top level' : section);
