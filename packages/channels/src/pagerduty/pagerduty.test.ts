import { followUpMessage, testMessage } from '@robotswatch/incidents';
import { expect, it } from 'vitest';
import { CRITICAL, PUBLIC_URL, saying } from '../messages.fixture.ts';
import { DELIVERY, endpoint, sender } from '../receivers.fixture.ts';
import { eventsApi, KEY } from './events-api.fixture.ts';
import { pagerduty } from './pagerduty.ts';

const [ENTRY] = CRITICAL.entries;

it('opens one alert however often it is sent, then acknowledges and resolves it', async () => {
  const api = await eventsApi();
  const send = async (message) =>
    expect(await sender().send(api.destination, message, DELIVERY)).toEqual({ outcome: 'sent' });
  await send(CRITICAL);
  await send(CRITICAL);
  expect(api.events[0]).toMatchObject({
    payload: { summary: ENTRY.effect, source: ENTRY.site.name, severity: 'critical', class: ENTRY.kind },
    client_url: PUBLIC_URL + ENTRY.path,
  });
  await send(followUpMessage(ENTRY, 'acknowledged', new Date()));
  expect(api.open()).toEqual(['acknowledged']);
  await send(followUpMessage(ENTRY, 'accepted', new Date()));
  expect([api.pages, api.open()]).toEqual([1, []]);
});

it('keeps a huge text within the limits', async () => {
  const { destination } = await eventsApi();
  expect(await sender().send(destination, saying('語'.repeat(200_000)), DELIVERY)).toEqual({
    outcome: 'sent',
  });
});

it('is tested without an alert, also through a relay that takes no change events', async () => {
  const api = await eventsApi();
  api.fault = (event) => (event.event_action ? null : api.events.length > 1 ? 404 : null);
  for (let count = 0; count < 2; count++)
    expect(await sender().send(api.destination, testMessage(), DELIVERY)).toEqual({ outcome: 'sent' });
  expect([api.actions(), api.pages]).toEqual([['change', 'change', 'resolve'], 0]);
});

it.each([
  { ...CRITICAL, type: 'digest' },
  { ...CRITICAL, entries: [ENTRY, ENTRY] },
])('sends no part of what is not about one incident', async (message) => {
  const api = await eventsApi();
  expect(await sender().send(api.destination, message, DELIVERY)).toMatchObject({ permanent: true });
  expect(api.events).toEqual([]);
});

it('names a wrong key as the cause, and does not repeat it', async () => {
  const { destination } = await eventsApi();
  expect(
    await sender().send({ ...destination, routingKey: 'c3'.repeat(16) }, CRITICAL, DELIVERY),
  ).toMatchObject({
    permanent: true,
    error: expect.stringContaining('(Invalid routing key). It does not accept the integration key'),
  });
  const { url } = await endpoint({ status: 400, body: JSON.stringify({ errors: [`Bad ${KEY}`] }) });
  expect((await sender().send({ ...destination, server: url }, CRITICAL, DELIVERY)).error).toBe(
    'PagerDuty answered with status 400.',
  );
});

it('waits a minute when it is throttled', async () => {
  const api = Object.assign(await eventsApi(), { fault: () => 429 });
  expect(await sender().send(api.destination, CRITICAL, DELIVERY)).toMatchObject({
    permanent: false,
    retryAfterSeconds: 60,
  });
});

it('has a server for each region', () => {
  expect(['us', 'eu'].map((region) => pagerduty.endpoint({ region }))).toEqual([
    'https://events.pagerduty.com',
    'https://events.eu.pagerduty.com',
  ]);
});
