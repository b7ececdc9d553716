import { expect, test } from 'vitest';
import { z } from 'zod';
import { checkInput } from '../operation.ts';
import { destinationFields, destinationOf, showDestination } from './destination.ts';

const made = (type, given, old) => destinationOf(type, checkInput(z.object(destinationFields), given), old);
const KEY = 'secret00'.repeat(4);
const HOOK = { url: 'https://a.example.com/secret', headers: { Authorization: 'Bearer secret' } };
const BOT = { botToken: '12:secret', chatId: '-100' };
const TOPIC = { url: 'https://ntfy.example.com/secret', token: 'tk_secret' };

test('fields are taken as people paste them', () => {
  expect(
    made('telegram', { botToken: ' bot12:secret\n', chatId: -100, server: 'https://t.example.com/' }),
  ).toEqual({
    type: 'telegram',
    ...BOT,
    server: 'https://t.example.com',
  });
  expect(made('pagerduty', { routingKey: KEY, region: 'EU', server: '' })).toEqual({
    type: 'pagerduty',
    routingKey: KEY,
    region: 'eu',
  });
});

test.each([
  ['webhook', HOOK],
  ['telegram', BOT],
  ['ntfy', TOPIC],
  ['ntfy', { url: TOPIC.url, username: 'me', password: 'secret' }],
  ['pagerduty', { routingKey: KEY }],
])('no secret of %s is shown', (type, given) => {
  expect(JSON.stringify(Object.values(showDestination(made(type, given))))).not.toMatch(/secret|whsec/);
});

test.each([
  ['pagerduty', {}, 'takes an integration key'],
  ['pagerduty', { routingKey: 'u+secret' }, 'A REST API key does not work'],
  ['telegram', { ...BOT, botToken: '12:secret/../x' }, 'A bot token is'],
  ['telegram', { ...BOT, chatId: 'My group' }, 'A chat ID is'],
  ['telegram', { ...BOT, server: 'https://t.example.com/bot12:secret' }, 'without the bot token'],
  ['telegram', { ...BOT, server: 'https://me:secret@t.example.com' }, 'no user name'],
  ['ntfy', { url: 'https://ntfy.example.com' }, 'must end in the topic'],
  ['ntfy', { url: 'secret' }, 'not a URL'],
  ['ntfy', { ...TOPIC, username: 'me', password: 'secret' }, 'not both'],
  ['slack', HOOK, 'takes no headers'],
  ['slack', { url: HOOK.url, chatId: '1' }, 'takes no chatId'],
  ['webhook', { ...HOOK, headers: { 'Webhook-Signature': 'secret' } }, 'cannot be set'],
  ['webhook', { ...HOOK, headers: { Host: 'secret' } }, 'cannot be set'],
  ['webhook', { ...HOOK, headers: { A: 'secret\r\nB: c' } }, 'line break'],
])('%s with %j is refused, without the secret', (type, given, cause) => {
  expect(() => made(type, given)).toThrow(cause);
  expect(() => made(type, given)).not.toThrow('secret');
});

test.each([
  ['webhook', HOOK, { url: 'https://b.example.com/' }, { headers: { Authorization: 'new' } }],
  ['webhook', HOOK, { url: 'http://a.example.com/secret' }, { mergeHeaders: { authorization: null } }],
  ['telegram', BOT, { server: 'https://b.example.com' }, { botToken: '12:new' }],
  ['ntfy', TOPIC, { url: 'https://b.example.com/topic' }, { token: null }],
  ['pagerduty', { routingKey: KEY }, { server: 'https://b.example.com' }, { routingKey: 'a'.repeat(32) }],
])('a saved secret of %s does not follow it to another server', (type, given, move, again) => {
  const old = made(type, given);
  expect(() => made(type, move, old)).toThrow('not sent to another server');
  expect(made(type, { ...move, ...again }, old)).toMatchObject(move);
});

test('an edit on the same server keeps the secrets', () => {
  const [old, url] = [made('webhook', HOOK), 'https://a.example.com/other'];
  expect(made('webhook', { url }, old)).toEqual({ ...old, url });
});
