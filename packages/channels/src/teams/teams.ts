import type { Message, Tone } from '@robotswatch/incidents';
import { atUrl, channelType } from '../channel-type.ts';
import { outlineOf, type Block, type Outline, type Span } from '../chat/outline.ts';
import { sendChat } from '../chat/send-chat.ts';
import { fit, jsonBytes } from '../fit.ts';

/** Teams takes 28,672 bytes, but has counted 24,453 as 28,897, and fails only after it has answered 202. */
const MAX_BYTES = 19_000;
const COLOURS: Record<Tone, string> = {
  critical: 'Attention',
  warning: 'Warning',
  notice: 'Default',
  resolved: 'Good',
};

/** Unlike a TextBlock, a TextRun is never read as Markdown, so fetched text needs no escaping. */
function run(text: string, look: object = {}): object {
  return { type: 'TextRun', text, ...look };
}

function paragraph(inlines: object[], spacing: 'None' | 'Small' | 'Default'): object {
  return { type: 'RichTextBlock', inlines, spacing };
}

function span(part: Span): object {
  if (part.style === 'link')
    return run(part.text, { selectAction: { type: 'Action.OpenUrl', url: part.url } });
  return run(part.text, part.style === 'code' ? { fontType: 'Monospace' } : {});
}

function element(block: Block): object {
  if (block.kind !== 'code')
    return paragraph(block.spans.map(span), block.kind === 'item' ? 'Small' : 'Default');
  const items = block.lines.map((text) => paragraph([span({ style: 'code', text })], 'None'));
  return { type: 'Container', style: 'emphasis', items };
}

/** The fields of a preview may be read as Markdown or as speech markup, and have no way to escape either. */
function preview(title: string): string {
  return title.replace(/[<[]/g, '(').replace(/[>\]]/g, ')').replaceAll('&', '+');
}

/** With no preview, a notification says only "Card". Clients differ in which of the three fields they read. */
function render({ title, blocks, action }: Outline, tone: Tone): object {
  const heading = paragraph([run(title, { size: 'Medium', weight: 'Bolder', color: COLOURS[tone] })], 'None');
  const summary = preview(title);
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.4',
    fallbackText: summary,
    speak: summary,
    msteams: { width: 'Full' },
    body: [heading, ...blocks.map(element)],
    actions: [{ type: 'Action.OpenUrl', title: action.label, url: action.url }],
  };
  return {
    type: 'message',
    summary,
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }],
  };
}

export function teamsPayload(message: Message, publicUrl: string): object {
  return fit(
    message,
    (form) => render(outlineOf(form, publicUrl), form.tone),
    (payload) => jsonBytes(payload) <= MAX_BYTES,
  );
}

export const teams = channelType()({
  label: 'Teams',
  hint: 'The URL of a Workflows webhook that anyone may call, and that posts the card to a channel.',
  ...atUrl,
  send: ({ url }, message, { client, publicUrl }) =>
    sendChat(client, 'Teams', url, teamsPayload(message, publicUrl)),
});
