import { digestWindow } from '@robotswatch/incidents';
import { sql } from 'drizzle-orm';
import { rowsOf } from '../backup/catalogue.ts';
import { anyEscalationDue } from '../channels/escalations.ts';
import { anyFollowUpDue } from '../channels/pagers.ts';
import type { Db } from '../connection/database.ts';
import { reportsDueBy } from '../reports/shared.ts';
import { awaitsCheck } from '../schedule/lease.ts';

export type DueWork = Record<
  'checks' | 'deadlines' | 'sitemaps' | 'deliveries' | 'imports' | 'logs' | 'timedMessages' | 'offline',
  boolean
>;

/**
 * Which kinds of work may be due, and the time on the database's clock. It is asked every second, so that a
 * quiet second costs one statement.
 */
export async function findDueWork(db: Db, now: Date): Promise<DueWork & { databaseMs: number }> {
  const [at, digestsFrom, reportsBy] = [now, digestWindow(now).dueFrom, reportsDueBy(now)].map((time) =>
    time.toISOString(),
  );
  const [due] = await rowsOf<DueWork & { databaseMs: number }>(
    db,
    sql`select exists (select from schedule where ${awaitsCheck(now)}) as checks,
      exists (select from schedule where judge_at <= ${at}) as deadlines,
      exists (select from evidence where sitemaps_due_at <= ${at}) as sitemaps,
      exists (select from deliveries where state = 'pending' and due_at <= ${at}) as deliveries,
      exists (select from archive_imports where state = 'running') as imports,
      exists (select from log_feeds where due_at <= ${at}) as logs,
      exists (select from sites where snoozed_until <= ${at})
        or exists (select from sites where window_until <= ${at})
        or exists (select from incidents where remind_at <= ${at})
        or ${anyEscalationDue(now)} or ${anyFollowUpDue}
        or exists (select from channels where digest_from <= ${digestsFrom})
        or exists (select from reports where due_at <= ${reportsBy}) as "timedMessages",
      exists (select from outage) as offline,
      1000 * date_part('epoch', now()) as "databaseMs"`,
  );
  return due!;
}
