import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyMessage, CRITICAL, PUBLIC_URL, RUNS, saying } from '../messages.fixture.ts';
import { DELIVERY, endpoint, sender, TOKEN } from '../receivers.fixture.ts';
import { webhookPayload } from './payload.ts';

const KEY = Buffer.alloc(32, 7);
const to = (url, secret = `whsec_${KEY.toString('base64')}`) => ({ type: 'webhook', url, secret });

it('signs the id, the time and the exact bytes with the decoded secret', async () => {
  const { url, posts } = await endpoint({ status: 204 });
  expect(await sender().send(to(url), saying('é 語 😀'), DELIVERY)).toEqual({ outcome: 'sent' });
  const [{ headers, body }] = posts;
  const signature = createHmac('sha256', KEY).update(`delivery-1.${headers['webhook-timestamp']}.${body}`);
  expect(headers).toMatchObject({
    'webhook-id': 'delivery-1',
    'webhook-signature': `v1,${signature.digest('base64')}`,
  });
  expect(Math.abs(headers['webhook-timestamp'] - Date.now() / 1000)).toBeLessThan(300);
});

it('has the documented fields', () => {
  const { path, ...entry } = CRITICAL.entries[0];
  const url = PUBLIC_URL + path;
  expect(webhookPayload(CRITICAL, `${PUBLIC_URL}/`, new Date())).toEqual({
    type: 'robotswatch.alert',
    timestamp: entry.at,
    data: {
      tone: 'critical',
      subject: CRITICAL.subject,
      lead: null,
      url,
      entries: [
        {
          ...entry,
          url,
          severity: null,
          rollbackUrl: null,
          diff: null,
          missed: false,
          lastedSeconds: null,
          stillOpen: [],
        },
      ],
      edits: [],
      more: 0,
      shortened: false,
    },
  });
});

it.each([
  [307, { permanent: false, error: expect.stringContaining('Redirects are not followed') }],
  [404, { permanent: false, gone: false }],
  [410, { permanent: true, gone: true }],
  [500, { permanent: false, error: 'The endpoint answered with status 500.' }],
])('fails on %i', async (status, expected) => {
  const { url, posts } = await endpoint({ status, headers: { location: '/next' }, body: TOKEN });
  expect(await sender().send(to(url), CRITICAL, DELIVERY)).toMatchObject({ outcome: 'failed', ...expected });
  expect(posts).toHaveLength(1);
});

it('passes the address guard', async () => {
  const { url, posts } = await endpoint();
  expect(await sender({ allowPrivate: [] }).send(to(url), CRITICAL, DELIVERY)).toMatchObject({
    permanent: true,
    error: expect.stringContaining('ALLOW_PRIVATE_TARGETS'),
  });
  expect(posts).toEqual([]);
});

it('sends nothing that it cannot sign', async () => {
  const { url, posts } = await endpoint();
  expect(await sender().send(to(url, 'whsec_!?'), CRITICAL, DELIVERY)).toMatchObject({
    permanent: true,
    error: expect.stringContaining('signing secret'),
  });
  expect(posts).toEqual([]);
});

it('keeps any message under 20 kB, and accounts for every entry', () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const payload = webhookPayload(message, PUBLIC_URL, new Date());
      expect(Buffer.byteLength(JSON.stringify(payload))).toBeLessThanOrEqual(20_000);
      expect(payload.data.entries.length + payload.data.more).toBe(message.entries.length);
    }),
    RUNS,
  );
});
