// Turns transitions into what is stored, logged and told.
import { incidentsIn } from '../harms/context.ts';
import { homeLeadsTo } from '../harms/pages.ts';
import { reportOn } from '../harms/report.ts';
import { storedSnapshots, subjectsIn, toleratedNow } from '../harms/snapshots.ts';
import {
  entryOf,
  worstSeverity,
  type Incident,
  type IncidentMemory,
  type Report,
  type Update,
} from '../incident.ts';
import { isActive, type Assessment, type Labelled } from '../kinds/kind.ts';
import { yieldsToMove, isAboutFile, isAboutPages, type IncidentKind } from '../kinds/table.ts';
import { nextReminderAt } from '../policy/reminders.ts';
import { endingOf, recoveryReport } from './recovery.ts';
import { fingerprint, HOUR_MS } from './stability.ts';
import { raisesAlarm, type Alarm, type Transition } from './transitions.ts';

export type CheckReason =
  'opened' | 'reopened' | 'worsened' | 'eased' | 'refreshed' | 'resolved' | 'lapsed' | 'approved';

export interface Judging {
  assessment: Assessment;
  transitions: Transition[];
  /** The version that is current after this check, its last answer, and the first of its answers that was not confirmed. */
  versions: { current: number | null; latest: number; doubted: number | null };
  newIds: Record<IncidentKind, string>;
  now: Date;
}

const MOST_TOLERATED = 20;

/** The same harms, if they return within this time, reopen their incident. */
export function reopenableSince(now: Date): Date {
  return new Date(now.getTime() - HOUR_MS);
}

function reportOf({ assessment }: Judging, facts: Labelled[]): Report {
  const active = facts.filter(isActive);
  const { situation } = assessment;
  const movedTo = yieldsToMove(active[0]!.kind) ? homeLeadsTo(situation) : null;
  return {
    ...reportOn(assessment, active),
    ...(movedTo && !situation.site.movesTo?.includes(movedTo) && { movedTo }),
    fingerprint: fingerprint(active),
  };
}

/** What every alert sets: people have heard of all these harms, and reminders start afresh. */
function alerting(judging: Judging, { kind, facts, severity }: Alarm, earlier: Incident | undefined) {
  const { assessment, versions, now } = judging;
  const { situation } = assessment;
  const shown = storedSnapshots(facts, versions.current);
  const tolerated = isAboutFile(kind)
    ? [...toleratedNow(situation), ...(earlier?.memory.excusedBefore ?? [])]
    : [];
  const memory: IncidentMemory = {
    shown,
    told: shown,
    excusedBefore: [...new Map(tolerated.map((each) => [JSON.stringify(each), each])).values()].slice(
      0,
      MOST_TOLERATED,
    ),
    since: (kind === 'unreachable' ? situation.memory.failingSince : null) ?? now.getTime(),
  };
  return {
    severity,
    report: reportOf(judging, facts),
    version: isAboutPages(kind) ? null : kind === 'unstable' ? versions.doubted : versions.latest,
    acknowledgedAt: null,
    remindAt: nextReminderAt(severity, now),
    memory,
  } satisfies Partial<Incident>;
}

type Event = 'opened' | 'reopened' | 'worsened' | 'resolved';

function announced(
  reason: Event,
  { assessment, now }: Judging,
  incident: Pick<Incident, 'id' | 'kind' | 'severity' | 'report'>,
) {
  const { id, severity, report } = incident;
  const entry = entryOf(assessment.situation.site, incident, reason, now);
  return {
    reason,
    id,
    log: { action: reason, severity, detail: report.effect },
    news: { entry, occasion: 'event' },
  } as const;
}

/** An incident that has just resolved with the same harms. */
function justResolved({ assessment, now }: Judging, { kind, facts, severity }: Alarm): Incident | undefined {
  const wasAlerted = ({ memory }: Incident, { crawlers, subject }: Labelled): boolean =>
    (crawlers.length > 0 ? crawlers : [undefined]).every((name) =>
      memory.told.some(({ harms }) => subjectsIn(harms, kind, name).has(subject)),
    );
  return assessment.situation.incidents.find(
    (past) =>
      past.kind === kind &&
      past.state === 'resolved' &&
      past.severity === severity &&
      past.endedAt !== null &&
      past.endedAt > reopenableSince(now) &&
      facts.filter(isActive).every((fact) => wasAlerted(past, fact)),
  );
}

