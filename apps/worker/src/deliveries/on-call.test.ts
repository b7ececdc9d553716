import {
  acceptIncident,
  acknowledgeIncidents,
  escalateOpenIncidents,
  removeChannel,
  removeSites,
  reopenIncident,
  retryDelivery,
  schema,
  snoozeSites,
  updateChannel,
  updateSites,
} from '@robotswatch/db';
import { sendEscalations, webhookUrls } from '@robotswatch/db/worker';
import { expect, it } from 'vitest';
import { eventsApi, KEY, OTHER_KEY } from '../../../../packages/channels/src/pagerduty/events-api.fixture.ts';
import { botApi, CHATS } from '../../../../packages/channels/src/telegram/bot-api.fixture.ts';
import { CLOSED, describeWorker, HOUR, OPEN, redirectTo } from '../worker.fixture.ts';

describeWorker('on call', (rig) => {
  async function quietSite() {
    const site = await rig.site({ intervalSeconds: 7 * 24 * HOUR });
    await site.check();
    return site;
  }
  async function blockedSite() {
    const site = await quietSite();
    await site.check(CLOSED);
    await rig.settle();
    return Object.assign(site, { incident: (await site.incidents())[0].id });
  }
  const mine = (act, ...rest) => act(rig.db, rig.workspaceId, ...rest, rig.act());
  const snooze = (site, seconds) => mine(snoozeSites, [site.id], new Date(+rig.now() + seconds * 1000));
  const acknowledge = (site) => mine(acknowledgeIncidents, [site.incident]);
  const ENDINGS = {
    repaired: (site) => site.check(OPEN),
    accepted: (site) => mine(acceptIncident, site.incident),
    paused: (site) => mine(updateSites, [site.id], { paused: true }),
    removed: (site) => mine(removeSites, [site.id]),
    'repaired in a snooze': (site) => snooze(site, HOUR).then(() => site.check(OPEN)),
  };
  async function pager(values) {
    const api = await eventsApi();
    const channel = await rig.channel({ destination: api.destination, leastSeverity: 'warning', ...values });
    return Object.assign(api, { channel });
  }

  it('resolves each alert on a pager however its incident ends, and groups none', async () => {
    await rig.start({ alertGroupSeconds: 10 });
    const api = await pager();
    const sites = await Promise.all(Object.keys(ENDINGS).map(quietSite));
    await Promise.all(sites.map((site) => site.check(CLOSED)));
    await rig.pass(11);
    for (const site of sites) site.incident = (await site.incidents())[0].id;
    await acknowledge(sites[0]);
    await rig.settle();
    expect(api.open().sort()).toEqual(['acknowledged', ...Array(4).fill('triggered')]);
    for (const [place, end] of Object.values(ENDINGS).entries()) await end(sites[place]);
    await rig.pass(11);
    expect([api.pages, api.open(), api.events.length]).toEqual([5, [], 11]);

    await mine(reopenIncident, sites[1].incident);
    await rig.pass(11);
    expect(api.open()).toEqual(['triggered']);
  });

  it('pages once for an event whose answer was lost, and delays no other', async () => {
    const api = await pager();
    api.fault = ({ dedup_key }) => (dedup_key === api.events[0].dedup_key ? 500 : null);
    const [lost] = [await blockedSite(), await blockedSite()];
    expect(api.pages).toBe(2);
    await lost.check(OPEN);
    api.fault = () => null;
    await rig.pass(60);
    expect([api.pages, api.open()]).toEqual([2, ['triggered']]);
  });

  it('pages again when a warning turns critical, and resolves both alerts', async () => {
    const api = await pager();
    const site = await rig.site({ intervalSeconds: 7 * 24 * HOUR, pinned: ['/a'] });
    const urls = [...'bcdefghijk'].map((path) => `${site.origin}/${path}`);
    site.serve(urls.join('\n'), '/sitemap.txt');
    const file = `Sitemap: ${site.origin}/sitemap.txt\nUser-agent: *\n`;
    await site.check(`${file}Disallow:\n`);
    for (const path of ['/b', '/a']) {
      await site.check(`${file}Disallow: /b\nDisallow: ${path}\n`);
      await rig.settle();
    }
    expect(await site.log()).toEqual(['opened', 'worsened']);
    expect(api.events.map(({ payload }) => payload.severity)).toEqual(['warning', 'critical']);
    expect(api.pages).toBe(2);
    await site.check(`${file}Disallow:\n`);
    await rig.settle();
    expect(api.open()).toEqual([]);
  });

  it('resolves with the key that paged, after its channel is changed, turned off or removed', async () => {
    const api = await pager();
    const first = await blockedSite();
    await mine(updateChannel, api.channel.id, { destination: { ...api.destination, routingKey: OTHER_KEY } });
    await blockedSite();
    await mine(updateChannel, api.channel.id, { state: 'off' });
    await first.check(OPEN);
    await rig.settle();
    expect(api.open()).toEqual(['triggered']);
    await mine(removeChannel, api.channel.id);
    await rig.settle();
    expect(api.open()).toEqual([]);
    const kept = [
      await api.channel.row(),
      await api.channel.deliveries(),
      await rig.db.select().from(schema.pagerAlerts),
    ];
    expect(JSON.stringify(kept)).not.toMatch(new RegExp(`${KEY}|${OTHER_KEY}`));
  });

  it('keeps an alert that two channels share open until both are removed', async () => {
    const api = await pager({ tags: ['shops'] });
    const other = await rig.channel({
      destination: api.destination,
      leastSeverity: 'critical',
      tags: ['europe'],
    });
    await (await rig.site({ tags: ['europe', 'shops'] })).check(CLOSED);
    await mine(removeChannel, api.channel.id);
    await rig.settle();
    expect([api.pages, api.open()]).toEqual([1, ['triggered']]);
    await mine(removeChannel, other.id);
    await rig.settle();
    expect(api.open()).toEqual([]);
  });

  it('pages anew for an acknowledged incident that gets worse, and for one that outlasts a pause', async () => {
    const api = await pager();
    const site = await rig.site({ intervalSeconds: 7 * 24 * HOUR, pinned: ['/a', '/b'] });
    await site.check();
    await site.check(`${OPEN}Disallow: /a\n`);
    await rig.settle();
    await acknowledge({ incident: (await site.incidents())[0].id });
    await rig.settle();
    await site.check(`${OPEN}Disallow: /a\nDisallow: /b\n`);
    await rig.settle();
    expect([api.pages, api.open()]).toEqual([2, ['triggered']]);

    await ENDINGS.paused(site);
    await rig.settle();
    await mine(updateSites, [site.id], { paused: false });
    await rig.pass(3 * 60);
    expect([api.pages, api.open()]).toEqual([3, ['triggered']]);
  });

  async function blockedTwins() {
    const server = await rig.server(CLOSED);
    server.serve(redirectTo(server.originAs('www.shop.localhost')), 'shop.localhost /*');
    const twins = [];
    for (const name of ['shop.localhost', 'www.shop.localhost']) {
      const site = await rig.named(server, name);
      await site.check();
      twins.push(Object.assign(site, { incident: (await site.incidents())[0].id }));
    }
    await rig.settle();
    return twins;
  }

  it.each([0, 1])(
    'pages once for twins, and escalates neither once twin %i is acknowledged',
    async (place) => {
      const [api, channel] = [await pager(), await escalating()];
      await acknowledge((await blockedTwins())[place]);
      await rig.pass(16 * 60);
      expect([api.pages, api.open(), await channel.told()]).toEqual([1, ['acknowledged'], []]);
    },
  );

  it.each(['paused', 'removed'])(
    'tells of the other twin once the one that was told of is %s',
    async (how) => {
      const [api, mail, late] = [await pager(), await rig.channel(), await escalating()];
      const [first, second] = await blockedTwins();
      await rig.pass(16 * 60);
      await ENDINGS[how](first);
      await rig.pass(1);
      expect([api.pages, api.open()]).toEqual([2, ['triggered']]);
      await rig.pass(16 * 60);
      await second.check(OPEN);
      for (const channel of [mail, late]) expect((await channel.sent()).at(-1)).toMatch(/^Resolved: .*www/);
    },
  );

  it('pages for an incident that returns before its end has arrived', async () => {
    const api = await pager();
    const site = await blockedSite();
    await acknowledge(site);
    await rig.settle();
    api.isDown = true;
    await site.check(OPEN);
    await rig.settle();
    await site.check(CLOSED);
    api.isDown = false;
    await rig.pass(10 * 60);
    expect([api.pages, api.open()]).toEqual([2, ['triggered']]);
  });

  it('pages for what is open once a key is corrected, and not again at another edit', async () => {
    const api = await pager();
    await blockedSite();
    await acknowledge(await blockedSite());
    await rig.settle();
    // The database's own clock dates the edit.
    await mine(updateChannel, api.channel.id, { destination: { ...api.destination, routingKey: OTHER_KEY } });
    rig.jump(60);
    for (let edits = 0; edits < 2; edits++) {
      await escalateOpenIncidents(rig.db, api.channel.id);
      await rig.settle();
    }
    expect(api.events.filter((event) => event.routing_key === OTHER_KEY)).toHaveLength(1);
  });

  it("counts a pager's server among those that show the network to be up", async () => {
    const { destination } = await pager();
    expect(await webhookUrls(rig.db)).toEqual([destination.server]);
  });

  it('retries a failed resolve with the key that paged, and erases that with the channel', async () => {
    const api = await pager();
    const site = await blockedSite();
    await mine(updateChannel, api.channel.id, { destination: { ...api.destination, routingKey: OTHER_KEY } });
    api.fault = () => 404;
    await site.check(OPEN);
    await api.channel.reaches('sent', 'failed');
    await retryDelivery(rig.db, rig.workspaceId, (await api.channel.deliveries())[1].id, rig.now());
    await rig.settle();
    expect(api.events.map((event) => event.routing_key)).toEqual([KEY, KEY, KEY]);
    await mine(removeChannel, api.channel.id);
    expect(JSON.stringify(await api.channel.deliveries())).not.toContain(KEY);
  });

  it('has nothing to resolve where the key was refused', async () => {
    const { destination } = await eventsApi();
    const channel = await rig.channel({
      destination: { ...destination, routingKey: 'c3'.repeat(16) },
      leastSeverity: 'critical',
    });
    await (await blockedSite()).check(OPEN);
    await rig.settle();
    expect(await channel.deliveries()).toMatchObject([{ state: 'failed' }]);
  });

  const escalating = () => rig.channel({ leastSeverity: 'critical', escalateAfterMinutes: 15 });

  it('escalates only what nobody has dealt with, across a restart, and then tells of its recovery', async () => {
    const channel = await escalating();
    const inTime = [...Object.values(ENDINGS), acknowledge, (site) => snooze(site, 2 * HOUR)];
    const [ignored, ...others] = await Promise.all([null, ...inTime].map(blockedSite));
    await rig.pass(10 * 60);
    for (const [place, deal] of inTime.entries()) await deal(others[place]);
    await rig.start();
    await rig.settle();
    expect(await channel.told()).toEqual([]);
    await rig.pass(5 * 60);
    expect(await channel.sent()).toEqual([expect.stringContaining(ignored.name)]);
    expect(rig.smtp.mails[0].text).toContain('Nobody acknowledged this within 15 minutes.');
    for (const site of [ignored, others.at(-2)]) await site.check(OPEN);
    await rig.settle();
    expect(await channel.told()).toEqual(['Critical', 'Resolved']);

    await ignored.check(CLOSED);
    await rig.pass(10 * 60);
    expect(await channel.told()).toHaveLength(2);
    await rig.pass(5 * 60);
    expect(await channel.told()).toHaveLength(3);
  });

  it('escalates once with two workers, counting from before the channel was added', async () => {
    await blockedSite();
    await rig.stopWorker();
    rig.jump(15 * 60);
    const channel = await escalating();
    await escalateOpenIncidents(rig.db, channel.id);
    const tick = () => rig.db.transaction((tx) => sendEscalations(tx, { now: rig.now(), dueAt: rig.now() }));
    await Promise.all([tick(), tick()]);
    await escalateOpenIncidents(rig.db, channel.id);
    await tick();
    expect(await channel.told()).toEqual(['Critical']);
  });

  it('waits afresh for an acknowledged incident that gets worse, also after an edit of the channel', async () => {
    const channel = await escalating();
    const site = await rig.site({ intervalSeconds: 7 * 24 * HOUR, pinned: ['/a', '/b'] });
    await site.check();
    await site.check(`${OPEN}Disallow: /a\n`);
    await acknowledge({ incident: (await site.incidents())[0].id });
    await escalateOpenIncidents(rig.db, channel.id);
    await rig.pass(10 * 60);
    await site.check(`${OPEN}Disallow: /a\nDisallow: /b\n`);
    await rig.pass(10 * 60);
    expect(await channel.told()).toEqual([]);
    await rig.pass(5 * 60);
    expect(await channel.told()).toEqual(['Critical']);
  });

  it('escalates to a pager, and waits afresh after a snooze', async () => {
    const api = await pager({ leastSeverity: 'critical', escalateAfterMinutes: 15 });
    const site = await blockedSite();
    await snooze(site, HOUR / 2);
    await rig.pass(HOUR / 3);
    await rig.pass(HOUR / 6);
    expect(api.actions()).toEqual([]);
    await rig.pass(HOUR / 4);
    await acknowledge(site);
    await rig.settle();
    await site.check(OPEN);
    await rig.settle();
    expect(api.actions()).toEqual(['trigger', 'acknowledge', 'resolve']);
  });

  it("stores a Telegram group's new id", async () => {
    const { to, asked } = await botApi();
    await rig.channel({ destination: to(CHATS.group) });
    await (await blockedSite()).check(OPEN);
    await rig.settle();
    expect(asked).toEqual([CHATS.group, CHATS.supergroup, CHATS.supergroup]);
  });
});
