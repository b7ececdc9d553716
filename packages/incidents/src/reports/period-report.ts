// How some sites fared over a period, for a client or a manager. A period is told as it stood at its end, so
// nothing that happens later changes it.
import type { AiPolicy, Severity } from '@robotswatch/robots';
import type { AiCrawler } from '../crawls/behaviour.ts';
import type { IncidentKind, IncidentSeverity, LogAction } from '../incident.ts';
import { KINDS } from '../kinds/table.ts';
import type { Entry } from '../message.ts';
import { lengthWithin, untilNext, type Period } from './periods.ts';

type Intent = 'open' | 'closed';

interface IncidentRecord {
  id: string;
  kind: IncidentKind;
  endedAt: number | null;
  /** Its openings, changes, acceptances and recoveries before the period's end, oldest first. */
  turns: { at: number; action: LogAction; severity: IncidentSeverity; detail: string | null }[];
}

/** What is stored of one site's period. Times are in epoch milliseconds. */
export interface SiteRecord {
  /** As it is today. */
  site: Entry['site'] & { intent: Intent; aiPolicy: AiPolicy | null; breaches: string[]; fileRead: boolean };
  /** From its first check, for as long as its last one holds. Null if it has had none. */
  watched: Period | null;
  /** When no site was being checked. */
  gaps: Period[];
  /** Its maintenance window that is not in the log yet, if it has one. */
  window: Period | null;
  /** All its pauses, snoozes, maintenance windows and changes of intent, oldest first. */
  log: { at: number; action: LogAction; detail: string | null; intent: Intent | null }[];
  /** Oldest first, starting with the last before the period. A bot challenge or a refusal hides the file. */
  answers: { at: number; hidden: boolean }[];
  incidents: IncidentRecord[];
  changeCount: number;
  /** The latest few, oldest first. */
  changes: { version: number; at: number; severity: Severity; summary: string }[];
  /** Those above a notice that stand today and are not dismissed, the worst first. */
  findings: { code: string; severity: Severity; message: string; lines: number[]; urls: number }[];
  /** By its access logs, if it has any of the period. */
  aiCrawlers?: AiCrawler[];
}

interface ReportedIncident {
  id: string;
  kind: IncidentKind;
  effect: string;
  severity: IncidentSeverity;
  from: Date;
  seconds: number;
  /** The part of those that lay in maintenance windows. */
  maintenanceSeconds: number;
  ongoing: boolean;
  /** Why it is not counted, if it is not. */
  meant: 'accepted' | 'maintenance' | 'snoozed' | null;
}

export interface SiteReport {
  site: SiteRecord['site'];
  /** The time for which robotswatch could see the site. */
  watchedSeconds: number;
  /** The rest of the period. */
  unseenSeconds: number;
  /** Whether a firewall hid its file or some of its pages, even if that was accepted. */
  wasBlind: boolean;
  /** Whether a critical incident stood accepted, even from before the period. */
  hasAccepted: boolean;
  /** The parts of the watched time in which it was out of search on purpose. */
  meantSeconds: { closed: number; accepted: number; maintenance: number; snoozed: number };
  /** The rest. */
  countedSeconds: number;
  /** The share of the counted time with no critical incident. Null if none is counted. */
  openShare: number | null;
  /** The critical incidents that were open at the period's end. */
  ongoingCriticals: number;
  /** Those of `incidents` that were not meant. */
  incidentCount: number;
  incidents: ReportedIncident[];
  changeCount: number;
  changes: { version: number; at: Date; severity: Severity; summary: string }[];
  findingCount: number;
  findings: SiteRecord['findings'];
  aiCrawlers: AiCrawler[];
}

/** How many of a site's changes, and of its findings, a report lists. It counts them all. */
export const MOST_LISTED = 10;

type Span = IncidentRecord['turns'][number] & Period & { kind: IncidentKind; accepted: boolean };

