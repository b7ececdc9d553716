import type { Message } from '@robotswatch/incidents';
import { atUrl, channelType } from '../channel-type.ts';
import { outlineOf, type Block, type Outline, type Span } from '../chat/outline.ts';
import { sendChat } from '../chat/send-chat.ts';
import { fit } from '../fit.ts';

const MAX_SECTION = 3000;
const MAX_BLOCKS = 50;
/** Slack allows more, but a longer post is no longer read in a channel. */
const MAX_TOTAL = 12_000;

interface SlackPayload {
  /** What a notification shows. */
  text: string;
  blocks: { type: 'section'; text: { type: 'mrkdwn'; text: string; verbatim: true } }[];
  unfurl_links: false;
  unfurl_media: false;
}

/** Slack's whole escaping. It also disarms <!channel> and <https://…|links>. */
const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function span(part: Span): string {
  if (part.style === 'link') return `<${escape(part.url)}|${escape(part.text)}>`;
  return part.style === 'code' ? `\`${escape(part.text)}\`` : escape(part.text);
}

function markup(block: Block): string {
  if (block.kind === 'code') return `\`\`\`\n${escape(block.lines.join('\n'))}\n\`\`\``;
  return (block.kind === 'item' ? '• ' : '') + block.spans.map(span).join('');
}

/** A section for each block, except that a list's items share sections. */
function sections(blocks: Block[]): string[] {
  const texts: string[] = [];
  for (const [index, block] of blocks.entries()) {
    const text = markup(block);
    const joined = `${texts.at(-1)}\n${text}`;
    const continuesList = block.kind === 'item' && blocks[index - 1]?.kind === 'item';
    if (continuesList && joined.length <= MAX_SECTION) texts[texts.length - 1] = joined;
    else texts.push(text);
  }
  return texts;
}

function render({ title, blocks, action }: Outline): SlackPayload {
  const link = span({ style: 'link', text: action.label, url: action.url });
  const texts = [`*${escape(title)}*`, ...sections(blocks), link];
  return {
    text: escape(title),
    // `verbatim` stops Slack from making mentions and links out of plain text such as @here.
    blocks: texts.map((text) => ({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } })),
    unfurl_links: false,
    unfurl_media: false,
  };
}

function fits({ blocks }: SlackPayload): boolean {
  const lengths = blocks.map(({ text }) => text.text.length);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return blocks.length <= MAX_BLOCKS && Math.max(...lengths) <= MAX_SECTION && total <= MAX_TOTAL;
}

export function slackPayload(message: Message, publicUrl: string): SlackPayload {
  return fit(message, (form) => render(outlineOf(form, publicUrl)), fits);
}

export const slack = channelType()({
  label: 'Slack',
  hint: 'The URL of an incoming webhook, from a Slack app.',
  ...atUrl,
  send: ({ url }, message, { client, publicUrl }) =>
    sendChat(client, 'Slack', url, slackPayload(message, publicUrl)),
});
