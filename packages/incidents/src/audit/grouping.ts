// One finding for each problem, however many cases it has, and when a dismissal of it stops holding.
import { counted, groupBy, hashOf, LARGE_SHARE, SEVERITIES } from '@robotswatch/robots';
import type { Extent, Found, SiteFinding } from './finding.ts';

/** How many of a finding's lines and cases are listed. It counts them all. */
export const MOST_CASES = 200;
/** Less growth than this, in URLs or clicks, is a site's ordinary life. */
const LEAST_GROWTH = 10;

/** A short name for a text of any length. */
export function digestOf(text: string): string {
  return [text, `${text}.`].map((each) => (hashOf(each) * 2 ** 32).toString(36)).join('-');
}

type Cost = Pick<Found, 'severity' | 'urls' | 'traffic'>;

const graveness = ({ severity }: Cost): number => SEVERITIES.indexOf(severity);

const costliestFirst = (a: Cost, b: Cost): number =>
  graveness(b) - graveness(a) || (b.traffic ?? 0) - (a.traffic ?? 0) || (b.urls ?? 0) - (a.urls ?? 0);

function restWords([lead, ...rest]: Found[], { urls }: Extent): string {
  if (rest.length === 0) return '';
  if (urls > (lead!.urls ?? 0))
    return ` With ${counted(rest.length, 'more case')} like it, ${counted(urls, 'URL is', 'URLs are')} affected.`;
  return rest.every(({ line }) => line)
    ? ` The same problem is on ${counted(rest.length, 'more line')}.`
    : ` There ${rest.length === 1 ? 'is' : 'are'} ${counted(rest.length, 'more case')} like it.`;
}

function findingOf(alike: Found[]): SiteFinding {
  const sorted = alike.toSorted(costliestFirst);
  const cases = [...groupBy(sorted, (each) => `${each.line} ${each.subject} ${each.message}`).values()].map(
    ([one]) => one,
  );
  const { code, severity, message, line = null } = cases[0]!;
  // Beside a warning, a notice adds nothing to the cost.
  const costly = cases.filter((each) => each.severity !== 'notice' || severity === 'notice');
  const sum = (of: 'urls' | 'traffic'): number =>
    Math.round(costly.reduce((total, each) => total + (each[of] ?? 0), 0));
  const keys = [...new Set(costly.map(({ subject }) => subject))];
  const extent = {
    ...{ severity, count: keys.length, urls: sum('urls'), traffic: sum('traffic') },
    keys: keys.slice(0, MOST_CASES).map(digestOf),
  };
  return {
    ...{ code, severity, line, extent },
    message: message + restWords(cases, extent),
    count: cases.length,
    lines: [...new Set(cases.flatMap((each) => each.line ?? []))].sort((a, b) => a - b).slice(0, MOST_CASES),
    others: [...groupBy(cases, (each) => each.message).values()]
      .slice(1, MOST_CASES)
      .map(([other]) => ({ line: other.line ?? null, message: other.message })),
  };
}

/** The costliest first: by severity, then by traffic, then by URLs. */
export function grouped(found: Found[]): SiteFinding[] {
  return [...groupBy(found, ({ code }) => code).values()]
    .map(findingOf)
    .sort((a, b) => costliestFirst(a.extent, b.extent));
}

/** Whether a problem is graver than when it was dismissed, has a quarter as many new cases, or costs twice as much. */
export function outgrows(now: Extent, dismissed: Extent): boolean {
  const unlisted = dismissed.count - dismissed.keys.length;
  const unknown = now.keys.filter((key) => !dismissed.keys.includes(key)).length;
  const added = Math.max(unknown - unlisted, now.count - dismissed.count);
  const hasDoubled = (of: 'urls' | 'traffic'): boolean =>
    now[of] - dismissed[of] >= Math.max(dismissed[of], LEAST_GROWTH);
  if (graveness(now) !== graveness(dismissed)) return graveness(now) > graveness(dismissed);
  return added >= dismissed.count * LARGE_SHARE || hasDoubled('urls') || hasDoubled('traffic');
}
