// What a pass through a site's sitemaps does to its known URLs.
import {
  directoryOf,
  groupBy,
  hashOf,
  LARGE_SHARE,
  sameSitemaps,
  totalOf,
  UrlSampler,
  weightsOf,
  type Sample,
  type Sampling,
} from '@robotswatch/robots';
import { isGone, type Page } from './page.ts';

interface SitemapFile {
  url: string;
  urls: number;
  problem: string | null;
  index?: boolean;
}

/** A walk through a site's sitemaps, which may take several readings. */
export interface SitemapPass {
  origin: string;
  lines: string[];
  files: Required<SitemapFile>[];
  pending: string[];
  skipped: number;
  foreign: number;
  foreignOrigin: string | null;
  domainOrigins?: string[];
  paths: string[];
  sampling: Sampling;
  images: string[];
  imagesSampled?: boolean;
  isThrottled?: boolean;
}

/** How the last reading of a site's sitemaps went. */
export interface SitemapReading {
  /** The origin whose URLs it kept. */
  origin?: string;
  /** The Sitemap lines that it followed. */
  lines: string[];
  /** A file that fails keeps how many URLs it `held`, and counts its `failures` in a row. */
  files: (SitemapFile & { held?: number; failures?: number })[];
  sampled: boolean;
  /** How many readings in a row have listed no page and had a problem, and whether any ever listed one. */
  failures: number;
  everRead: boolean;
  /** ISO 8601: when every file that has listed URLs last read well. */
  wholeAt: string | null;
  /** Set if the listed paths are a sample. */
  sampling?: Sampling;
  /** How many pages the sitemaps list on the site, and how many on other sites, such as `foreignOrigin`. */
  total?: number;
  foreign?: number;
  foreignOrigin?: string | null;
  /** The other origins of the site's domain that they name. */
  domainOrigins?: string[];
  /** Set if the known images are a sample. */
  imagesSampled?: boolean;
  /** How many files the first pass has still to read, and how many there are past the limit. */
  unread?: number;
  skipped?: number;
  /** How many readings the first pass has taken. What each brings to light is a first look. */
  looks?: number;
  /** Rises whenever the known URLs change. */
  revision?: number;
  /** Each total from which half of the URLs went at once, and have not come back. */
  collapsedFrom?: number[];
  /** How many URLs left it lately and were too many to remember, and when the last did. */
  unremembered?: { urls: number; at: number };
}

/** URLs that left the sitemap together, `at` a time in epoch milliseconds. */
export interface Departure {
  at: number;
  paths: string[];
  /** How many URLs each stands for. */
  weight: number;
}

export interface SitemapEvidence {
  /** The last good set, which a failed reading leaves alone. */
  sitemapPaths: string[];
  sitemapImages: string[];
  /** Many generators drop a URL because it is blocked or says noindex, so it stays known. The latest first. */
  remembered: Departure[];
  sitemaps: SitemapReading | null;
  sitemapsAt: Date | null;
}

const DAY_MS = 24 * 3_600_000;
export const REMEMBERED_DAYS = 30;
/** After this long, a sitemap that keeps failing is taken to be gone, and its URLs to have left. */
const FAILING_MS = 7 * DAY_MS;
export const MOST_URLS = { pages: 50_000, images: 2000 };
const FEWEST_TO_COLLAPSE = 20;
/** A sitemap that has replaced a quarter of its URLs so many times lists only the latest, as a news sitemap does. */
const TURNS_TO_ROLL = 3;

/**
 * The remembered URLs, less those that have gone, or left with others that all have. A rule costs those nothing.
 * For the first day all count, since one bad deploy can break the pages, the sitemap and robots.txt.
 */
export function stillServed({
  remembered,
  sitemapsAt,
  pages,
}: SitemapEvidence & { pages: Page[] }): Departure[] {
  const byPath = new Map(remembered.length > 0 ? pages.map((page) => [page.path, page]) : []);
  return remembered.flatMap((departure) => {
    if (Number(sitemapsAt) - departure.at < DAY_MS) return departure;
    const paths = [...groupBy(departure.paths, directoryOf).values()].flatMap((together) => {
      const read = together.flatMap((path) => byPath.get(path) ?? []);
      const gone = new Set(read.filter(isGone).map(({ path }) => path));
      const allHaveGone = gone.size > 0 && read.every(({ path, at }) => gone.has(path) || at < departure.at);
      return allHaveGone ? [] : together.filter((path) => !gone.has(path));
    });
    return paths.length > 0 ? { ...departure, paths } : [];
  });
}

