// What a person can do to an incident.
import { isOnSite } from '../evidence/twin.ts';
import { entryOf, type Incident, type LogAction, type News, type Update } from '../incident.ts';
import { isBroad, KINDS } from '../kinds/table.ts';
import type { WatchedSite } from '../situation.ts';
import { nextReminderAt, type SiteOfIncident } from './reminders.ts';

export type Refusal = 'not-open' | 'not-accepted' | 'superseded' | 'has-news' | 'launches';

export type Action =
  | { reason: Refusal }
  | {
      reason: 'done';
      update: Update | null;
      site?: Pick<WatchedSite, 'baselineVersion'>;
      /** What the site is meant to be from now on, with no launch ahead. */
      intent?: WatchedSite['intent'];
      /** Whether the site must be judged afresh at its next check, or at once. */
      judge?: 'next' | 'now';
    };

export interface Acting {
  site: SiteOfIncident & Pick<WatchedSite, 'currentVersion' | 'intent'>;
  incident: Incident;
  /** The site's other incidents of the kind that are open or accepted. */
  others: Pick<Incident, 'state' | 'openedAt'>[];
  /** The incident's `alerts` as the person saw it, if that is known. */
  seenAlerts?: number;
  /** False if the person has not said that a closed site may count as launched. */
  mayLaunch?: boolean;
  now: Date;
}

function logged(action: LogAction, { id, severity }: Incident, edit: Update['edit']): Update {
  return { reason: action, id, edit, log: { action, severity, detail: null } };
}

/** Stops the reminders until there is news. */
export function acknowledge({ incident, seenAlerts = incident.alerts, now }: Acting): Action {
  if (incident.state !== 'open') return { reason: 'not-open' };
  if (seenAlerts !== incident.alerts) return { reason: 'has-news' };
  const edit = { acknowledgedAt: now, remindAt: null };
  return { reason: 'done', update: incident.acknowledgedAt ? null : logged('acknowledged', incident, edit) };
}

/** Takes the harms that the incident shows as intended, and no others. */
export function accept({ site, incident, seenAlerts = incident.alerts, mayLaunch = true }: Acting): Action {
  if (incident.state !== 'open') return { reason: 'not-open' };
  if (seenAlerts !== incident.alerts) return { reason: 'has-news' };
  if (KINDS[incident.kind].launches && !mayLaunch) return { reason: 'launches' };
  // The file that a broad incident is about replaced the old one on purpose, Sitemap line and all.
  const replaced = isBroad(incident) && incident.kind !== 'unstable';
  return {
    reason: 'done',
    update: logged('accepted', incident, { state: 'accepted', remindAt: null }),
    site: replaced ? { baselineVersion: site.currentVersion } : undefined,
    intent: KINDS[incident.kind].launches ? 'open' : undefined,
    judge: 'next',
  };
}

/** Whether all that it says is that the site has left for an origin. Setting that move accepts it: it was meant. */
export function isExplainedByMove(
  { kind, report }: Pick<Incident, 'kind' | 'report'>,
  origin: string,
): boolean {
  const isLoss = kind === 'page-lost' || KINDS[kind].isLoss === true;
  return isLoss && report.movedTo !== undefined && isOnSite({ origin }, report.movedTo);
}

/** A site has one open incident of a kind at most, and one that has ended gives way to a later one. */
export function mayReopen(
  { state, endedAt, openedAt }: Pick<Incident, 'state' | 'endedAt' | 'openedAt'>,
  others: Acting['others'],
): boolean {
  return (
    state === 'accepted' &&
    !others.some((other) => other.state === 'open' || (endedAt && other.openedAt > openedAt))
  );
}

/** Takes an acceptance back. Channels that never heard of the incident do so now, unless its harms have gone. */
export function reopen({ site, incident, others, now }: Acting): Action {
  if (incident.state !== 'accepted') return { reason: 'not-accepted' };
  if (!mayReopen(incident, others)) return { reason: 'superseded' };
  const { endedAt, severity } = incident;
  const remindAt = nextReminderAt(severity, now);
  const edit = { state: 'open', endedAt: null, acknowledgedAt: null, remindAt, heldBySnooze: false } as const;
  const gone = endedAt !== null || incident.memory.shown.length === 0;
  const news: News = incident.heldBySnooze
    ? { entry: entryOf(site, incident, 'worsened', now), occasion: 'snooze-ended' }
    : { entry: entryOf(site, incident, 'opened', now), occasion: 'catch-up' };
  return {
    reason: 'done',
    update: { ...logged('reopened', incident, edit), news: gone ? undefined : news },
    // What the incident hides is again compared with the file from before it.
    site:
      isBroad(incident) && incident.kind !== 'unstable' && !gone && incident.baselineVersion !== null
        ? { baselineVersion: incident.baselineVersion }
        : undefined,
    // A site that has been closed again since keeps its launch date.
    intent: KINDS[incident.kind].launches && site.intent === 'open' ? 'closed' : undefined,
    judge: 'now',
  };
}
