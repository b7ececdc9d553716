// A bad day fills tables faster than they are analysed, so its queries are planned for the quiet days before.
import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CRITICAL } from '../../channels/src/messages.fixture.ts';
import { readAttention } from './attention.ts';
import { rowsOf } from './backup/catalogue.ts';
import { loadPackedSituation } from './checks/load.ts';
import { addWorkspace, DATABASE_KINDS, testDatabase } from './database.fixture.ts';
import { channelsToWake, takeDelivery } from './deliveries/dispatch.ts';
import { alertHistory } from './deliveries/enqueue.ts';
import { acknowledgeIncidents } from './incidents/act.ts';
import { listIncidents } from './incidents/list.ts';
import { handOverAlerts } from './incidents/others.ts';
import { recheckWorkspace } from './schedule/recheck.ts';
import { channels } from './schema/index.ts';
import { addSites } from './sites/add.ts';
import { glanceAtSites } from './sites/glance.ts';
import { listSites } from './sites/list.ts';
import { refreshState } from './sites/state.ts';
import { tallySites } from './sites/tally.ts';

const SITES = 1000;
const TABLES = ['sites', 'schedule', 'incidents', 'log_entries', 'deliveries', 'alerts', 'channels'];
const json = (value) => sql`${JSON.stringify(value)}::text::jsonb`;

/** Gives every site an incident, and its alert to every channel. */
const blockAll = (incidentState, deliveryState) => sql`
  with opened as (
    insert into incidents (workspace_id, site_id, kind, severity, state, memory, report, opened_at, remind_at, ended_at)
    select workspace_id, id, 'site-blocked', 'critical', ${incidentState},
      '{"shown": [], "told": [], "excusedBefore": [], "since": 0}', '{}', now(), now(),
      case when ${incidentState} <> 'open' then now() end
    from sites returning id, site_id),
  logged as (insert into log_entries (site_id, incident_id, at, action) select site_id, id, now(), 'opened' from opened),
  queued as (select gen_random_uuid() as id, opened.id as incident_id, channels.id as channel_id, workspace_id from opened, channels),
  delivered as (
    insert into deliveries (id, workspace_id, channel_id, message, state, created_at, queued_at, due_at)
    select id, workspace_id, channel_id, ${json(CRITICAL)}, ${deliveryState}, now(), now(), now() from queued)
  insert into alerts (delivery_id, incident_id, entry) select id, incident_id, ${json(CRITICAL.entries[0])} from queued`;

const ROWS_READ = sql`
  select sum(pg_stat_get_xact_tuples_returned(oid))::int as rows from pg_class where relnamespace = 'public'::regnamespace`;

describe.each(DATABASE_KINDS.flatMap((kind) => ['no', 'only resolved'].map((past) => [kind, past])))(
  'a mass block, on %s, with statistics of %s incidents',
  (kind, past) => {
    const ticket = randomUUID();
    const now = new Date(Date.now() + 3_600_000);
    let database, workspaceId, channelId, siteIds, incidentId;

    beforeAll(async () => {
      database = await testDatabase(kind);
      const { db } = database;
      for (const table of TABLES) await db.execute(`alter table ${table} set (autovacuum_enabled = off)`);
      workspaceId = await addWorkspace(db);
      const origins = Array.from({ length: SITES }, (_, n) => ({ origin: `https://site-${n}.example` }));
      siteIds = (await addSites(db, workspaceId, origins)).slice(0, 50).map(({ id }) => id);
      const channel = { workspaceId, name: 'Mail', destination: { type: 'email' }, ticket };
      [{ id: channelId }] = await db.insert(channels).values([channel, channel]).returning();
      await db.execute(`update sites set state = 'healthy', latest_version = 1, current_version = 1`);
      await db.execute(`update schedule set checked_at = now(), due_at = now() + interval '2 hours'`);
      if (past !== 'no') await db.execute(blockAll('resolved', 'sent'));
      await db.execute('vacuum analyze');
      await db.execute(blockAll('open', 'pending'));
      await db.execute(`update sites set state = 'critical'`);
      [{ id: incidentId }] = await listIncidents(db, workspaceId, { limit: 1 });
    });
    afterAll(() => database.close());

    const [ONE, PAGE, ALL] = [50, 5 * SITES, 50 * SITES];
    it.each([
      ['loading a site', ONE, (tx) => loadPackedSituation(tx, siteIds[0], now)],
      ["a site's state", ONE, (tx) => refreshState(tx, [siteIds[0]])],
      ["an incident's alerts", ONE, (tx) => alertHistory(tx, [incidentId])],
      ['the site list', PAGE, (tx) => listSites(tx, workspaceId, { order: { by: 'worst' }, limit: 50 }, now)],
      ['its rows', PAGE, (tx) => glanceAtSites(tx, workspaceId, siteIds, { userId: '', since: now })],
      ['its counts', PAGE, (tx) => tallySites(tx, workspaceId, now)],
      ['the banners', PAGE, (tx) => readAttention(tx, workspaceId, now)],
      ['the inbox', PAGE, (tx) => listIncidents(tx, workspaceId, { state: 'open', limit: 50 })],
      ['checking the workspace again', ALL, (tx) => recheckWorkspace(tx, workspaceId, now)],
      ['finding channels with mail', ALL, (tx) => channelsToWake(tx, now)],
      [
        'grouping the alerts',
        ALL,
        (tx) => takeDelivery(tx, { channelId, ticket }, { groupSeconds: 10, now }),
      ],
      ['handing over the alerts of 50 sites', ALL, (tx) => handOverAlerts(tx, workspaceId, siteIds, now)],
      [
        'acknowledging one',
        ALL,
        (tx) => acknowledgeIncidents(tx, workspaceId, [incidentId], { actor: null, now }),
      ],
    ])('%s reads fewer than %i rows', (_, most, work) =>
      database.db.transaction(async (tx) => {
        const [before] = await rowsOf(tx, ROWS_READ);
        await work(tx);
        const [after] = await rowsOf(tx, ROWS_READ);
        expect(after.rows).toBeGreaterThan(before.rows);
        expect(after.rows - before.rows).toBeLessThan(most);
      }),
    );
  },
);