/** The listed and the remembered URLs as one sample. */
export function knownSample({
  sitemapPaths,
  sitemaps,
  remembered,
}: Omit<SitemapEvidence, 'sitemapImages'>): Sample {
  const { sampling } = sitemaps ?? {};
  if (remembered.length === 0) return { paths: sitemapPaths, sampling };
  const paths = sitemapPaths.concat(...remembered.map((departure) => departure.paths));
  if (!sampling && remembered.every(({ weight }) => weight === 1)) return { paths };

  const sizes = { ...sampling?.sizes };
  for (const { paths, weight } of [...(sampling ? [] : [{ paths: sitemapPaths, weight: 1 }]), ...remembered])
    for (const directory of paths.map(directoryOf)) sizes[directory] = (sizes[directory] ?? 0) + weight;
  return { paths, sampling: { rate: sampling?.rate ?? 1, sizes } };
}

export interface Circumstances {
  at: Date;
  /** Nothing is forgotten meanwhile, so that no incident ends by that. */
  hasOpenIncident: boolean;
  /** The site has moved, so its sitemap can add old URLs and take none away. */
  hasMoved?: boolean;
}

const sizeOf = ({ paths, weight }: Departure): number => paths.length * weight;

/** The URLs that were listed, and are not now. */
function departuresAt(before: Sample, listed: Sample, { at, hasOpenIncident }: Circumstances): Departure[] {
  const paths = new Set(listed.paths);
  const { rate = 1, sizes = {} } = listed.sampling ?? {};
  const byDirectory = groupBy(rate < 1 ? listed.paths : [], directoryOf);
  // A sample keeps a few of each directory whatever their hash, so it can hold all of a small one.
  const isSeenWhole = (directory: string): boolean =>
    (sizes[directory] ?? sizes['*'] ?? 0) <= (byDirectory.get(directory)?.length ?? 0);
  const weights = before.sampling && weightsOf(before.paths, before.sampling);
  const sortOf = (path: string): 'sampled' | 'small directory' | 'unknown' =>
    hashOf(path) < rate ? 'sampled' : isSeenWhole(directoryOf(path)) ? 'small directory' : 'unknown';

  return [
    ...groupBy(
      before.paths.filter((path) => !paths.has(path)),
      sortOf,
    ),
  ].flatMap(([sort, gone]) => {
    // These may only have dropped out of the sample. They stand for no URL, but an incident may be about them.
    if (sort === 'unknown') return hasOpenIncident ? { at: at.getTime(), paths: gone, weight: 0 } : [];
    const urls = gone.reduce((sum, path) => sum + (weights?.get(path) ?? 1), 0);
    return { at: at.getTime(), paths: gone, weight: urls / gone.length };
  });
}

const isRecent = (time: number, { at }: Circumstances): boolean =>
  at.getTime() - time < REMEMBERED_DAYS * DAY_MS;

/** With how many URLs there was no room for. */
function rememberedAfter(
  before: SitemapEvidence,
  listed: Sample | null,
  when: Circumstances,
): { remembered: Departure[]; cut: number } {
  const earlier = before.remembered.filter(
    ({ at }) => when.hasOpenIncident || when.hasMoved || isRecent(at, when),
  );
  if (!listed)
    return { remembered: earlier.length < before.remembered.length ? earlier : before.remembered, cut: 0 };

  const isListed = new Set(listed.paths);
  const latest = departuresAt(
    { paths: before.sitemapPaths, sampling: before.sitemaps?.sampling },
    listed,
    when,
  );
  // Past the limit the oldest go, unless an incident may be about them.
  const all = when.hasOpenIncident ? [...earlier.toReversed(), ...latest] : [...latest, ...earlier];
  let [room, cut] = [MOST_URLS.pages, 0];
  const remembered = all.flatMap((departure) => {
    const gone = departure.paths.filter((path) => !isListed.has(path));
    // Samples are those with the lowest hashes.
    const paths = gone.length > room ? gone.sort((a, b) => hashOf(a) - hashOf(b)).slice(0, room) : gone;
    room -= paths.length;
    cut += (gone.length - paths.length) * departure.weight;
    return paths.length > 0 ? { ...departure, paths } : [];
  });
  return { remembered: remembered.sort((a, b) => b.at - a.at), cut: Math.round(cut) };
}

function unrememberedAfter(
  before: SitemapReading['unremembered'],
  cut: number,
  when: Circumstances,
): SitemapReading['unremembered'] {
  const recent = before && isRecent(before.at, when) ? before : undefined;
  return cut > 0 ? { urls: cut + (recent?.urls ?? 0), at: when.at.getTime() } : recent;
}

/** `total` is how many URLs there are now, and `unread` how many more a failing file may hold. */
function collapsesAfter({ sitemaps, remembered }: SitemapEvidence, total: number, unread: number): number[] {
  const { total: from = 0, collapsedFrom = [] } = sitemaps ?? {};
  const turns = remembered.filter((departure) => sizeOf(departure) >= LARGE_SHARE * from).length;
  // A news sitemap halves over a quiet weekend.
  const left = turns >= TURNS_TO_ROLL && collapsedFrom.length === 0 ? 1 / 10 : 1 / 2;
  const collapses = from >= FEWEST_TO_COLLAPSE && total + unread <= left * from;
  return [...new Set([...collapsedFrom, ...(collapses ? [from] : [])])].filter((each) => total <= each / 2);
}

