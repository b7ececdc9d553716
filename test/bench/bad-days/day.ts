// What the bad days share. Each runs `serve` with default settings, and `holds` says whether it met its goal.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { OWNER } from '../../support/api.ts';
import { startSmtp } from '../../support/smtp.ts';
import { signedIn } from '../../support/visitor.ts';
import { dueFrom, prepare } from '../service/rig.ts';

export const HOUR = 3600;
export const round = (value) => Math.round(value * 10) / 10;
export const clock = () => performance.now() / 1000;

export async function timed(work) {
  const from = clock();
  await work();
  return clock() - from;
}

/** Gives `use` a rig with a mail server, and removes both afterwards. */
export async function withRig(options, use) {
  const smtp = await startSmtp();
  const env = { SMTP_URL: smtp.url, MAIL_FROM: 'robotswatch@example.com', ...options.env };
  const rig = await prepare({ ...options, env });
  try {
    return await use(Object.assign(rig, { smtp }));
  } finally {
    await Promise.all([rig.close(), smtp.close()]);
  }
}

export async function serve(rig) {
  await rig.withDb((db) => db.execute(dueFrom(0)));
  return rig.start('serve');
}

/** Asks for /healthz, the site list and the metrics once a second, until `enough` says so. */
export async function watch(rig, service, enough) {
  const owner = await signedIn(rig.url, OWNER);
  const fetchWell = async (path) => {
    const response = await owner.send(path);
    await response.text();
    if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
  };
  const samples = [];
  do {
    await sleep(1000);
    const [health, list] = [await timed(() => fetchWell('/healthz')), await timed(() => fetchWell('/'))];
    samples.push({ health, list, ...(await service.metrics()) });
  } while (!(await enough(samples)));
  const most = (name) => round(Math.max(...samples.map((sample) => sample[name])));
  const advances = samples.filter(({ checks }, place) => checks > (samples[place - 1]?.checks ?? -1));
  return {
    seconds: Math.round(samples.at(-1).at - samples[0].at + 1),
    slowestHealthSeconds: most('health'),
    slowestSiteListSeconds: most('list'),
    longestPauseSeconds: round(
      Math.max(0, ...advances.slice(1).map(({ at }, place) => at - advances[place].at)),
    ),
    megabytes: Math.round(most('megabytes')),
  };
}

export const logged = (service, words) => service.stdout.split(`"msg":"${words}"`).length - 1;
export const isEmpty = async (rig, path) => (await rig.api('GET', `${path}&limit=1`)).items.length === 0;

export async function countOf(rig, service, query) {
  await service.kill('SIGTERM');
  return rig.withDb(async (db) =>
    Number((await db.select({ count: query }).from(sql`(select) one`))[0].count),
  );
}
