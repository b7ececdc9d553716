// Uploads meet a worker whose clock can move, and stand-ins for the crawlers' operators and for DNS.
import { requestImports, schema } from '@robotswatch/db';
import { startThreads } from '@robotswatch/db/threads';
import { listAiBehaviour, listCrawls, listLastVisits, perform, uploadLog } from '@robotswatch/operations';
import { userAgentOf } from '@robotswatch/robots';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { eq } from 'drizzle-orm';
import { afterAll, expect, it } from 'vitest';
import { CLOSED, describeWorker, html, HOUR, OPEN, until } from '../../apps/worker/src/worker.fixture.ts';
import { startArchive } from '../support/archive.ts';
import { startDnsServer } from '../support/dns.ts';
import { CHATGPT, GOOGLE, GPTBOT, logLine, logLines, roomInToday } from '../support/logs.ts';

const RANGES = fileURLToPath(new URL('../support/ranges', import.meta.url));
const DAY_MS = 86_400_000;
const daysAgo = (days) => Date.now() - days * DAY_MS;
const threads = startThreads(new URL('../../apps/cli/dist/thread.js', import.meta.url));
afterAll(threads.close);

describeWorker('access logs', (rig) => {
  async function watch(robots = OPEN, crawlerRangesDir = RANGES) {
    rig.jump(60);
    const site = await rig.site({ intervalSeconds: 86_400 }, robots);
    await site.check();
    const { db, queue, workspaceId } = rig;
    const services = { db, queue, threads, settings: { crawlerRangesDir } };
    const call = (operation, input) =>
      perform(
        { services, caller: { workspaceId, scope: workspaceId, role: 'editor', sessionId: null } },
        operation,
        () => input,
      );
    const { findings } = schema;
    return Object.assign(site, {
      call,
      send: (text) => call(uploadLog, { id: site.id, log: Readable.from([Buffer.from(text)]) }),
      crawl: async (name, query) =>
        (await call(listCrawls, { id: site.id, ...query })).items.find(({ crawler }) => crawler === name),
      findings: async () =>
        (await db.select().from(findings).where(eq(findings.siteId, site.id))).filter(({ code }) =>
          /ignores-rules|logs-/.test(code),
        ),
    });
  }
  const backdate = ({ id }, days) =>
    rig.db
      .update(schema.versions)
      .set({ seenAt: new Date(daysAgo(days)) })
      .where(eq(schema.versions.siteId, id));

  it("fetches the operators' lists for the first log, and keeps the last good one", async () => {
    await rig.db.delete(schema.rangeLists);
    const operators = await rig.server();
    const { server } = await startDnsServer({
      '1.0.18.198.in-addr.arpa': 'a.spider.yandex.com',
      'a.spider.yandex.com': '198.18.0.1',
    });
    const rangeUrlFor = (url) => `${operators.origin}/${url.split('/').at(-1)}`;
    await rig.start({ crawlerRangesDir: null, rangeUrlFor, dnsServers: [server] });
    const list = (ipv4Prefix) => JSON.stringify({ prefixes: ipv4Prefix ? [{ ipv4Prefix }] : [] });
    operators.serve(list('192.0.2.0/28'), '/common-crawlers.json');
    const site = await watch(OPEN, null);
    expect(operators.requests).toEqual([]);

    const yandex = ['198.18.0.1', '198.18.0.2'].map((address) => [address, userAgentOf('YandexBot')]);
    const log = [GOOGLE, GPTBOT, ...yandex].map((who) => logLine(who, daysAgo(1), '/')).join('');
    expect(await site.send(log)).toMatchObject({
      verified: 2,
      notes: [expect.stringMatching(/GPTBot.*404/)],
    });
    expect((await site.crawl('GPTBot')).notVerified.code).toBe('no-list');
    await site.send(log);
    expect(operators.fetches('/common-crawlers.json')).toBe(1);

    operators.serve(list(null), '/common-crawlers.json');
    operators.serve(list('192.0.2.16/28'), '/gptbot.json');
    await rig.db.update(schema.rangeLists).set({ dueAt: new Date(0) });
    expect(await site.send(log)).toMatchObject({ added: 0, verified: 3, newlyVerified: 1, notes: [] });
    expect(operators.fetches('/common-crawlers.json')).toBe(2);
  });

  it('judges a log again when the archive brings the files of its day', async () => {
    const archive = await startArchive();
    await rig.start({
      archiveUrl: archive.url,
      archivePace: { listing: 1, replay: 1, limited: 1, retries: [] },
    });
    const closed = 'User-agent: GPTBot\nUser-agent: ChatGPT-User\nDisallow: /\n';
    const site = await watch(closed);
    const behaviour = async () => (await site.call(listAiBehaviour, {})).items[0].crawlers[0].behaviour;
    await site.send(
      logLines(GPTBOT, daysAgo(9), 4) + logLines(GPTBOT, daysAgo(2), 3) + logLine(CHATGPT, daysAgo(2), '/x'),
    );
    expect(await site.crawl('GPTBot')).toMatchObject({ disallowed: 0, undecided: 7 });
    expect(await behaviour()).toBe('undecided');

    const day = (days) => new Date(daysAgo(days)).toISOString().slice(0, 10);
    archive.add(site, [day(12), OPEN], [day(6), closed]);
    await requestImports(rig.db, rig.workspaceId, [site.id], new Date());
    await until(async () => (await site.findings()).length === 2);
    expect(await site.crawl('GPTBot')).toMatchObject({
      disallowed: 3,
      rules: [{ rule: 'Disallow: /', examples: ['/p/2', '/p/1', '/p/0'] }],
    });
    expect(await behaviour()).toBe('still-fetching');
    expect((await site.findings()).map(({ code, rank }) => `${code} ${rank}`).sort()).toEqual([
      'crawler-ignores-rules 1',
      'fetcher-ignores-rules 2',
    ]);
  });

  it(
    'takes back a verdict when the next check finds that the file had changed',
    { timeout: 300_000 },
    async () => {
      await roomInToday(150);
      const site = await watch(CLOSED);
      await backdate(site, 5);
      await site.send(logLine(GPTBOT, daysAgo(1), '/a') + logLine(GPTBOT, Date.now() + 120_000, '/b'));
      expect((await site.crawl('GPTBot')).disallowed).toBe(2);
      await rig.advance(300);
      await site.check(OPEN);
      await rig.settle();
      expect((await site.crawl('GPTBot')).disallowed).toBe(1);
    },
  );

  it('drops URLs after 30 days, keeps the totals, and still counts an old log once', async () => {
    const site = await watch();
    await backdate(site, 400);
    const log =
      logLines(GOOGLE, daysAgo(300), 5, { under: '/basket/' }) + logLine(GOOGLE, daysAgo(300), '/robots.txt');
    const visits = async () =>
      (await site.call(listLastVisits, { id: site.id, url: '/basket/1' })).items.length;
    const crawl = () => site.crawl('Googlebot', { from: '2000-01-01' });
    await site.send(log);
    expect([await visits(), await site.crawl('Googlebot')]).toEqual([1, undefined]);
    await rig.pass(31 * 24 * HOUR);
    const kept = { requests: 6, disallowed: 5, robotsVersion: 1 };
    expect(await visits()).toBe(0);
    expect(await crawl()).toMatchObject({ ...kept, rules: [{ requests: 5, examples: [] }] });
    expect(await site.send(log + logLine(GOOGLE, daysAgo(300), '/new'))).toMatchObject({ added: 1 });
    expect(await crawl()).toMatchObject({ ...kept, requests: 7 });
  });

  it('finds that a feed has stopped, and that it is back', async () => {
    const site = await watch();
    await site.send(logLine(GOOGLE, daysAgo(0.1), '/'));
    const arrivals = [2, 1, 0].map((hours) => daysAgo(hours / 24));
    await rig.db.update(schema.logFeeds).set({ arrivals, dueAt: rig.now() });
    await rig.pass(1.9 * HOUR);
    expect(await site.findings()).toEqual([]);
    await rig.pass(0.2 * HOUR);
    expect(await site.findings()).toMatchObject([{ code: 'logs-stopped' }]);
    await rig.db.update(schema.logFeeds).set({ arrivals: [...arrivals, +rig.now()], dueAt: rig.now() });
    await rig.settle();
    expect(await site.findings()).toEqual([]);
  });

  it('does not take announced maintenance for a firewall, though its log comes later', async () => {
    const site = await watch();
    await site.send(logLines(GOOGLE, daysAgo(1), 5));
    site.serve({ status: 503, headers: { 'retry-after': '600' } }, '/');
    await site.check();
    expect((await site.row()).state).toBe('maintenance');
    site.serve(html(), '/');
    await site.check();
    await site.send(logLines(GOOGLE, Date.now() - 60_000, 30, { status: 503 }));
    expect(await site.open()).toEqual([]);
    await site.send(logLines(GOOGLE, Date.now(), 30, { status: 403 }));
    expect(await site.open()).toEqual(['crawler-refused']);
  });
});
