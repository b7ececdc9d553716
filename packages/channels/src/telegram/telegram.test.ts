import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyMessage, CRITICAL, PUBLIC_URL, RUNS, saying } from '../messages.fixture.ts';
import { DELIVERY, endpoint, sender } from '../receivers.fixture.ts';
import { BOT_TOKEN, botApi, CHATS } from './bot-api.fixture.ts';
import { telegramText } from './text.ts';

const marked = ({ text, entities }, type) =>
  entities
    .filter((entity) => entity.type === type)
    .map(({ offset, length }) => text.slice(offset, offset + length));

it('sends the effect, the deciding line and the link, to a topic', async () => {
  const { messages, to } = await botApi();
  expect(await sender().send({ ...to(CHATS.supergroup), threadId: '7' }, CRITICAL, DELIVERY)).toEqual({
    outcome: 'sent',
  });
  const [message] = messages;
  expect(message).toMatchObject({ message_thread_id: 7, link_preview_options: { is_disabled: true } });
  expect(marked(message, 'bold')).toEqual([`🔴 ${CRITICAL.subject}`]);
  expect(marked(message, 'pre')[0]).toContain('5 | Disallow: /');
  expect(message.text).toContain(PUBLIC_URL + CRITICAL.action.path);
});

it("leaves a site's text no way to be markup, a mention or a command", () => {
  const rendered = telegramText(saying('😀 <b>x</b> @everyone /start'), PUBLIC_URL);
  expect(rendered.text).toContain('<b>x</b>');
  const code = rendered.entities.filter(({ type }) => type === 'code' || type === 'pre');
  const found = [...rendered.text.matchAll(/@everyone|\/start/g)];
  expect(found.length).toBeGreaterThan(2);
  expect(
    found.filter(
      ({ index }) => !code.some(({ offset, length }) => index >= offset && index < offset + length),
    ),
  ).toEqual([]);
});

it('makes no link to a host with no dot', () => {
  const message = { ...CRITICAL, subject: 'Another subject' };
  expect(marked(telegramText(message, PUBLIC_URL), 'text_link')).not.toEqual([]);
  expect(marked(telegramText(message, 'http://nas:3000'), 'text_link')).toEqual([]);
});

it('keeps any message within the limits', () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const { text, entities } = telegramText(message, PUBLIC_URL);
      expect(text.length).toBeLessThanOrEqual(4096);
      expect(entities.length).toBeLessThanOrEqual(100);
    }),
    { ...RUNS, numRuns: 30 },
  );
});

it('follows a group that has become a supergroup', async () => {
  const { to } = await botApi();
  expect(await sender().send(to(CHATS.group), CRITICAL, DELIVERY)).toEqual({
    outcome: 'sent',
    moved: { chatId: String(CHATS.supergroup) },
  });
});

it.each([
  [
    { botToken: '1:wrong' },
    { permanent: true, error: expect.stringContaining('does not know the bot token') },
  ],
  [
    { chatId: '9' },
    { permanent: true, error: expect.stringContaining('chat not found). Check the chat ID') },
  ],
  [
    { chatId: String(CHATS.blocked) },
    { permanent: true, error: expect.stringContaining('blocked by the user') },
  ],
  [{ chatId: String(CHATS.busy) }, { permanent: false, retryAfterSeconds: 35 }],
])('names the cause for %j', async (wrong, expected) => {
  const { to } = await botApi();
  expect(await sender().send({ ...to(CHATS.supergroup), ...wrong }, CRITICAL, DELIVERY)).toMatchObject(
    expected,
  );
});

it('keeps the token out of every error', async () => {
  const to = (await botApi()).to(1);
  const echo = await endpoint({ status: 400, body: JSON.stringify({ description: `No /bot${BOT_TOKEN}` }) });
  const results = [
    await sender().send({ ...to, server: echo.url }, CRITICAL, DELIVERY),
    await sender({ allowPrivate: [] }).send(to, CRITICAL, DELIVERY),
  ];
  expect(results).toMatchObject(Array(2).fill({ error: expect.not.stringContaining('AAsecret') }));
});
