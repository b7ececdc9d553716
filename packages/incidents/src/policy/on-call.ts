// Channels for whoever is on call: those that wait to see whether anyone responds, and pagers.
import { entryOf, type Incident, type News } from '../incident.ts';
import { durationOf, type Entry, type Message } from '../message.ts';
import type { Withdrawal } from './dispatch.ts';
import { isSnoozed, type SiteOfIncident } from './reminders.ts';
import { servesSite, type Route } from './route.ts';

/** What a channel that escalates is to hear once its wait for an incident is over. Null if that has been dealt with. */
export function escalation(
  site: SiteOfIncident,
  incident: Incident,
  waitedMinutes: number | null,
  now: Date,
): News | null {
  const { state, severity, acknowledgedAt } = incident;
  if (state !== 'open' || severity !== 'critical' || acknowledgedAt || site.paused || isSnoozed(site, now))
    return null;
  const entry = entryOf(site, incident, 'opened', now);
  if (waitedMinutes) entry.preface = `Nobody acknowledged this within ${durationOf(waitedMinutes * 60)}.`;
  return { entry, occasion: 'catch-up' };
}

const FOLLOW_UPS = {
  acknowledged: 'was acknowledged',
  resolved: 'is over',
  worsened: 'has grown worse, and pages anew',
  accepted: 'was accepted',
  paused: 'is no longer followed, as the site was paused',
  'site-removed': 'is no longer followed, as the site was removed',
  'channel-removed': 'is no longer followed here, as the channel was removed',
};
export type FollowUp = keyof typeof FOLLOW_UPS;

/** Acknowledges or resolves the alert that `opened` left open on a pager. */
export function followUpMessage(opened: Entry, why: FollowUp, now: Date): Message {
  const isOver = why !== 'acknowledged';
  const { severity, kind, incidentId, site, path } = opened;
  const entry: Entry = {
    ...{ severity, kind, incidentId, site, path },
    ...{ quote: [], impact: null, urls: [], urlCount: 0, fix: null, note: null },
    event: isOver ? 'resolved' : 'acknowledged',
    tone: isOver ? 'resolved' : 'notice',
    effect: `An incident on ${site.name} ${FOLLOW_UPS[why]}`,
    cause: `The incident was: ${opened.effect}.`,
    at: now.toISOString(),
  };
  return {
    type: 'alert',
    tone: entry.tone,
    subject: `${isOver ? 'Resolved' : 'Acknowledged'}: ${entry.effect}`,
    lead: null,
    entries: [entry],
    brief: false,
    more: 0,
    action: { label: 'See the incident', path },
  };
}

export const isFollowUp = ({ event }: Pick<Entry, 'event'>): boolean =>
  event === 'resolved' || event === 'acknowledged';

/** How things stand when a pager's event is due. An incident and its site are missing once that has been removed. */
export interface Paging {
  channel: Pick<Route, 'tags'>;
  incident?: Pick<Incident, 'state' | 'severity' | 'acknowledgedAt'>;
  site?: SiteOfIncident & { tags: string[] };
  /** Whether the event's alert has been triggered, and no end has been queued since. */
  isOpen: boolean;
  /** Whether the pager has an alert for the same fault on the site's twin. */
  isOpenForTwin?: boolean;
}

/** Why an event is no longer true, if it is not. None that is sent is stale, so a retry cannot undo a later one. */
export function whyNotPage(
  entry: Entry,
  { channel, incident, site, isOpen, isOpenForTwin }: Paging,
  now: Date,
): Withdrawal | null {
  if (entry.event === 'resolved') return isOpen ? 'superseded' : null;
  if (!incident || !site) return 'removed';
  if (entry.event === 'acknowledged') return isOpen && incident.acknowledgedAt ? null : 'superseded';
  if (incident.state !== 'open') return incident.state === 'accepted' ? 'accepted' : 'ended';
  if (incident.severity !== entry.severity || site.paused) return 'superseded';
  if (incident.acknowledgedAt) return 'acknowledged';
  if (isSnoozed(site, now)) return 'snoozed';
  if (isOpenForTwin && !isOpen) return 'twin';
  return servesSite(channel, site.tags) ? null : 'not-routed';
}
