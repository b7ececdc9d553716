import { eq, sql } from 'drizzle-orm';
import { describe, expect, onTestFinished, test } from 'vitest';
import { changeMember } from '../accounts/members.ts';
import { reclaimUser } from '../accounts/users.ts';
import { migrate } from '../connection/migrate.ts';
import { describeReads, NOW } from '../dashboard.fixture.ts';
import { DATABASE_KINDS, MIGRATIONS, testDatabase } from '../database.fixture.ts';
import { deliveries, logEntries, members, users } from '../schema/index.ts';
import { addSharedReport, findReportByToken, listSharedReports, makerOf } from './shared.ts';

describeReads("a report's link", (given) => {
  test.each([
    ['is deleted', (db, userId) => db.delete(users).where(eq(users.id, userId))],
    ['had an account that its true owner has reclaimed', reclaimUser],
  ])('ends when its maker %s', async (_, end) => {
    const { db, mine: workspaceId } = given;
    const userId = await given.add.user();
    await db
      .insert(members)
      .values([userId, await given.add.user()].map((userId) => ({ workspaceId, userId, role: 'editor' })));
    await addSharedReport(db, {
      workspaceId,
      every: 'week',
      createdAt: NOW,
      maker: await makerOf(db, workspaceId, userId),
    });
    const [{ token }] = await listSharedReports(db, workspaceId);
    expect(await findReportByToken(db, token)).toBeDefined();
    await end(db, userId);
    expect(await findReportByToken(db, token)).toBeUndefined();
  });
});

const FORMAT_2_MIGRATIONS = 5;

describe.each(DATABASE_KINDS)('reports of format 2, on %s', (kind) => {
  test('keep their links and queued messages, until a member who could have made them goes', async () => {
    const { db, close } = await testDatabase(kind);
    onTestFinished(close);
    const message = {
      type: 'report',
      subject: 'Report for shop, 1 – 7 June 2026',
      action: { path: '/report/secret?on=' },
    };
    await db.transaction(async (tx) => {
      await tx.execute(sql`drop schema public cascade`);
      await tx.execute(sql`create schema public`);
      await migrate(tx, MIGRATIONS, FORMAT_2_MIGRATIONS);
      for (const statement of [
        sql`insert into workspaces (id, name) values ('w', 'Main')`,
        sql`insert into users (id, name, email) select n, n, n from unnest('{owner,editor,viewer}'::text[]) n`,
        sql`insert into members (workspace_id, user_id, role) select 'w', id, id from users`,
        sql`insert into channels (workspace_id, name, destination, tags) values ('w', 'Client', '{}', '{Shop}')`,
        sql`insert into reports (workspace_id, tag, every, channel_id, token, created_at)
          select 'w', 'shop', 'week', id, 'secret', now() from channels`,
        sql`insert into deliveries (workspace_id, channel_id, message, created_at, queued_at, due_at)
          select 'w', id, ${JSON.stringify(message)}::text::jsonb, now(), now(), now() from channels`,
        sql`insert into sites (workspace_id, origin, name) values ('w', 'https://a.example', 'a.example')`,
        sql`insert into log_entries (site_id, at, action, detail)
          select id, now(), 'edited', ${'Intent: `open`, was `closed`. Tags: `a`, was none.'} from sites`,
      ])
        await tx.execute(statement);
      await migrate(tx, MIGRATIONS);
    });

    const report = await findReportByToken(db, 'secret');
    expect(report).toMatchObject({ maker: { email: null }, routed: true, stopped: null });
    expect(await db.select().from(deliveries)).toMatchObject([{ message: { reportId: report.id } }]);
    expect(await db.select().from(logEntries)).toMatchObject([{ intent: 'open' }]);

    await db.insert(users).values({ id: 'newcomer', name: '', email: '' });
    await db.insert(members).values({ workspaceId: 'w', userId: 'newcomer', role: 'editor' });
    for (const userId of ['viewer', 'newcomer']) await changeMember(db, 'w', userId, null);
    await changeMember(db, 'w', 'editor', { role: 'viewer', tags: null });
    expect(await findReportByToken(db, 'secret')).toBeDefined();
    await changeMember(db, 'w', 'editor', null);
    expect(await listSharedReports(db, 'w')).toMatchObject([{ token: null, stopped: 'maker-left' }]);
  });
});
