// Which crawlers the crawl stats name, and what all their charts share.
import { disobeyed } from '@robotswatch/incidents';
import type { Crawls, Timeline } from '@robotswatch/operations';
import { DAY_MS } from '../ui/time.ts';

export type Crawl = Crawls['items'][number];

const NAMED = { least: 3, disobeying: 3 };
/** A shorter silence would be too thin to see. */
const LEAST_GAP = 0.005;
/** Of the chart's width, for a version's number to fit before the next. */
const LABEL_ROOM = 7;

/** The primary crawlers and the worst that disobey are named, and the busiest if those are few. */
export function sortCrawlers(
  items: Crawl[],
  primary: string[],
): { named: Crawl[]; others: Crawl[]; fetchers: Crawl[]; absent: string[] } {
  const first = primary.flatMap((name) => items.find(({ crawler }) => crawler === name) ?? []);
  const rest = items.filter((each) => !first.includes(each));
  const crawlers = rest.filter((each) => !each.ignoresRobotsTxt).sort((a, b) => disobeyed(b) - disobeyed(a));
  const disobeying = Math.min(NAMED.disobeying, crawlers.filter((each) => disobeyed(each) > 0).length);
  const more = Math.max(disobeying, NAMED.least - first.length);
  return {
    named: [...first, ...crawlers.slice(0, more)],
    others: crawlers.slice(more),
    fetchers: rest.filter((each) => each.ignoresRobotsTxt),
    absent: primary.filter((name) => !first.some(({ crawler }) => crawler === name)),
  };
}

/** Places and widths are percentages of the chart. */
export interface Axis {
  /** Whole days in UTC. Its end is not part of it. */
  period: { from: Date; to: Date };
  dayWidth: number;
  placeOf(time: number): number;
  /** The times that no log covers. */
  gaps: { left: number; width: number }[];
  versions: { version: number; at: Date; left: number; hasRoom: boolean }[];
}

export function axisOf(crawls: Pick<Crawls, 'from' | 'to' | 'feed'>, changes: Timeline['changes']): Axis {
  const [from, to] = [Date.parse(crawls.from), Date.parse(crawls.to) + DAY_MS];
  const placeOf = (time: number): number => (100 * (Math.min(to, Math.max(from, time)) - from)) / (to - from);
  const { covered } = crawls.feed;
  const starts = [...covered.map((span) => +span.from), Date.now()];
  const within = changes.filter(({ at }) => from <= +at && +at < to);
  return {
    period: { from: new Date(from), to: new Date(to) },
    dayWidth: placeOf(from + DAY_MS),
    placeOf,
    gaps: [from, ...covered.map((span) => +span.to)]
      .map((end, place) => ({ left: placeOf(end), width: placeOf(starts[place]!) - placeOf(end) }))
      .filter(({ width }) => width >= 100 * LEAST_GAP),
    versions: within.map(({ version, at }, place) => {
      const next = within[place + 1];
      const left = placeOf(+at);
      return { version, at, left, hasRoom: !next || placeOf(+next.at) - left >= LABEL_ROOM };
    }),
  };
}
