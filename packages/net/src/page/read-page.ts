import { decodeBuffer } from 'encoding-sniffer';
import { CHALLENGE_BYTES, decode, decoded, download, only, within } from '../body.ts';
import { challengeInHeaders, challengeInPage } from '../challenges.ts';
import type { Client } from '../client.ts';
import type { Response } from '../connection/exchange.ts';
import { domainOriginsIn } from '../domain.ts';
import { Unreadable } from '../failure.ts';
import { headerLines, retryAfterOf, urlHeaderLines } from '../headers.ts';
import { follow, type Redirect } from '../redirects.ts';
import { webUrl } from '../web-url.ts';
import {
  addressOf,
  canonicalOf,
  canonicalsInHeader,
  parseRefresh,
  type Canonical,
  type Refresh,
} from './pointers.ts';
import { headerRules, mergeRules, type Rules } from './rules.ts';
import { scanHtml, type Needs, type Scan } from './scan.ts';

const MAX_PAGE_BYTES = 2 * 1024 * 1024;
const STANDARD_CHARSET_BYTES = 1024;
/** A browser heeds a charset that stands later in the head. */
const CHARSET_BYTES = 64 * 1024;
const CHARSET_TAG = /<meta[^<>]*charset/gi;
/** When a slow page is given up on if its head is there, as parts of the time left. A refresh needs the rest. */
const PATIENCE = [2 / 3, 0.95];

interface Read extends Rules, Needs {
  outcome: 'read';
  status: number;
  /** If not, only its headers were read. */
  isHtml: boolean;
  canonical: Canonical | null;
  /** The page is longer than is read, or it stalled or broke after its head. */
  truncated: boolean;
  /** The other origins of its domain that it names. */
  domainOrigins: string[];
}

type Ending =
  | Read
  /** A redirect led to a URL that was not to be followed. */
  | { outcome: 'stopped' }
  | { outcome: 'status'; status: number; retryAfterSeconds: number | null }
  | { outcome: 'challenge'; vendor: string }
  | { outcome: 'failed'; reason: string; unreadable: boolean };

export type Page = Ending & {
  /** The full URLs that it led through, and to. */
  redirects: string[];
  /** The status of the first of them. */
  firstRedirect: number | 'refresh' | null;
  /** The status of each. That of a refresh is a 2xx. */
  statuses: number[];
  /** The hosts on the way that left out an intermediate certificate. */
  incompleteChains: string[];
};

interface Html extends Scan {
  truncated: boolean;
  challenge: string | null;
  text: string;
}

/** In the encoding of its byte order mark, its Content-Type or its meta tag, as a browser reads it. */
function decodePage(bytes: Buffer, contentType: string, isXhtml: boolean): string {
  const transportLayerEncodingLabel = /charset="?([^\s";]+)/i.exec(contentType)?.[1];
  const defaultEncoding = isXhtml ? 'utf-8' : 'windows-1252';
  // The sniffer is slow and reads all that it is allowed to, so it stops after the last tag that it could heed.
  const last = [...bytes.toString('latin1', 0, CHARSET_BYTES).matchAll(CHARSET_TAG)].at(-1);
  const maxBytes = (last ? last.index + last[0].length : 0) + STANDARD_CHARSET_BYTES;
  try {
    return decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding, maxBytes });
  } catch {
    throw new Unreadable('The page declares an encoding that browsers refuse to read.');
  }
}

