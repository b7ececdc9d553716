// What a file says to AI crawlers, beyond open, partial and closed.
import { CRAWLERS, MAJOR_CRAWLERS } from '../crawlers/catalogue.ts';
import type { Purpose } from '../crawlers/crawler.ts';
import { KnownUrls } from '../diff/known-urls.ts';
import type { Robots } from '../file/robots.ts';
import { groupBy } from '../memo.ts';
import { printable } from '../prose.ts';
import { signalsByPath, type Signals } from '../records/preferences.ts';
import { accessOf, accessUnder, distinctLines } from '../rules/access.ts';
import { rulesFor } from '../rules/rule-set.ts';
import { cite } from '../rules/verdict.ts';
import { AI_POLICY_CRAWLERS } from './ai-policy.ts';
import type { Site } from './site.ts';

/** How much is blocked for some crawlers with partial access and the same rules. */
interface PartialAccess {
  crawlers: string[];
  /** From 0 to 1. Null if the site has no sitemap or URL list to go by. */
  share: number | null;
  /** The first of their Disallow lines, and how many there are. */
  rules: string[];
  ruleCount: number;
}

/** The minor crawlers of one purpose, as the catalogue was when the file was judged. */
interface MinorAccess {
  closed: number;
  total: number;
  /** Those that are not shut out, and that a policy of `block` is about. */
  admitted: string[];
}

export interface AiStance {
  /** Of the major crawlers. */
  partial: PartialAccess[];
  /** Missing if the site was last judged before the catalogue had minor crawlers. */
  minor?: Partial<Record<Purpose, MinorAccess>>;
  /** What Content-Signal and Content-Usage state for all crawlers and the whole site. */
  signals: Signals;
  /** The first of the paths that have signals of their own, and how many there are. */
  pathSignals: { path: string; signals: Signals }[];
  pathSignalCount: number;
}

const AI_CRAWLERS = MAJOR_CRAWLERS.filter(({ purpose }) => purpose.startsWith('ai-')).map(({ name }) => name);
const MINOR_BY_PURPOSE = groupBy(
  CRAWLERS.filter(({ minor, purpose, obsolete }) => minor && purpose.startsWith('ai-') && !obsolete),
  ({ purpose }) => purpose,
);
const SHOWN_RULES = 3;
const SHOWN_PATHS = 20;

function signalsOf(robots: Robots): Omit<AiStance, 'partial'> {
  const byPath = signalsByPath(robots);
  const paths = [...byPath].filter(([path]) => path !== '/');
  return {
    signals: byPath.get('/') ?? {},
    pathSignals: paths
      .slice(0, SHOWN_PATHS)
      .map(([path, signals]) => ({ path: printable(path, 80), signals })),
    pathSignalCount: paths.length,
  };
}

function minorAccessOf(robots: Robots): AiStance['minor'] {
  return Object.fromEntries(
    [...MINOR_BY_PURPOSE].map(([purpose, all]) => {
      const free = all.filter(({ name }) => accessOf(robots, name) !== 'closed');
      const admitted = free.filter((crawler) => AI_POLICY_CRAWLERS.includes(crawler)).map(({ name }) => name);
      return [purpose, { closed: all.length - free.length, total: all.length, admitted }];
    }),
  );
}

export function aiStanceOf(robots: Robots, site: Site): AiStance {
  const known = new KnownUrls(site);
  const partial = [...groupBy(AI_CRAWLERS, (name) => rulesFor(robots, name))]
    .filter(([set]) => accessUnder(set) === 'partial')
    .map(([set, crawlers]) => {
      const blocks = known.blockedBy(set);
      const lines = distinctLines(set).filter(({ field }) => field !== 'allow');
      const canTell = site.sitemap.size + site.listed.size > 0;
      return {
        crawlers,
        share: canTell ? Math.min(1, known.shareOf(blocks.paths, blocks)) : null,
        rules: lines.slice(0, SHOWN_RULES).map((line) => printable(cite(line).text, 80)),
        ruleCount: lines.length,
      };
    });
  return { partial, minor: minorAccessOf(robots), ...signalsOf(robots) };
}
