import { setImmediate as nextLoop } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { createJudge } from './judging.ts';

const SMALL = { urls: 10, fileBytes: 100 };
const MANY_URLS = { urls: 50_000, fileBytes: 100 };
/** A hundred of these fill a lane. */
const LARGE_FILE = { body: new Uint8Array(1_350_000) };

const stateOf = (waiting) => Promise.race([waiting, nextLoop('waiting')]);

/** Gives a function that queues a check, and the names of those that have been let load their sites. */
function setUp() {
  const judge = createJudge(new URL('../../../cli/dist/judge.js', import.meta.url));
  onTestFinished(() => judge.close());
  const loaded = [];
  const queue = (name, workspaceId, size, { body = new Uint8Array(100), fetches = 1, due = 1 } = {}) =>
    judge.inTurn(
      { workspaceId, dueAt: new Date(due), size, manual: false, answers: Array(fetches).fill({ body }) },
      () => new Promise((end) => loaded.push({ name, end })),
    );
  return { queue, loaded, names: () => nextLoop().then(() => loaded.map(({ name }) => name)) };
}

it('loads two of a thousand large sites at a time, and a confirmed one first', async () => {
  const { queue, loaded, names } = setUp();
  for (let n = 0; n < 1000; n++) void queue(n, 'a', MANY_URLS);
  expect(await names()).toEqual([0, 1]);
  void queue('confirmed', 'a', MANY_URLS, { fetches: 2 });
  loaded[0].end();
  expect(await names()).toEqual([0, 1, 'confirmed']);
});

it('lets no backlog of large files hold up other sites, in its own workspace or another', async () => {
  const { queue, names } = setUp();
  const body = new Uint8Array(500_000);
  for (let n = 0; n < 12; n++) void queue(n, 'a', MANY_URLS, { body });
  void queue('own', 'a', MANY_URLS);
  void queue('small', 'a', SMALL);
  void queue('other', 'b', MANY_URLS, { body });
  expect(await names()).toEqual([0, 1, 'own', 'small', 'other']);
});

it("turns a large file away once 128 MiB of its workspace's are waiting", async () => {
  const { queue } = setUp();
  const body = new Uint8Array(5 * 1024 * 1024);
  // Two are loaded, and no longer wait.
  for (let n = 0; n < 2 + 25; n++) await stateOf(queue(n, 'a', SMALL, { body }));
  expect(await stateOf(queue('last', 'a', SMALL, { body }))).toBe('waiting');
  expect(await stateOf(queue('too many', 'a', SMALL, { body }))).toBe('busy');
  expect(await stateOf(queue('other', 'b', SMALL, { body }))).toBe('waiting');
});

it('keeps a hundred of a thousand large files waiting, and still takes a small or a confirmed one', async () => {
  const { queue } = setUp();
  const states = await Promise.all(
    Array.from({ length: 1000 }, (_, n) => stateOf(queue(n, 'a', SMALL, LARGE_FILE))),
  );
  expect(states.filter((state) => state === 'waiting')).toHaveLength(100);
  expect(await stateOf(queue('small', 'a', SMALL))).toBe('waiting');
  expect(await stateOf(queue('confirmed', 'a', SMALL, { ...LARGE_FILE, fetches: 2 }))).toBe('waiting');
});

it('lets no site have a second turn while another waits for its first', async () => {
  const { queue, loaded, names } = setUp();
  const again = Array.from({ length: 100 }, (_, n) => queue(n, 'a', SMALL, { ...LARGE_FILE, due: 2000 + n }));
  void queue('overdue', 'a', SMALL, { ...LARGE_FILE, due: 1000 });
  expect(await stateOf(again[99])).toBe('busy');

  for (let n = 0; n < 100; n++) await names().then(() => loaded[n].end());
  expect(await names()).toEqual(['overdue', ...Array(99).keys()]);
});

it('passes on the failure of a check, and goes on to the next', async () => {
  const judge = createJudge(new URL('../../../cli/dist/judge.js', import.meta.url));
  onTestFinished(() => judge.close());
  const check = { workspaceId: 'a', dueAt: null, size: MANY_URLS, manual: true, answers: [{ body: [] }] };
  const results = await Promise.allSettled([
    ...[1, 2].map(() => judge.inTurn(check, () => Promise.reject(new Error('no database')))),
    judge.inTurn(check, async () => 'judged'),
  ]);
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([
    'no database',
    'no database',
    'judged',
  ]);
});
