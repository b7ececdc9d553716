import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { gunzipSync, gzipSync, unzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DATABASE_KINDS } from '../../packages/db/src/database.fixture.ts';
import {
  CHATGPT,
  GOOGLE,
  GPTBOT,
  IMPOSTOR,
  logLine,
  logLines,
  roomInToday,
  VISITOR,
} from '../support/logs.ts';
import { until } from '../support/process.ts';
import { OWNER, startService } from '../support/service.ts';
import { startSite } from '../support/site.ts';
import { signedIn } from '../support/visitor.ts';

const MINUTE = 60_000;
const ago = (minutes) => Date.now() - minutes * MINUTE;
const onHost = (host, lines) => lines.replace(/^(?=.)/gm, `${host} `);

describe.each(DATABASE_KINDS)('access logs, on the %s database', (kind) => {
  let service, api, key, host;
  let added = 0;

  beforeAll(async () => {
    [service, host] = await Promise.all([startService({ kind }), startSite()]);
    ({ api } = service);
    ({ key } = await api('POST', '/keys', { name: 'Logs', role: 'logs' }));
  });
  afterAll(() => Promise.all([service.stop(), host.close()]));

  async function post(path, body, headers = { authorization: `Bearer ${key}` }) {
    const response = await fetch(`${service.url}/api/v1${path}`, { method: 'POST', headers, body });
    return { status: response.status, ...(await response.json()) };
  }

  async function watch(name = `site-${++added}.localhost`) {
    const { id } = await api('POST', '/sites', { url: host.originAs(name) });
    await api('POST', `/sites/${id}/check`);
    return {
      id,
      name,
      send: (body, query = '') => post(`/sites/${id}/logs${query}`, body),
      crawl: async (crawler = 'Googlebot', query = '') =>
        (await api('GET', `/sites/${id}/crawls${query}`)).items.find((item) => item.crawler === crawler),
    };
  }

  test('says what was read, what was new, and what was left out', async () => {
    const site = await watch();
    const first = onHost(site.name, logLines(GOOGLE, ago(60), 3) + logLine(VISITOR, ago(59), '/'));
    await site.send(first);
    const more = [
      'not a line\n',
      onHost(`www.${site.name}:443`, logLine(IMPOSTOR, ago(30), '/a', 404)),
      onHost('elsewhere.example', logLines(GOOGLE, ago(20), 2)),
      onHost(site.name, logLine(GOOGLE, ago(-600), '/future')),
    ];
    expect(await site.send(gzipSync(first + more.join('')))).toMatchObject({
      ...{ status: 200, lines: 9, unreadable: 1, unreadableLines: [5], requests: 4, added: 1, verified: 3 },
      leftOut: [
        { reason: 'other-host', lines: 2, text: 'They are for `elsewhere.example`.' },
        { reason: 'wrong-time', lines: 1 },
      ],
    });
    const crawl = await site.crawl();
    expect(crawl).toMatchObject({
      requests: 4,
      verified: 3,
      byStatus: { 200: 3, 404: 1 },
      notVerified: null,
    });
    expect(crawl.days.reduce((sum, { requests }) => sum + requests, 0)).toBe(4);
    expect((await api('GET', `/sites/${site.id}/crawls`)).feed.state).toBe('uploaded');
  });

  test('sorts the log of a workspace by host, and refuses one with no hosts', async () => {
    const [shop, blog] = [await watch(), await watch()];
    const log =
      onHost(shop.name, logLines(GOOGLE, ago(9), 2)) +
      onHost(`www.${blog.name}`, logLines(GOOGLE, ago(9), 3)) +
      logLine(GOOGLE, ago(9), '/');
    expect(await post('/logs', log)).toMatchObject({
      sites: [
        { id: shop.id, added: 2 },
        { id: blog.id, added: 3 },
      ],
      leftOut: [{ reason: 'no-host', lines: 1 }],
    });
    expect((await blog.crawl()).requests).toBe(3);
    expect(await post('/logs', logLine(VISITOR, ago(9), '/'))).toMatchObject({
      status: 400,
      detail: expect.stringContaining('names no host'),
    });
  });

  test('refuses a log that it cannot use, with the cure, and stores nothing', async () => {
    const site = await watch();
    const common = logLines(VISITOR, ago(9), 20, { under: '/private-' }).replace(/ "-" ".*/g, '');
    const refusals = [
      [common, 400, /no User-Agent/],
      ['{"path":"/private-1"}\n'.repeat(500_000), 400, /format of the log is not known/],
      [onHost('elsewhere.example', logLines(GOOGLE, ago(9), 2)), 400, /for other hosts: elsewhere.example/],
      [gzipSync(logLines(GOOGLE, ago(9), 900)).subarray(0, 2000), 400, /cut off/],
      [gzipSync(Buffer.alloc(40_000_000, '\n')), 413, /expands/],
    ];
    for (const [body, status, cause] of refusals) {
      const answer = await site.send(body);
      expect([answer.status, answer.detail]).toEqual([status, expect.stringMatching(cause)]);
      expect(answer.detail).not.toMatch(/private-|198\.51/);
    }
    expect((await api('GET', `/sites/${site.id}/crawls`)).feed.state).toBe('none');
  });

  /** Says that the body is `length` long, whatever is then written. */
  const begin = ({ id }, length) =>
    httpRequest(`${service.url}/api/v1/sites/${id}/logs`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'text/plain', 'content-length': length },
    }).on('error', () => {});

  test('refuses a body over the limit before it is sent', async () => {
    const upload = begin(await watch(), 5 * 2 ** 30);
    upload.flushHeaders();
    expect((await once(upload, 'response'))[0].statusCode).toBe(413);
    upload.destroy();
  });

  test('counts each line once when a large upload is cut off, and sent again from two places', async () => {
    const site = await watch();
    const log = Buffer.from(logLines(GOOGLE, ago(1), 105_000) + logLines(VISITOR, ago(1), 10_000));
    expect(log.length).toBeGreaterThan(25 * 2 ** 20);
    const upload = begin(site, log.length);
    upload.write(log.subarray(0, -1000));
    await until(() => site.crawl());
    upload.destroy();
    const answers = await Promise.all([site.send(log), site.send(log)]);
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
    expect((await site.crawl()).requests).toBe(105_000);
    const { items } = await api('GET', `/sites/${site.id}/crawls/visits?url=/p/77777`);
    expect(items).toMatchObject([{ crawler: 'Googlebot', status: 200 }]);
    expect(service.process.stdout).not.toContain('"level":"error"');
    await api('DELETE', `/sites/${site.id}`);
  });

  test("says when a log holds a proxy's address, and verifies it when it is sent again", async () => {
    const site = await watch();
    const log = logLines(['10.1.1.1', GOOGLE[1]], ago(9), 12).replaceAll('\n', ` "${GOOGLE[0]}"\n`);
    expect((await site.send(log)).notes).toEqual([expect.stringContaining('address of a proxy')]);
    expect((await site.crawl()).notVerified.code).toBe('proxy');
    expect(await site.send(log, '?proxies=1')).toMatchObject({ added: 0, newlyVerified: 12, notes: [] });
    await site.send(log);
    expect(await site.crawl()).toMatchObject({ requests: 12, verified: 12 });
  });

  test('keeps the URL of no one but a verified crawler', async () => {
    const site = await watch();
    const who = { real: GPTBOT, claimed: IMPOSTOR, asked: CHATGPT, private: VISITOR };
    await site.send(
      Object.entries(who)
        .map(([name, client]) => logLine(client, ago(5), `/${name}-4711`))
        .join(''),
    );
    const visits = async (name) =>
      (await api('GET', `/sites/${site.id}/crawls/visits?url=/${name}-4711`)).items.length;
    expect(await Promise.all(Object.keys(who).map(visits))).toEqual([1, 0, 0, 0]);

    const backup = gunzipSync(await (await service.request('GET', '/backup')).arrayBuffer()).toString();
    const packed = [...backup.matchAll(/"\\\\x(789c\w+)"/g)].map(([, hex]) =>
      unzipSync(Buffer.from(hex, 'hex')),
    );
    const stored = backup + packed.join('') + service.process.stdout;
    expect(stored).toContain('/real-4711');
    expect(stored).not.toMatch(/(claimed|asked|private)-4711|198\.51\.100/);
  });

  test("passes the tests of Logpush and Vercel, and a drain's batch for another host", async () => {
    expect((await post('/logs?header_Authorization=x', gzipSync('{"content":"tests"}'))).status).toBe(200);
    for (const body of ['', '{}', '[]'])
      expect(await post('/logs', body)).toMatchObject({ status: 200, lines: 0 });
    const bare = (body) => fetch(`${service.url}/api/v1/logs?vercelVerify=abc123`, { method: 'POST', body });
    const answer = await bare('{}');
    expect([answer.status, answer.headers.get('x-vercel-verify')]).toEqual([200, 'abc123']);
    expect((await bare(logLine(GOOGLE, ago(1), '/'))).status).toBe(401);
    const entry = {
      ...{ ClientIP: GOOGLE[0], ClientRequestUserAgent: GOOGLE[1], ClientRequestHost: 'cdn.example' },
      ...{ ClientRequestURI: '/', EdgeResponseStatus: 200, EdgeStartTimestamp: ago(1) * 1e6, RayID: '1' },
    };
    expect(await post('/logs', JSON.stringify(entry))).toMatchObject({
      status: 200,
      leftOut: [{ lines: 1 }],
    });
  });

  test('takes a log from the dashboard, and says which version was fetched', async () => {
    await roomInToday(30);
    const own = await startSite();
    onTestFinished(own.close);
    const { id } = await api('POST', '/sites', { url: own.origin });
    await api('POST', `/sites/${id}/check`);
    const owner = await signedIn(service.url, OWNER);
    const body = logLine(GOOGLE, ago(60), '/robots.txt') + logLine(GOOGLE, ago(-0.1), '/robots.txt?x');
    const sent = await owner.send(`/api/v1/sites/${id}/logs`, { method: 'POST', body });
    expect(await sent.json()).toMatchObject({ added: 2 });
    const { items } = await api('GET', `/sites/${id}/crawls/fetches`);
    expect(items.map(({ versions, fetches }) => [versions, fetches])).toEqual([
      [[1], 1],
      [[], 1],
    ]);
  });
});
