import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anyMessage, CRITICAL, PUBLIC_URL, RUNS } from '../messages.fixture.ts';
import { DELIVERY, endpoint, sender, TOKEN } from '../receivers.fixture.ts';
import { ntfyPayload } from './ntfy.ts';

it('keeps any message within the limits, in bytes', () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const payload = ntfyPayload(message, 'topic', PUBLIC_URL);
      expect(Buffer.byteLength(payload.message)).toBeLessThanOrEqual(4095);
      expect(Buffer.byteLength(JSON.stringify(payload))).toBeLessThanOrEqual(8192);
    }),
    { ...RUNS, numRuns: 30 },
  );
});

it.each([
  [{ tone: 'critical' }, 5],
  [{ tone: 'warning' }, 4],
  [{ tone: 'resolved' }, 3],
  [{ type: 'digest', tone: 'critical' }, 2],
])('gives %j the priority %i', (parts, priority) => {
  expect(ntfyPayload({ ...CRITICAL, ...parts }, 'topic', PUBLIC_URL).priority).toBe(priority);
});

it('posts to the root of a server under a path, and keeps the topic out of an error', async () => {
  const { url, posts } = await endpoint({
    status: 400,
    body: JSON.stringify({ code: 1, error: `no ${TOKEN}` }),
  });
  expect((await sender().send({ type: 'ntfy', url }, CRITICAL, DELIVERY)).error).toBe(
    'ntfy answered with status 400.',
  );
  expect([posts[0].path, JSON.parse(posts[0].body).topic]).toEqual(['/hooks/', TOKEN]);
});
