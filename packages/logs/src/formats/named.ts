import type { Format, Parsed } from './format.ts';
import { TRAEFIK_CURE } from './quoted.ts';
import { timeOf } from './times.ts';

type Row = Record<string, unknown>;

/** The names that a value may have, best first. A dot leads into an object. */
type Names = string[];

/** A format whose fields have names: the keys of a JSON object, or the columns of a `#Fields` line. */
interface NamedFormat extends Format {
  /** A record with any of these is of this format. */
  marks: Names;
  /** For a time of day that stands apart from its date. */
  date?: Names;
  time: Names;
  status: Names;
  target: Names;
  query?: Names;
  agent: Names;
  host: Names;
  peer: Names;
  forwarded?: Names;
  requestId?: Names;
  /** Whether a record is something other than a request from outside. */
  isOther?(row: Row): boolean;
}

const W3C = {
  date: ['date'],
  time: ['time', 'timestamp(ms)', 'timestamp'],
  status: ['sc-status'],
  target: ['cs-uri-stem'],
  query: ['cs-uri-query'],
  agent: ['cs(User-Agent)'],
  peer: ['c-ip'],
  forwarded: ['x-forwarded-for', 'X-Forwarded-For', 'cs(X-Forwarded-For)'],
};

export const NAMED_FORMATS: NamedFormat[] = [
  {
    name: 'Caddy',
    about: 'JSON',
    cure: 'Take the filter that deletes request>headers out of the log directive.',
    marks: ['request.uri'],
    time: ['ts'],
    status: ['status'],
    target: ['request.uri'],
    agent: ['request.headers.User-Agent'],
    host: ['request.host'],
    peer: ['request.client_ip', 'request.remote_ip', 'request.remote_addr'],
    forwarded: ['request.headers.X-Forwarded-For'],
    // An error in a handler is logged beside the request's own line.
    isOther: ({ logger }) => typeof logger === 'string' && !logger.startsWith('http.log.access'),
  },
  {
    name: 'Traefik',
    about: 'JSON, with the User-Agent header kept',
    cure: TRAEFIK_CURE,
    marks: ['DownstreamStatus'],
    time: ['StartUTC', 'StartLocal', 'time'],
    status: ['DownstreamStatus'],
    target: ['RequestPath'],
    agent: ['request_User-Agent'],
    host: ['RequestAddr', 'RequestHost'],
    peer: ['ClientHost'],
    forwarded: ['request_X-Forwarded-For'],
  },
  {
    name: 'Cloudflare',
    about:
      'Logpush, with `EdgeStartTimestamp`, `ClientIP`, `ClientRequestHost`, `ClientRequestURI`, `ClientRequestUserAgent`, `ClientRequestSource`, `EdgeResponseStatus` and `RayID`',
    cure: 'Add the field ClientRequestUserAgent to the Logpush job.',
    marks: ['EdgeStartTimestamp', 'EdgeResponseStatus', 'RayID'],
    time: ['EdgeStartTimestamp', 'EdgeEndTimestamp'],
    status: ['EdgeResponseStatus'],
    target: ['ClientRequestURI', 'ClientRequestPath'],
    agent: ['ClientRequestUserAgent'],
    host: ['ClientRequestHost'],
    peer: ['ClientIP'],
    requestId: ['RayID'],
    isOther: (row) => (row.ClientRequestSource ?? 'eyeball') !== 'eyeball',
  },
  {
    name: 'Vercel',
    about: "A drain's JSON or NDJSON",
    cure: 'Use the entries as the drain sent them, with proxy.userAgent.',
    marks: ['proxy.path', 'deploymentId'],
    time: ['proxy.timestamp', 'timestamp'],
    status: ['proxy.statusCode', 'statusCode'],
    target: ['proxy.path'],
    agent: ['proxy.userAgent'],
    host: ['proxy.host'],
    peer: ['proxy.clientIp'],
    requestId: ['requestId', 'id'],
    // Output of builds and functions, and revalidation in the background, whose status is -1.
    isOther: (row) => !row.proxy || !(Number(first(row, ['proxy.statusCode', 'statusCode'])) >= 0),
  },
  {
    ...W3C,
    name: 'CloudFront',
    about: 'Standard logs, with `#Fields` and `x-host-header`',
    cure: 'Add the field cs(User-Agent) to the logging of the distribution.',
    marks: ['x-host-header', 'x-edge-location', 'x-edge-request-id'],
    // cs(Host) is the distribution's own name.
    host: ['x-host-header'],
    // CloudFront escapes what was escaped already, so that a space can be %2520.
    decodeAgent: (agent) => unescapeAscii(unescapeAscii(agent)),
    decodeTarget: (target) => target.replace(/%25(?=[\da-f]{2})/gi, '%'),
  },
  {
    ...W3C,
    name: 'IIS',
    about: 'W3C, with `#Fields` and `cs(User-Agent)`',
    cure: 'In IIS Manager, open Logging, then Select Fields, and tick User Agent.',
    marks: ['cs-uri-stem'],
    host: ['cs-host', 'cs(Host)'],
    decodeAgent: (agent) => agent.replaceAll('+', ' '),
  },
];

