import { durationOf, type Entry, type Message, type Tone } from '@robotswatch/incidents';
import { counted } from '@robotswatch/robots';
import type { Fitted } from './fit.ts';

const TONE_LABELS: Record<Tone, string> = {
  critical: 'Critical',
  warning: 'Warning',
  notice: 'Notice',
  resolved: 'Resolved',
};
const EVENT_LABELS: Partial<Record<Entry['event'], string>> = {
  reopened: 'back again',
  worsened: 'new problem',
  reminder: 'still open',
};
const TYPE_LABELS: Partial<Record<Message['type'], string>> = {
  digest: 'Digest',
  change: 'Change',
  launch: 'Launched',
  report: 'Report',
  test: 'Test',
  account: 'Your account',
};
const TIME = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });

function toneLabel(tone: Tone): string {
  return TONE_LABELS[tone];
}

/** "Critical", or "Critical, still open". */
export function entryLabel({ tone, event, missed, edit }: Entry): string {
  if (event === 'launched') return 'Launched';
  if (event === 'changed' && edit) return 'Change';
  if (missed) return 'Already over';
  return [toneLabel(tone), EVENT_LABELS[event]].filter(Boolean).join(', ');
}

/** The entry of a message that is about one thing and tells it in full. */
export function soleEntry({ entries, brief, more }: Message): Entry | undefined {
  return entries.length === 1 && !brief && more === 0 ? entries[0] : undefined;
}

export function messageLabel(message: Message): string {
  const sole = soleEntry(message);
  const [first] = message.entries;
  const leads = sole ?? (first?.missed ? first : undefined);
  return TYPE_LABELS[message.type] ?? (leads ? entryLabel(leads) : toneLabel(message.tone));
}

/** Whether the subject says all that an entry's heading would. */
export function saidInSubject(message: Message, entry: Entry): boolean {
  const said = message.subject.includes(entry.effect.replaceAll('`', ''));
  // The note of a `worsened` entry says that it adds to an incident.
  return said && entry === soleEntry(message) && (entry.event === 'worsened' || !EVENT_LABELS[entry.event]);
}

/** An entry's effect, with its site's name in front if the effect does not give it. */
export function headline({ effect, site }: Entry): string {
  return effect.includes(site.name) ? effect : `${site.name}: ${effect}`;
}

export function timeOf({ at }: Entry): string {
  return `${TIME.format(new Date(at))} UTC`;
}

/** The quoted lines for a fixed-width font, numbered, with ">" beside those that decide. */
export function quotedLines({ quote }: Entry): string[] {
  const width = Math.max(...quote.map(({ line }) => String(line).length));
  return quote.map(({ line, text, deciding }) =>
    `${deciding ? '>' : ' '} ${String(line).padStart(width)} | ${text}`.trimEnd(),
  );
}

/** What stands above the list of URLs. */
export function impactOf({ impact, urls, urlCount }: Entry): string | null {
  if (impact) return urlCount > 0 ? `Affected: ${impact}` : impact;
  return urls.length > 0 ? 'Affected:' : null;
}

export function moreUrls({ urls, urlCount }: Entry): string | null {
  return urls.length > 0 && urlCount > urls.length
    ? `and ${counted(urlCount - urls.length, 'more URL')}`
    : null;
}

/** Says what a message leaves out. */
export function leftOut({ more, shortened }: Fitted): string | null {
  const rest = more > 0 ? `${more.toLocaleString('en-GB')} more` : 'the details';
  if (shortened) return `This message was shortened to fit. The dashboard has ${rest}.`;
  return more > 0 ? `The dashboard has ${rest}.` : null;
}

/** What follows a site's name in a list, where the entry is not told in full. */
export function briefNote({ lastedSeconds, event, note }: Entry): string {
  if (event === 'changed' && note) return ` (${note})`;
  return lastedSeconds === undefined ? '' : ` (lasted ${durationOf(lastedSeconds)})`;
}

/** The version that the fix says to go back to. */
export function rollbackLink(
  { rollback, site }: Entry,
  publicUrl: string,
): { text: string; url: string } | null {
  if (!rollback) return null;
  return {
    text: `Open version ${rollback}`,
    url: linkTo(publicUrl, `/sites/${site.id}/file?version=${rollback}`),
  };
}

/** A dashboard path as a URL, without the characters that would end a link in chat markup. */
export function linkTo(publicUrl: string, path: string): string {
  const { href } = new URL(`${publicUrl.replace(/\/+$/, '')}/${path.replace(/^\/+/, '')}`);
  return href.replace(/[()|`]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A site, an incident or a shared report says by its id which workspace it is in. The site list and the inbox have to be told. */
export function inWorkspace(path: string, workspaceId: string | undefined): string {
  if (workspaceId === undefined || /^\/(sites|incidents|report)\//.test(path)) return path;
  return `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams({ workspace: workspaceId })}`;
}
