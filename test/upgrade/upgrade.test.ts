// format-1.* were made by the release ca85b5d, with record.ts.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { openDatabase, schema, startQueue } from '@robotswatch/db';
import postgres from 'postgres';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createRig, HOUR, MINUTE } from '../../apps/worker/src/worker.fixture.ts';
import { DATABASE_KINDS, emptyDatabase } from '../../packages/db/src/database.fixture.ts';
import { runCommand, until } from '../support/process.ts';
import { OPEN } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';
import { startSites, STORIES } from './stories.ts';

const stored = (name) => join(import.meta.dirname, `format-1.${name}`);

const LOAD = {
  async database({ options: { url, dataDir } }) {
    const dump = String(gunzipSync(readFileSync(stored('sql.gz'))));
    if (url) {
      const client = postgres(url, { max: 1, onnotice: () => {} });
      return client.unsafe(dump).finally(() => client.end());
    }
    const folder = join(dataDir, 'database');
    rmSync(folder, { recursive: true });
    const client = new PGlite(folder, { extensions: { pg_trgm } });
    await client.exec(dump).finally(() => client.close());
  },
  async backup({ env }) {
    expect(await runCommand(['restore', stored('backup.jsonl.gz')], env)).toMatchObject({ code: 0 });
  },
};

/** Today's worker on the release's data, with its clock at the time that the release stopped. */
async function upgraded(kind, source) {
  const place = await emptyDatabase(kind);
  await LOAD[source](place);
  const database = await openDatabase(place.options);
  const errors = [];
  const queue = await startQueue(database, (error) => errors.push(error));
  const rig = createRig(database, queue, await startSmtp(), null, errors);
  const sites = await startSites();
  onTestFinished(async () => {
    await Promise.all([rig.stop(), ...Object.values(sites).map((site) => site.close())]);
    await queue.stop();
    await database.close().then(place.remove);
    expect(errors).toEqual([]);
  });

  const rows = await rig.db.select().from(schema.sites);
  for (const site of Object.values(sites))
    rig.watch(site, rows.find(({ origin }) => origin === site.origin).id);
  rig.jump(((await sites.paused.schedule()).checkedAt - rig.now()) / 1000);
  await rig.start();
  return { rig, sites };
}

describe.each(DATABASE_KINDS)('data of format 1, on %s', (kind) => {
  it.each(Object.keys(LOAD))('carries on from its %s, and mails nothing twice', async (source) => {
    const { rig, sites } = await upgraded(kind, source);
    const { paused, ...checked } = sites;
    const states = async (site) =>
      (await site.incidents()).map(
        ({ kind, state, acknowledgedAt }) => `${kind} ${acknowledgedAt ? 'acknowledged' : state}`,
      );
    const deliveries = () => rig.db.$count(schema.deliveries);
    /** The subject of the one mail that `step` brings. */
    async function mailAfter(step) {
      const [queued, mailed] = [await deliveries(), rig.smtp.mails.length];
      await step();
      const { subject } = await until(() => rig.smtp.mails[mailed]);
      expect(await deliveries()).toBe(queued + 1);
      return subject;
    }
    expect((await paused.row()).breaches).toContain('GPTBot');

    const before = await deliveries();
    await rig.pass(10 * MINUTE, ...Object.values(checked));
    for (const [name, site] of Object.entries(checked))
      await site.check(`# A comment\n${STORIES[name].files.at(-1)}`);
    expect(await deliveries()).toBe(before);
    expect(await Promise.all(Object.values(checked).map(states))).toEqual([
      ['site-blocked open'],
      ['urls-blocked acknowledged'],
      ['urls-blocked accepted'],
      ['site-blocked accepted'],
      ['site-blocked open'],
      [],
    ]);

    expect(await mailAfter(() => sites.open.check(OPEN))).toMatch(/^Resolved: /);
    for (const name of ['acknowledged', 'accepted', 'finding'])
      expect(await mailAfter(() => sites[name].check(`${OPEN}Disallow: /shop/\nDisallow: /help/\n`))).toMatch(
        /^Warning: .* 10 known URLs in \/help\//,
      );
    expect(await mailAfter(() => rig.advance(2 * HOUR))).toBe(
      `Critical: Googlebot and Bingbot are blocked from all of ${sites.snoozed.name}`,
    );
  });
});
