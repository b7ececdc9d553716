import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createAdmission, laneOf } from './admission.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Queues checks that run until they are ended, and gives a function for each that has begun. */
function queueChecks(admission, count, workspaceId, answerKey = 'known', urls = 100) {
  const inside = [];
  for (let n = 0; n < count; n++)
    void admission.run(
      laneOf({ workspaceId, answerKey, urls }),
      () => new Promise((end) => inside.push(end)),
    );
  return inside;
}

it('lets checks in as others end or grow old, and never more than the limit', async () => {
  const admission = createAdmission(600);
  const inside = queueChecks(admission, 1000, 'a');
  const after = async (ms) => (await vi.advanceTimersByTimeAsync(ms), inside.length);

  expect(await after(100)).toBe(200);
  inside[0]();
  expect(await after(100)).toBe(201);
  expect(await after(1000)).toBe(401);
  expect(await after(5000)).toBe(451);
  inside[1]();
  expect(await after(100)).toBe(452);

  const others = queueChecks(admission, 1000, 'b');
  await after(5000);
  expect(others).toHaveLength(150);
});

it("keeps an import's first checks apart from the watched sites of its workspace", async () => {
  const admission = createAdmission(4000);
  const [imported, watched] = [queueChecks(admission, 1000, 'a', null), queueChecks(admission, 10, 'a')];
  await vi.advanceTimersByTimeAsync(10_000);
  expect([imported.length, watched.length]).toEqual([100, 10]);
  expect([admission.fullWorkspaces(true), admission.fullWorkspaces(false)]).toEqual([['a'], []]);
});

it('runs a hundred of a thousand large sites at a time, and keeps taking the small ones of their workspace', async () => {
  const admission = createAdmission(4000);
  const [large, small] = [
    queueChecks(admission, 1000, 'a', 'known', 50_000),
    queueChecks(admission, 500, 'a'),
  ];
  await vi.advanceTimersByTimeAsync(10_000);
  expect([large.length, small.length, admission.fullWorkspaces(false)]).toEqual([100, 500, []]);

  queueChecks(admission, 2001, 'a', 'known', 50_000);
  expect(admission.fullWorkspaces(false)).toEqual(['a']);
});

it('begins a burst of checks eight to a turn of the event loop', async () => {
  vi.useRealTimers();
  const inside = queueChecks(createAdmission(4000), 20, 'a');
  const begun = [];
  while (inside.length < 20) {
    await new Promise((nextTurn) => setImmediate(nextTurn));
    if (inside.length > 0) begun.push(inside.length);
  }
  expect(begun).toEqual([8, 16, 20]);
  for (const end of inside) end();
});