/** To accept an incident says that it was meant from its opening, unless that is then taken back. */
function spansOf({ kind, turns, endedAt }: IncidentRecord, period: Period): Span[] {
  const lastRecovery = turns.findLastIndex(({ action }) => action === 'resolved');
  const standsAccepted = turns.at(-1)?.action === 'accepted';
  return untilNext(turns, endedAt ?? Infinity)
    .map((span, place) => ({
      ...span,
      kind,
      accepted: span.action === 'accepted' || (standsAccepted && place > lastRecovery),
    }))
    .filter(({ action, to }) => action !== 'resolved' && to > period.from);
}

/** An incident's own report follows the live site, so the words come from its log. A worsening says what it added. */
function effectOf({ turns }: IncidentRecord, period: Period): string {
  const worded = turns.filter(({ action, detail }) => detail && action !== 'resolved');
  const start = worded.findLastIndex(({ action, at }) => action !== 'worsened' && at <= period.from);
  const told = worded
    .slice(Math.max(0, start))
    .filter(({ action }, place) => place === 0 || action !== 'eased');
  return [...new Set(told.map(({ detail }) => detail))].join('. Later: ');
}

const isCritical = ({ severity }: Span): boolean => severity === 'critical';

function reportedIncident(
  incident: IncidentRecord,
  { windows, snoozes }: Record<'windows' | 'snoozes', Period[]>,
  period: Period,
): ReportedIncident[] {
  const open = spansOf(incident, period).filter(({ action }) => action !== 'accepted');
  if (open.length === 0) return [];
  const unaccepted = open.filter(({ accepted }) => !accepted);
  const liesIn = (...held: Period[][]): boolean => {
    const heldMs = lengthWithin(period, ...held);
    return heldMs > 0 && lengthWithin(period, ...held, unaccepted) === heldMs;
  };
  const held = liesIn(windows) ? 'maintenance' : liesIn(windows, snoozes) ? 'snoozed' : null;
  const { from } = open[0]!;
  const sinceOpening = (...periods: Period[][]): number =>
    lengthWithin({ from, to: period.to }, ...periods) / 1000;
  return [
    {
      id: incident.id,
      kind: incident.kind,
      effect: effectOf(incident, period),
      severity: open.some(isCritical) ? 'critical' : 'warning',
      from: new Date(from),
      seconds: sinceOpening(open),
      maintenanceSeconds: Math.round(
        sinceOpening(open) + sinceOpening(windows) - sinceOpening(open, windows),
      ),
      ongoing: open.some(({ to }) => to >= period.to),
      meant: unaccepted.length === 0 ? 'accepted' : held,
    },
  ];
}

/** The times for which an entry of the log held, each until the next of its pair. */
function periodsOf(
  { log }: SiteRecord,
  start: LogAction,
  end: LogAction,
): (SiteRecord['log'][number] & Period)[] {
  const turns = log.filter(({ action }) => action === start || action === end);
  return untilNext(turns).filter(({ action }) => action === start);
}

function snoozesOf(record: SiteRecord): Period[] {
  return periodsOf(record, 'snoozed', 'unsnoozed').map(({ from, to, detail }) => ({
    from,
    to: Math.min(to, Date.parse(detail!)),
  }));
}

/** A site's maintenance windows. The log has each at its end, with its start as the detail. */
export function windowsIn(
  log: { at: number | Date; action: LogAction; detail: string | null }[],
  unlogged: Period | null,
): Period[] {
  const logged = log.filter(({ action }) => action === 'maintenance');
  return logged.map(({ at, detail }) => ({ from: Date.parse(detail!), to: +at })).concat(unlogged ?? []);
}

function meantClosed({ site, log }: SiteRecord): Period[] {
  const changes = log.filter(({ intent }) => intent !== null);
  const first = changes[0] ? (changes[0].intent === 'open' ? 'closed' : 'open') : site.intent;
  return untilNext([{ at: 0, intent: first }, ...changes]).filter(({ intent }) => intent === 'closed');
}

