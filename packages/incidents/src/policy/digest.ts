import { counted, type Severity } from '@robotswatch/robots';
import { MOST_ENTRIES, type Entry, type Message } from '../message.ts';
import { subjectOf } from '../messages/together.ts';
import { isSnoozed, type Snoozable } from './reminders.ts';
import { servesSite, type Route } from './route.ts';

const DIGEST_MS = 24 * 3_600_000;
/** A check is stamped a moment before it commits, so the newest ones wait for the next digest. */
const SETTLING_MS = 60_000;

/** A change of effect that no alert told of. */
export interface Change {
  site: Entry['site'] & Snoozable & { tags: string[]; currentVersion: number | null };
  version: number;
  seenAt: Date;
  severity: Severity;
  summary: string;
  weight: number;
  /** Whether it went at once to the channels that want every change. */
  sentAtOnce: boolean;
}

interface DigestState {
  /** The next digest covers changes from here on, and goes a day later. */
  digestFrom: Date;
  /** For sites whose changes an earlier digest had to leave out, by id: from when they are owed, in ISO 8601. */
  digestOwed: Record<string, string>;
}

type DigestChannel = Route & DigestState & { everyChangeSince: Date | null };

/** A channel's digest is due if its `digestFrom` is no later than `dueFrom`. It covers changes before `until`. */
export function digestWindow(now: Date): { dueFrom: Date; until: Date } {
  const until = new Date(now.getTime() - SETTLING_MS);
  return { dueFrom: new Date(until.getTime() - DIGEST_MS), until };
}

/** A channel that wants every change gets a digest of those that a snooze held. */
export function wantsDigest({ state, leastSeverity, everyChangeSince }: DigestChannel): boolean {
  return state === 'active' && (leastSeverity === 'notice' || everyChangeSince !== null);
}

export interface Digest {
  reason: 'changes' | 'nothing-to-say';
  message: Message | null;
  edit: DigestState;
}

/** `changes` are those of the channel's workspace in its window, and the earlier ones of the sites that it is owed. */
export function digest(channel: DigestChannel, changes: Change[], now: Date): Digest {
  const from = ({ site }: Change): string => channel.digestOwed[site.id] ?? channel.digestFrom.toISOString();
  const hasHad = ({ sentAtOnce, seenAt }: Change): boolean =>
    sentAtOnce && channel.everyChangeSince !== null && seenAt >= channel.everyChangeSince;
  const due = changes.filter(
    (change) =>
      servesSite(channel, change.site.tags) && change.seenAt >= new Date(from(change)) && !hasHad(change),
  );
  const held = due.filter(({ site }) => isSnoozed(site, now));
  const told = due.filter(({ site }) => !isSnoozed(site, now));
  return {
    reason: told.length > 0 ? 'changes' : 'nothing-to-say',
    message: told.length > 0 ? digestMessage(told) : null,
    edit: {
      digestFrom: digestWindow(now).until,
      digestOwed: Object.fromEntries(held.map((change) => [change.site.id, from(change)])),
    },
  };
}

const mostHarmfulFirst = (a: Change, b: Change): number =>
  b.weight - a.weight || b.seenAt.getTime() - a.seenAt.getTime();

/** If they do not all fit, each site's worst change has a place before any site's second. */
function listed(changes: Change[]): Change[] {
  const counts = new Map<string, number>();
  return changes
    .toSorted(mostHarmfulFirst)
    .map((change) => ({
      change,
      place: counts.set(change.site.id, (counts.get(change.site.id) ?? 0) + 1).get(change.site.id)!,
    }))
    .sort((a, b) => a.place - b.place)
    .slice(0, MOST_ENTRIES)
    .map(({ change }) => change)
    .sort(mostHarmfulFirst);
}

export function changeEntry({
  site: { id, name, origin },
  version,
  seenAt,
  summary,
}: Pick<Change, 'version' | 'seenAt' | 'summary'> & Pick<Entry, 'site'>): Entry {
  return {
    event: 'changed',
    tone: 'notice',
    kind: null,
    incidentId: null,
    site: { id, name, origin },
    effect: summary.replace(/\.$/, ''),
    cause: null,
    quote: [],
    impact: null,
    urls: [],
    urlCount: 0,
    fix: null,
    note: null,
    at: seenAt.toISOString(),
    path: `/sites/${id}/versions/${version}`,
  };
}

/** A line has its change's own severity, so it must also say if that file is gone. */
function lineOf(change: Change): Entry {
  const { severity, site, version } = change;
  return {
    ...changeEntry(change),
    tone: severity === 'none' ? 'notice' : severity,
    note: version < (site.currentVersion ?? 0) ? 'the file has changed again since' : null,
  };
}

function subjectFor(changes: Pick<Entry, 'site'>[], tail = ''): string {
  const sites = new Set(changes.map(({ site }) => site.id));
  const where = sites.size === 1 ? changes[0]!.site.name : counted(sites.size, 'site');
  return subjectOf([`Daily digest: ${counted(changes.length, 'change')} on ${where}`], [], tail);
}

/** The sites of the changes that were only counted are not known, so the subject keeps those apart. */
export function digestWithout(message: Message, lost: Entry[]): Message {
  const entries = message.entries.filter((entry) => !lost.includes(entry));
  return { ...message, entries, subject: subjectFor(entries, message.more > 0 ? ', and more' : '') };
}

function digestMessage(changes: Change[]): Message {
  const harmful = changes.some(({ severity }) => severity === 'warning' || severity === 'critical');
  return {
    type: 'digest',
    tone: 'notice',
    subject: subjectFor(changes),
    lead: harmful
      ? 'These changes affect what crawlers may do, the most harmful first. Some sent no alert because the site was snoozed, or the problem was already known.'
      : 'These changes affect what crawlers may do, but raised no incident. The most harmful come first.',
    entries: listed(changes).map(lineOf),
    brief: true,
    more: Math.max(0, changes.length - MOST_ENTRIES),
    action: { label: 'Open the dashboard', path: '/' },
  };
}
