// Days on which the sites are the trouble: many, large, hostile or restless.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { HOSTILE_FILES } from '../../../packages/robots/src/hostile.fixture.ts';
import { apiClient, OWNER } from '../../support/api.ts';
import { until } from '../../support/process.ts';
import { startSite } from '../../support/site.ts';
import { signedIn } from '../../support/visitor.ts';
import { dueFrom } from '../service/rig.ts';
import { HOUR, round, clock, timed, withRig, serve, watch, logged, isEmpty, countOf } from './day.ts';

export const importing = ({ embedded, sites = 10_000 }) =>
  withRig({ embedded, sites: 0 }, async (rig) => {
    const service = await rig.start('serve');
    const text = Array.from({ length: sites }, (_, n) => rig.farm.originOf(n)).join('\n');
    let imported = false;
    const asked = rig.api('POST', '/sites/import', { text }).finally(() => (imported = true));
    const result = await watch(
      rig,
      service,
      async () => imported && (await isEmpty(rig, '/sites?state=new')),
    );
    await asked;
    rig.expectNoErrors();
    const incidents = await countOf(rig, service, sql`(select count(*) from incidents)`);
    const slowest = Math.max(result.slowestHealthSeconds, result.slowestSiteListSeconds);
    return {
      sites,
      ...result,
      incidents,
      holds: slowest <= 2 && result.longestPauseSeconds <= 5 && incidents === 0,
    };
  });

export const blocked = ({ embedded, sites = 2000 }) =>
  withRig({ embedded, sites }, async (rig) => {
    const slack = await startSite();
    slack.serve('ok', '/hook');
    const service = await serve(rig);
    await rig.api('POST', '/channels', { type: 'slack', url: `${slack.origin}/hook` });

    async function change(serving, words) {
      const before = { mails: rig.smtp.mails.length, posts: slack.requests.length };
      let firstMailAt;
      rig.smtp.onMail = () => void (firstMailAt ??= Date.now());
      await rig.farm.tell({ serving });
      const isOver = async () =>
        logged(service, words) >= sites && (await isEmpty(rig, '/deliveries?state=pending'));
      const { seconds, slowestSiteListSeconds } = await watch(rig, service, isOver);
      const { time } = JSON.parse(service.stdout.split('\n').find((line) => line.includes(words)));
      return {
        seconds,
        slowestSiteListSeconds,
        mails: rig.smtp.mails.length - before.mails,
        posts: slack.requests.length - before.posts,
        firstMailAfterSeconds: round((firstMailAt - Date.parse(time)) / 1000),
      };
    }
    const block = await change([[0, sites, 'blocked']], 'incident opened');
    const repair = await change([], 'incident resolved');
    await slack.close();
    rig.expectNoErrors();
    const told = await countOf(
      rig,
      service,
      sql`(select count(*) from (
        select from alerts join deliveries on deliveries.id = delivery_id where state = 'sent' and withdrawn is null
        group by incident_id having count(*) = 4) both_ways_on_both_channels)`,
    );
    const fewMessages = [block, repair].every(({ mails, posts }) => Math.max(mails, posts) <= 10);
    return {
      sites,
      block,
      repair,
      told,
      holds: told === sites && fewMessages && block.firstMailAfterSeconds < 15,
    };
  });

/** A process takes more memory as it ages, so the two services run side by side until both have finished. */
export async function large({ embedded, sites = 1000 }) {
  const env = { NODE_OPTIONS: '--max-old-space-size=512' };
  const finished = new Map();
  const run = (count) =>
    withRig({ embedded, sites: count, sitemapUrls: 50_000, env }, async (rig) => {
      await rig.farm.tell({ serving: [[0, count, 'products blocked']] });
      // All are due at once, as after an hour's downtime.
      await rig.withDb((db) => db.execute(dueFrom(HOUR)));
      const service = await rig.start('serve');
      const from = clock();
      let firstMailAt;
      rig.smtp.onMail = () => void (firstMailAt ??= clock());
      const result = await watch(rig, service, (samples) => {
        if (!finished.has(count) && logged(service, 'incident opened') >= count && firstMailAt)
          finished.set(count, {
            lastIncidentSeconds: Math.round(clock() - from),
            megabytesByThen: Math.round(Math.max(...samples.map(({ megabytes }) => megabytes))),
            cpuSecondsPerSite: Number((samples.at(-1).cpuSeconds / count).toFixed(2)),
          });
        return finished.size === 2;
      });
      rig.expectNoErrors();
      return {
        sites: count,
        ...result,
        firstMailSeconds: round(firstMailAt - from),
        ...finished.get(count),
      };
    });
  const [few, many] = await Promise.all([run(sites / 10), run(sites)]);
  // The collector's timing moves a peak by about a tenth from run to run.
  return { few, many, holds: many.megabytes <= 1.1 * few.megabytes };
}

