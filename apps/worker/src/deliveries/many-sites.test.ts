import { acceptIncident, deliveriesAbout } from '@robotswatch/db';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, MINUTE, OPEN } from '../worker.fixture.ts';

const WINDOW = 600;
const EVERY_CHANGE = { everyChangeSince: new Date(0) };

describeWorker('sites that have news together', (rig) => {
  const subjects = () => rig.smtp.mails.map(({ subject }) => subject);
  const times = (text, part) => text.split(part).length - 1;

  /** Sites whose own checks are a week away. The tests move the clock past each grouping window. */
  async function watched(count, tagsOf = () => []) {
    await rig.start({ alertGroupSeconds: WINDOW });
    const sites = [];
    for (let n = 0; n < count; n++)
      sites.push(await rig.site({ tags: tagsOf(n), intervalSeconds: 7 * 24 * HOUR }));
    await Promise.all(sites.map((site) => site.check()));
    await rig.pass(MINUTE);
    return sites;
  }

  /** Only the first site is checked by hand. The others must be found. */
  async function ship(sites, fileOf) {
    for (const [n, site] of sites.entries()) site.serve(fileOf(site, n));
    await sites[0].check();
    await rig.pass(WINDOW + 1);
  }

  it('get one message for one harmless edit, with its diff once', async () => {
    await rig.channel(EVERY_CHANGE);
    const sites = await watched(5);
    await ship(sites, ({ origin }) => `${OPEN}Disallow: /tmp/\n# See ${origin}/why\n`);
    expect(subjects()).toEqual([expect.stringMatching(/^One change on 5 sites/)]);
    expect(times(rig.smtp.mails[0].text, '+Disallow: /tmp/')).toBe(1);
    for (const site of sites) expect(rig.smtp.about(site)).toHaveLength(1);
  });

  it('give a webhook each change by itself, with its diff', async () => {
    const hook = await rig.server();
    hook.serve('ok', '/hook');
    const destination = { type: 'webhook', url: `${hook.origin}/hook`, secret: `whsec_${'A'.repeat(44)}` };
    const channel = await rig.channel({ ...EVERY_CHANGE, destination });
    await ship(await watched(3), () => `${OPEN}Disallow: /tmp/\n`);
    expect(await channel.sent()).toEqual(Array(3).fill(expect.stringMatching(/^Change on/)));
  });

  it('keep the diff of each harmful edit, also if its alert is withdrawn', async () => {
    await rig.channel(EVERY_CHANGE);
    const sites = await watched(5);
    for (const [n, site] of sites.entries()) await site.check(`${CLOSED}# edit ${n}\n`);
    await acceptIncident(rig.db, rig.workspaceId, (await sites[4].incidents())[0].id, rig.act());
    await rig.pass(WINDOW + 1);
    const [alert, change] = rig.smtp.mails;
    expect(alert.subject).toBe('Critical: crawlers are blocked from 4 sites');
    expect(alert.text.match(/(?<=\+# edit )\d/g).sort()).toEqual(['0', '1', '2', '3']);
    expect(alert.text).not.toContain('same edit');
    expect(change.text).toContain('+# edit 4');
  });

  it("get one alert and one all-clear, under their tags, and a client's channel sees no other tag", async () => {
    await rig.channel();
    await rig.channel({ tags: ['acme'], destination: { type: 'email', address: 'acme@example.com' } });
    const sites = await watched(4, (n) => (n < 2 ? ['acme', `slow-payer-${n}`] : ['zed']));
    await ship(sites, () => CLOSED);
    await Promise.all(sites.map((site) => site.check()));
    await rig.pass(MINUTE);
    await ship(sites, () => OPEN);

    const [own, client] = ['owner', 'acme'].map((name) =>
      rig.smtp.mails.filter(({ to }) => to.text === `${name}@example.com`),
    );
    expect([...own, ...client].map(({ subject }) => subject)).toEqual([
      'Critical: crawlers are blocked from 4 sites',
      'Resolved: incidents on 4 sites',
      'Critical: crawlers are blocked from 2 sites [acme]',
      'Resolved: incidents on 2 sites [acme]',
    ]);
    expect(own[0].text).toMatch(/== acme, slow-payer-0 ==.*== zed ==/s);
    expect([times(own[0].text, '+Disallow: /\n'), times(own[0].text, 'Fix, ')]).toEqual([1, 1]);
    expect(client[0].text).not.toContain('slow-payer');
  });

  it('get one message for one edit that worsens their incidents', async () => {
    await rig.channel();
    const sites = await watched(3);
    await ship(sites, () => `${OPEN}User-agent: Bingbot\nDisallow: /\n`);
    // Sites whose incident is recent are left to their schedule.
    for (let check = 0; check < 10; check++) await Promise.all(sites.map((site) => site.check()));
    await rig.pass(2 * MINUTE);
    await ship(sites, () => CLOSED);
    expect(await sites[0].log()).toEqual(['opened', 'worsened']);
    expect(subjects()).toEqual(Array(2).fill(expect.stringMatching(/^Critical.* 3 sites/)));
  });

  it('get two all-clears for repairs that come one by one', async () => {
    await rig.channel();
    const sites = await watched(5);
    await ship(sites, () => CLOSED);
    await rig.start({ alertGroupSeconds: 10 });
    await rig.pass(3 * MINUTE);
    for (const site of sites) {
      await site.check(OPEN);
      await rig.pass(40);
    }
    expect(subjects().slice(1)).toEqual([
      `Resolved: Googlebot and Bingbot may crawl ${sites[0].name} again`,
      'Resolved: incidents on 4 sites',
    ]);
  });

  it('are sent what an earlier release had queued, which knew no edits', async () => {
    await rig.channel(EVERY_CHANGE);
    const [a, b] = await watched(2);
    await a.check(CLOSED);
    await b.check(`${OPEN}Disallow: /tmp/\n`);
    await rig.db.execute(`update alerts set entry = entry - 'edit'`);
    await rig.db.execute(`update deliveries set message = (message - 'edits') #- '{entries,0,edit}'`);
    await rig.pass(WINDOW + 1);
    expect(rig.smtp.mails.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Critical: .*\+Disallow: \/$/ms),
      expect.stringMatching(/^Change on .*\+Disallow: \/tmp\/$/ms),
    ]);
  });

  it('are told as they stand, and each trail has the message once, from no earlier than its incident', async () => {
    await rig.channel();
    const [a, b] = await watched(2);
    await a.check(CLOSED);
    await rig.pass(3 * MINUTE);
    await b.check(CLOSED);
    await a.check(OPEN);
    await rig.pass(WINDOW);
    expect(subjects()).toEqual([
      `Critical: Googlebot and Bingbot are blocked from all of ${b.name} (+1 resolved)`,
    ]);
    for (const site of [a, b]) {
      const [{ id, openedAt }] = await site.incidents();
      const [told, ...others] = await deliveriesAbout(rig.db, rig.workspaceId, [id], 9);
      expect([told.createdAt >= openedAt, told.sentAt > told.createdAt, others]).toEqual([true, true, []]);
    }
  });
});