/** Rejects if the page stalls or breaks before its head ends. */
async function readHtml(response: Response, contentType: string): Promise<Html> {
  const isXhtml = /^[^;]*xhtml/i.test(contentType);
  const startedAt = performance.now();
  // It is unpacked afterwards, because a stream that fails loses what its unpacker holds.
  const sent = download(response.body, MAX_PAGE_BYTES);
  for (let turn = 0; ; turn++) {
    const share = PATIENCE[turn];
    const end = await (share
      ? within(startedAt + share * response.msLeft - performance.now(), sent.ended)
      : sent.ended);
    const page = download(decoded({ ...response, body: only(sent.bytes()) }), MAX_PAGE_BYTES);
    const unpacked = await page.ended;
    const bytes = page.bytes();
    const challenge = challengeInPage(response.status, bytes.subarray(0, CHALLENGE_BYTES));
    const text = decodePage(bytes, contentType, isXhtml);
    const scan = await scanHtml(text, response.url, isXhtml);
    const error = end?.error ?? unpacked.error;
    if (challenge || scan.headEnded || (end && !error))
      return { ...scan, text, challenge, truncated: !end || end.truncated || unpacked.truncated };
    if (end) throw error;
  }
}

/** Search engines take an immediate refresh to another URL for a redirect. */
function redirectOf(refresh: Refresh | null, base: URL, page: URL): URL | null {
  const target = refresh?.seconds === 0 && refresh.target !== '' && addressOf(refresh.target, base);
  return target && target !== addressOf('', page) ? new URL(target) : null;
}

async function read(response: Response): Promise<Ending | URL> {
  const { status, url } = response;
  if (status > 299 || challengeInHeaders(response)) {
    const { challenge } = await decode(response);
    if (challenge) return { outcome: 'challenge', vendor: challenge };
    return { outcome: 'status', status, retryAfterSeconds: retryAfterOf(response) };
  }
  const headerRefresh = parseRefresh(urlHeaderLines(response, 'refresh')[0] ?? '');
  const byHeader = redirectOf(headerRefresh, url, url);
  if (byHeader) return byHeader;

  // A pinned PDF has no tags to read, but its headers count.
  const type = headerLines(response, 'content-type')[0] || 'html';
  const isHtml = /^[^;]*html/i.test(type);
  const html = isHtml
    ? await readHtml(response, type)
    : { ...(await scanHtml('', url)), text: '', truncated: false, challenge: null };
  if (html.challenge) return { outcome: 'challenge', vendor: html.challenge };
  const byTag = headerRefresh ? null : redirectOf(html.refresh, html.base, url);
  if (byTag) return byTag;

  const linked = urlHeaderLines(response, 'link')
    .flatMap(canonicalsInHeader)
    .flatMap((target) => addressOf(target, url) ?? []);
  return {
    outcome: 'read',
    ...{ status, isHtml, truncated: html.truncated },
    domainOrigins: domainOriginsIn(html.text, url),
    canonical: canonicalOf(html.canonicals, linked, response.secrets?.distinctive),
    ...mergeRules([...headerLines(response, 'x-robots-tag').flatMap(headerRules), ...html.rules]),
    ...html.needs,
  };
}

/** What a page tells crawlers, and what it needs to be rendered. Never rejects. */
export async function readPage(
  client: Client,
  url: string,
  mayFollow: (target: URL) => boolean = () => true,
): Promise<Page> {
  const page = await follow<Ending & { redirects: Redirect[]; incompleteChains?: string[] }>(
    client.transport,
    url,
    {
      accept: 'text/html, */*;q=0.8',
      async read(response, { redirects, incompleteChains }) {
        const ending = await read(response);
        return ending instanceof URL ? ending : { ...ending, redirects, incompleteChains };
      },
      stopAt: (target, redirects) => (mayFollow(target) ? undefined : { outcome: 'stopped', redirects }),
    },
  );
  const status = page.redirects[0]?.status ?? null;
  const route = {
    redirects: page.redirects.flatMap((hop) => webUrl(hop.url)?.href ?? []),
    statuses: page.redirects.flatMap((hop) => (webUrl(hop.url) ? hop.status : [])),
    firstRedirect: status !== null && status < 300 ? ('refresh' as const) : status,
  };
  if (page.outcome !== 'lost') return { incompleteChains: [], ...page, ...route };
  return { outcome: 'failed', reason: page.reason, unreadable: false, incompleteChains: [], ...route };
}
