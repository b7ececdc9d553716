import { addSharedReport, schema, snoozeSites } from '@robotswatch/db';
import { lastWhole } from '@robotswatch/incidents';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, OPEN, until } from '../worker.fixture.ts';

const EVERY_CHANGE = { everyChangeSince: new Date(0) };
const rule = (path) => `${OPEN}Disallow: ${path}\n`;

describeWorker('a channel that wants every change', (rig) => {
  it('gets each change of effect at once with its diff, one message a check, and no digest of them', async () => {
    const [channel, other] = [
      await rig.channel(EVERY_CHANGE),
      await rig.channel({ destination: { type: 'email', address: 'other@example.com' } }),
    ];
    const site = await rig.site();
    for (const file of [OPEN, `# no effect\n${OPEN}`, rule('/b'), CLOSED]) await site.check(file);
    expect((await channel.sent()).map((subject) => subject.split(':')[0])).toEqual([
      `Change on ${site.name.split(':')[0]}`,
      'Critical',
    ]);
    const [change, alert] = rig.smtp.mails.filter(({ to }) => to.text === 'owner@example.com');
    expect(change.text).toMatch(/^ {4}-# no effect\n {5}User-agent: \*\n.*\n {4}\+Disallow: \/b$/m);
    expect(alert.html).toContain('>+Disallow: /<');

    await rig.advance(25 * HOUR);
    await until(async () => (await other.told()).includes('Daily digest'));
    expect(await channel.told()).not.toContain('Daily digest');
    expect((await other.deliveries())[0].message.entries[0].diff).toBeUndefined();
  });

  it('gets what a snooze held in a digest, whatever its least severity', async () => {
    const channel = await rig.channel({ ...EVERY_CHANGE, leastSeverity: 'critical' });
    const site = await rig.site();
    await site.check();
    await snoozeSites(
      rig.db,
      rig.workspaceId,
      [site.id],
      new Date(rig.now().getTime() + 3_600_000),
      rig.act(),
    );
    await site.check(rule('/a'));
    expect(await channel.told()).toEqual([]);
    await rig.advance(25 * HOUR);
    await until(async () => String(await channel.told()) === 'Daily digest');
  });
});

describeWorker('a weekly report', (rig) => {
  it("is sent once a week, with its own tag's sites and a link to that week", async () => {
    const channel = await rig.channel({ tags: ['none'] });
    const [ours, theirs] = [await rig.site({ tags: ['Shop'] }), await rig.site()];
    await ours.check();
    const dueAt = new Date(lastWhole('week', rig.now()).nextEnd);
    const scope = { workspaceId: rig.workspaceId, tag: 'shop', every: 'week', channelId: channel.id };
    await addSharedReport(rig.db, { ...scope, dueAt, createdAt: rig.now() });
    const [{ token }] = await rig.db.select().from(schema.reports);

    await rig.pass((dueAt - rig.now()) / 1000 + HOUR / 2, ours);
    expect(await channel.told()).toEqual([]);
    await rig.pass(HOUR, ours);
    const { subject, text } = await until(() => rig.smtp.mails[0]);
    expect(subject).toMatch(/^Report for shop, /);
    expect(text).toContain('Open to search 100% of the time; no incident');
    expect(text).toContain(`Read the report: https://robots.example.com/report/${token}?on=`);
    expect([text.includes(ours.name), text.includes(theirs.name)]).toEqual([true, false]);

    await rig.pass(7 * 24 * HOUR, ours);
    await until(() => rig.smtp.mails[1]);
    expect(await channel.sent()).toHaveLength(2);
  });
});
