import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { isStale, schema } from '@robotswatch/db';
import { expect, it, onTestFinished } from 'vitest';
import { CLOSED, describeWorker, HOUR, MINUTE, OPEN, redirectTo, until } from '../worker.fixture.ts';

describeWorker('trouble on many sites', (rig) => {
  async function checkedSites(count) {
    const sites = [];
    for (let n = 1; n <= count; n++)
      sites.push(await rig.site({ intervalSeconds: 3600 }, OPEN, `127.0.0.${n}`));
    await Promise.all(sites.map((site) => site.check()));
    // A site is left out of a sweep while a reading of its sitemaps is being stored.
    await rig.db.execute('update evidence set sitemaps_due_at = null');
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
    expect(mail.text).toMatch(/The same edit to robots.txt was made on all 6 sites.*\+Disallow: \/$/ms);
    for (const site of sites) expect(rig.smtp.about(site)).toEqual([mail]);
  });

  const isOffline = async () => (await rig.db.$count(schema.outage)) > 0;
  const subjects = () => rig.smtp.mails.map(({ subject }) => subject);
  const checkNow = async ({ id }) => (await rig.queue.ask('check-now', { siteId: id }, 90)).output;
  async function loseAll(sites) {
    for (const site of sites) await site.close();
    await dueNow(sites[0]);
    await until(isOffline);
  }

  it.each([1, 2, 8])('is one message, and no site’s fault, when none of %i answers', async (count) => {
    const channel = await rig.channel({ leastSeverity: 'critical' });
    const sites = await checkedSites(count);
    const named = count === 1 ? sites[0].name : `${count} sites`;
    await loseAll(sites);
    await rig.advance(MINUTE);
    await channel.reaches('sent');

    await rig.advance(HOUR);
    await allHave(sites, (site) => site.schedule().then(({ ticket, leasedUntil }) => leasedUntil && !ticket));
    await rig.advance(3 * MINUTE);
    for (const site of sites) expect(isStale((await site.schedule()).dueAt, rig.now())).toBe(true);

    for (const site of sites) await site.reopen();
    await rig.advance(MINUTE);
    await channel.reaches('sent', 'sent');
    await rig.settle();
    expect(subjects()).toEqual([
      `Warning: ${named} ${count === 1 ? 'is' : 'are'} down, or robotswatch is offline`,
      `Resolved: robotswatch can check ${named} again`,
    ]);
    for (const site of sites) {
      expect([await site.incidents(), (await site.versions()).length]).toEqual([[], 1]);
      expect((await site.row()).state).toBe('healthy');
    }
  });

  it('tells nobody if it ends within a minute', async () => {
    const channel = await rig.channel();
    const [site] = await checkedSites(1);
    await loseAll([site]);
    await site.reopen();
    await rig.advance(40);
    await until(async () => !(await isOffline()));
    await rig.settle();
    expect([await channel.told(), (await site.versions()).length]).toEqual([[], 1]);
  });

  it('names to a channel only its own sites, and waits for a snooze to end', async () => {
    const [ours, theirs, none] = await Promise.all(
      ['a', 'b', 'c'].map((tag) => rig.channel({ tags: [tag] })),
    );
    const sites = [await rig.site({ tags: ['a'] }), await rig.site({ tags: ['b'] })];
    for (const site of sites) await site.check();
    const snoozeEnd = new Date(rig.now().getTime() + HOUR * 1000).toISOString();
    await rig.db.execute(`update sites set snoozed_until = '${snoozeEnd}' where id = '${sites[1].id}'`);
    await loseAll(sites);
    await rig.advance(MINUTE);
    await ours.reaches('sent');
    expect(await theirs.told()).toEqual([]);
    await rig.advance(HOUR);
    await theirs.reaches('sent');
    expect(subjects()).toEqual(
      sites.map(({ name }) => `Warning: ${name} is down, or robotswatch is offline`),
    );
    expect(await none.told()).toEqual([]);
  });

  it('is not answered as a check, however lately the site responded', async () => {
    const channel = await rig.channel();
    const site = await rig.site();
    await site.check();
    const { checkedAt } = await site.schedule();
    await site.close();
    const refused = { outcome: 'offline', reason: `${site.name} refused the connection.` };
    expect([await checkNow(site), await checkNow(site)]).toEqual([refused, refused]);
    expect([await channel.told(), (await site.schedule()).checkedAt]).toEqual([['Warning'], checkedAt]);
  });

  it('ends when the last site is removed', async () => {
    await loseAll(await checkedSites(1));
    await rig.db.delete(schema.sites);
    await rig.advance(MINUTE);
    await until(async () => !(await isOffline()));
    expect(subjects()).toEqual([]);
  });

  /** Stands in for the internet: a proxy that takes each of these public addresses to a server on loopback. */
  async function internetOf(routes) {
    const proxy = createServer().on('connect', ({ url }, socket) => {
      const refuse = () => socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
      socket.on('error', () => {});
      if (!routes[url]) return refuse();
      const onward = connect(new URL(routes[url].origin).port, '127.0.0.1', () => {
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.pipe(onward).pipe(socket);
      }).on('error', refuse);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    return `http://127.0.0.1:${proxy.address().port}`;
  }

  it.each([
    ['on another network answers', '11.22.33.44:80', true],
    ['on our own network answers', '127.0.0.9:80', false],
  ])('of a lone site, when a webhook %s at %s, is its fault: %s', async (_, address, isBlamed) => {
    const [site, hook] = [await rig.site(), await rig.server()];
    await rig.start({ proxyUrl: await internetOf({ [site.name]: site, [address]: hook }) });
    await rig.channel({ destination: { type: 'slack', url: `http://${address}/hook` }, tags: ['none'] });
    const channel = await rig.channel();
    await site.check();
    await site.close();
    expect((await checkNow(site)).outcome).toBe(isBlamed ? 'checked' : 'offline');
    expect(await site.open()).toEqual(isBlamed ? ['unreachable'] : []);
    expect([await channel.told(), hook.requests]).toEqual([[isBlamed ? 'Critical' : 'Warning'], []]);
  });

  it('of a lone site that redirects to a dead host is its fault', async () => {
    const [site, dead] = [await rig.site(), await rig.server()];
    await site.check();
    await dead.close();
    await site.check(redirectTo(dead.origin));
    expect(await site.open()).toEqual(['unreachable']);
  });

  it('keeps no version of a connection that failed only once', async () => {
    await rig.start({ confirmDelaySeconds: 1 });
    const [well, site] = await checkedSites(2);
    await site.close();
    // It is asked between the two fetches, for proof of the network.
    well.serve((_, response) => site.reopen().then(() => response.end(OPEN)));
    await site.check();
    expect((await site.versions()).map(({ outcome }) => outcome)).toEqual(['file']);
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
