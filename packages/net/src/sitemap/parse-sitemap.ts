import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { CompressionError, decompress, isGzip, Lookahead, type Bytes } from '../compression.ts';
import type { Listing, OnEntry } from './listing.ts';
import { textListing } from './text-listing.ts';
import { xmlListing } from './xml-listing.ts';

export const MAX_URLS = 50_000;
const MAX_BYTES = 50 * 1024 * 1024;
/** Each open sitemap parses a piece in every turn of the event loop, and the dashboard waits for that. */
const PIECE_BYTES = 16 * 1024;

export interface Ending {
  /** True if reading stopped at a limit. */
  sampled: boolean;
  problem: string | null;
}

export interface Sitemap extends Ending {
  /** As written, so they may be relative. */
  urls: string[];
  /** The sitemaps that an index lists. */
  sitemaps: string[];
}

async function* inPieces(source: Bytes | Uint8Array): Bytes {
  for await (const chunk of source instanceof Uint8Array ? [source] : source)
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      yield chunk.subarray(start, start + PIECE_BYTES);
}

/** Sites serve .gz files under any name and type, and plain XML as .gz, so the content decides. */
async function* unpacked(pieces: Bytes): Bytes {
  const input = new Lookahead(pieces);
  yield* isGzip(await input.peek(2)) ? decompress('gzip', input) : input;
}

/** Streams the entries of a sitemap in any form to `onEntry`, until it ends or `isFull` says to stop. */
export async function scanSitemap(
  source: Bytes | Uint8Array,
  onEntry: OnEntry,
  isFull: () => boolean,
): Promise<Ending> {
  const decoder = new TextDecoder();
  let listing: Listing | undefined;
  let size = 0;
  try {
    for await (const piece of unpacked(inPieces(source))) {
      size += piece.length;
      if (size > MAX_BYTES) return { sampled: true, problem: 'It is larger than 50 MB unpacked.' };
      const text = decoder.decode(piece, { stream: true });
      if (!listing && text.trim() !== '')
        listing = (text.trimStart().startsWith('<') ? xmlListing : textListing)(onEntry);
      const problem = listing?.write(text) ?? null;
      if (problem !== null || isFull()) return { sampled: isFull(), problem };
      await yieldToOthers();
    }
  } catch (error) {
    if (!(error instanceof CompressionError)) throw error;
    return { sampled: false, problem: 'Its compression is cut short or corrupt.' };
  }
  const problem = listing ? listing.end() : 'It is empty.';
  return { sampled: isFull(), problem };
}

/** Reads a sitemap, an index, a feed or a list of URLs, gzipped or not. Rejects only if the source does. */
export async function parseSitemap(source: Bytes | Uint8Array): Promise<Sitemap> {
  const found = { page: [] as string[], sitemap: [] as string[] };
  let entries = 0;
  const onEntry: OnEntry = (kind, url) => {
    if (kind !== 'image' && ++entries <= MAX_URLS) found[kind].push(url);
  };
  const ending = await scanSitemap(source, onEntry, () => entries > MAX_URLS);
  return { urls: found.page, sitemaps: found.sitemap, ...ending };
}
