// A message as plain text with entities. Nothing in such a text is read as markup, so nothing needs escaping.
import type { Message } from '@robotswatch/incidents';
import { outlineOf, type Block, type Outline, type Span } from '../chat/outline.ts';
import { fit } from '../fit.ts';

const MAX_TEXT = 4096;
/** Telegram is reported to ignore those after the hundredth. */
const MAX_ENTITIES = 100;
/** What Telegram would turn into a mention or a command. In code it does not. */
const LIVE_WORD = /((?<![\w/])[@/]\w\S*)/;

interface Piece {
  text: string;
  type?: 'bold' | 'code' | 'pre' | 'text_link';
  url?: string;
}

export interface TelegramText {
  text: string;
  /** Offsets and lengths are in UTF-16 units, as a string's are. */
  entities: (Omit<Piece, 'text'> & { offset: number; length: number })[];
}

const words = (text: string, type?: 'bold'): Piece[] =>
  text.split(LIVE_WORD).map((part, index) => ({ text: part, type: index % 2 === 1 ? 'code' : type }));

function span(part: Span): Piece[] {
  if (part.style === 'code') return [{ text: part.text, type: 'code' }];
  // A link that Telegram dislikes, such as one to a host with no dot, fails the whole message.
  return part.style === 'link' && /\.[^.]/.test(new URL(part.url).hostname)
    ? [{ text: part.text, type: 'text_link', url: part.url }]
    : words(part.text);
}

function pieces(block: Block): Piece[] {
  if (block.kind === 'code') return [{ text: '\n' }, { text: block.lines.join('\n'), type: 'pre' }];
  return [{ text: block.kind === 'item' ? '\n• ' : '\n\n' }, ...block.spans.flatMap(span)];
}

function render({ title, blocks, action }: Outline): TelegramText {
  const all = [
    ...words(title, 'bold'),
    ...blocks.flatMap(pieces),
    { text: `\n\n${action.label}: ${action.url}` },
  ];
  const rendered: TelegramText = { text: '', entities: [] };
  for (const { text, ...look } of all) {
    if (look.type && text.trim())
      rendered.entities.push({ ...look, offset: rendered.text.length, length: text.length });
    rendered.text += text;
  }
  return rendered;
}

export function telegramText(message: Message, publicUrl: string): TelegramText {
  const fitted = fit(
    message,
    (form) => render(outlineOf(form, publicUrl)),
    ({ text, entities }) => text.length <= MAX_TEXT && entities.length <= MAX_ENTITIES,
  );
  // Even the shortest form has a subject and a lead, which can quote any number of things.
  return { ...fitted, entities: fitted.entities.slice(0, MAX_ENTITIES) };
}