const HOSTILE_SITES = 12;
const FLOOD = 100;

export const hostile = ({ embedded }) =>
  withRig({ embedded, sites: HOSTILE_SITES, intervalSeconds: 60, sitemapUrls: 20_000 }, async (rig) => {
    const service = await serve(rig);
    const owner = await signedIn(rig.url, OWNER);
    const ids = (await rig.api('GET', '/sites')).items.map(({ id }) => id);
    const workspace = await owner.api('POST', '/workspaces', { name: 'Other' });
    await owner.api('POST', `/workspaces/${workspace.id}/switch`);
    const other = apiClient(rig.url, (await owner.api('POST', '/keys', { name: 'Other' })).key);

    const victims = [];
    for (const number of [100, 101]) {
      const { id } = await other.api('POST', '/sites', { url: rig.farm.originOf(number) });
      await other.api('POST', `/sites/${id}/check`);
      victims.push({ id, number });
    }
    const test = ({ id }) =>
      other.api('POST', `/sites/${id}/test`, { file: 'User-agent: *\nDisallow: /blog/\n' });
    await test(victims[0]);

    async function timeVictim(victim, serving) {
      const testSeconds = await timed(() => test(victim));
      await rig.farm.tell({ serving: [[victim.number, victim.number, 'products blocked'], ...serving] });
      const alertSeconds = await timed(async () => {
        await other.api('POST', `/sites/${victim.id}/check`);
        await until(
          () => rig.smtp.mails.some(({ subject }) => subject.includes(`s${victim.number}.`)),
          'the alert',
          600,
        );
      });
      return { testSeconds: Number(testSeconds.toFixed(2)), alertSeconds: round(alertSeconds) };
    }
    const idle = await timeVictim(victims[0], []);

    const serving = [
      [0, HOSTILE_SITES, 'hostile'],
      [100, 100, 'products blocked'],
    ];
    await rig.farm.tell({ serving });
    const statuses = {};
    const count = ({ status }) => (statuses[status] = (statuses[status] ?? 0) + 1);
    const file = HOSTILE_FILES['16 stars in every rule'](0);
    for (const id of ids) rig.request('POST', `/sites/${id}/check`).catch(() => {});
    for (let n = 0; n < FLOOD; n++)
      rig.request('POST', `/sites/${ids[0]}/test`, { file }).then(count, () => {});
    await sleep(5000);
    const loaded = await timeVictim(victims[1], serving);
    const floodAnswers = { ...statuses };
    await service.kill();
    const holds = ['testSeconds', 'alertSeconds'].every((name) => loaded[name] <= 2 * idle[name] + 1);
    return { idle, loaded, floodAnswers, holds };
  });

/** A day's 288 checks of a 400 kB file that changes a rule and its Sitemap line at every fetch, one a second. */
export const restless = ({ embedded }) =>
  withRig({ embedded, sites: 1, intervalSeconds: 1, sitemapUrls: 100 }, async (rig) => {
    const before = await rig.farm.tell({ serving: [[0, 0, 'restless']] });
    const service = await serve(rig);
    await until(async () => (await service.metrics()).checks >= 288, "a day's checks", 900);
    const sitemapDownloads = (await rig.farm.tell()).sitemaps - before.sitemaps;
    const versions = await countOf(rig, service, sql`(select count(*) - 1 from versions)`);
    const bytes = await countOf(
      rig,
      service,
      sql`(select sum(size + coalesce(length(folded_body), 0)) from versions)`,
    );
    rig.expectNoErrors();
    return {
      versions,
      sitemapDownloads,
      megabytes: round(bytes / 1e6),
      holds: bytes < 4e6 && sitemapDownloads < 5,
    };
  });