function open(judging: Judging, alarm: Extract<Alarm, { type: 'open' }>): Update<CheckReason> {
  const { assessment, newIds, now } = judging;
  const { kind, after, facts } = alarm;
  const outlasting = facts.some(({ label }) => label === 'alerted') ? after : undefined;
  const reopened = outlasting ? undefined : justResolved(judging, alarm);
  const edit = {
    ...alerting(judging, alarm, after),
    ...({
      kind,
      state: 'open',
      openedAt: now,
      endedAt: null,
      heldBySnooze: false,
    } satisfies Partial<Incident>),
    baselineVersion: (outlasting ?? assessment.situation.site).baselineVersion,
    alerts: (reopened?.alerts ?? 0) + 1,
  };
  const id = reopened?.id ?? newIds[kind];
  return {
    ...announced(reopened ? 'reopened' : 'opened', judging, { ...edit, id }),
    edit,
    created: !reopened,
  };
}

/** The alert is about what is new. The incident's own report has all of it. */
function worsen(judging: Judging, alarm: Alarm & { incident: Incident }): Update<CheckReason> {
  const { incident, facts, severity } = alarm;
  const edit = {
    ...alerting(judging, alarm, incident),
    alerts: incident.alerts + 1,
    worsenedAt: judging.now,
  };
  if (severity === incident.severity) edit.memory.since = incident.memory.since;
  const fresh = facts.filter((fact) => fact.label === 'new' && isActive(fact));
  const news = fresh.length > 0 ? reportOf(judging, fresh) : edit.report;
  const whole = news.effect === edit.report.effect ? null : `With this, in all: ${edit.report.effect}.`;
  const isEscalation = severity !== incident.severity;
  // A lesser harm is announced as what it is.
  const tone = isEscalation ? severity : (worstSeverity(fresh) ?? severity);
  const lead = isEscalation
    ? 'This incident was a warning until now.'
    : `This adds to ${tone === severity ? 'an' : 'a critical'} incident that was already open.`;
  const note = [lead, whole, news.note].filter(Boolean).join(' ');
  const report = { ...news, note, fingerprint: edit.report.fingerprint };
  const update = announced('worsened', judging, { ...incident, severity, report });
  update.news.entry.tone = tone;
  return { ...update, edit };
}

function approve(
  judging: Judging,
  { incident, ...holding }: Extract<Transition, { type: 'approve' }>,
): Update<CheckReason> {
  const { kind, severity } = holding;
  const opened = alerting(judging, { ...holding, type: 'open' }, incident);
  const accepted = { state: 'accepted', remindAt: null, report: opened.report } as const;
  // Reports word an incident from its log, and this may be its first entry.
  const log = { action: 'accepted', severity, detail: `${opened.report.effect}, as approved` } as const;
  if (incident) {
    const memory = { ...incident.memory, shown: opened.memory.shown };
    return { reason: 'approved', id: incident.id, edit: { ...accepted, memory }, log };
  }
  const { baselineVersion } = judging.assessment.situation.site;
  const edit = { ...opened, ...accepted, kind, baselineVersion, openedAt: judging.now, endedAt: null };
  return {
    reason: 'approved',
    id: judging.newIds[kind],
    edit: { ...edit, heldBySnooze: false, alerts: 0 },
    created: true,
    log,
  };
}

function allClear(judging: Judging, incident: Incident): ReturnType<typeof announced> {
  const { assessment, transitions, now } = judging;
  const { since, lapsedAt = now.getTime() } = incident.memory;
  const lastedSeconds = Math.max(0, Math.round((lapsedAt - since) / 1000));
  const isOutlasted = transitions.some(({ type, kind }) => type === 'open' && kind === incident.kind);
  const report = recoveryReport(assessment, incident, isOutlasted, lastedSeconds);
  const update = announced('resolved', judging, {
    ...incident,
    report: { ...report, fingerprint: incident.report.fingerprint },
  });
  update.news.entry.lastedSeconds = lastedSeconds;
  return update;
}

