// A walk through every sitemap of a site, one file at a time, that can stop and be taken up again.
import { areTwins, hashOf, sameSitemaps, type Sampling } from '@robotswatch/robots';
import type { Client } from '../client.ts';
import { domainOriginsIn } from '../domain.ts';
import { readPage } from '../page/read-page.ts';
import { webUrl } from '../web-url.ts';
import { withDownload, type Download } from './download.ts';
import type { SitemapFile } from './entries.ts';
import { pack, sizeOf, unpack, type Samples } from './samples.ts';
import { digestSitemap, mergeSamples, type Digest } from './tasks.ts';

export interface SitemapPass {
  origin: string;
  /** The sitemaps that it began with. */
  lines: string[];
  files: SitemapFile[];
  /** The files that are still to be read. */
  pending: string[];
  /** How many files are past the limit. */
  skipped: number;
  /** How many listed pages are on other sites. */
  foreign: number;
  /** The origin of the first of them. */
  foreignOrigin: string | null;
  /** The other origins of the site's domain that have sitemaps or listed URLs. */
  domainOrigins?: string[];
  /** The site's pages, each with its query: all of them if the sampling rate is 1. */
  paths: string[];
  sampling: Sampling;
  images: string[];
  /** Set if `images` are a sample. */
  imagesSampled?: boolean;
  /** Set if it stopped because the server said to slow down. */
  isThrottled?: boolean;
}

type StoredPass = Omit<SitemapPass, 'foreignOrigin'> & Partial<SitemapPass>;

/** Where the work is done that takes processor time. */
export interface SitemapTasks {
  digest: typeof digestSitemap;
  merge: (...input: Parameters<typeof mergeSamples>) => Promise<Samples>;
}

const IN_PROCESS: SitemapTasks = { digest: digestSitemap, merge: async (input) => mergeSamples(input) };

/** The samples of files are merged when they hold this much text, which bounds what waits in memory. */
const MOST_WAITING_CHARACTERS = 8_000_000;
const MOST_FILES = 2000;
/** Up to this many files are read as they are listed. More are shuffled, so that a part of them is a fair part. */
const FEW_FILES = 50;
/** The site has at most four twins by scheme and name. Others differ only by port. */
const MOST_TWINS_ASKED = 4;

/** No file is started after `ms`. One under way has the client's own deadline. */
interface Budget {
  files: number;
  ms: number;
}

const ONE_READING: Budget = { files: 1000, ms: 45_000 };

function newPass(origin: string, lines: string[]): SitemapPass {
  const urls = (lines.length > 0 ? lines : ['/sitemap.xml']).flatMap((line) => webUrl(line, origin) ?? []);
  const files = [...new Set(urls.map((url) => Object.assign(url, { hash: '' }).href))];
  const pending = files.slice(0, MOST_FILES);
  const nothing = { files: [], foreign: 0, foreignOrigin: null, paths: [], images: [] };
  return {
    origin,
    lines,
    pending,
    skipped: files.length - pending.length,
    ...nothing,
    sampling: { rate: 1, sizes: {} },
  };
}

/** URLs on a twin are the site's if it redirects to the site. */
async function leadsTo(client: Client, url: string, own: string): Promise<boolean> {
  const mayFollow = (target: URL): boolean => areTwins(new URL(own), target) && target.origin !== own;
  const { redirects } = await readPage(client, url, mayFollow);
  return redirects.some((target) => target.startsWith(`${own}/`));
}

/**
 * Reads the sitemaps that `lines` name, or else /sitemap.xml, and those that they list, until none is pending
 * or the budget is spent. It takes up `begun` if that is a pass through the same sitemaps. Rejects only if
 * a task does.
 */
