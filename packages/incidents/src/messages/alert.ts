import { counted } from '@robotswatch/robots';
import { KINDS, type IncidentKind } from '../kinds/table.ts';
import type { Entry, Message } from '../message.ts';
import { broadestFirst, rankOf, siteCount, subjectOf, together } from './together.ts';

function labelOf(alike: Entry[]): string {
  const { event, tone, missed } = alike[0]!;
  if (tone === 'resolved') return missed ? 'Already over' : 'Resolved';
  if (event === 'reminder') return tone === 'critical' ? 'Still critical' : 'Still open';
  const again = alike.every(({ event }) => event === 'reopened') ? ' again' : '';
  return (tone === 'critical' ? 'Critical' : 'Warning') + again;
}

/** What a long effect does without in a subject, in turn: an aside, the crawlers' names, the section and the page. */
const SHORTENINGS: [RegExp, string][] = [
  [/, which [^,]*?(?=( on \S+)?$)| for \S+ and \S+$/, ''],
  [/ \([^()]*\)/, ''],
  [/^(\S+, )*\S+ and \S+( more)? (?=are |may |can)/, 'crawlers '],
  [/ in `?\/\S* on /, ' on '],
  [/ that the home page of /, ' that '],
];

function everShorter(effect: string): string[] {
  const forms = [effect];
  for (const [pattern, rest] of SHORTENINGS) forms.push(forms.at(-1)!.replace(pattern, rest));
  return forms;
}

/** What a subject can say of entries that are alike, from the fullest to the plainest. */
function wordingsOf(alike: Entry[]): string[] {
  const { effect, kind, tone, missed, site } = alike[0]!;
  const where = siteCount(alike) === 1 ? site.name : counted(siteCount(alike), 'site');
  const own = alike.length === 1 ? everShorter(effect) : [];
  if (tone !== 'resolved') return [...own, `${KINDS[kind!].onManySites} ${where}`];
  const unwell = siteCount(alike.filter(({ stillOpen }) => stillOpen?.length));
  const left = unwell === 0 ? '' : `, but others are still open${where === site.name ? '' : ` on ${unwell}`}`;
  if (missed) return [`${KINDS[kind!].name} on ${where}${left}`];
  return [...own, `${alike.length === 1 ? 'an incident' : 'incidents'} on ${where}${left}`];
}

/** " (+2 warnings, 1 resolved)". A count says nothing of one site or client that is true only of another. */
function countsOf(rest: Entry[]): string {
  const counts = (['critical', 'warning', 'resolved'] as const).flatMap((tone) => {
    const count = rest.filter((entry) => entry.tone === tone).length;
    return count === 0 ? [] : counted(count, tone, tone === 'warning' ? 'warnings' : tone);
  });
  return counts.length > 0 ? ` (+${counts.join(', ')})` : '';
}

/** A recovery says what is still open on its site, unless the message has an entry of its own for that. */
function withWhatIsLeft(entries: Entry[]): Entry[] {
  const told = new Set(
    entries.filter(({ tone }) => tone !== 'resolved').map(({ site, kind }) => `${site.id} ${kind}`),
  );
  return entries.map((entry) => {
    const isUnsaid = ({ kind }: { kind: IncidentKind }): boolean => !told.has(`${entry.site.id} ${kind}`);
    const stillOpen = entry.stillOpen?.filter(isUnsaid);
    if (!stillOpen?.length) return { ...entry, stillOpen };
    const worst = stillOpen.some(({ severity }) => severity === 'critical') ? 'critical incident' : 'warning';
    const left = stillOpen.map(({ effect }) => `Still open: ${effect}.`).join(' ');
    return { ...entry, stillOpen, effect: `${entry.effect}, but a ${worst} is still open`, impact: left };
  });
}

/** One message for all that a channel is to hear of incidents. Its subject is the worst news, and counts the rest. */
export function alertMessage(given: Entry[]): Message {
  const body = together(withWhatIsLeft(given));
  const { entries } = body;
  const worst = entries.filter((entry) => rankOf(entry) === rankOf(entries[0]!)).sort(broadestFirst);
  const first = worst[0]!;
  const alike = new Set(
    first.tone === 'resolved' && !first.missed ? worst : worst.filter(({ kind }) => kind === first.kind),
  );
  const label = labelOf([...alike]);
  return {
    ...body,
    type: 'alert',
    tone: first.tone,
    subject: subjectOf(
      wordingsOf([...alike]).map((words) => `${label}: ${words}`),
      entries,
      countsOf(entries.filter((entry) => !alike.has(entry))),
    ),
    action:
      siteCount(entries) === 1
        ? { label: 'See the incident', path: first.path }
        : { label: 'Open the inbox', path: first.tone === 'resolved' ? '/inbox?state=resolved' : '/inbox' },
  };
}
