// For channels that want each change of effect at once, with its text diff.
import { counted } from '@robotswatch/robots';
import { isAboutFile } from '../kinds/table.ts';
import type { Entry, FileChange, Message } from '../message.ts';
import { siteCount, subjectOf, together } from '../messages/together.ts';
import { changeEntry } from './digest.ts';
import { servesSite, type Route } from './route.ts';

export function wantsChange(channel: Route & { everyChangeSince: Date | null }, siteTags: string[]): boolean {
  return channel.state === 'active' && channel.everyChangeSince !== null && servesSite(channel, siteTags);
}

/** Harms of the file know their edit. A check sends a channel one message, so that carries a diff that is wanted. */
export function withEdit(entries: Entry[], edit: FileChange, isWanted: boolean): Entry[] {
  return entries.map((entry, place) => {
    if (isWanted && place === 0) return { ...entry, edit, diff: entry.diff ?? edit.diff };
    return entry.kind && isAboutFile(entry.kind) ? { ...entry, edit } : entry;
  });
}

export function entryOfChange(site: Entry['site'], edit: FileChange, seenAt: Date): Entry {
  return { ...changeEntry({ ...edit, site, seenAt }), edit, diff: edit.diff };
}

function wordingsOf(entries: Entry[], isOneEdit: boolean): string[] {
  const { site, effect } = entries[0]!;
  if (entries.length === 1) return [`Change on ${site.name}: ${effect}`];
  const where = siteCount(entries) === 1 ? site.name : counted(siteCount(entries), 'site');
  if (!isOneEdit) return [`${counted(entries.length, 'change')} on ${where}`];
  const same = `One change on ${where}`;
  return entries.every((entry) => entry.effect === effect) ? [`${same}: ${effect}`, same] : [same];
}

export function changeMessage(given: Entry[]): Message {
  const body = together(given);
  const { entries, edits } = body;
  return {
    ...body,
    type: 'change',
    tone: 'notice',
    subject: subjectOf(wordingsOf(entries, edits?.[0]?.siteCount === entries.length), entries),
    action:
      siteCount(entries) === 1
        ? { label: 'See the change', path: entries.at(-1)!.path }
        : { label: 'Open the dashboard', path: '/' },
  };
}
