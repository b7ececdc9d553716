import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const BOT_TOKEN = '123456789:AAsecret_secret-secret1';
/** The group has become the supergroup. */
export const CHATS = { group: -4001, supergroup: -1009876543210, busy: 5, blocked: 6 };

/** A server that holds to the Bot API's documents. */
export async function botApi() {
  const [messages, asked] = [[], []];
  const server = http.createServer(async (request, response) => {
    const message = await json(request);
    const { chat_id, text, entities } = message;
    asked.push(chat_id);
    const refuse = (error_code, description, parameters) =>
      response.writeHead(error_code).end(JSON.stringify({ ok: false, error_code, description, parameters }));
    if (request.url !== `/bot${BOT_TOKEN}/sendMessage`) return refuse(401, 'Unauthorized');
    if (chat_id === CHATS.busy) return refuse(429, 'Too Many Requests: retry after 35', { retry_after: 35 });
    if (chat_id === CHATS.blocked) return refuse(403, 'Forbidden: bot was blocked by the user');
    if (chat_id === CHATS.group)
      return refuse(400, 'Bad Request: group chat was upgraded to a supergroup chat', {
        migrate_to_chat_id: CHATS.supergroup,
      });
    if (chat_id !== CHATS.supergroup) return refuse(400, 'Bad Request: chat not found');
    if (!text || text.length > 4096 || entities.some(({ offset, length }) => offset + length > text.length))
      return refuse(400, 'Bad Request: wrong text');
    response.end(JSON.stringify({ ok: true, result: { message_id: messages.push(message) } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const to = (chat) => ({
    type: 'telegram',
    botToken: BOT_TOKEN,
    chatId: String(chat),
    server: `http://127.0.0.1:${server.address().port}`,
  });
  return { messages, asked, to };
}
