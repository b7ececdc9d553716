import { expect, test } from 'vitest';
import { describeReads, hoursAgo, NOW } from '../dashboard.fixture.ts';
import { alerts, channels, deliveries } from '../schema/index.ts';
import { findIncident, listIncidents } from './list.ts';
import { incidentSpans } from './spans.ts';
import { deliveriesAbout, listLog } from './trail.ts';

describeReads('incidents', (given) => {
  const list = (query) => listIncidents(given.db, given.mine, { limit: 50, ...query });
  const ids = async (query) => (await list(query)).map(({ id }) => id);

  async function tell(incidentId, ...events) {
    const { db, mine: workspaceId } = given;
    const [channel] = await db
      .insert(channels)
      .values({ workspaceId, name: 'Mail', destination: {} })
      .returning();
    for (const event of events) {
      const row = {
        workspaceId,
        channelId: channel.id,
        message: {},
        createdAt: NOW,
        queuedAt: NOW,
        dueAt: NOW,
      };
      const [{ id }] = await db.insert(deliveries).values(row).returning();
      await db.insert(alerts).values({ deliveryId: id, incidentId, entry: { event } });
    }
  }

  test('come newest first, by site, name, tag, state or severity', async () => {
    const [a, b] = [await given.add.site('a'), await given.add.site('b', { tags: ['shop'] })];
    const old = await given.add.incident(a, { openedAt: hoursAgo(3), state: 'resolved', endedAt: NOW });
    const mild = await given.add.incident(b, { openedAt: hoursAgo(1), severity: 'warning' });
    const grave = await given.add.incident(a, { openedAt: hoursAgo(2) });
    expect(await ids({})).toEqual([mild, grave, old]);
    expect(await ids({ siteId: a, state: 'open' })).toEqual([grave]);
    expect(await ids({ search: 'a' })).toEqual([grave, old]);
    expect(await ids({ tag: 'shop' })).toEqual([mild]);
    expect(await ids({ severity: 'warning' })).toEqual([mild]);
  });

  test('move up when they worsen, and can be had by kind', async () => {
    const site = await given.add.site('a');
    const old = await given.add.incident(site, { openedAt: hoursAgo(3), worsenedAt: hoursAgo(1) });
    const other = await given.add.incident(site, { openedAt: hoursAgo(2), kind: 'noindex' });
    expect([await ids({}), await ids({ kind: 'noindex' })]).toEqual([[old, other], [other]]);
  });

  test('page without loss or repeat when they opened in the same instant', async () => {
    for (const name of 'abcde') await given.add.incident(await given.add.site(name));
    const first = await list({ limit: 2 });
    expect([...first, ...(await list({ after: { at: first[1].openedAt, id: first[1].id } }))]).toEqual(
      await list({}),
    );
  });

  test('each have their own latest deliveries', async () => {
    const [a, b] = [
      await given.add.incident(await given.add.site('a')),
      await given.add.incident(await given.add.site('b')),
    ];
    await tell(b, 'opened');
    await tell(a, 'opened', 'reminder', 'resolved');
    const told = await deliveriesAbout(given.db, given.mine, [a, b], 2);
    expect(told.map(({ incidentId, event }) => [incidentId, event])).toEqual([
      [a, 'resolved'],
      [a, 'reminder'],
      [b, 'opened'],
    ]);
  });

  test("have a log of their own within the site's", async () => {
    const site = await given.add.site('a');
    const incidentId = await given.add.incident(site, {
      log: [
        ['opened', 3],
        ['acknowledged', 2],
      ],
    });
    await given.add.incident(site, { kind: 'blind', log: [['opened', 1]] });
    const log = (query) => listLog(given.db, given.mine, site, { limit: 9, ...query });
    const whole = await log({});
    expect(whole.map(({ kind }) => kind)).toEqual(['blind', 'site-blocked', 'site-blocked']);
    expect(await log({ incidentId })).toEqual(whole.slice(1));
    expect(await log({ before: whole[1].id })).toEqual(whole.slice(2));
  });

  test('are hidden from another workspace', async () => {
    const { db, theirs } = given;
    const siteId = await given.add.site('a');
    const id = await given.add.incident(siteId, { log: [['opened', 1]] });
    await tell(id, 'opened');
    expect(await findIncident(db, theirs, id)).toBeNull();
    expect(await listIncidents(db, theirs, { siteId, limit: 9 })).toEqual([]);
    expect(await listLog(db, theirs, siteId, { limit: 9 })).toEqual([]);
    expect(await incidentSpans(db, theirs, siteId, hoursAgo(9))).toEqual([]);
    expect(await deliveriesAbout(db, theirs, [id], 9)).toEqual([]);
  });
});