function unescapeAscii(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
}

const STEPS = new Map<string, string[]>();

function first(row: Row, names: Names = []): unknown {
  for (const name of names) {
    if (!STEPS.has(name)) STEPS.set(name, name.split('.'));
    let value: unknown = row;
    for (const step of STEPS.get(name)!) value = (value as Row | null | undefined)?.[step];
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

function text(row: Row, names?: Names): string | undefined {
  const value = first(row, names);
  if (Array.isArray(value)) return value.filter((part) => typeof part === 'string').join(', ');
  return typeof value === 'string' ? value : undefined;
}

function formatOf(row: Row): NamedFormat | undefined {
  return NAMED_FORMATS.find(({ marks }) => first(row, marks) !== undefined);
}

function entryOf(row: Row, format = formatOf(row)): Parsed {
  if (!format) return null;
  if (format.isOther?.(row)) return 'other';
  const [date, time] = [text(row, format.date), first(row, format.time)];
  const [target, query] = [text(row, format.target), text(row, format.query)];
  const status = first(row, format.status);
  if (target === undefined || (typeof status !== 'number' && typeof status !== 'string')) return null;
  return {
    format,
    time: timeOf(date && typeof time === 'string' && time.includes(':') ? `${date} ${time}` : time),
    status: Number(status),
    target: query && query !== '-' ? `${target}?${query}` : target,
    agent: text(row, format.agent),
    host: text(row, format.host),
    peer: text(row, format.peer),
    forwarded: text(row, format.forwarded),
    requestId: text(row, format.requestId),
  };
}

function rowOf(record: string): Row | null {
  if (!record.trimEnd().endsWith('}')) return null;
  try {
    return JSON.parse(record) as Row;
  } catch {
    return null;
  }
}

export function parseJson(record: string): Parsed {
  const row = rowOf(record);
  if (!row) return null;
  // What Logpush and Vercel send to test an address.
  return (
    entryOf(row) ??
    (Object.keys(row).every((key) => key === 'content' || key === 'filename') ? 'other' : null)
  );
}

/** For a record of a known service that cannot be read: what its log must have. */
export function lackOf(row: Row | string): string | null {
  const fields = typeof row === 'string' ? rowOf(row) : row;
  const format = fields && formatOf(fields);
  if (!format) return null;
  const lacking = [format.time, format.status, format.target].filter(
    (names) => first(fields, names) === undefined,
  );
  if (lacking.length === 0) return null;
  return `This ${format.name} log lacks ${lacking.map(([name]) => name).join(' and ')}. Add that to its fields.`;
}

/** Reads the lines under one `#Fields:` line. */
export class Columns {
  private readonly names: string[];
  private readonly format: NamedFormat | undefined;
  /** Where the fields that we read stand. */
  private readonly used: [name: string, index: number][];
  readonly lack: string | null;

  constructor(header: string) {
    this.names = header.trim().split(/\s+/, 200);
    const row = Object.fromEntries(this.names.map((name) => [name, '']));
    this.format = formatOf(row);
    this.lack = lackOf(row);
    const read = Object.values(this.format ?? {}).flat();
    this.used = this.names.flatMap((name, index) => (read.includes(name) ? [[name, index]] : []));
  }

  /** Nothing closes the last field, so a line with no line end is read only if that field cannot mislead. */
  parse(line: string, isEnded: boolean): Parsed {
    const values = line.trimEnd().split(line.includes('\t') ? '\t' : ' ');
    if (!this.format || values.length !== this.names.length) return null;
    const [last, at] = this.used.at(-1)!;
    const isStatus = last === 'sc-status' && values[at]!.length === 3;
    if (!isEnded && at === values.length - 1 && !isStatus) return null;
    const row: Row = {};
    for (const [name, index] of this.used) row[name] = values[index];
    return entryOf(row, this.format);
  }
}
