import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PlainError } from '@robotswatch/db';
import { addUser, addUserKey } from '@robotswatch/operations';
import { exampleLog, writeRanges } from '../demo/example-logs.ts';
import { ARCHIVE, startExampleServer } from '../demo/example-server.ts';
import { EXAMPLE_SITES, LIVE_BREAK, quietSite } from '../demo/example-sites.ts';
import { checkNow, HOUR_MS, playHistory } from '../demo/history.ts';
import { runAsOperator } from '../operator.ts';
import { stopSignal } from '../service/signals.ts';
import { startService } from '../service/start.ts';
import { ownUrl, parseSettings } from '../settings.ts';

const EMAIL = 'demo@example.com';
const BREAK_AFTER_SECONDS = 60;
const MOST_SITES = 2000;

export async function demo(options: { sites?: string }): Promise<void> {
  const count = Number(options.sites ?? 0);
  if (!Number.isInteger(count) || count > MOST_SITES)
    throw new PlainError(`--sites must be a whole number up to ${MOST_SITES}.`);
  const quiet = Array.from({ length: count - EXAMPLE_SITES.length }, (_, index) => quietSite(index));
  const sites = [...EXAMPLE_SITES, ...quiet];

  const folder = mkdtempSync(join(tmpdir(), 'robotswatch-demo-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  void stopSignal().then(() => process.exit(0));
  const examples = await startExampleServer(sites);
  // Nothing else is taken from the environment, so that the demo can touch no real database or mail server.
  const { HOST, PORT, PUBLIC_URL } = process.env;
  const settings = parseSettings({
    ...{ HOST, PORT, PUBLIC_URL },
    DATA_DIR: join(folder, 'data'),
    CRAWLER_RANGES_DIR: writeRanges(join(folder, 'ranges')),
    ARCHIVE_URL: examples.originOf(ARCHIVE),
    ALLOW_PRIVATE_TARGETS: '127.0.0.1/32',
    CONFIRM_DELAY_SECONDS: '0',
    ALERT_GROUP_SECONDS: '0',
    LOG_LEVEL: 'warn',
  });

  console.log('Making a month of history for the example sites…');
  // The worker's clock starts where the history does, and only ever moves forward.
  let clockBack = Math.max(...sites.map(({ history }) => history[0]!.hoursAgo)) * HOUR_MS;
  const service = await startService('serve', settings, () => new Date(Date.now() - clockBack));
  const password = randomBytes(9).toString('base64url');
  const { workspaceId } = await runAsOperator(service.database.db, addUser, { email: EMAIL, password });
  const ids = await playHistory(
    { service, examples, workspaceId, setClockBack: (ms) => (clockBack = ms) },
    sites,
  );
  const { key } = await runAsOperator(service.database.db, addUserKey, {
    email: EMAIL,
    name: 'Access logs',
    role: 'logs',
  });
  for (const site of sites.filter(({ linked }) => linked)) {
    const url = `${ownUrl(settings.host, settings.port)}/api/v1/sites/${ids.get(site.name)}/logs`;
    const body = exampleLog(site, Date.now());
    const answer = await fetch(url, { method: 'POST', headers: { authorization: `Bearer ${key}` }, body });
    if (!answer.ok) throw new Error(`A log of the demo was refused: ${await answer.text()}`);
  }

  console.log(`\nThe demo is at ${settings.publicUrl}\n  Email:    ${EMAIL}\n  Password: ${password}\n`);
  console.log(
    `Traffic to shop.localhost fell on 3 March. Its History says why, from a stand-in for the Wayback Machine.`,
  );
  console.log(
    'Its Crawl stats, under Pages, show, from an example access log, who fetched the file that broke it today.',
  );
  console.log(
    `Keep the site list open: ${LIVE_BREAK.name}.localhost breaks in ${BREAK_AFTER_SECONDS} seconds. Ctrl-C ends the demo.`,
  );
  await sleep(BREAK_AFTER_SECONDS * 1000);
  examples.serve(LIVE_BREAK.name, LIVE_BREAK);
  await checkNow(service.queue, ids.get(LIVE_BREAK.name)!);
  console.log(
    `${LIVE_BREAK.name}.localhost has just shipped a blocklist for GPTBot. See what else it blocks: ${settings.publicUrl}/inbox`,
  );
}
