import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { nextCheckAt } from './next-check.ts';
import { nextAttemptAt } from './retry.ts';

const NOW = new Date('2026-03-02T09:00:00Z');
const later = (seconds) => new Date(NOW.getTime() + seconds * 1000);
const wait = (at) => at && (at - NOW) / 1000;

describe('the next check', () => {
  const pace = {
    siteId: '0badcafe-0000',
    intervalSeconds: 300,
    manual: false,
    retryAfterSeconds: null,
    recheckAt: null,
  };

  it('spreads sites that were checked together over the interval, and then keeps each to its moment', () => {
    const ids = fc.sample(
      fc.uuid().map((id) => id.slice(-8)),
      { seed: 1, numRuns: 3000, unbiased: true },
    );
    const perMinute = [0, 0, 0, 0, 0];
    for (const siteId of ids) {
      const next = nextCheckAt({ ...pace, siteId }, NOW);
      perMinute[Math.ceil(wait(next) / 60) - 1]++;
      expect(nextCheckAt({ ...pace, siteId }, new Date(+next + 2500)) - next).toBe(300_000);
    }
    expect(perMinute).toHaveLength(5);
    expect(Math.min(...perMinute)).toBeGreaterThan(500);
  });

  it.each([
    [300, 60],
    [60, 12],
    [10, 10],
  ])('gathers the sites of a %i s interval into %i batches', (intervalSeconds, batches) => {
    const ids = Array.from({ length: 3000 }, (_, n) => (n * 1_234_567).toString(16).padStart(8, '0'));
    const times = ids.map((siteId) => +nextCheckAt({ ...pace, siteId, intervalSeconds }, NOW));
    expect(new Set(times).size).toBe(batches);
  });

  it('is a whole interval after check-now', () => {
    expect(wait(nextCheckAt({ ...pace, manual: true }, NOW))).toBe(300);
  });

  it('respects Retry-After, for up to an hour', () => {
    const after = (retryAfterSeconds) =>
      wait(nextCheckAt({ ...pace, retryAfterSeconds, recheckAt: later(60) }, NOW));
    expect([after(null), after(10), after(900), after(86_400)]).toEqual([60, 60, 900, 3600]);
  });
});

describe('a failed delivery', () => {
  const failed = { attempts: 1, queuedAt: NOW, permanent: false, retryAfterSeconds: null };

  it('backs off to ten minutes, or as the service asks', () => {
    expect([1, 2, 5, 40].map((attempts) => wait(nextAttemptAt({ ...failed, attempts }, NOW)))).toEqual([
      2, 4, 32, 600,
    ]);
    expect(wait(nextAttemptAt({ ...failed, retryAfterSeconds: 30 }, NOW))).toBe(30);
  });

  it('fails for good after a day, or at once if trying cannot help', () => {
    expect(nextAttemptAt(failed, later(86_399))).not.toBeNull();
    expect(nextAttemptAt(failed, later(86_400))).toBeNull();
    expect(nextAttemptAt({ ...failed, permanent: true }, NOW)).toBeNull();
  });
});
