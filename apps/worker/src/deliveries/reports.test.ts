import { randomUUID } from 'node:crypto';
import {
  acceptIncident,
  addSharedReport,
  listSharedReports,
  loadReport,
  makerOf,
  removeSharedReport,
  revokeReportLink,
  schema,
  updateBrand,
  updateSites,
} from '@robotswatch/db';
import { noteGap } from '@robotswatch/db/worker';
import { lastWhole } from '@robotswatch/incidents';
import { expect, it } from 'vitest';
import { PNG } from '../../../../test/support/images.ts';
import { CLOSED, describeWorker, HOUR, OPEN, sitemapOf, until } from '../worker.fixture.ts';

const WEEK = 7 * 24 * HOUR;

describeWorker('a weekly report', (rig) => {
  const retag = (site, ...tags) => updateSites(rig.db, rig.workspaceId, [site.id], { tags }, rig.act());
  const shared = async () => (await listSharedReports(rig.db, rig.workspaceId))[0];

  /** Returns the seconds until its first week ends. */
  async function schedule(channel, scope) {
    const [{ db, workspaceId }, userId] = [rig, randomUUID()];
    await db.insert(schema.users).values({ id: userId, name: '', email: userId });
    await db.insert(schema.members).values({ workspaceId, userId, role: 'editor' });
    const dueAt = new Date(lastWhole('week', rig.now()).nextEnd);
    const made = { maker: await makerOf(db, workspaceId, userId), createdAt: rig.now() };
    await addSharedReport(db, {
      workspaceId,
      every: 'week',
      channelId: channel.id,
      dueAt,
      ...made,
      ...scope,
    });
    return (dueAt - rig.now()) / 1000;
  }

  /** Does something while the report waits for the mail server. */
  async function whileQueued(channel, scope, step) {
    await rig.smtp.close();
    await rig.pass((await schedule(channel, scope)) + 2 * HOUR);
    await until(async () => (await channel.row()).lastError);
    await step();
    await rig.settle();
    await rig.smtp.reopen();
    await rig.pass(HOUR / 4);
  }

  it("is sent once a week, with its own tag's sites and a link to that week", async () => {
    const channel = await rig.channel({ tags: ['none'] });
    const [ours, theirs] = [await rig.site({ tags: ['Shop'] }), await rig.site()];
    await ours.check();
    await rig.pass((await schedule(channel, { tag: 'shop' })) + HOUR / 2, ours);
    expect(await channel.told()).toEqual([]);
    await rig.pass(HOUR, ours);
    const { subject, text } = await until(() => rig.smtp.mails[0]);
    expect(subject).toMatch(/^Report for shop, /);
    expect(text).toContain('Open to search 100% of the time');
    expect(text).toContain(
      `Read the report: https://robots.example.com/report/${(await shared()).token}?on=`,
    );
    expect([text.includes(ours.name), text.includes(theirs.name)]).toEqual([true, false]);

    await rig.pass(WEEK, ours);
    await until(() => rig.smtp.mails[1]);
    expect(await channel.sent()).toHaveLength(2);
  });

  it("bears the agency's name and logo, and its title and note as text, and links only to the report", async () => {
    const [channel, site] = [await rig.channel({ tags: ['none'] }), await rig.site()];
    const logoInfo = { type: 'image/png', width: 800, height: 100 };
    await updateBrand(rig.db, rig.workspaceId, { name: '<i>Agency', logo: PNG, logoInfo });
    await rig.pass(
      (await schedule(channel, { title: '<b>March', note: '<u>Dear `you`,\nthanks' })) + 2 * HOUR,
    );
    const { subject, html, text, attachments } = await until(() => rig.smtp.mails[0]);
    expect(subject).toMatch(/^<b>March, /);
    expect(text).toMatch(/Prepared by <i>Agency[^]*<u>Dear `you`,\nthanks/);
    expect(html).toMatch(
      /width="200" height="25"[^]*&lt;i&gt;Agency[^]*&lt;b&gt;March[^]*&lt;u&gt;Dear `you`,<br>/,
    );
    expect(attachments).toMatchObject([{ contentType: 'image/png', content: PNG, related: true }]);
    const links = [...html.matchAll(/href="([^"]*)"/g)].map(([, url]) => new URL(url));
    expect(links.map(({ pathname }) => pathname.split('/')[1])).toEqual(['report', 'report', 'unsubscribe']);
    expect(links[1].hash).toBe(`#site-${site.id}`);
    expect((await channel.deliveries())[0].message.report).not.toHaveProperty('logo');
  });

  it('leads to its own workspace once its link is revoked', async () => {
    const site = await rig.site();
    await whileQueued(await rig.channel(), {}, async () =>
      revokeReportLink(rig.db, rig.workspaceId, (await shared()).id),
    );
    const { text } = await until(() => rig.smtp.mails.find(({ subject }) => subject.startsWith('Report')));
    expect(text).toContain(`/sites/${site.id}\n`);
    expect(text).toMatch(new RegExp(`Sign in to read the report: \\S+workspace=${rig.workspaceId}`));
  });

  it('is not sent once no site has its tag', async () => {
    const [channel, site] = [await rig.channel({ tags: ['none'] }), await rig.site({ tags: ['shop'] })];
    await whileQueued(channel, { tag: 'shop' }, () => retag(site, 'store'));
    expect([rig.smtp.mails, await channel.deliveries()]).toMatchObject([
      [],
      [{ state: 'withdrawn', error: expect.stringContaining('tagged shop would have been empty') }],
    ]);
  });

  it('has the sites that have its tag when it is sent', async () => {
    const [leaves, joins] = [await rig.site({ tags: ['shop'] }), await rig.site()];
    await whileQueued(await rig.channel({ tags: ['shop'] }), { tag: 'shop' }, async () => {
      await retag(leaves);
      await retag(joins, 'shop');
    });
    expect([leaves, joins].map((site) => rig.smtp.about(site).length)).toEqual([0, 1]);
  });

  it.each([
    ["its site has lost the channel's tag", (site) => retag(site, 'other'), /tags no longer cover/],
    ['its maker has left', () => rig.db.delete(schema.members), /has left/],
    [
      'it is no longer shared',
      async () => removeSharedReport(rig.db, rig.workspaceId, (await shared()).id),
      /no longer shared/,
    ],
  ])('is withdrawn, and has no link, if %s', async (_, step, why) => {
    const [channel, site] = [await rig.channel({ tags: ['shop'] }), await rig.site({ tags: ['shop'] })];
    await whileQueued(channel, { siteId: site.id }, () => step(site));
    expect(await channel.deliveries()).toMatchObject([
      { state: 'withdrawn', error: expect.stringMatching(why) },
    ]);
    expect([rig.smtp.mails, (await shared())?.token ?? null]).toEqual([[], null]);
  });
});

