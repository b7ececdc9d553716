// What becomes of a queued message when its turn comes. Much may have changed since it was queued.
import type { Entry, Message } from '../message.ts';
import { alertMessage } from '../messages/alert.ts';
import {
  entryAsItStands,
  heardOf,
  isNews,
  isRecovery,
  type QueuedIncident,
} from '../messages/as-it-stands.ts';
import { launchMessage } from '../messages/launch.ts';
import { digestWithout } from './digest.ts';
import { changeMessage, entryOfChange } from './every-change.ts';
import { isSnoozed } from './reminders.ts';
import { servesSite, tagsShown, type DeliveryState, type Route } from './route.ts';

export const WITHDRAWALS = {
  removed: 'The site was removed.',
  'not-routed': "The site no longer has any of the channel's tags.",
  accepted: 'The incident was accepted.',
  acknowledged: 'The incident was acknowledged.',
  snoozed: 'The site was snoozed. What is still open is sent when the snooze ends.',
  ended: 'The incident had ended.',
  hurt: 'The site has had a critical incident since.',
  superseded: 'The incident had moved on.',
  twin: "The site's twin is watched too, and its message told of the same fault.",
  move: 'The other site of the move has the same fault, and its message told of it.',
  'not-alerted': 'The alert before it was withdrawn.',
};
export type Withdrawal = keyof typeof WITHDRAWALS;

type Tagged = Pick<Route, 'tags' | 'escalateAfterMinutes'>;

const isSuperseded = (item: QueuedIncident): boolean =>
  !heardOf(item).unheard.some(({ id }) => id === item.queued.at(-1)!.id);

function whyWithdraw(item: QueuedIncident, channel: Tagged, now: Date): Withdrawal | null {
  const { incident, site, queued } = item;
  const { isAlerted, unheard } = heardOf(item);
  const isOver = isRecovery(queued.at(-1)!.entry);
  if (isSuperseded(item) || (isOver && !incident.endedAt)) return 'superseded';
  if (isOver && isAlerted) return null;
  if (isOver && !unheard.some(isNews)) return 'not-alerted';
  if (incident.state === 'accepted') return 'accepted';
  if (isSnoozed(site, now)) return 'snoozed';
  // No reader is left with an alert whose recovery will never come.
  if (incident.endedAt && !isOver) return 'ended';
  if (!servesSite(channel, site.tags)) return 'not-routed';
  if (item.isToldByMove && !isAlerted) return 'move';
  const isNeedless = !unheard.some(isNews) || (channel.escalateAfterMinutes && !isAlerted);
  return incident.acknowledgedAt && isNeedless ? 'acknowledged' : null;
}

/** A channel that was alerted and has since lost the site is told that the incident ended, and nothing new. */
function entryFor(item: QueuedIncident, channel: Tagged): Entry {
  const entry = entryAsItStands(item);
  const { tags } = item.site;
  if (servesSite(channel, tags)) return { ...entry, site: { ...entry.site, tags: tagsShown(channel, tags) } };
  return {
    ...entry,
    effect: `An earlier incident on ${entry.site.name} is over`,
    cause: null,
    note: 'This channel no longer covers the site, and is told nothing more about it.',
    stillOpen: [],
    diff: undefined,
    edit: undefined,
    missed: undefined,
  };
}

type Judged = { item: QueuedIncident } & ({ reason: Withdrawal } | { reason: null; entry: Entry });

/** Whether what the channel last heard of a site's twin, of the same fault, says all that an entry would. */
function isToldBy(
  { entry: told, incidentEnded }: NonNullable<QueuedIncident['lastOfTwins']>,
  { item, entry }: Extract<Judged, { reason: null }>,
  isInThisMessage: boolean,
): boolean {
  // A reader who was alerted to this very incident hears that it is over.
  if (isRecovery(entry) && heardOf(item).isAlerted) return isInThisMessage && isRecovery(told);
  if (!isRecovery(told)) return !incidentEnded;
  return isRecovery(entry) && told.at >= item.queued[0]!.entry.at;
}

/** Two watched twins are one site to their reader, so the second to have some news says nothing. */
function withoutRepeats(judged: Judged[]): Judged[] {
  const inThisMessage = new Map<string, NonNullable<QueuedIncident['lastOfTwins']>>();
  const alertedFirst = ({ item }: Judged): number => Number(!heardOf(item).isAlerted);
  return judged
    .toSorted((a, b) => alertedFirst(a) - alertedFirst(b))
    .map((each) => {
      if (each.reason) return each;
      const { item, entry } = each;
      const key = `${item.site.judgedOrigin} ${entry.kind}`;
      const last = inThisMessage.get(key) ?? item.lastOfTwins;
      const repeats =
        last !== undefined &&
        last.entry.site.id !== entry.site.id &&
        last.entry.fingerprint === (entry.fingerprint ?? null) &&
        last.entry.severity === entry.severity &&
        isToldBy(last, each, inThisMessage.has(key));
      if (repeats) return { item, reason: 'twin' };
      inThisMessage.set(key, { entry, incidentEnded: false });
      return each;
    });
}

