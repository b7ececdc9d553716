// The part of reading sitemaps that takes processor time. Input and result are plain data, for a thread to run it.
import { areTwins, UrlSampler } from '@robotswatch/robots';
import { domainOriginsIn } from '../domain.ts';
import type { Download } from './download.ts';
import { readEntries, type SitemapFile } from './entries.ts';
import { pack, SAMPLE_SIZES, unpack, type Samples } from './samples.ts';

/** The protocol's limit on an index. */
const MOST_CHILDREN = 50_000;
const MOST_OTHER_ORIGINS = 1000;
const COPIED_AT_ONCE = 500;

interface DigestInput {
  download: Download;
  /** The site's. */
  origin: string;
  /** The origins of which it is settled whether their URLs are the site's. */
  isOwn: Map<string, boolean>;
  twinsToAsk: number;
  /** The sampling rates so far, above which the pass has no use for a path. */
  rates: Record<keyof Samples, number>;
}

/** What a pass keeps of one file. */
export interface Digest {
  file: SitemapFile;
  samples: Samples;
  /** The sitemaps that it lists, and how many more are past the limit. */
  children: string[];
  skipped: number;
  foreign: number;
  foreignOrigin: string | null;
  /** The other origins of the site's domain that it has URLs on. */
  domainOrigins: string[];
  /** A URL on each twin that is not settled. Their pages are counted as foreign. */
  twins: Map<string, string>;
}

/** Samples copies of the paths, since a slice of a file's text keeps all of that text in memory. */
function copyingSampler(
  limit: number,
  rate: number,
): { add(path: string): void; result(): Samples['pages'] } {
  const sampler = new UrlSampler(limit, { paths: [], sampling: { rate, sizes: {} } });
  const slices: string[] = [];
  const flush = (): void => {
    if (slices.length > 0) for (const path of slices.splice(0).join('\n').split('\n')) sampler.add(path, '');
  };
  return {
    add(path) {
      if (slices.push(path) === COPIED_AT_ONCE) flush();
    },
    result() {
      flush();
      return pack(sampler.result());
    },
  };
}

export async function digestSitemap({
  download,
  origin,
  isOwn,
  twinsToAsk,
  rates,
}: DigestInput): Promise<Digest> {
  const site = new URL(origin);
  const pages = copyingSampler(SAMPLE_SIZES.pages, rates.pages);
  const images = copyingSampler(SAMPLE_SIZES.images, rates.images);
  const children = new Set<string>();
  const twins: Digest['twins'] = new Map();
  let [skipped, foreign] = [0, 0];
  let foreignOrigin: string | null = null;
  const others = new Set<string>();

  const file = await readEntries(download, (kind, origin, path) => {
    if (kind === 'sitemap') {
      if (children.size < MOST_CHILDREN) children.add(origin + path);
      else skipped++;
      return;
    }
    const own = isOwn.get(origin);
    if (own) return (kind === 'page' ? pages : images).add(path);
    const isNew = own === undefined && !others.has(origin) && !twins.has(origin);
    if (isNew && twins.size < twinsToAsk && areTwins(site, new URL(origin))) twins.set(origin, origin + path);
    if (others.size < MOST_OTHER_ORIGINS) others.add(origin);
    if (kind !== 'page') return;
    foreign++;
    foreignOrigin ??= origin;
  });
  const samples = { pages: pages.result(), images: images.result() };
  const domainOrigins = domainOriginsIn([...others].join(' '), site);
  return { file, samples, children: [...children], skipped, foreign, foreignOrigin, domainOrigins, twins };
}

export function mergeSamples({ earlier, files }: { earlier: Samples; files: Samples[] }): Samples {
  const merged = (kind: keyof Samples): Samples[typeof kind] => {
    const sampler = new UrlSampler(SAMPLE_SIZES[kind], unpack(earlier[kind]));
    // Every file keeps some of its pages, but not of its images.
    for (const [n, file] of files.entries())
      sampler.addSample(unpack(file[kind]), kind === 'pages' ? `${n}` : '');
    return pack(sampler.result());
  };
  return { pages: merged('pages'), images: merged('images') };
}
