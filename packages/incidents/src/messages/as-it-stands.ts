// All that is queued about one incident becomes one entry, from the incident as it stands and what the channel knows.
import { entryOf, type Incident } from '../incident.ts';
import { UTC, type Entry } from '../message.ts';
import type { Snoozable } from '../policy/reminders.ts';
import type { AlertRecord } from '../policy/route.ts';

const MOST_RECALLED = 5;

/** One incident of a delivery whose turn has come. */
export interface QueuedIncident {
  incident: Pick<Incident, 'id' | 'kind' | 'severity' | 'state' | 'report' | 'acknowledgedAt' | 'endedAt'>;
  site: Entry['site'] & Snoozable & { tags: string[]; judgedOrigin: string };
  /** What the delivery holds about it, as it was when it happened. Oldest first, and never empty. */
  queued: { id: number; entry: Entry }[];
  /** All that was ever queued for the channel about it, these included. Oldest first. */
  history: (AlertRecord & { id: number })[];
  /** The site's open incidents. */
  stillOpen: NonNullable<Entry['stillOpen']>;
  /** What the access logs show of it. */
  story?: string;
  /** If the site's twin is watched too: what the channel was last sent of this kind, about either of them. */
  lastOfTwins?: { entry: Entry; incidentEnded: boolean };
  /** The other site of its move has an open incident for the same fault, and the channel was sent that. */
  isToldByMove?: boolean;
}

export const isRecovery = ({ event }: Pick<Entry, 'event'>): boolean => event === 'resolved';
export const isNews = ({ event }: Pick<Entry, 'event'>): boolean =>
  event !== 'resolved' && event !== 'reminder';

/** `isAlerted` if the channel last heard that the incident is open. `unheard` is all that has not reached it since. */
export function heardOf({ history }: QueuedIncident): {
  isAlerted: boolean;
  unheard: QueuedIncident['history'];
} {
  const standing = history.filter(({ withdrawn }) => !withdrawn);
  const last = standing.findLastIndex(({ state }) => state === 'sent');
  return { isAlerted: last >= 0 && !isRecovery(standing[last]!), unheard: standing.slice(last + 1) };
}

const sentences = (...parts: (string | false | null | undefined)[]): string | null =>
  parts.filter(Boolean).join(' ') || null;

/** What the alerts would have said, where the incident now says otherwise. A harm may have come and gone. */
function recalled(alerts: Entry[], said: string): string | null {
  const effects = [...new Set(alerts.map(({ effect }) => effect))].filter((each) => each !== said);
  if (effects.length === 0) return null;
  const rest = effects.length > MOST_RECALLED ? " The incident's log has the rest." : '';
  return `Seen while this message waited: ${effects.slice(-MOST_RECALLED).join('. ')}.${rest}`;
}

/** The edits of every check that the entry stands for, so that no diff is lost. */
function editsOf(entries: Entry[]): Pick<Entry, 'diff' | 'edit'> {
  const inTurn = (of: Entry[], lines: (entry: Entry) => string[]): string[] =>
    of.flatMap((entry) => [
      ...(of.length > 1 ? [`@@ ${UTC.format(new Date(entry.at))} @@`] : []),
      ...lines(entry),
    ]);
  const [shown, edited] = [entries.filter(({ diff }) => diff), entries.filter(({ edit }) => edit)];
  const last = edited.at(-1)?.edit;
  return {
    diff: shown.length > 0 ? inTurn(shown, ({ diff }) => diff!) : undefined,
    edit: last && {
      ...last,
      key: edited.map(({ edit }) => edit!.key).join(' '),
      diff: inTurn(edited, ({ edit }) => edit!.diff),
    },
  };
}

function asOver(item: QueuedIncident, entries: Entry[]): Entry {
  const { incident, stillOpen, story } = item;
  const { isAlerted, unheard } = heardOf(item);
  const [last, alerts] = [entries.at(-1)!, entries.filter(isNews)];
  const missed = !isAlerted || unheard.some(({ event }) => event === 'worsened');
  const cause = alerts.at(-1)?.cause;
  const note = sentences(
    missed && `${isAlerted ? 'It grew worse, and' : 'It'} was over before an alert could reach you.`,
    missed && cause && `The cause at the time: ${cause}`,
    recalled(alerts, incident.report.effect),
    story,
    last.note,
  );
  return { ...last, ...editsOf(entries), ...(missed && { missed: incident.report.effect }), stillOpen, note };
}

function asOpen(item: QueuedIncident, entries: Entry[]): Entry {
  const { incident, site, story } = item;
  const [news, alerts] = [heardOf(item).unheard.filter(isNews), entries.filter(isNews)];
  const last = alerts.at(-1) ?? entries.at(-1)!;
  const event = (news[0]?.event ?? 'reminder') as Parameters<typeof entryOf>[2];
  // An alert about one further harm tells only of that, for as long as the incident's harms are the same.
  if (event === 'worsened' && news.length === 1 && last.fingerprint === incident.report.fingerprint)
    return last;
  // Lesser harms that join a critical incident do not announce it again.
  const isLesser = incident.severity === 'critical' && alerts.every(({ tone }) => tone === 'warning');
  if (event === 'worsened' && isLesser && news.length === alerts.length) {
    const changed = last.fingerprint !== incident.report.fingerprint && 'The incident has changed since.';
    return {
      ...last,
      ...editsOf(entries),
      note: sentences(recalled(alerts, last.effect), last.note, changed),
    };
  }
  const entry = entryOf(site, incident, event, new Date(last.at));
  const { diff, edit } = editsOf(entries);
  const note = sentences(event === 'reminder' && story, recalled(alerts, incident.report.effect), entry.note);
  return { ...entry, diff: entry.diff ?? diff, edit, note };
}

export function entryAsItStands(item: QueuedIncident): Entry {
  const entries = item.queued.map(({ entry }) => entry);
  const entry = (isRecovery(entries.at(-1)!) ? asOver : asOpen)(item, entries);
  const prefaces = new Set(entries.map(({ preface }) => preface));
  return { ...entry, preface: undefined, note: sentences(...prefaces, entry.note) };
}