function resolve(judging: Judging, incident: Incident): Update<CheckReason> {
  const { unhidden: report = incident.report, ...kept } = incident.memory;
  const memory = { ...kept, shown: [], excusedBefore: [] };
  return {
    ...allClear(judging, incident),
    edit: { state: 'resolved', endedAt: judging.now, remindAt: null, heldBySnooze: false, report, memory },
  };
}

/** The end of an accepted incident is logged. Whoever was alerted to a critical one also hears of its repair. */
function lapse(judging: Judging, incident: Incident): Update<CheckReason> {
  const { id, severity, memory } = incident;
  const { assessment, now } = judging;
  const { lapsedAt = now.getTime() } = memory;
  const edit = { memory: { ...memory, shown: [], lapsedAt } };
  if (awaitsRepair(judging, incident)) return { reason: 'refreshed', id, edit };
  const isRepair = severity === 'critical' && endingOf(incident, assessment) !== 'no-longer-applies';
  const news = isRepair ? allClear(judging, incident).news : undefined;
  return {
    reason: 'lapsed',
    id,
    edit: { ...edit, endedAt: now },
    log: { action: 'ended', severity: null, detail: news?.entry.effect ?? null },
    news,
  };
}

/** An accepted harm that went with a bad deploy may come back with its repair, so its incident waits for that. */
function awaitsRepair({ assessment, transitions }: Judging, { id, kind, memory }: Incident): boolean {
  const alarmed = transitions.some((transition) => raisesAlarm(transition) && isAboutFile(transition.kind));
  const resolved = (open: Incident): boolean =>
    transitions.some((each) => each.type === 'resolve' && each.incident === open);
  const keeps = (open: Incident): boolean =>
    (alarmed || !resolved(open)) && open.memory.excusedBefore.some(({ incidentId }) => incidentId === id);
  return (
    isAboutFile(kind) &&
    ((alarmed && memory.shown.length !== 0) || incidentsIn(assessment.situation, 'open').some(keeps))
  );
}

function updateFor(judging: Judging, transition: Transition): Update<CheckReason> {
  if (transition.type === 'open') return open(judging, transition);
  if (transition.type === 'approve') return approve(judging, transition);
  const { incident } = transition;
  if (transition.type === 'resolve') return resolve(judging, incident);
  if (transition.type === 'lapse') return lapse(judging, incident);
  if (transition.type === 'worsen') return worsen(judging, { ...transition, type: 'worsen' });

  const { id, severity } = incident;
  const memory = {
    ...incident.memory,
    shown: storedSnapshots(transition.facts, judging.versions.current),
    lapsedAt: undefined,
    unhidden: undefined,
  };
  if (transition.type === 'keep') return { reason: 'refreshed', id, edit: { memory } };

  const report = reportOf(judging, transition.facts);
  if (transition.type === 'hold' && transition.facts.some((fact) => isActive(fact) && fact.hiddenBy)) {
    // A broader harm does not rewrite what it hides. Only the lines and the fix must be those of the live file.
    const { unhidden = incident.report } = incident.memory;
    const { cause, quote, fix, rollback } = report;
    const edit = { report: { ...unhidden, cause, quote, fix, rollback }, memory: { ...memory, unhidden } };
    return { reason: 'refreshed', id, edit };
  }
  if (transition.type === 'hold') return { reason: 'refreshed', id, edit: { report, memory } };
  return {
    reason: 'eased',
    id,
    edit: { report, memory },
    log: { action: 'eased', severity, detail: report.effect },
  };
}

/** The incidents that are open once these updates are stored. */
export function openAfter(incidents: Incident[], updates: Update[]): Incident[] {
  const byId = new Map(incidents.map((incident) => [incident.id, incident]));
  for (const { id, edit } of updates) byId.set(id, { ...byId.get(id), ...edit, id } as Incident);
  return [...byId.values()].filter(({ state }) => state === 'open');
}

/** Each recovery names what is still open, so that "Resolved" is never all that a reader learns. */
export function updatesFor(judging: Judging): Update<CheckReason>[] {
  const updates = judging.transitions.map((transition) => updateFor(judging, transition));
  const stillOpen = openAfter(judging.assessment.situation.incidents, updates).map(
    ({ kind, severity, report }) => ({
      kind,
      severity,
      effect: report.effect,
    }),
  );
  for (const { news } of updates) if (news?.entry.event === 'resolved') news.entry.stillOpen = stillOpen;
  return updates;
}