/** A check whose message was withdrawn. `isOwed` if a channel that wants every change is left without it. */
interface UntoldCheck {
  siteId: string;
  checkedAt: Date;
  isOwed: boolean;
}

const checkOf = ({ site, at }: Entry, isOwed: boolean): UntoldCheck => ({
  siteId: site.id,
  checkedAt: new Date(at),
  isOwed,
});

export type Dispatch = {
  withdrawn: { id: number; reason: Withdrawal }[];
  /** Their changes go in the digest instead. */
  forDigest?: UntoldCheck[];
  /** The diffs that withdrawn alerts carried, which go as changes instead. */
  changes?: Entry[];
} & ({ reason: 'send'; message: Message } | { reason: 'withdraw'; error: string });

/** Writes a delivery's alert afresh, with one entry for each incident. Those of a removed site are no longer among them. */
export function dispatch(items: QueuedIncident[], channel: Tagged, now: Date): Dispatch {
  const judged = withoutRepeats(
    items.map((item) => {
      const reason = whyWithdraw(item, channel, now);
      return reason ? { item, reason } : { item, reason, entry: entryFor(item, channel) };
    }),
  );
  const rest = { withdrawn: [], forDigest: [], changes: [] } as Required<Omit<Dispatch, 'reason'>>;
  for (const { item, reason } of judged) {
    if (!reason) continue;
    const isToldElsewhere =
      reason === 'twin' || reason === 'move' || (reason === 'not-routed' && item.incident.state === 'open');
    for (const { id, entry } of item.queued) {
      const { diff, edit, site, at } = entry;
      const goesAlone =
        diff && edit && reason !== 'twin' && reason !== 'not-routed' && !isSnoozed(item.site, now);
      rest.withdrawn.push({ id, reason });
      if (goesAlone) rest.changes.push(entryOfChange(site, edit, new Date(at)));
      if (!isToldElsewhere) rest.forDigest.push(checkOf(entry, diff !== undefined && !goesAlone));
    }
  }
  const entries = judged.flatMap((each) => (each.reason ? [] : each.entry));
  if (entries.length > 0) return { reason: 'send', message: alertMessage(entries), ...rest };
  return { reason: 'withdraw', error: WITHDRAWALS[rest.withdrawn[0]?.reason ?? 'removed'], ...rest };
}

/** For a digest, changes or launches. `sites` has those of its sites that still exist. */
export function dispatchChanges(
  message: Message,
  channel: Tagged,
  sites: Map<string, { tags: string[]; state: string }>,
): Dispatch {
  const tagsOf = ({ site }: Entry): string[] | undefined => sites.get(site.id)?.tags;
  // "Launched" would be the last word on a site that has been blocked since.
  const isStale = ({ event, site }: Entry): boolean =>
    event === 'launched' && sites.get(site.id)?.state === 'critical';
  const isKept = (entry: Entry): boolean =>
    sites.has(entry.site.id) && servesSite(channel, tagsOf(entry)!) && !isStale(entry);
  const lost = message.entries.filter((entry) => !isKept(entry));
  const forDigest = message.type === 'change' ? lost.map((entry) => checkOf(entry, true)) : [];
  const rest = { withdrawn: [], forDigest };
  const why = lost.some(isStale) ? 'hurt' : sites.size > 0 ? 'not-routed' : 'removed';
  if (lost.length === message.entries.length) return { reason: 'withdraw', error: WITHDRAWALS[why], ...rest };
  if (message.type === 'digest')
    return { reason: 'send', message: lost.length > 0 ? digestWithout(message, lost) : message, ...rest };
  const kept = message.entries
    .filter(isKept)
    .map((entry) => ({ ...entry, site: { ...entry.site, tags: tagsShown(channel, tagsOf(entry)!) } }));
  return {
    reason: 'send',
    message: (message.type === 'launch' ? launchMessage : changeMessage)(kept),
    ...rest,
  };
}

export type Retry = { reason: 'already-sent' | 'superseded' } | { reason: 'done'; alongWith: string[] };

/** A retry by hand brings along the channel's other undelivered messages about the same incidents, to go as one. */
export function retry(state: DeliveryState, items: QueuedIncident[]): Retry {
  if (state === 'sent') return { reason: 'already-sent' };
  const current = items.filter((item) => !isSuperseded(item));
  if (state === 'withdrawn' || (items.length > 0 && current.length === 0)) return { reason: 'superseded' };
  const others = current.flatMap((item) => heardOf(item).unheard);
  return { reason: 'done', alongWith: [...new Set(others.map(({ deliveryId }) => deliveryId))] };
}
