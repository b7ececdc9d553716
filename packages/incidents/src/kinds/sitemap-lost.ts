import {
  counted,
  LARGE_SHARE,
  listOf,
  missingSitemap,
  percent,
  plainSentence,
  quote,
} from '@robotswatch/robots';
import { failingFiles, MOST_URLS, REMEMBERED_DAYS, type SitemapReading } from '../evidence/sitemaps.ts';
import { decidingLine, endingOfFile, fileSource, wasSoBefore } from '../harms/file-source.ts';
import { reportOf, type Report } from '../incident.ts';
import type { Context, Fact, Kind, Source } from './kind.ts';

const FAULTS = ['no-line', 'development-host', 'blocked', 'failing'];

/** The Sitemap lines, and whether what they name can be read. */
const inFile: Source = fileSource({
  // A loss that people know of is the same harm when its reason changes.
  detect: ({ comparison }) => missingSitemap(comparison).map((fact) => ({ ...fact, aliases: FAULTS })),
  isStanding: wasSoBefore,
  mayBeCovered: true,
  otherCause: (_, __, facts) =>
    facts.some(({ subject }) => subject === 'failing')
      ? { advice: 'Fix: serve the sitemap again, or point the Sitemap line at where it is now.' }
      : null,
  findings(facts, assessment) {
    const blocked = facts.filter(({ subject }) => subject === 'blocked');
    if (blocked.length === 0) return [];
    const line = decidingLine(inFile.report(blocked, assessment));
    const message = 'robots.txt blocks the sitemap itself, so crawlers cannot read it.';
    return [{ code: 'sitemap-blocked', severity: 'warning', subject: '', line, message }];
  },
});

type Loss =
  | { how: 'collapsed'; from: number }
  | { how: 'files fail'; files: SitemapReading['files']; held: number; share: number };

function lossesOf({ situation: { site, evidence } }: Context): Fact<Loss>[] {
  const reading = evidence.sitemaps;
  if (!reading || site.intent === 'closed') return [];
  const files = failingFiles(reading, 2);
  const held = files.reduce((sum, file) => sum + file.held!, 0);
  const share =
    held / reading.files.reduce((sum, { index, problem, urls }) => sum + (index || problem ? 0 : urls), held);
  return [
    ...(reading.collapsedFrom ?? []).map((from): Fact<Loss> => ({
      subject: `collapsed from ${from}`,
      severity: 'warning',
      detail: { how: 'collapsed', from },
    })),
    // If they all fail, the site has no sitemap to use.
    ...(share >= LARGE_SHARE && reading.failures === 0 ? files : []).map(({ url }): Fact<Loss> => ({
      subject: `failing ${url}`,
      severity: 'warning',
      detail: { how: 'files fail', files, held, share },
    })),
  ];
}

function lossReport(loss: Loss, { situation: { site, evidence } }: Context): Report {
  const { total = 0, foreign = 0, foreignOrigin } = evidence.sitemaps!;
  if (loss.how === 'files fail') {
    const [{ url, problem }] = loss.files as [SitemapReading['files'][number]];
    return reportOf({
      effect: `${counted(loss.files.length, 'sitemap file')} of ${site.name} cannot be read`,
      cause: `${quote(url)} could not be read twice in a row. ${plainSentence(problem!)}`,
      impact: `${listOf(loss.files.map((file) => quote(new URL(file.url).pathname)))} listed ${counted(loss.held, 'URL')}, ${percent(loss.share)} of all.`,
      fix: 'Fix: serve those files again, or take them out of the sitemap index.',
      recovered: `The sitemap files of ${site.name} can be read again`,
      seenThrough: ['/'],
    });
  }
  const gone = loss.from - total;
  const host = foreignOrigin && foreign >= gone / 2 ? quote(new URL(foreignOrigin).host) : null;
  const [largest] = evidence.remembered.toSorted(
    (a, b) => b.paths.length * b.weight - a.paths.length * a.weight,
  );
  const paths = new Set(largest?.paths);
  const { paths: listed = [], weights = null } = evidence.list ?? {};
  const traffic = weights
    ? listed.reduce((sum, path, place) => sum + (paths.has(path) ? weights.values[place]! : 0), 0)
    : 0;
  return reportOf({
    effect: host
      ? `The sitemap of ${site.name} now lists its URLs on ${host}`
      : `The sitemap of ${site.name} has fallen from ${counted(loss.from, 'URL')} to ${total.toLocaleString('en-GB')}`,
    cause: host
      ? `It listed ${counted(loss.from, 'URL')} of the site. It now has ${total.toLocaleString('en-GB')}, and ${foreign.toLocaleString('en-GB')} on other hosts, which crawlers do not take for the site's.`
      : 'Its files can be read, and no longer list those pages. Crawlers are slower to find and revisit a page that no sitemap lists.',
    impact: `${counted(gone, 'URL')} (${percent(gone / loss.from)}) left it${traffic > 0 ? `, which bring ${Math.round(traffic).toLocaleString('en-GB')} of your ${weights!.unit}` : ''}. They stay known for ${REMEMBERED_DAYS} days.`,
    urls: largest?.paths.slice(0, 10) ?? [],
    urlCount: paths.size,
    fix: host
      ? "Fix: set the site's base URL back, in the CMS or the sitemap generator."
      : 'Fix: look at the sitemap generator: a failed build, or a content type that was switched off. If the pages were removed on purpose, accept this.',
    recovered: `The sitemap of ${site.name} lists its URLs again`,
    seenThrough: ['/'],
  });
}

/** Sitemaps that can still be used, and have lost much of what they listed. */
const inSitemaps: Source<Loss> = {
  detect: lossesOf,
  causeOf: ({ detail }) => detail.how,
  report: ([first], assessment) => lossReport(first!.detail, assessment),
  findings: null,
};

const cutWords = (urls: number): string =>
  `${counted(urls, 'URL')} left the sitemap in the last ${REMEMBERED_DAYS} days and are no longer watched, because at most ${MOST_URLS.pages.toLocaleString('en-GB')} such URLs are remembered.`;

/** No harm to the site, but a limit to what can be seen of one. */
const unremembered: Source<number> = {
  detect({ situation }) {
    const detail = situation.evidence.sitemaps?.unremembered?.urls;
    return detail ? [{ subject: 'unremembered', severity: 'notice', isStanding: true, detail }] : [];
  },
  report: ([first]) => reportOf({ effect: cutWords(first!.detail) }),
  findings: ([first]) => [
    { code: 'urls-forgotten', severity: 'notice', subject: '', message: cutWords(first!.detail) },
  ],
};

export const sitemapLost: Kind = {
  name: 'Sitemap lost',
  plainly: 'Search engines lost all or part of your list of pages',
  onManySites: 'the sitemap is lost on',
  asAnswer: 'a file without a usable sitemap',
  when: {
    warning: 'No usable sitemap is left, half its URLs vanish, or files with a quarter of them keep failing.',
  },
  needs: 'file',
  isLoss: true,
  closes: 'nothing',
  sources: [inFile, inSitemaps, unremembered],
  ending: (incident, assessment) =>
    assessment.situation.site.intent === 'open'
      ? endingOfFile(incident, assessment, 'repaired')
      : 'no-longer-applies',
  recovered: ({ site }) => `${site} has a usable sitemap again`,
};
