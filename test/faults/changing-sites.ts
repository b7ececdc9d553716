import { setTimeout as sleep } from 'node:timers/promises';
import { addSites, firstWorkspace, openDatabase } from '@robotswatch/db';
import { expect } from 'vitest';
import { until } from '../support/process.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';

/** Far under the least that a user may set, so that a minute of faults sees many checks. */
const INTERVAL_SECONDS = 1;

/** Adds sites to a stopped service. */
export async function addBusySites(databaseOptions, count) {
  const sites = await Promise.all(Array.from({ length: count }, () => startSite(`${OPEN}Disallow: /v0/\n`)));
  const { db, close } = await openDatabase(databaseOptions);
  const wanted = sites.map(({ origin }) => ({ origin, intervalSeconds: INTERVAL_SECONDS }));
  const added = await addSites(db, await firstWorkspace(db), wanted);
  await close();
  return sites.map((site, index) =>
    Object.assign(site, { id: added[index].id, served: [`${OPEN}Disallow: /v0/\n`] }),
  );
}

async function listAll(api, path) {
  const items = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await api(
      'GET',
      `${path}${path.includes('?') ? '&' : '?'}limit=100${cursor && `&cursor=${cursor}`}`,
    );
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

/**
 * Runs `faults` while every site keeps changing, each time as soon as its last change is stored. Each is
 * blocked once, at its own point in the run, and then fixed.
 */
export async function changeDuring(faults, sites, api) {
  let progress = 0;
  let running = true;
  const injected = (async () => {
    for (const [index, fault] of faults.entries()) {
      await fault();
      progress = (index + 1) / faults.length;
    }
  })().finally(() => (running = false));

  let lastChange = Date.now();
  for (const done = new Set(); done.size < sites.length; await sleep(250)) {
    if (!running && Date.now() - lastChange > 90_000)
      throw new Error('The service has stopped storing changes.');
    const rows = await listAll(api, '/sites').catch(() => []);
    for (const [index, site] of sites.entries()) {
      if (done.has(site) || !(rows.find(({ id }) => id === site.id)?.latestVersion >= site.served.length))
        continue;
      lastChange = Date.now();
      const wasBlocked = site.served.includes(CLOSED);
      if (!running && wasBlocked && site.served.at(-1) !== CLOSED) {
        done.add(site);
        continue;
      }
      const blocksNow = !wasBlocked && progress >= index / sites.length;
      site.served.push(blocksNow ? CLOSED : `${OPEN}Disallow: /v${site.served.length}/\n`);
      site.serve(site.served.at(-1));
    }
  }
  await injected;
}

/** Every change has exactly one version, the block one incident, and its alert and recovery arrived, in order. */
export async function expectNothingLost(sites, api, smtp) {
  await until(
    async () => (await listAll(api, '/deliveries?state=pending')).length === 0,
    'the last deliveries',
    180,
  );
  for (const site of sites) {
    const versions = (await listAll(api, `/sites/${site.id}/versions`)).reverse();
    const sizes = site.served.map((file) => ({ size: file.length, status: 200, confirmed: true }));
    expect(versions).toMatchObject(sizes);
    expect(versions.findIndex(({ severity }) => severity === 'critical')).toBe(site.served.indexOf(CLOSED));
    expect(await listAll(api, `/incidents?site=${site.id}`)).toMatchObject([
      { kind: 'site-blocked', state: 'resolved' },
    ]);

    const firstArrivals = new Map(
      smtp.about(site).map(({ messageId, subject }) => [messageId, subject.split(':')[0]]),
    );
    // If the repair came before the alert was known to have arrived, the block is told as over.
    expect([...firstArrivals.values()].join()).toMatch(/^(Critical,Resolved|(Critical,)?Already over)$/);
  }
  const changes = sites.reduce((sum, { served }) => sum + served.length, 0);
  return `${changes} changes, ${sites.length} incidents, ${smtp.mails.length - new Set(smtp.mails.map(({ messageId }) => messageId)).size} mails sent twice`;
}
