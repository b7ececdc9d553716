// No check-now here: the schedule makes every check, with the default delays, on a clock that the test moves.
import {
  acceptIncident,
  acknowledgeIncidents,
  removeSites,
  retryDelivery,
  snoozeSites,
  updateChannel,
} from '@robotswatch/db';
import { expect, it } from 'vitest';
import {
  addWorkspace,
  CLOSED,
  DEFAULT_DELAYS,
  describeWorker,
  HOUR,
  MINUTE,
  OPEN,
  sitemapOf,
  until,
} from './worker.fixture.ts';

describeWorker('on the schedule', (rig) => {
  const subjects = () => rig.smtp.mails.map(({ subject }) => subject);
  const allHave = (sites, probe) => until(async () => (await Promise.all(sites.map(probe))).every(Boolean));
  const snooze = (site, hours) =>
    snoozeSites(
      rig.db,
      rig.workspaceId,
      [site.id],
      hours && new Date(+rig.now() + hours * HOUR * 1000),
      rig.act(),
    );

  /** Sites on hosts of their own that have had their first check. */
  async function watched(...settings) {
    await rig.start(DEFAULT_DELAYS);
    const sites = [];
    for (const [n, own] of settings.entries()) sites.push(await rig.site(own, OPEN, `127.0.0.${n + 1}`));
    await rig.pass(2 * MINUTE, ...sites);
    return sites;
  }

  /** Serves the file, and lets five minutes and the wait for grouping pass. */
  async function ship(file, ...sites) {
    for (const site of sites) site.serve(file);
    await rig.pass(5 * MINUTE + 1, ...sites);
    await rig.advance(DEFAULT_DELAYS.alertGroupSeconds);
  }

  it.each([300, 86_400])(
    'eight dead sites beside a live one are one critical, at an interval of %i s',
    async (intervalSeconds) => {
      const elsewhere = await addWorkspace(rig.db);
      const [channel, other] = [await rig.channel(), await rig.channel({ workspaceId: elsewhere })];
      const [well, ...down] = await watched(
        { intervalSeconds, workspaceId: elsewhere },
        ...Array(8).fill({ intervalSeconds }),
      );
      for (const site of down) await site.close();

      const dueAt = Math.min(...(await Promise.all(down.map(async (site) => (await site.schedule()).dueAt))));
      await rig.advance(Math.max(10, (dueAt - rig.now()) / 1000));
      await allHave(down, async (site) => (await site.versions()).length === 2);
      await rig.advance(MINUTE);
      await allHave(down, async (site) => (await site.open()).length);
      await rig.advance(MINUTE);

      await channel.reaches('sent');
      expect(subjects()).toEqual(['Critical: robots.txt is unreachable on 8 sites']);
      expect([await other.told(), await well.open()]).toEqual([[], []]);
    },
  );

  it('a second harm alerts past an acknowledged first, and the critical gets its all-clear', async () => {
    await rig.start(DEFAULT_DELAYS);
    const channel = await rig.channel();
    const site = await rig.site();
    const paths = Array.from({ length: 20 }, (_, n) => (n < 10 ? `/products/${n}` : `/blog/${n}`));
    site.serve(sitemapOf(site.origin, paths), '/sitemap.xml');
    await rig.pass(2 * MINUTE, site);

    const post = `${OPEN}Disallow: /blog/17\n`;
    for (const [n, file] of [post, `${post}Disallow: /products/\n`, post].entries()) {
      await ship(file, site);
      await channel.reaches(...Array(n + 1).fill('sent'));
      await acknowledgeIncidents(rig.db, rig.workspaceId, [(await site.incidents()).at(-1).id], rig.act());
    }
    expect(subjects()).toEqual([
      expect.stringMatching(/^Warning: .* \/blog\/17 /),
      expect.stringMatching(/^Critical: .* 11 known URLs /),
      expect.stringMatching(/^Warning: .* \/blog\/17 .*\(\+1 resolved\)$/),
    ]);
  });

  it('mail that waited for the server is not sent for a site since snoozed, accepted or removed', async () => {
    const channel = await rig.channel();
    const sites = await watched({}, {}, {});
    const [snoozed, accepted, removed] = sites;
    await rig.smtp.close();
    await ship(CLOSED, ...sites);
    await until(async () => (await channel.row()).lastError);

    await snooze(snoozed, 2);
    await acceptIncident(rig.db, rig.workspaceId, (await accepted.incidents())[0].id, rig.act());
    await removeSites(rig.db, rig.workspaceId, [removed.id]);
    await rig.settle();
    await rig.smtp.reopen();
    await rig.advance(11 * MINUTE);
    await until(async () => (await channel.deliveries()).every(({ state }) => state === 'withdrawn'));
    expect(subjects()).toEqual([]);
    expect((await snoozed.versions()).map(({ forDigest }) => forDigest)).toEqual([false, true]);

    await rig.advance(2 * HOUR);
    await until(async () => (await snoozed.row()).snoozedUntil === null);
    await rig.advance(MINUTE);
    await until(() => rig.smtp.mails[0]);
    expect(subjects()).toEqual([`Critical: Googlebot and Bingbot are blocked from all of ${snoozed.name}`]);
  });

  it('changes from before and during a snooze are in the first digest after it', async () => {
    const channel = await rig.channel();
    const [site] = await watched({});
    await ship(`${OPEN}Disallow: /tmp/\n`, site);
    await snooze(site, 30);
    await ship(`${OPEN}Disallow: /tmp/\n\nUser-agent: GPTBot\nDisallow: /\n`, site);
    await rig.advance(25 * HOUR);
    await until(async () => site.id in (await channel.row()).digestOwed);
    expect(subjects()).toEqual([]);

    await rig.advance(25 * HOUR);
    await channel.reaches('sent');
    expect(subjects()).toEqual([`Daily digest: 2 changes on ${site.name}`]);
    expect(rig.smtp.mails[0].text).toMatch(/GPTBot.*\/tmp\//s);
  });

  it('a retry sends no critical for a site that recovered while its channel was off', async () => {
    const channel = await rig.channel();
    const [site] = await watched({});
    const turn = (state) => updateChannel(rig.db, rig.workspaceId, channel.id, { state });
    rig.smtp.onMail = () => Promise.reject(Object.assign(new Error('Not now'), { responseCode: 451 }));
    await ship(CLOSED, site);
    await until(async () => (await channel.row()).lastError);
    await turn('off');
    await ship(OPEN, site);
    await rig.advance(11 * MINUTE);
    await channel.reaches('failed');

    rig.smtp.onMail = null;
    await turn('active');
    await retryDelivery(rig.db, rig.workspaceId, (await channel.deliveries())[0].id, rig.now());
    await channel.reaches('withdrawn');
    expect(subjects()).toEqual([]);
  });
});
