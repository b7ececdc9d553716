// Telegram's Bot API: https://core.telegram.org/bots/api#sendmessage
import type { Reply } from '@robotswatch/net';
import { z } from 'zod';
import { channelType, serverUrl } from '../channel-type.ts';
import { inBrackets, isFinal, postJson, refusalIn, resultOfReply } from '../reply.ts';
import type { SendResult } from '../result.ts';
import { telegramText } from './text.ts';

const refusal = z.object({
  description: z.string().optional(),
  parameters: z
    .object({ retry_after: z.number().optional(), migrate_to_chat_id: z.int().optional() })
    .optional(),
});

function adviceFor(status: number, description = ''): string {
  if (status === 401 || status === 404)
    return ' It does not know the bot token: copy it from @BotFather again.';
  if (status === 403)
    return ' The bot may not write to this chat: add it to the group, or start it in a private chat.';
  if (/thread not found/i.test(description)) return ' The chat has no such topic: check the topic ID.';
  return /chat not found/i.test(description)
    ? ' Check the chat ID, and that the bot has been added to the chat or started in it.'
    : '';
}

function resultOf(reply: Reply, botToken: string): SendResult {
  const { description, parameters } = refusalIn(reply, refusal) ?? {};
  return resultOfReply(reply, ({ status }) => ({
    error: `Telegram answered with status ${status}${inBrackets(description, botToken.split(':'))}.${adviceFor(status, description)}`,
    permanent: isFinal(status),
    waitSeconds: parameters?.retry_after,
  }));
}

const serverOf = ({ server }: { server?: string }): string => server ?? 'https://api.telegram.org';

export const telegram = channelType()({
  label: 'Telegram',
  hint: 'Create a bot with @BotFather. Add it to a group or channel, or start it in a private chat.',
  fields: {
    botToken: {
      label: 'Bot token',
      noun: 'a bot token',
      secret: true,
      schema: z
        .string()
        .overwrite((token) => token.replace(/^bot/i, ''))
        .regex(
          /^\d{1,20}:[\w-]{1,100}$/,
          'A bot token is a number, a colon and a code, as @BotFather gives it.',
        ),
    },
    chatId: {
      label: 'Chat ID',
      noun: 'a chat ID',
      hint: "A number, which is negative for a group, or a public channel's @name.",
      schema: z
        .string()
        .regex(
          /^(-?\d{1,16}|@\w{4,32})$/,
          "A chat ID is a number such as -1001234567890, or a public channel's @name.",
        ),
    },
    threadId: {
      label: 'Topic ID',
      noun: 'a topic ID',
      hint: 'For a group that has topics.',
      schema: z
        .string()
        .regex(/^\d{1,10}$/, 'A topic ID is a number.')
        .optional(),
    },
    server: {
      label: 'Server',
      noun: 'a server',
      hint: 'If you run a Bot API server of your own.',
      input: 'url',
      schema: serverUrl
        .refine((url) => !/\/bot\d+(:|%3a)/i.test(url), 'Give the server without the bot token.')
        .optional(),
    },
  },
  endpoint: serverOf,
  reader: ({ chatId, threadId }) => `${chatId.toLowerCase()} ${threadId ?? ''}`,
  target: ({ chatId, threadId }) => `chat ${chatId}${threadId ? `, topic ${threadId}` : ''}`,
  defaultName: () => 'Telegram',
  async send(to, message, { client, publicUrl }) {
    const post = (chatId: string): Promise<Reply> =>
      postJson(client, `${serverOf(to)}/bot${to.botToken}/sendMessage`, {
        chat_id: chatId.startsWith('@') ? chatId : Number(chatId),
        message_thread_id: to.threadId && Number(to.threadId),
        ...telegramText(message, publicUrl),
        link_preview_options: { is_disabled: true },
        disable_notification: message.type === 'digest' || message.type === 'report',
      });
    const reply = await post(to.chatId);
    // A group that has become a supergroup has a new id.
    const chatId = refusalIn(reply, refusal)?.parameters?.migrate_to_chat_id?.toString();
    if (!chatId) return resultOf(reply, to.botToken);
    const result = resultOf(await post(chatId), to.botToken);
    return result.outcome === 'sent' ? { ...result, moved: { chatId } } : result;
  },
});
