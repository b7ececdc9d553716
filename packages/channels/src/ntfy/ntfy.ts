// https://docs.ntfy.sh/publish/#publish-as-json
import type { Message, Tone } from '@robotswatch/incidents';
import { z } from 'zod';
import { atUrl, channelType, urlField, webUrl } from '../channel-type.ts';
import { outlineOf, type Block, type Outline } from '../chat/outline.ts';
import { fit, jsonBytes } from '../fit.ts';
import { inBrackets, isFinal, postJson, refusalIn, resultOfReply } from '../reply.ts';

/** At 4,096 bytes the server takes a message for an attachment. */
const MAX_MESSAGE_BYTES = 4095;
const MAX_JSON_BYTES = 8000;
const PRIORITIES: Record<Tone, number> = { critical: 5, warning: 4, resolved: 3, notice: 2 };
const TEST_PRIORITY = 3;
/** Its 429 does not say how long to wait. */
const THROTTLED_SECONDS = 30;
const TOPIC = /\/([\w-]{1,64})\/?$/;

const refusal = z.object({ code: z.int(), error: z.string() });

interface NtfyPayload {
  topic: string;
  title: string;
  message: string;
  priority: number;
  click: string;
}

/** Plain text, since not every app reads Markdown, and a site's text must not become markup. */
function lines(block: Block): string {
  if (block.kind === 'code') return `\n${block.lines.join('\n')}`;
  const links = block.spans.every(({ style }) => style === 'link') ? block.spans : [];
  const urls = links.map((link) => (link.style === 'link' && block.kind === 'prose' ? `: ${link.url}` : ''));
  return `${block.kind === 'item' ? '\n• ' : '\n\n'}${block.spans.map(({ text }) => text).join('')}${urls.join('')}`;
}

function render({ title, blocks, action }: Outline): Pick<NtfyPayload, 'title' | 'message' | 'click'> {
  return {
    title,
    message: blocks.map(lines).join('').replace(/^\n+/, '') || action.label,
    click: action.url,
  };
}

export function ntfyPayload(message: Message, topic: string, publicUrl: string): NtfyPayload {
  const isSummary = message.type === 'digest' || message.type === 'report';
  const priority = message.type === 'test' ? TEST_PRIORITY : PRIORITIES[isSummary ? 'notice' : message.tone];
  return fit(
    message,
    (form) => ({ topic, priority, ...render(outlineOf(form, publicUrl)) }),
    (payload) =>
      Buffer.byteLength(payload.message) <= MAX_MESSAGE_BYTES && jsonBytes(payload) <= MAX_JSON_BYTES,
  );
}

/** JSON is posted to the server's root, which may lie under a path. */
function split(topicUrl: string): { root: string; topic: string } {
  const root = new URL(topicUrl);
  const topic = TOPIC.exec(root.pathname)![1]!;
  root.pathname = root.pathname.replace(TOPIC, '/');
  return { root: root.href, topic };
}

function adviceFor(status: number, code: number | undefined): string {
  if (status === 401) return ' It does not accept the access token, or the user name and password.';
  if (code === 40301) return ' This topic needs an access token or a user that may write to it.';
  if (code === 42908) return " The server's daily quota of messages is used up.";
  if (code === 40009 || code === 40010) return ' The server does not allow this topic: choose another name.';
  return code === undefined && isFinal(status) && status >= 400
    ? ' Check that the URL is that of an ntfy topic.'
    : '';
}

function loginOf({
  token,
  username,
  password,
}: Partial<Record<'token' | 'username' | 'password', string>>): Record<string, string> {
  if (token) return { authorization: `Bearer ${token}` };
  return username
    ? { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` }
    : {};
}

export const ntfy = channelType()({
  label: 'ntfy',
  hint: 'Push notifications, from ntfy.sh or your own server. A protected topic needs a token, or a user and password.',
  ...atUrl,
  fields: {
    url: {
      ...urlField,
      label: 'Topic URL',
      hint: 'Such as https://ntfy.sh/a-name-nobody-can-guess.',
      schema: webUrl.pipe(
        z
          .string()
          .refine(
            (url) => TOPIC.test(new URL(url).pathname),
            'The URL must end in the topic: up to 64 letters, digits, - and _.',
          ),
      ),
    },
    token: {
      label: 'Access token',
      noun: 'an access token',
      secret: true,
      schema: z
        .string()
        .regex(/^[!-~]{1,200}$/, 'An access token is one word, such as tk_ and a code.')
        .optional(),
    },
    username: {
      label: 'User name',
      noun: 'a user name',
      schema: z
        .string()
        .regex(/^[^:\p{Cc}]{1,200}$/u, 'A user name is one line, with no colon.')
        .optional(),
    },
    password: { label: 'Password', noun: 'a password', secret: true, schema: z.string().max(200).optional() },
  },
  problem({ token, username, password }) {
    if (token && (username || password))
      return { field: 'token', detail: 'Give an access token or a user name and password, not both.' };
    return !username === !password
      ? null
      : { field: 'password', detail: 'A user name and a password go together.' };
  },
  reader({ url }) {
    const { origin, pathname } = new URL(url);
    return origin + pathname.replace(/\/$/, '');
  },
  async send(to, message, { client, publicUrl }) {
    const { root, topic } = split(to.url);
    const reply = await postJson(client, root, ntfyPayload(message, topic, publicUrl), loginOf(to));
    const said = refusalIn(reply, refusal);
    return resultOfReply(reply, ({ status }) => ({
      error: `ntfy answered with status ${status}${inBrackets(said?.error, [topic, to.token, to.password])}.${adviceFor(status, said?.code)}`,
      permanent: isFinal(status),
      waitSeconds: status === 429 ? THROTTLED_SECONDS : undefined,
    }));
  },
});
