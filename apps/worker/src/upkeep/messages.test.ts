import { acceptIncident, acknowledgeIncidents, schema, snoozeSites } from '@robotswatch/db';
import { eq, lte } from 'drizzle-orm';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, OPEN, until } from '../worker.fixture.ts';

const BING_OUT = `${OPEN}\nUser-agent: Bingbot\nDisallow: /\n`;

describeWorker('what time and people do to incidents', (rig) => {
  const snooze = (site, hours) =>
    snoozeSites(
      rig.db,
      rig.workspaceId,
      [site.id],
      hours && new Date(+rig.now() + hours * HOUR * 1000),
      rig.act(),
    );
  const act = async (action, site) =>
    action(rig.db, rig.workspaceId, (await site.incidents()).at(-1).id, rig.act());

  /** Sends what is queued, since an unsent alert gets no reminder. Then moves the clock on, and waits for reminders. */
  async function passHours(hours) {
    const { deliveries, incidents } = schema;
    const noneOf = (table, where) => until(async () => (await rig.db.$count(table, where)) === 0);
    await noneOf(deliveries, eq(deliveries.state, 'pending'));
    await rig.advance(hours * HOUR);
    await noneOf(incidents, lte(incidents.remindAt, rig.now()));
    await rig.settle();
  }
  const watched = async (file) => {
    const channel = await rig.channel({ tags: ['watched'] });
    const site = await rig.site({ tags: ['watched'] });
    await site.check();
    await site.check(file);
    return { channel, site };
  };

  it('a critical is repeated every four hours until acknowledged, and loses that at a new harm', async () => {
    const { channel, site } = await watched(BING_OUT);
    await passHours(4);
    const ids = (await site.incidents()).map(({ id }) => id);
    expect([...(await acknowledgeIncidents(rig.db, rig.workspaceId, ids, rig.act()))]).toEqual([
      [ids[0], 'done'],
    ]);
    await passHours(4);
    expect(await channel.told()).toEqual(['Critical', 'Still critical']);

    await site.check(CLOSED);
    await passHours(4);
    expect((await channel.told()).slice(2)).toEqual(['Critical', 'Still critical']);
    expect(await site.log()).toEqual([
      'opened',
      'reminded',
      'acknowledged by editor@example.com',
      'worsened',
      'reminded',
    ]);
  });

  it('an accepted state is healthy and silent, and its repair gets an all-clear', async () => {
    const { channel, site } = await watched(CLOSED);
    expect([await act(acceptIncident, site), await act(acceptIncident, site)]).toEqual(['done', 'not-open']);
    await site.check();
    expect(await site.row()).toMatchObject({ state: 'healthy', baselineVersion: 2 });
    await channel.sent();
    await site.check(OPEN);
    expect(await channel.told()).toEqual(['Critical', 'Resolved']);
    await site.check(CLOSED);
    expect(await channel.told()).toEqual(['Critical', 'Resolved', 'Critical']);
  });

  it('a snooze holds an alert back, and sends it at its end if it still stands', async () => {
    const { channel, site } = await watched(OPEN);
    await snooze(site, 6);
    await site.check({ status: 503 });
    await site.check(CLOSED);
    await passHours(4);
    expect([await site.open(), await channel.told()]).toEqual([['site-blocked'], []]);
    await rig.advance(2 * HOUR);
    await channel.reaches('sent');
    expect(rig.smtp.mails[0].subject).toContain('are blocked from all of');
  });

  it('a snooze silences reminders but not the recovery, and can be ended early', async () => {
    const { channel, site } = await watched(CLOSED);
    await channel.reaches('sent');
    await snooze(site, 48);
    await passHours(4);
    await site.check(OPEN);
    await site.check({ status: 404 });
    expect(await channel.told()).toEqual(['Critical', 'Resolved']);
    await snooze(site, null);
    await channel.reaches('sent', 'sent', 'sent');
  });

  it('notices go in a digest a day after set-up, to those who want them, and an empty one is not sent', async () => {
    const [channel, urgentOnly] = [await rig.channel(), await rig.channel({ leastSeverity: 'warning' })];
    const site = await rig.site();
    for (const file of [OPEN, `${OPEN}Disallow: /tmp/`, `# note\n${OPEN}Disallow: /tmp/`])
      await site.check(file);
    expect(await channel.told()).toEqual([]);

    await rig.advance(24.1 * HOUR);
    await channel.reaches('sent');
    expect(rig.smtp.mails[0]).toMatchObject({
      subject: `Daily digest: 1 change on ${site.name}`,
      text: expect.stringContaining('/tmp/'),
    });

    const { digestFrom } = await channel.row();
    await rig.advance(24.1 * HOUR);
    await until(async () => (await channel.row()).digestFrom > digestFrom);
    expect([await channel.told(), await urgentOnly.told()]).toEqual([['Daily digest'], []]);
  });
});
