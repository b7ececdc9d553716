import { counted, type Severity } from '@robotswatch/robots';
import type { IncidentKind, IncidentSeverity } from './incident.ts';

/** How a message or one of its entries should look and sound. */
export type Tone = 'critical' | 'warning' | 'notice' | 'resolved';

export type EntryEvent =
  'opened' | 'reopened' | 'worsened' | 'reminder' | 'acknowledged' | 'resolved' | 'changed' | 'launched';

/** A change of effect that a check has come to believe. */
export interface FileChange {
  version: number;
  severity: Severity;
  summary: string;
  diff: string[];
  /** Equal for the same changed lines, allowing for each site's own host name. */
  key: string;
}

/**
 * One thing that happened to one site. `effect`, `cause`, `impact`, `fix` and `note` are prose in which
 * text from the site is enclosed in backticks. Every string is untrusted.
 */
export interface Entry {
  event: EntryEvent;
  tone: Tone;
  /** The incident's, also when it is resolved. A change has none. */
  severity?: IncidentSeverity;
  /** Null for a change in a digest. */
  kind: IncidentKind | null;
  incidentId: string | null;
  /** `name` is the host, and the port if it has one. `tags` are those that the channel may be shown. */
  site: { id: string; name: string; origin: string; tags?: string[] };
  /** "Googlebot and Bingbot are blocked from all of www.example.com" */
  effect: string;
  cause: string | null;
  /** The deciding lines of the file, and those around them. */
  quote: { line: number; text: string; deciding: boolean }[];
  /** "All 1,240 sitemap URLs are affected, /pricing among them." */
  impact: string | null;
  /** Up to ten affected paths, and how many there are in all. */
  urls: string[];
  urlCount: number;
  /** Starts with its own label: "Fix, checked against the same URLs: add `Allow: /` after line 1." */
  fix: string | null;
  /** What to expect next, such as Google's clock in an outage. */
  note: string | null;
  /** The version that `fix` says to go back to. */
  rollback?: number | null;
  /** The lines of a unified diff: from the approved file, or for a channel that wants every change. */
  diff?: string[];
  /** The edit of robots.txt that came with it. Its diff is shown only if `diff` is set, or other sites share it. */
  edit?: FileChange;
  /** While it is queued: why it is sent. This leads its `note`, which is written afresh from the incident. */
  preface?: string;
  /** For a recovery: the incident's effect, if that was over before its alert reached the channel. */
  missed?: string;
  /** Equal for the same harms, so that two watched twins can tell of one fault once. */
  fingerprint?: string;
  /** For a recovery: how long the incident lasted, and the site's incidents that are still open. */
  lastedSeconds?: number;
  stillOpen?: { kind: IncidentKind; severity: IncidentSeverity; effect: string }[];
  /** ISO 8601. */
  at: string;
  /** The page of the change or incident, as a path in the dashboard. */
  path: string;
}

/** An edit of robots.txt, shown once however many sites it was made on. Its words are those of the first. */
export interface ShownEdit extends Pick<Entry, 'cause' | 'fix'> {
  title: string;
  siteCount: number;
  diff: string[];
}

/** What a report's mail opens with. Every string is plain text. */
export interface ReportHead {
  title: string;
  period: string;
  verdict: { tone: 'critical' | 'warning' | 'neutral' | 'good'; headline: string; others: string[] };
  note: string | null;
  agency: string | null;
  /** Added as the message is sent, and never stored with it. */
  logo?: { type: string; width: number; height: number; bytes: Uint8Array };
}

/** What one delivery says, before a channel gives it a form. */
export interface Message {
  type: 'alert' | 'digest' | 'change' | 'launch' | 'report' | 'monitor' | 'test' | 'account';
  tone: Tone;
  /** One line of plain text: "Critical: Googlebot and Bingbot are blocked from all of www.example.com" */
  subject: string;
  /** Prose above the entries, such as the cause that they share. */
  lead: string | null;
  entries: Entry[];
  /** True if the entries are to be listed a line each, false if each is told in full. */
  brief: boolean;
  /** The edits behind entries that are listed a line each, the most widely shared first. */
  edits?: ShownEdit[];
  /** How many entries were left out to keep the message small. */
  more: number;
  /** The main link, as a path in the dashboard. */
  action: { label: string; path: string };
  /** For a report: the shared report that it is of. */
  reportId?: string;
  report?: ReportHead;
  /** For a message that nothing could be reached: since when, and until when if that is over. ISO 8601. */
  outage?: { since: string; until: string | null };
}

/** How many entries a digest or a report lists. */
export const MOST_ENTRIES = 100;

/** The message with no more than `count` entries, and the rest counted. */
export function withEntries(message: Message, count: number): Message {
  const entries = message.entries.slice(0, count);
  return { ...message, entries, more: message.more + message.entries.length - entries.length };
}

export const UTC = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'long',
  hour: '2-digit',
  minute: '2-digit',
  timeZone: 'UTC',
  timeZoneName: 'short',
});

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** "3 hours and 5 minutes": the two largest units. */
export function durationOf(seconds: number): string {
  const largest = UNITS.findIndex(([, length]) => seconds >= length);
  if (largest === -1) return 'less than a minute';
  let left = seconds;
  return UNITS.slice(largest, largest + 2)
    .flatMap(([unit, length]) => {
      const count = Math.floor(left / length);
      left %= length;
      return count > 0 ? counted(count, unit) : [];
    })
    .join(' and ');
}
