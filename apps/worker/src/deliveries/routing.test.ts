import {
  acceptIncident,
  rerouteAlerts,
  retryDelivery,
  schema,
  updateChannel,
  updateSites,
} from '@robotswatch/db';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, OPEN, until } from '../worker.fixture.ts';

describeWorker('a queued message goes by the tags that hold when it is sent', (rig) => {
  const client = (name, values) =>
    rig.channel({ tags: [name], destination: { type: 'email', address: `${name}@example.com` }, ...values });
  const mailsTo = (name) => rig.smtp.mails.filter(({ to }) => to.text === `${name}@example.com`);
  const retag = (site, ...tags) => updateSites(rig.db, rig.workspaceId, [site.id], { tags }, rig.act());
  const hasFailed = (channel) => until(async () => (await channel.row()).lastError);

  async function checkedSite(...tags) {
    const site = await rig.site({ tags, intervalSeconds: 7 * 24 * HOUR });
    await site.check();
    return site;
  }

  async function mailIsBack() {
    await rig.settle();
    await rig.smtp.reopen();
    await rig.pass(HOUR / 4);
  }

  it('takes a retried alert from the old client, and gives it to the new one and to nobody twice', async () => {
    const [a, b, all] = [await client('a'), await client('b'), await client('all', { tags: [] })];
    const site = await checkedSite('a');
    await rig.smtp.close();
    await site.check(CLOSED);
    await hasFailed(a);
    await retag(site, 'B');
    await mailIsBack();
    await site.check(OPEN);
    await rig.pass(25 * HOUR);

    expect(await a.deliveries()).toMatchObject([
      { state: 'withdrawn', error: "The site no longer has any of the channel's tags." },
    ]);
    expect(mailsTo('a')).toEqual([]);
    for (const channel of [b, all]) {
      await channel.reaches('sent', 'sent');
      expect(await channel.told()).toEqual(['Critical', 'Resolved']);
    }
  });

  it('names no site that a client has lost in the warning that nothing can be reached', async () => {
    const [a, b] = [await client('a'), await client('b')];
    const [stays, moves, only] = [await checkedSite('a'), await checkedSite('a'), await checkedSite('b')];
    await Promise.all([rig.smtp, stays, moves, only].map((server) => server.close()));
    await rig.queue.ask('check-now', { siteId: stays.id }, 90);
    await Promise.all([hasFailed(a), hasFailed(b)]);
    await Promise.all([retag(moves, 'c'), retag(only, 'c')]);
    await rig.settle();
    await rig.smtp.reopen();
    rig.jump(HOUR / 4);
    await Promise.all([a.reaches('sent'), b.reaches('withdrawn')]);
    expect(rig.smtp.mails.map(({ subject }) => subject)).toEqual([
      `Warning: ${stays.name} is down, or robotswatch is offline`,
    ]);
  });

  it('does not warn that nothing can be reached once something can', async () => {
    const a = await client('a');
    const site = await checkedSite('a');
    await Promise.all([rig.smtp.close(), site.close()]);
    await rig.queue.ask('check-now', { siteId: site.id }, 90);
    await hasFailed(a);
    await site.reopen();
    await site.check();
    await until(async () => (await a.deliveries()).length === 2);
    await mailIsBack();
    expect(await a.sent()).toEqual([`Resolved: robotswatch can check ${site.name} again`]);
  });

  it('takes one site out of a grouped alert', async () => {
    await rig.start({ alertGroupSeconds: 600 });
    await Promise.all([client('a'), client('b')]);
    const [stays, moves] = [await checkedSite('a'), await checkedSite('a')];
    await rig.smtp.close();
    for (const site of [stays, moves]) await site.check(CLOSED);
    await rig.pass(601);
    await retag(moves, 'b');
    await mailIsBack();
    const named = (name) =>
      mailsTo(name).map(({ text }) => [stays, moves].map((site) => text.includes(site.name)));
    expect([named('a'), named('b')]).toEqual([[[true, false]], [[false, true]]]);
  });

  it('tells an alert that was withdrawn halfway through renaming a tag', async () => {
    const a = await client('a');
    const site = await checkedSite('a');
    await rig.smtp.close();
    await site.check(CLOSED);
    await hasFailed(a);
    await retag(site, 'renamed');
    await mailIsBack();
    await a.reaches('withdrawn');
    await updateChannel(rig.db, rig.workspaceId, a.id, { tags: ['renamed'] });
    await rerouteAlerts(rig.db, rig.workspaceId, rig.now());
    await a.reaches('withdrawn', 'sent');
  });

  it('routes a retry by hand afresh', async () => {
    const [a, b] = [await client('a'), await client('b')];
    const site = await checkedSite('a');
    await rig.smtp.close();
    await site.check(CLOSED);
    await hasFailed(a);
    await rig.settle();
    const [{ id }] = await rig.db.update(schema.deliveries).set({ state: 'failed' }).returning();
    await retag(site, 'b');
    await mailIsBack();
    await retryDelivery(rig.db, rig.workspaceId, id, rig.now());
    await Promise.all([a.reaches('withdrawn'), b.reaches('sent')]);
  });

  it('tells a client who had the alert that it ended, and nothing new', async () => {
    const a = await client('a');
    const site = await checkedSite('a');
    await site.check(CLOSED);
    await a.reaches('sent');
    await retag(site);
    await site.check({ status: 404 });
    await a.reaches('sent', 'sent');
    const [, { subject, text }] = mailsTo('a');
    expect(subject).toBe(`Resolved: An earlier incident on ${site.name} is over`);
    expect(text).not.toMatch(/still open/i);
  });

  it("withdraws a change when the channel's tags change, and puts it in the digest of those who serve the site", async () => {
    const a = await client('a', { everyChangeSince: new Date(0) });
    const b = await client('b', { everyChangeSince: new Date(0) });
    const site = await checkedSite('a');
    await rig.smtp.close();
    await site.check(`${OPEN}Disallow: /new\n`);
    await hasFailed(a);
    await updateChannel(rig.db, rig.workspaceId, a.id, { tags: ['other'] });
    await updateChannel(rig.db, rig.workspaceId, b.id, { tags: ['a'] });
    await mailIsBack();
    await rig.pass(25 * HOUR);
    await a.reaches('withdrawn');
    expect(await b.sent()).toEqual([`Daily digest: 1 change on ${site.name}`]);
  });

  it("puts a withdrawn alert's change in the next digest, if its own day's has gone", async () => {
    const a = await client('a', { digestFrom: new Date(rig.now() - 23 * HOUR * 1000) });
    const site = await checkedSite('a');
    await rig.smtp.close();
    await site.check(CLOSED);
    await rig.pass(2 * HOUR);
    await until(async () => (await a.row()).digestFrom > (await site.versions()).at(-1).seenAt);
    await acceptIncident(rig.db, rig.workspaceId, (await site.incidents())[0].id, rig.act());
    await mailIsBack();
    await rig.pass(25 * HOUR);
    expect(await a.sent()).toEqual([`Daily digest: 1 change on ${site.name}`]);
  });

  it('takes a site out of a digest, subject and all', async () => {
    const a = await client('a');
    const [stays, moves] = [await checkedSite('a'), await checkedSite('a')];
    for (const site of [stays, moves]) await site.check(`${OPEN}Disallow: /new\n`);
    await rig.smtp.close();
    await rig.pass(25 * HOUR);
    await hasFailed(a);
    await retag(moves, 'b');
    await mailIsBack();
    expect(await a.sent()).toEqual([`Daily digest: 1 change on ${stays.name}`]);
    expect(mailsTo('a')[0].text).not.toContain(moves.name);
  });
});
