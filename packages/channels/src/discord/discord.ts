import type { Message, Tone } from '@robotswatch/incidents';
import { printable } from '@robotswatch/robots';
import { atUrl, channelType } from '../channel-type.ts';
import { outlineOf, type Block, type Outline, type Span } from '../chat/outline.ts';
import { sendChat } from '../chat/send-chat.ts';
import { fit } from '../fit.ts';

const MAX_TITLE = 256;
const MAX_DESCRIPTION = 4096;
const COLOURS: Record<Tone, number> = {
  critical: 0xb3261e,
  warning: 0xc98a12,
  notice: 0x0b6b68,
  resolved: 0x1d6b3a,
};

interface DiscordPayload {
  embeds: [{ title: string; url?: string; description: string; color: number }];
  allowed_mentions: { parse: [] };
}

/** Emphasis, spoilers, links and mentions anywhere, and headings and lists at the start of a line. */
const escape = (text: string): string => text.replace(/[\\*_~|[\]<>@]|:(?=\/\/)|(?<=^\s*)[#-]/g, '\\$&');

function span(part: Span): string {
  if (part.style === 'link') return `[${escape(part.text)}](${part.url})`;
  return part.style === 'code' ? `\`${part.text}\`` : escape(part.text);
}

function markup(block: Block, index: number, blocks: Block[]): string {
  if (block.kind === 'code') return `\`\`\`\n${block.lines.join('\n')}\n\`\`\``;
  const text = block.spans.map(span).join('');
  const next = blocks[index + 1]?.kind;
  if (block.kind === 'item') return `- ${text}${next === 'item' ? '' : '\n'}`;
  return next === 'code' ? text : `${text}\n`;
}

function render({ title, blocks, action }: Outline, tone: Tone): DiscordPayload {
  const link = span({ style: 'link', text: action.label, url: action.url });
  const description = [...blocks.map(markup), link].join('\n');
  // Discord refuses the whole message if the title's link has a host with no dot, such as http://nas:3000.
  const url = /\.[^.]/.test(new URL(action.url).hostname) ? action.url : undefined;
  return {
    embeds: [{ title: printable(escape(title), MAX_TITLE - 1), url, description, color: COLOURS[tone] }],
    allowed_mentions: { parse: [] },
  };
}

export function discordPayload(message: Message, publicUrl: string): DiscordPayload {
  return fit(
    message,
    (form) => render(outlineOf(form, publicUrl), form.tone),
    ({ embeds }) => embeds[0].description.length <= MAX_DESCRIPTION,
  );
}

/** Without `wait`, Discord reports success before it knows whether the message was saved. */
function confirmingUrl(webhookUrl: string): string {
  const url = new URL(webhookUrl);
  url.searchParams.set('wait', 'true');
  return url.href;
}

/** Discord may block a client that does not begin `DiscordBot (url, version)`. `userAgent` is our usual one. */
function discordHeaders(userAgent: string, publicUrl: string): Record<string, string> {
  const version = /\/(\S+)/.exec(userAgent)?.[1] ?? '0';
  return { 'user-agent': `DiscordBot (${publicUrl}, ${version}) ${userAgent}` };
}

export const discord = channelType()({
  label: 'Discord',
  hint: "A webhook's URL, from Integrations in the Discord channel's settings. Add ?thread_id=ID to post in a thread.",
  ...atUrl,
  send: ({ url }, message, { client, publicUrl, userAgent }) =>
    sendChat(
      client,
      'Discord',
      confirmingUrl(url),
      discordPayload(message, publicUrl),
      discordHeaders(userAgent, publicUrl),
    ),
});
