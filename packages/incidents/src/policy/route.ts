// Which channel hears what.
import type { News } from '../incident.ts';
import type { Entry, EntryEvent } from '../message.ts';

export interface Route {
  /** With none, it serves every site. */
  tags: string[];
  leastSeverity: 'notice' | 'warning' | 'critical';
  state: string;
  /** If set, it hears of a critical only if nobody has acknowledged it in this time. */
  escalateAfterMinutes?: number | null;
}

/** `unsent` is mail that was kept because no SMTP server is set. */
export const DELIVERY_STATES = ['pending', 'sent', 'failed', 'unsent', 'withdrawn'] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];

/** Something that was queued for a channel about one incident. */
export interface AlertRecord {
  deliveryId: string;
  event: EntryEvent;
  state: DeliveryState;
  /** Why it was taken out of its delivery, if it was. */
  withdrawn: string | null;
}

export function servesSite(route: Pick<Route, 'tags'>, siteTags: string[]): boolean {
  const own = new Set(siteTags.map((tag) => tag.toLowerCase()));
  return route.tags.length === 0 || route.tags.some((tag) => own.has(tag.toLowerCase()));
}

/** A client's channel is never shown the other tags that its sites have. */
export function tagsShown(route: Pick<Route, 'tags'>, siteTags: string[]): string[] {
  return siteTags.filter((tag) => servesSite(route, [tag]));
}

/** A launch that goes well is no critical. */
export function wantsLaunch(channel: Route, siteTags: string[]): boolean {
  return channel.state === 'active' && channel.leastSeverity !== 'critical' && servesSite(channel, siteTags);
}

export type Routing =
  | { reason: 'alert' | 'first-alert' | 'recovery'; entry: Entry }
  | {
      reason: 'channel-off' | 'not-routed' | 'not-alerted' | 'heard' | 'still-queued' | 'escalates';
      entry?: undefined;
    };

/** What one channel gets of some news, given what was queued for it about the incident before. */
export function route(
  channel: Route,
  siteTags: string[],
  { entry, occasion }: News,
  history: AlertRecord[],
): Routing {
  if (channel.state !== 'active') return { reason: 'channel-off' };
  const last = history.findLast(({ withdrawn }) => !withdrawn);
  const alerted = last !== undefined && last.event !== 'resolved';
  // A recovery goes to those that are waiting for one, whatever their route has since become.
  if (entry.event === 'resolved') return alerted ? { reason: 'recovery', entry } : { reason: 'not-alerted' };
  if (!servesSite(channel, siteTags) || (channel.leastSeverity === 'critical' && entry.tone !== 'critical'))
    return { reason: 'not-routed' };
  // Its first alert comes from `escalation`. From then on it hears what other channels do.
  if (channel.escalateAfterMinutes && (!alerted || entry.event === 'reopened'))
    return { reason: 'escalates' };

  if (occasion !== 'event' && (!alerted || last.state === 'failed'))
    return { reason: 'first-alert', entry: { ...entry, event: 'opened' } };
  const missed = history
    .slice(last ? history.indexOf(last) : 0)
    .some(({ event, withdrawn }) => withdrawn && event === 'worsened');
  if (occasion !== 'event' && missed) return { reason: 'alert', entry: { ...entry, event: 'worsened' } };
  if (occasion === 'catch-up') return { reason: 'heard' };
  if (entry.event === 'reminder' && last?.state === 'pending') return { reason: 'still-queued' };
  return { reason: 'alert', entry };
}
