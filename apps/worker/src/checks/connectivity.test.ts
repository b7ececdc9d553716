import { isStale } from '@robotswatch/db';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, MINUTE, OPEN, until } from '../worker.fixture.ts';

describeWorker('trouble on many sites', (rig) => {
  async function checkedSites(count) {
    const sites = [];
    for (let n = 1; n <= count; n++)
      sites.push(await rig.site({ intervalSeconds: 3600 }, OPEN, `127.0.0.${n}`));
    await Promise.all(sites.map((site) => site.check()));
    // A site is left out of a sweep while a survey of its pages is being stored.
    await rig.db.execute('update surveys set due_at = null');
    await rig.advance(10 * MINUTE);
    return sites;
  }
  const dueNow = (site) =>
    rig.db.execute(`update schedule set due_at = '${rig.now().toISOString()}' where site_id = '${site.id}'`);
  const allHave = (sites, probe) => until(async () => (await Promise.all(sites.map(probe))).every(Boolean));

  it('arrives as one message, though their checks were not due together', async () => {
    await rig.start({ alertGroupSeconds: 600 });
    const channel = await rig.channel();
    const sites = await checkedSites(6);
    for (const site of sites) site.serve(CLOSED);
    await dueNow(sites[0]);
    await allHave(sites, async (site) => (await site.open()).length);
    await rig.advance(600);

    await channel.reaches('sent');
    const [mail] = rig.smtp.mails;
    expect(mail.subject).toBe('Critical: crawlers are blocked from 6 sites');
    expect(mail.text).toMatch(/They all have one cause.*Disallow: \//s);
    for (const site of sites) expect(rig.smtp.about(site)).toEqual([mail]);
  });

  it("is one message about the monitor, and no site's fault, when none answers", async () => {
    const channel = await rig.channel();
    const sites = await checkedSites(8);
    for (const site of sites) await site.close();
    await dueNow(sites[0]);
    await channel.reaches('sent');
    expect(rig.smtp.mails[0].subject).toContain('robotswatch is offline');

    await rig.advance(HOUR);
    await allHave(sites, (site) => site.schedule().then(({ ticket, leasedUntil }) => leasedUntil && !ticket));
    await rig.advance(3 * MINUTE);
    for (const site of sites) {
      expect(await site.incidents()).toEqual([]);
      expect(isStale((await site.schedule()).dueAt, rig.now())).toBe(true);
    }

    await sites[0].reopen();
    await rig.advance(MINUTE);
    await channel.reaches('sent', 'sent');
    expect(rig.smtp.mails[1].subject).toContain('online again');
  });

  it("is the sites' fault when another still answers", async () => {
    const channel = await rig.channel();
    const [well, ...down] = await checkedSites(7);
    await well.check();
    for (const site of down) await site.close();
    await Promise.all(down.map((site) => site.check()));
    expect(await channel.told()).toEqual(down.map(() => 'Critical'));
  });
});
