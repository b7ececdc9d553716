import type { Entry, Message, Tone } from '@robotswatch/incidents';
import { printable, splitQuotes } from '@robotswatch/robots';
import { briefList, type Part } from '../brief-list.ts';
import {
  briefNote,
  entryLabel,
  headline,
  impactOf,
  linkTo,
  leftOut,
  moreUrls,
  quotedLines,
  rollbackLink,
  saidInSubject,
} from '../wording.ts';

/** No span's text holds a backtick or a line break. All of it is untrusted. */
export type Span = { style: 'plain' | 'code'; text: string } | { style: 'link'; text: string; url: string };

export type Block = { kind: 'prose' | 'item'; spans: Span[] } | { kind: 'code'; lines: string[] };

/** A message as every chat service shows it, before any service's markup. */
export interface Outline {
  title: string;
  blocks: Block[];
  action: { label: string; url: string };
}

const SIGNS: Record<Tone, string> = { critical: '🔴', warning: '🟠', notice: '🔵', resolved: '🟢' };

/** Small enough for a Slack section. The report's link has the rest. */
const MAX_NOTE = 590;

const noBackticks = (text: string): string => text.replaceAll('`', 'ˋ');

function spansOf(prose: string): Span[] {
  return splitQuotes(prose).map(({ text, quoted }) => ({ style: quoted ? 'code' : 'plain', text }));
}

function proseBlock(prose: string | null): Block[] {
  const spans = spansOf(prose ?? '');
  return spans.length > 0 ? [{ kind: 'prose', spans }] : [];
}

function codeBlock(lines: string[]): Block[] {
  return lines.length > 0 ? [{ kind: 'code', lines: lines.map(noBackticks) }] : [];
}

function heading(entry: Entry, kind: 'prose' | 'item', publicUrl: string): Block {
  const link: Span = { style: 'link', text: entryLabel(entry), url: linkTo(publicUrl, entry.path) };
  return {
    kind,
    spans: [link, ...spansOf(`: ${headline(entry)}${kind === 'item' ? briefNote(entry) : ''}`)],
  };
}

function details(entry: Entry, publicUrl: string): Block[] {
  const rollback = rollbackLink(entry, publicUrl);
  return [
    ...proseBlock(entry.cause),
    ...codeBlock(quotedLines(entry)),
    ...proseBlock(impactOf(entry)),
    ...codeBlock([...entry.urls, moreUrls(entry)].filter((line) => line !== null)),
    ...proseBlock(entry.fix),
    ...(rollback ? [{ kind: 'prose', spans: [{ style: 'link', ...rollback }] } satisfies Block] : []),
    ...proseBlock(entry.note),
    ...codeBlock(entry.diff ?? []),
  ];
}

function listed(part: Part, publicUrl: string): Block[] {
  if (part.kind === 'tags') return proseBlock(`🏷 ${noBackticks(part.title)}`);
  if (part.kind === 'edit') {
    const { title, diff, cause, fix } = part.edit;
    return [...proseBlock(`${title}:`), ...codeBlock(diff), ...proseBlock(cause), ...proseBlock(fix)];
  }
  const { effect, entries, details } = part.cluster;
  const why = details.flatMap(proseBlock);
  if (entries.length === 1) return [heading({ ...entries[0], effect }, 'item', publicUrl), ...why];
  const names = entries.map((entry): Block => {
    const link: Span = {
      style: 'link',
      text: noBackticks(entry.site.name),
      url: linkTo(publicUrl, entry.path),
    };
    return { kind: 'item', spans: [link, ...spansOf(briefNote(entry))] };
  });
  return [...proseBlock(`${entryLabel(entries[0])}: ${effect}`), ...names, ...why];
}

function told(message: Message, entry: Entry, publicUrl: string): Block[] {
  return saidInSubject(message, entry)
    ? details(entry, publicUrl)
    : [heading(entry, 'prose', publicUrl), ...details(entry, publicUrl)];
}

/** An agency's own words are no prose of ours, so a backtick in them quotes nothing. */
function fromAgency({ report }: Message): Block[] {
  const texts = [report?.note, report?.agency && `Prepared by ${report.agency}`];
  return texts.flatMap((text) => (text ? proseBlock(noBackticks(printable(text, MAX_NOTE))) : []));
}

export function outlineOf(message: Message, publicUrl: string): Outline {
  const entries = message.brief
    ? briefList(message).flatMap((part) => listed(part, publicUrl))
    : message.entries.flatMap((entry) => told(message, entry, publicUrl));
  return {
    title: `${SIGNS[message.tone]} ${noBackticks(message.subject)}`,
    blocks: [
      ...proseBlock(message.lead),
      ...fromAgency(message),
      ...entries,
      ...proseBlock(leftOut(message)),
    ],
    action: { label: noBackticks(message.action.label), url: linkTo(publicUrl, message.action.path) },
  };
}
