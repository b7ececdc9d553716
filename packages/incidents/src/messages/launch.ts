import { counted, listOf } from '@robotswatch/robots';
import type { Entry, Message } from '../message.ts';
import { changeEntry } from '../policy/digest.ts';
import type { WatchedSite } from '../situation.ts';
import { subjectOf, together } from './together.ts';

const LAUNCHED = 'From now on it is meant to be open, and a block or a noindex alerts.';

/** A check sends a channel one message, so one that has other news hears of the launch in that. */
export const LAUNCH_NOTE = `The site has launched. ${LAUNCHED}`;

export function launchEntry(site: WatchedSite, version: number, now: Date): Entry {
  return {
    ...changeEntry({ site, version, summary: `${site.name} is open to search`, seenAt: now }),
    event: 'launched',
    tone: 'resolved',
    cause: `${listOf(site.primary)} may crawl it, and its home page can be indexed.`,
    note: `${LAUNCHED} Its other pages are being read.`,
    path: `/sites/${site.id}`,
  };
}

export function launchMessage(entries: Entry[]): Message {
  const sole = entries.length === 1 ? entries[0] : undefined;
  const what = sole?.effect ?? `${counted(entries.length, 'site')} are open to search`;
  return {
    ...together(entries),
    type: 'launch',
    tone: 'resolved',
    subject: subjectOf([`Launched: ${what}`], entries),
    lead: sole ? null : 'From now on they are meant to be open, and a block or a noindex alerts.',
    brief: !sole,
    action: sole ? { label: 'See the site', path: sole.path } : { label: 'Open the dashboard', path: '/' },
  };
}
