// The day on which a large access log arrives.
import { createReadStream, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { request as httpRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { logLine, VISITOR } from '../../support/logs.ts';
import { until } from '../../support/process.ts';
import { CLOSED, startSite } from '../../support/site.ts';
import { generateLog, LINES_A_SECOND, RANGES, ROBOTS_TXT } from '../logs-data.ts';
import { round, timed, withRig, watch, countOf } from './day.ts';

const LINES_IN_GIGABYTE = 4_100_000;

function sendFile(rig, path, file) {
  const headers = { authorization: `Bearer ${rig.key}`, 'content-length': statSync(file).size };
  return new Promise((answered, failed) =>
    createReadStream(file).pipe(
      httpRequest(`${rig.url}/api/v1${path}`, { method: 'POST', headers }, answered).on('error', failed),
    ),
  ).then(json);
}

/** One site is sent a log, a quarter of it from crawlers, while others are blocked one after another. */
export async function accessLog({ embedded, lines = LINES_IN_GIGABYTE }) {
  const folder = mkdtempSync(join(tmpdir(), 'robotswatch-log-'));
  const [file, counts] = [join(folder, 'access.log'), { crawlers: 0 }];
  for (const [name, ipv4Prefix] of Object.entries(RANGES))
    writeFileSync(join(folder, `${name}.json`), JSON.stringify({ prefixes: [{ ipv4Prefix }] }));
  const start = Date.now() - (lines / LINES_A_SECOND) * 1000;
  await writeFile(file, generateLog(lines, counts, { crawlerShare: 0.25, start }));
  const logMegabytes = Math.round(statSync(file).size / 1e6);
  // With no grouping and no pause before the second fetch, an alert's time is all work.
  const env = { CRAWLER_RANGES_DIR: folder, ALERT_GROUP_SECONDS: '0', CONFIRM_DELAY_SECONDS: '0' };
  const run = async (rig) => {
    const service = await rig.start('serve');
    const shop = await startSite(ROBOTS_TXT);
    const { id } = await rig.api('POST', '/sites', { url: shop.origin });
    await rig.api('POST', `/sites/${id}/check`);
    async function timeAlert() {
      const site = await startSite();
      const added = await rig.api('POST', '/sites', { url: site.origin });
      await rig.api('POST', `/sites/${added.id}/check`);
      site.serve(CLOSED);
      const seconds = await timed(async () => {
        await rig.api('POST', `/sites/${added.id}/check`);
        await until(() => rig.smtp.about(site).length > 0, 'the alert', 600);
      });
      await rig.api('DELETE', `/sites/${added.id}`);
      await site.close();
      return round(seconds);
    }
    const idleAlertSeconds = await timeAlert();

    let answer;
    const sent = sendFile(rig, `/sites/${id}/logs`, file).then((given) => (answer = given));
    const alerts = [];
    const alerting = (async () => {
      do alerts.push(await sleep(2000).then(timeAlert));
      while (!answer);
    })();
    const { seconds, slowestHealthSeconds, megabytes } = await watch(rig, service, () => answer);
    await Promise.all([sent, alerting]);
    if (answer.added !== counts.crawlers) throw new Error(`Of ${counts.crawlers}: ${JSON.stringify(answer)}`);

    const millisecondsToRead = {};
    const reads = ['crawls', 'crawls/fetches', 'crawls/visits?url=/products/walking-boots-1'];
    for (const path of [...reads.map((each) => `/sites/${id}/${each}`), '/ai-access/behaviour']) {
      await rig.api('GET', path);
      millisecondsToRead[path.replace(id, 'ID')] = Math.round(
        1000 * (await timed(() => rig.api('GET', path))),
      );
    }
    rig.expectNoErrors();
    const perMillion = async (running, bytes) =>
      round((await countOf(rig, running, bytes)) / counts.crawlers);
    const rows = sql`(select sum(octet_length(packed) + pg_column_size(path_hashes) + pg_column_size(rules)
      + pg_column_size(fetches) + pg_column_size(recent) + 200) from crawls)`;
    const megabytesAMillion = {
      onDisk: await perMillion(service, sql`pg_total_relation_size('crawls')`),
      rows: await perMillion(service, rows),
    };
    await rig.withDb(async (db) => {
      await db.execute(sql`update crawls set expires_at = now()`);
      await db.execute(sql`update log_feeds set due_at = now()`);
    });
    const later = await rig.start('serve');
    // The answer to any log waits until the site's expired URLs have been dropped.
    writeFileSync(file, logLine(VISITOR, Date.now(), '/'));
    await sendFile(rig, `/sites/${id}/logs`, file);
    megabytesAMillion.after30Days = await perMillion(later, rows);
    await shop.close();
    const slowestAlertSeconds = Math.max(...alerts);
    return {
      ...{ lines, logMegabytes, crawlerRequests: counts.crawlers, seconds, megabytes, slowestHealthSeconds },
      ...{
        idleAlertSeconds,
        slowestAlertSeconds,
        alerts: alerts.length,
        millisecondsToRead,
        megabytesAMillion,
      },
      holds: slowestHealthSeconds <= 2 && slowestAlertSeconds <= 2 * idleAlertSeconds + 5,
    };
  };
  return withRig({ embedded, sites: 0, env }, run).finally(() => rmSync(folder, { recursive: true }));
}
