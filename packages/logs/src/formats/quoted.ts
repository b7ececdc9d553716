import type { Entry, Format } from './format.ts';
import { timeOf } from './times.ts';

/** The inside of a quoted field. nginx writes a quote as \x22, and Apache as \". */
const TEXT = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;

/** Host, client, time, request, status, User-Agent and the rest. The Common Log Format ends before the referrer. */
const COMBINED_LINE = new RegExp(
  String.raw`^(?:([^ ,]+) )??((?:[^ ,]+, ?){0,20}[^ ,]+) - [^[]*\[([^\]]+)\] "(${TEXT})" (\d{3}) (?:\d+|-)(?: "${TEXT}" "(${TEXT})"(.*)| *)$`,
);
/** Time, client, status, URL and User-Agent. */
const ALB_LINE = new RegExp(
  String.raw`^[a-z2]+ (\d{4}-\S+) \S+ (\S+) \S+ \S+ \S+ \S+ (\d{3}|-) \S+ \S+ \S+ "(${TEXT})" "(${TEXT})"`,
);
const TRAEFIK_TAIL = /^ \d+ "[^"]*" "[^"]*" \d+ms$/;
const FIELD = new RegExp(`"${TEXT}("?)|[^ "]+`, 'g');

export const TRAEFIK_CURE = 'Start Traefik with --accesslog.fields.headers.names.User-Agent=keep.';

function decodeTarget(target: string): string {
  return target.replace(/\\(?:x([\da-f]{2})|(["\\]))/gi, (_, hex?: string, mark?: string) =>
    hex ? `%${hex}` : encodeURIComponent(mark!),
  );
}

const COMBINED: Format = {
  name: 'nginx or Apache',
  about: '`combined`, also with a host in front or more fields behind',
  cure: 'Use the combined format: `access_log FILE combined;` in nginx, or `CustomLog FILE combined` in Apache.',
  decodeTarget,
};
const TRAEFIK: Format = {
  name: 'Traefik',
  about: 'Text, with the User-Agent header kept',
  cure: TRAEFIK_CURE,
  decodeTarget,
};
const ALB: Format = {
  name: 'ALB',
  about: 'Access logs',
  cure: 'Use the access log as the load balancer wrote it.',
  decodeTarget,
};

export const QUOTED_FORMATS: Format[] = [COMBINED, ALB, TRAEFIK];

/** Of `GET /path HTTP/1.1`. Empty for the junk that servers log in its place. */
function targetOf(request: string): string {
  const start = request.indexOf(' ') + 1;
  const end = request.lastIndexOf(' HTTP/');
  return start === 0 ? '' : request.slice(start, end < start ? undefined : end);
}

export function parseCombined(line: string): Entry | null {
  const match = COMBINED_LINE.exec(line);
  if (!match) return null;
  const tail = match[7];
  const isTraefik = tail !== undefined && tail.endsWith('ms') && TRAEFIK_TAIL.test(tail);
  return {
    format: isTraefik ? TRAEFIK : COMBINED,
    time: timeOf(match[3]),
    status: Number(match[5]),
    target: targetOf(match[4]!),
    agent: isTraefik && match[6] === '-' ? undefined : match[6],
    host: match[1],
    peer: match[2],
    forwarded: tail,
  };
}

export function parseAlb(line: string): Entry | null {
  const match = ALB_LINE.exec(line);
  if (!match) return null;
  const client = match[2]!;
  return {
    format: ALB,
    time: timeOf(match[1]),
    status: Number(match[3]) || 0,
    target: targetOf(match[4]!),
    agent: match[5],
    host: undefined,
    // An IPv6 address has no brackets before its port.
    peer: client.slice(0, client.lastIndexOf(':')),
    forwarded: undefined,
  };
}

/** Whether a last line with no line end has all that we read of it, to judge by the line before. */
export function isWholeLine(line: string, previous: string): boolean {
  const match = COMBINED_LINE.exec(line);
  if (!match) return true;
  const before = COMBINED_LINE.exec(previous);
  const fieldsOf = (tail = ''): RegExpExecArray[] => [...tail.matchAll(FIELD)];
  const [fields, usual] = [fieldsOf(match[7]), fieldsOf(before?.[7])];
  if (fields.length < usual.length || (match[6] === undefined && before?.[6] !== undefined)) return false;
  const closingQuote = fields.at(-1)?.[1];
  if (closingQuote !== undefined) return closingQuote === '"';
  // Nothing shows where an address without quotes ends.
  return ![...fields, ...usual].some(([field]) => /^(\w+=)?(\d+\.\d+\.|[\da-f]*:)/i.test(field));
}
