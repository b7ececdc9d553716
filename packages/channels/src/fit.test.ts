import { expect, it } from 'vitest';
import { discordPayload } from './discord/discord.ts';
import { renderMail } from './email/render-mail.ts';
import { fit } from './fit.ts';
import { alertOf, CRITICAL, entryFor, groupOf, PUBLIC_URL, saying } from './messages.fixture.ts';
import { slackPayload } from './slack/slack.ts';
import { teamsPayload } from './teams/teams.ts';
import { webhookPayload } from './webhook/payload.ts';

const fitted = (message, fits) => fit(message, (form) => form, fits);

it('leaves a message that fits as it is', () => {
  expect(fitted(CRITICAL, () => true)).toEqual(CRITICAL);
});

it('gives up the lists before the cause and the fix', () => {
  const [{ cause, fix }] = CRITICAL.entries;
  expect(fitted(CRITICAL, ({ entries }) => entries[0].urls.length === 0)).toMatchObject({
    brief: false,
    entries: [{ cause, fix, quote: [] }],
  });
});

it('counts every entry that it leaves out', () => {
  const { entries, more } = fitted({ ...groupOf(900), more: 100 }, (form) => form.entries.length <= 7);
  expect([entries.length, more]).toEqual([7, 993]);
});

it('keeps the first cause of a long list that it cuts', () => {
  const many = groupOf(200);
  const { entries } = webhookPayload(many, PUBLIC_URL, new Date()).data;
  expect([entries[0].cause, entries[1].cause]).toEqual([many.entries[0].cause, null]);
});

it('lets no line break, escape code or change of direction through', () => {
  expect(JSON.stringify(fitted(saying('a\r\n\x1b\u202eb'), () => true))).not.toMatch(/\\[rnu]|\u202e/);
});

const mail = (message) => renderMail(message, { publicUrl: PUBLIC_URL, unsubscribeUrl: null });
const quoting = (length) =>
  alertOf(
    entryFor('www.example.com', {
      quote: Array.from({ length }, (_, n) => ({
        line: n + 1,
        text: `Disallow: /${n + 1}/`,
        deciding: true,
      })),
    }),
  );

it.each([
  ['Slack', (message) => slackPayload(message, PUBLIC_URL)],
  ['Discord', (message) => discordPayload(message, PUBLIC_URL)],
  ['Teams', (message) => teamsPayload(message, PUBLIC_URL)],
  ['a mail’s HTML', (message) => mail(message).html],
  ['a mail’s text', (message) => mail(message).text],
  ['a webhook', (message) => webhookPayload(message, PUBLIC_URL, new Date())],
])('%s has every quoted line, or says that it was shortened', (_, render) => {
  const SAID = /shortened to fit|"shortened":true/;
  const [whole, cut] = [25, 1000].map((lines) => JSON.stringify(render(quoting(lines))));
  expect(whole).toContain('Disallow: /25/');
  expect(whole).not.toMatch(SAID);
  expect(cut).toMatch(SAID);
});

it.each([
  ['Slack', (message) => slackPayload(message, PUBLIC_URL)],
  ['Discord', (message) => discordPayload(message, PUBLIC_URL)],
  ['Teams', (message) => teamsPayload(message, PUBLIC_URL)],
  ['a mail’s HTML', (message) => mail(message).html],
  ['a mail’s text', (message) => mail(message).text],
  ['a webhook', (message) => webhookPayload(message, PUBLIC_URL, new Date())],
])('%s shows the diff of a shared edit once, however many sites it must leave out', (_, render) => {
  for (const siteCount of [20, 900]) {
    const edits = [{ title: 'The edit', siteCount, diff: ['+Disallow: /shared'], cause: null, fix: null }];
    expect(
      JSON.stringify(render({ ...groupOf(siteCount), edits })).match(/Disallow: \/shared/g),
    ).toHaveLength(1);
  }
});