describeWorker('a report on a period', (rig) => {
  const reportOf = async (site, period) =>
    (await loadReport(rig.db, rig.workspaceId, { siteId: site.id }, period))[0];

  it('stays as it was when its incident later grows, is accepted and ends, and the site is closed', async () => {
    const from = +rig.now();
    const site = await rig.site();
    site.serve(sitemapOf(site.origin, ['/', '/a/1', '/a/2', '/b/1']), '/sitemap.xml');
    await site.check();
    await site.check(`${OPEN}Disallow: /a/\n`);
    const period = { from, to: +rig.now() + 1 };
    const before = await reportOf(site, period);
    expect(before).toMatchObject({
      ongoingCriticals: 1,
      incidents: [{ effect: expect.stringContaining('2 known URLs') }],
    });
    expect(before.openShare).toBeLessThan(1);

    await rig.advance(10);
    await site.check(`${OPEN}Disallow: /a/\nDisallow: /b/\n`);
    await acceptIncident(rig.db, rig.workspaceId, before.incidents[0].id, rig.act());
    await site.check(OPEN);
    await updateSites(rig.db, rig.workspaceId, [site.id], { intent: 'closed' }, rig.act(), () => 'Closed.');
    await site.check(CLOSED);
    const ofToday = { site: null, findings: null, findingCount: null };
    expect({ ...(await reportOf(site, period)), ...ofToday }).toEqual({ ...before, ...ofToday });
  });

  it('leaves out the time for which the service was stopped', async () => {
    const site = await rig.site();
    await site.check(CLOSED);
    await rig.settle();
    const from = +rig.now();
    await rig.stopWorker();
    rig.jump(24 * HOUR);
    await rig.start();
    await rig.settle();
    const { watchedSeconds } = await reportOf(site, { from, to: +rig.now() });
    expect(watchedSeconds).toBeLessThan(HOUR);
  });

  it('leaves out the time for which the monitor may have been offline', async () => {
    const site = await rig.site({ intervalSeconds: WEEK });
    await site.check();
    await rig.stopWorker();
    const from = +rig.now();
    await rig.db.insert(schema.outage).values({ since: new Date(from + 600_000) });
    for (const minutes of [11, 20]) await noteGap(rig.db, new Date(from + minutes * 60_000));
    expect((await reportOf(site, { from, to: from + 1_800_000 })).watchedSeconds).toBe(1200);
  });
});