export async function readSitemaps(
  client: Client,
  origin: string,
  lines: string[],
  {
    begun,
    budget = ONE_READING,
    tasks = IN_PROCESS,
  }: { begun?: StoredPass | null; budget?: Budget; tasks?: SitemapTasks } = {},
): Promise<SitemapPass> {
  const earlier =
    begun?.origin === origin && sameSitemaps(begun.lines, lines) ? begun : newPass(origin, lines);
  const pass: SitemapPass = {
    foreignOrigin: null,
    ...earlier,
    isThrottled: undefined,
    files: [...earlier.files],
    pending: [...earlier.pending],
  };
  const listed = new Set([...pass.files.map(({ url }) => url), ...pass.pending]);
  const isOwn = new Map([origin, origin.replace(/^https:/, 'http:')].map((own) => [own, true]));
  let twinsToAsk = MOST_TWINS_ASKED;
  const imageSampling = { rate: 1, sizes: {} };
  let samples: Samples = {
    pages: pack(earlier),
    images: pack({ paths: earlier.images, sampling: imageSampling }),
  };
  let waiting: Samples[] = [];

  async function digest(download: Download): Promise<Digest> {
    const rates = { pages: samples.pages.sampling.rate, images: samples.images.sampling.rate };
    const run = (): Promise<Digest> => tasks.digest({ download, origin, isOwn, twinsToAsk, rates });
    const first = await run();
    twinsToAsk -= first.twins.size;
    for (const [twin, url] of first.twins) isOwn.set(twin, await leadsTo(client, url, origin));
    // Its URLs were counted as foreign, since holding them until it had answered could take any amount of memory.
    return [...first.twins.keys()].some((twin) => isOwn.get(twin)) ? run() : first;
  }

  async function merge(): Promise<void> {
    if (waiting.length === 0) return;
    const isOnlyOne = waiting.length === 1 && sizeOf(samples) === 0;
    samples = isOnlyOne ? waiting[0]! : await tasks.merge({ earlier: samples, files: waiting });
    waiting = [];
  }

  async function readFile(url: string): Promise<void> {
    // Only after a rest is that an answer about the file, and not about our pace.
    const isRested = earlier.isThrottled && url === earlier.pending[0];
    const found = await withDownload(client, url, async (download) =>
      download.isThrottled && !isRested ? null : digest(download),
    );
    if (!found) {
      pass.pending.unshift(url);
      pass.isThrottled = true;
      return;
    }
    pass.files.push(found.file);
    pass.foreign += found.foreign;
    pass.foreignOrigin ??= found.foreignOrigin;
    pass.skipped += found.skipped;
    const named = [...(pass.domainOrigins ?? []), url, ...found.domainOrigins];
    pass.domainOrigins = domainOriginsIn(named.join(' '), new URL(origin));
    enlist(found.children.filter((child) => !listed.has(child)));
    if (sizeOf(found.samples) > 0) waiting.push(found.samples);
    if (waiting.reduce((sum, each) => sum + sizeOf(each), 0) > MOST_WAITING_CHARACTERS) await merge();
  }

  function enlist(urls: string[]): void {
    if (urls.length === 0) return;
    const shuffled = (all: string[]): string[] =>
      all.length > FEW_FILES
        ? all
            .map((url) => [hashOf(url), url] as const)
            .sort(([a], [b]) => a - b)
            .map(([, url]) => url)
        : all;
    const queue = shuffled([...pass.pending, ...urls]);
    pass.pending = queue.slice(0, Math.max(0, MOST_FILES - pass.files.length));
    pass.skipped += queue.length - pass.pending.length;
    for (const url of pass.pending) listed.add(url);
  }

  const end = performance.now() + budget.ms;
  const mayGoOn = (): boolean => pass.pending.length > 0 && !pass.isThrottled && performance.now() < end;
  for (let read = 0; read < budget.files && mayGoOn(); read++) await readFile(pass.pending.shift()!);
  await merge();
  const images = unpack(samples.images);
  return {
    ...pass,
    ...unpack(samples.pages),
    images: images.paths,
    imagesSampled: pass.imagesSampled || images.sampling.rate < 1,
  };
}