function filesAfter(before: SitemapReading | null, { files }: SitemapPass): SitemapReading['files'] {
  const earlier = new Map(before?.files.map((file) => [file.url, file]));
  const read = new Set(files.map(({ url }) => url));
  // An index held the URLs of the files that were not reached without it.
  const unreached = [...earlier.values()].reduce(
    (sum, file) => sum + (file.index || read.has(file.url) ? 0 : file.urls),
    0,
  );
  return files.map((file) => {
    const last = earlier.get(file.url);
    if (file.problem === null || !last) return file;
    const held = last.problem !== null ? last.held : last.index ? unreached : last.urls;
    return { ...file, held, failures: (last.failures ?? 0) + 1 };
  });
}

/** What is left of a sitemap that has collapsed is no measure of the site. */
export function hasCollapsed({ sitemaps }: Pick<SitemapEvidence, 'sitemaps'>): boolean {
  return (sitemaps?.collapsedFrom ?? []).length > 0;
}

/** The files that used to list URLs, and have failed so many times in a row. */
export function failingFiles(
  { files }: Pick<SitemapReading, 'files'>,
  times: number,
): SitemapReading['files'] {
  return files.filter(({ held = 0, failures = 0 }) => held > 0 && failures >= times);
}

/** Whether a pass is the first of this origin, or goes on with it. */
export function isFirstPass({ sitemaps }: Pick<SitemapEvidence, 'sitemaps'>, origin: string): boolean {
  return sitemaps?.origin !== origin || sitemaps.total === undefined || Boolean(sitemaps.unread);
}

export function hasFailed({ paths, foreign, files }: SitemapPass): boolean {
  return paths.length + foreign === 0 && files.some(({ problem }) => problem !== null);
}

const sameList = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/**
 * The deploy that breaks robots.txt often breaks the sitemap too, so a pass that has failed in whole or in part,
 * or is not finished, takes no listed URL away. A list that has not changed is returned as it was given.
 */
export function sitemapsAfter(
  before: SitemapEvidence,
  pass: SitemapPass,
  when: Circumstances,
): SitemapEvidence {
  const { origin, lines, pending, skipped, foreign, foreignOrigin } = pass;
  const last = before.sitemaps;
  const isFirst = isFirstPass(before, origin);
  const files = filesAfter(last, pass);
  // A file that has never listed a URL can fail without hiding any.
  const held = failingFiles({ files }, 1).reduce((sum, file) => sum + file.held!, 0);
  const isComplete = pending.length === 0 && !hasFailed(pass) && held === 0;
  const wholeAt = isComplete ? when.at.toISOString() : (last?.wholeAt ?? null);
  const keepsListed =
    when.hasMoved ||
    (!isComplete && wholeAt !== null && when.at.getTime() - Date.parse(wholeAt) < FAILING_MS);

  const stored = { paths: before.sitemapPaths, sampling: last?.sampling };
  const merged = (limit: number, old: Sample, read: Sample): Sample =>
    hasFailed(pass) ? old : keepsListed ? new UrlSampler(limit, old, read).result() : read;
  const { paths, sampling: given } = merged(MOST_URLS.pages, stored, pass);
  const sampling = given && given.rate < 1 ? given : undefined;
  const images = merged(MOST_URLS.images, { paths: before.sitemapImages }, { paths: pass.images }).paths;

  const isSame = sameList(paths, before.sitemapPaths);
  const { remembered, cut } = rememberedAfter(before, isSame ? null : { paths, sampling }, when);
  const total = totalOf({ paths, sampling });
  const listsPages = pass.paths.length + foreign > 0;
  const collapsedFrom = collapsesAfter(before, total, isFirst || pending.length > 0 ? Infinity : held);
  return {
    sitemapPaths: isSame ? before.sitemapPaths : paths,
    sitemapImages: sameList(images, before.sitemapImages) ? before.sitemapImages : images,
    remembered,
    sitemapsAt: when.at,
    sitemaps: {
      ...{ origin, lines, files, foreign, foreignOrigin, skipped, wholeAt, sampling, collapsedFrom },
      failures: hasFailed(pass) ? (last && sameSitemaps(last.lines, lines) ? last.failures : 0) + 1 : 0,
      everRead: Boolean(last?.everRead) || listsPages,
      sampled: sampling !== undefined || pending.length + skipped > 0,
      total: isFirst && !listsPages ? undefined : total,
      imagesSampled: hasFailed(pass) ? last?.imagesSampled : pass.imagesSampled,
      domainOrigins: hasFailed(pass) ? last?.domainOrigins : pass.domainOrigins,
      unread: pending.length,
      unremembered: unrememberedAfter(last?.unremembered, cut, when),
      looks: (last?.looks ?? 0) + Number(isFirst && pass.paths.length > 0),
      revision: (last?.revision ?? 0) + Number(!last || !isSame || remembered !== before.remembered),
    },
  };
}
