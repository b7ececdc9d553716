// What the messages about one site or many have in common: their order, their edits and their subject.
import { counted, groupBy, listOf } from '@robotswatch/robots';
import { INCIDENT_KINDS, isAboutFile } from '../kinds/table.ts';
import type { Entry, Message, ShownEdit } from '../message.ts';

const MOST_TOLD_IN_FULL = 3;
const MOST_NAMED = 20;
/** A fuller subject gives way to a plainer one past this length. None is longer than `LONGEST_SUBJECT`. */
const LONG_SUBJECT = 90;
const LONGEST_SUBJECT = 100;
const LONGEST_TAG = 24;

export const siteCount = (entries: Entry[]): number => new Set(entries.map(({ site }) => site.id)).size;

/** The worst first, and news before a reminder. Of what is over, that which the reader never heard of is news. */
export function rankOf({ tone, event, missed }: Entry): number {
  const isOld = event === 'reminder' || (tone === 'resolved' && !missed);
  return 2 * ['critical', 'warning', 'notice', 'resolved'].indexOf(tone) + Number(isOld);
}

export const broadestFirst = (a: Entry, b: Entry): number =>
  INCIDENT_KINDS.indexOf(a.kind!) - INCIDENT_KINDS.indexOf(b.kind!);

const NAMES = new Intl.Collator('en', { numeric: true });

const isHarmOfFile = ({ kind, tone }: Entry): boolean =>
  kind !== null && isAboutFile(kind) && tone !== 'resolved';

/** A channel that did not ask for diffs gets only that of a harmful edit which sites share. */
function editsIn(entries: Entry[]): ShownEdit[] {
  const edited = entries.filter((entry) => entry.diff ?? (entry.edit && isHarmOfFile(entry)));
  const all = siteCount(entries);
  return [...groupBy(edited, ({ edit, diff }) => edit?.key ?? diff!.join('\n')).values()]
    .flatMap((alike): ShownEdit | [] => {
      const [first] = alike;
      const names = [...new Set(alike.map(({ site }) => site.name))];
      const diff = alike.find(({ site, diff }) => diff && site.id === first.site.id)?.diff;
      if (names.length === 1)
        return diff ? { title: `The edit on ${names[0]}`, siteCount: 1, diff, cause: null, fix: null } : [];
      const where = names.length === all ? '' : ` on ${listOf(names, MOST_NAMED)}`;
      return {
        title: `The edit${where}, as it is on ${first.site.name}`,
        siteCount: names.length,
        diff: diff ?? first.edit!.diff,
        cause: isHarmOfFile(first) ? first.cause : null,
        fix: isHarmOfFile(first) ? first.fix : null,
      };
    })
    .sort((a, b) => b.siteCount - a.siteCount);
}

/** Entries by severity, then by site. Many are listed a line each, and an edit that sites share is shown once. */
export function together(given: Entry[]): Pick<Message, 'entries' | 'brief' | 'edits' | 'lead' | 'more'> {
  const entries = given.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || NAMES.compare(a.site.name, b.site.name) || broadestFirst(a, b),
  );
  const [sites, edits] = [siteCount(entries), editsIn(entries)];
  const sharing = edits[0]?.siteCount ?? 0;
  const which = sharing < sites ? `${sharing} of these` : sites === 2 ? 'both' : 'all';
  const where = which === 'both' ? 'both sites' : `${which} ${counted(sites, 'site')}`;
  return {
    entries,
    brief: sharing > 1 || (sites > 1 && entries.length > MOST_TOLD_IN_FULL),
    edits,
    lead: sharing > 1 ? `The same edit to robots.txt was made on ${where}.` : null,
    more: 0,
  };
}

const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\s\ud800-\udbff]+$/, '')}…` : text;

/** The tags that every entry's site has, as the first spells them. */
export function sharedTags(entries: Entry[]): string[] {
  const has = (tag: string) => (entry: Entry) =>
    entry.site.tags?.some((own) => own.toLowerCase() === tag.toLowerCase());
  return (entries[0]?.site.tags ?? []).filter((tag) => entries.every(has(tag)));
}

/** The first of the wordings that is short enough, or else the last; then the tail, then the tag if several sites all have one. */
export function subjectOf(wordings: string[], entries: Entry[], tail = ''): string {
  const [tag] = siteCount(entries) > 1 ? sharedTags(entries) : [];
  const end = tail + (tag ? ` [${clipped(tag, LONGEST_TAG)}]` : '');
  const plain = wordings.map((words) => words.replaceAll('`', ''));
  const within = (length: number): string | undefined =>
    plain.slice(0, -1).find((words) => words.length + end.length <= length);
  const fitting = within(LONG_SUBJECT) ?? within(LONGEST_SUBJECT);
  return (fitting ?? clipped(plain.at(-1)!, LONGEST_SUBJECT - end.length)) + end;
}
