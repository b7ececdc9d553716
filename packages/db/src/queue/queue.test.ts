import { eq } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { DATABASE_KINDS, testDatabase } from '../database.fixture.ts';
import { startQueue } from './queue.ts';
import { jobs } from './replies.ts';

describe.each(DATABASE_KINDS)('the queue on %s', (kind) => {
  let database, queue;
  const errors = [];
  beforeAll(async () => {
    database = await testDatabase(kind);
    queue = await startQueue(database, (error) => errors.push(error));
  });
  afterAll(async () => {
    await queue.stop();
    await database.close();
    expect(errors).toEqual([]);
  });

  it('keeps a job only if its transaction commits', async () => {
    await database.db.transaction((tx) => queue.send(tx, 'deliveries', [{ channelId: 'kept' }]));
    const doomed = database.db.transaction(async (tx) => {
      await queue.send(tx, 'deliveries', [{ channelId: 'lost' }]);
      tx.rollback();
    });
    await expect(doomed).rejects.toThrow('Rollback');
    expect(await queue.depth('deliveries')).toBe(1);

    const taken = [];
    await queue.work('deliveries', 10, async (batch) => void taken.push(...batch));
    await vi.waitFor(() => expect(taken).toEqual([{ channelId: 'kept' }]), 30_000);
    expect(await queue.depth('deliveries')).toBe(0);
  });

  it('withdraws a request that no worker takes, and brings back the reply to one that is taken', async () => {
    expect(await queue.ask('check-now', { siteId: 'early' }, 1)).toEqual({ outcome: 'timeout' });

    const asked = [];
    await queue.takeRequests((request, reply) => {
      asked.push(request.input.siteId);
      reply({ outcome: 'answered', output: { outcome: 'checked' } });
    });
    expect(await queue.ask('check-now', { siteId: 'late' }, 30)).toEqual({
      outcome: 'answered',
      output: { outcome: 'checked' },
    });
    expect(asked).toEqual(['late']);
    expect(await database.db.$count(jobs, eq(jobs.name, 'requests'))).toBe(0);
  });
});
