import type { Entry, Message } from '@robotswatch/incidents';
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
  soleEntry,
  timeOf,
} from '../wording.ts';
import type { MailLinks } from './links.ts';

type Paragraph = string | null;

const indented = (lines: Paragraph[]): string =>
  lines.flatMap((line) => (line === null ? [] : `    ${line}`)).join('\n');

function listed(part: Part, publicUrl: string): Paragraph[] {
  if (part.kind === 'tags') return [`== ${part.title} ==`];
  if (part.kind === 'edit') {
    const { title, diff, cause, fix } = part.edit;
    return [`${title}:`, indented(diff), cause, fix];
  }
  const { effect, entries, details } = part.cluster;
  const names = entries.map(
    (entry) => `${entry.site.name}${briefNote(entry)}  ${linkTo(publicUrl, entry.path)}`,
  );
  return [`${entryLabel(entries[0])}: ${effect}\n${indented(names)}`, ...details];
}

function told(message: Message, entry: Entry, publicUrl: string): Paragraph[] {
  const heading = `${entryLabel(entry)}: ${headline(entry)}`;
  const url = linkTo(publicUrl, entry.path);
  const rollback = rollbackLink(entry, publicUrl);
  const alone = entry === soleEntry(message);
  return [
    alone ? null : '----',
    saidInSubject(message, entry) ? null : heading,
    entry.cause,
    indented(quotedLines(entry)),
    impactOf(entry),
    indented([...entry.urls, moreUrls(entry)]),
    entry.fix,
    rollback && `${rollback.text}: ${rollback.url}`,
    entry.note,
    indented(entry.diff ?? []),
    `${entry.site.name}, ${timeOf(entry)}${alone ? '' : `\n${url}`}`,
  ];
}

/** Lines are not wrapped, so a rule or a link can be copied whole. */
export function mailText(message: Message, { publicUrl, unsubscribeUrl }: MailLinks): string {
  const paragraphs: Paragraph[] = [
    message.subject,
    message.report?.agency ? `Prepared by ${message.report.agency}` : null,
    message.lead,
    message.report?.note ?? null,
    ...(message.brief
      ? briefList(message).flatMap((part) => listed(part, publicUrl))
      : message.entries.flatMap((entry) => told(message, entry, publicUrl))),
    leftOut(message),
    `${message.action.label}: ${linkTo(publicUrl, message.action.path)}`,
    `-- \nSent by robotswatch, which watches robots.txt files.${unsubscribeUrl ? `\nUnsubscribe: ${unsubscribeUrl}` : ''}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