/** `period` ends no later than now. */
export function siteReport(record: SiteRecord, period: Period): SiteReport {
  const { site, findings } = record;
  const from = Math.max(period.from, record.watched?.from ?? period.to);
  const watched = { from, to: Math.max(from, Math.min(period.to, record.watched?.to ?? from)) };
  const hidden = untilNext(record.answers).filter((answer) => answer.hidden);
  const unseen = [...record.gaps, ...hidden, ...periodsOf(record, 'paused', 'resumed')];
  const closed = meantClosed(record);
  const snoozes = snoozesOf(record);
  const windows = windowsIn(record.log, record.window);
  const critical = record.incidents.flatMap((incident) => spansOf(incident, period)).filter(isCritical);
  // An exposed site is too open, which is no downtime.
  const down = critical.filter(({ kind, accepted }) => !accepted && KINDS[kind].closes !== 'nothing');
  const accepted = critical.filter((span) => span.accepted && KINDS[span.kind].closes === 'site');

  /** The watched time that is seen and is in none of some periods. */
  const outside = (...periods: Period[][]): number =>
    watched.to - watched.from - lengthWithin(watched, unseen, ...periods);
  const openMs = outside(closed, down, accepted);
  const downOutside = (...held: Period[][]): number =>
    outside(closed, ...held) - outside(closed, ...held, down);
  const downMs = downOutside(windows, snoozes);
  const countedMs = openMs + downMs;
  const incidents = record.incidents
    .flatMap((incident) => reportedIncident(incident, { windows, snoozes }, period))
    .sort((a, b) => a.from.getTime() - b.from.getTime());
  return {
    site,
    watchedSeconds: outside() / 1000,
    unseenSeconds: (period.to - period.from - outside()) / 1000,
    wasBlind: record.incidents.some((each) => each.kind === 'blind' && spansOf(each, period).length > 0),
    hasAccepted: critical.some((span) => span.accepted),
    meantSeconds: {
      closed: (outside() - outside(closed)) / 1000,
      accepted: (outside(closed, down) - openMs) / 1000,
      maintenance: (downOutside() - downOutside(windows)) / 1000,
      snoozed: (downOutside(windows) - downMs) / 1000,
    },
    countedSeconds: countedMs / 1000,
    openShare: countedMs > 0 ? openMs / countedMs : null,
    ongoingCriticals: critical.filter((span) => !span.accepted && span.to >= period.to).length,
    incidentCount: incidents.filter(({ meant }) => !meant).length,
    incidents,
    changeCount: record.changeCount,
    changes: record.changes.map((change) => ({ ...change, at: new Date(change.at) })),
    findingCount: findings.length,
    findings: findings.slice(0, MOST_LISTED),
    aiCrawlers: record.aiCrawlers ?? [],
  };
}

export function worstFirst(a: SiteReport, b: SiteReport): number {
  return (
    b.ongoingCriticals - a.ongoingCriticals ||
    (a.openShare ?? 1) - (b.openShare ?? 1) ||
    b.incidentCount - a.incidentCount ||
    b.findingCount - a.findingCount ||
    a.site.name.localeCompare(b.site.name)
  );
}

interface ReportTotals extends Pick<SiteReport, 'openShare' | 'ongoingCriticals'> {
  sites: number;
  incidents: number;
  changes: number;
  findings: number;
  /** How many sites break their AI policy today. */
  breaching: number;
}

export function totalsOf(sites: SiteReport[]): ReportTotals {
  const sum = (of: (site: SiteReport) => number): number =>
    sites.reduce((total, site) => total + of(site), 0);
  const counted = sum(({ countedSeconds }) => countedSeconds);
  return {
    sites: sites.length,
    openShare:
      counted > 0
        ? sum(({ openShare, countedSeconds }) => (openShare ?? 0) * countedSeconds) / counted
        : null,
    ongoingCriticals: sum(({ ongoingCriticals }) => ongoingCriticals),
    incidents: sum(({ incidentCount }) => incidentCount),
    changes: sum(({ changeCount }) => changeCount),
    findings: sum(({ findingCount }) => findingCount),
    breaching: sum(({ site }) => Number(site.breaches.length > 0)),
  };
}
