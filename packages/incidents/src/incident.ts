import type { IncidentKind } from './kinds/table.ts';
import type { Entry, EntryEvent } from './message.ts';

export type { IncidentKind };

export type IncidentSeverity = 'warning' | 'critical';

export function worstSeverity(of: { severity: string | null }[]): IncidentSeverity | null {
  return (
    (['critical', 'warning'] as const).find((level) => of.some(({ severity }) => severity === level)) ?? null
  );
}

/** The harms of an accepted incident are intended. It has ended when none of them is left. */
export const INCIDENT_STATES = ['open', 'accepted', 'resolved'] as const;
export type IncidentState = (typeof INCIDENT_STATES)[number];

/** What people are told about some harms. */
export interface Report extends Pick<
  Entry,
  'effect' | 'cause' | 'quote' | 'impact' | 'urls' | 'urlCount' | 'fix' | 'note' | 'rollback' | 'diff'
> {
  crawlers: string[];
  /** For a harm outside robots.txt: the watched pages and asked crawlers that show it, and its all-clear. */
  seenThrough?: string[];
  recovered?: string;
  /** The origin that the whole site has begun to redirect to, where no move is set. */
  movedTo?: string;
  /** For a broken move whose one cause is on all of the new site: the kind that this has there. */
  sameAs?: IncidentKind;
  /** Equal for the same harms. */
  fingerprint?: string;
}

export function reportOf(parts: Pick<Report, 'effect'> & Partial<Report>): Report {
  const blank = { cause: null, quote: [], impact: null, urls: [], urlCount: 0, fix: null, note: null };
  return { ...blank, crawlers: [], rollback: null, ...parts };
}

/** Each of the subjects, for each of the crawlers. */
export interface HarmList {
  kind: IncidentKind;
  crawlers: string[];
  subjects: string[];
}

/** Some harms as they stood in one version of the file. */
export interface StoredSnapshot {
  version: number | null;
  harms: HarmList[];
}

export interface IncidentMemory {
  /** Its harms on the live site. These are what Accept covers. */
  shown: StoredSnapshot[];
  /** Its harms at the last alert. */
  told: StoredSnapshot[];
  /** The findings and accepted harms from before its alerts. A repair may bring those back without being news. */
  excusedBefore: (StoredSnapshot & { incidentId: string | null })[];
  /** When it reached its severity, in epoch milliseconds. */
  since: number;
  /** When its harms went, if that was while it stood accepted. */
  lapsedAt?: number;
  /** Its report from before a broader harm hid it, which is the one that it ends with. */
  unhidden?: Report;
}

/** A site's harms of one kind, and what people have been told of them. */
export interface Incident {
  id: string;
  kind: IncidentKind;
  severity: IncidentSeverity;
  state: IncidentState;
  report: Report;
  /** The version of its last alert; null if it is about a page. */
  version: number | null;
  /** The site's baseline when it opened, which a fix may go back to. */
  baselineVersion: number | null;
  /** The latest opening. */
  openedAt: Date;
  /** When it last gained a harm, or turned critical. */
  worsenedAt?: Date | null;
  endedAt: Date | null;
  acknowledgedAt: Date | null;
  remindAt: Date | null;
  /** It had news during a snooze, which is told when that ends. */
  heldBySnooze: boolean;
  /** How many times it has raised an alert. */
  alerts: number;
  memory: IncidentMemory;
}

/** What the log of a site records. */
export type LogAction =
  | 'opened'
  | 'reopened'
  | 'worsened'
  | 'eased'
  | 'resolved'
  /** The harms of an accepted incident have gone. */
  | 'ended'
  | 'reminded'
  | 'acknowledged'
  | 'accepted'
  | 'edited'
  | 'launched'
  | 'approved'
  | 'unapproved'
  | 'snoozed'
  | 'unsnoozed'
  /** A maintenance window is over. */
  | 'maintenance'
  | 'paused'
  | 'resumed';

/**
 * Something for channels to hear. `catch-up` is for those that have not heard of the incident, and
 * `snooze-ended` also reminds those that have.
 */
export interface News {
  entry: Entry;
  occasion: 'event' | 'catch-up' | 'snooze-ended';
}

/** What one decision does to one incident. Every policy returns these, and packages/db only stores them. */
export interface Update<Reason extends string = string> {
  reason: Reason;
  id: string;
  /** If `created`, the whole incident. */
  edit: Partial<Incident>;
  created?: boolean;
  log?: { action: LogAction; severity: IncidentSeverity | null; detail: string | null };
  news?: News;
}

export function entryOf(
  site: Entry['site'],
  incident: Pick<Incident, 'id' | 'kind' | 'severity' | 'report'>,
  event: Exclude<EntryEvent, 'acknowledged' | 'changed' | 'launched'>,
  now: Date,
): Entry {
  const { effect, cause, quote, impact, urls, urlCount, fix, note, rollback = null, diff } = incident.report;
  return {
    event,
    tone: event === 'resolved' ? 'resolved' : incident.severity,
    severity: incident.severity,
    kind: incident.kind,
    incidentId: incident.id,
    site: { id: site.id, name: site.name, origin: site.origin },
    effect,
    cause,
    quote,
    impact,
    urls,
    urlCount,
    fix,
    note,
    rollback,
    diff,
    fingerprint: incident.report.fingerprint,
    at: now.toISOString(),
    path: `/incidents/${incident.id}`,
  };
}
