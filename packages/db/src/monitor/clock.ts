import { sql } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { replanWindows } from '../sites/windows.ts';

/** By how much the clocks of workers and database may differ. */
export const SKEW_MS = 120_000;

/**
 * After the clock has been set back, stored times lie in the future, and all that waits on them would stand
 * still until it caught up. This finds the times that no running clock could have stored, and makes their work due.
 */
export async function pullInFutureTimes(db: Db, now: Date, leaseSeconds: number): Promise<void> {
  const at = sql`${now.toISOString()}::timestamptz`;
  const future = sql`${new Date(now.getTime() + SKEW_MS).toISOString()}::timestamptz`;
  const dueNow = sql`due_at = case when due_at is not null then least(due_at, ${at}) end`;
  const leaseTooLong = sql`leased_until > now() + make_interval(secs => ${leaseSeconds + SKEW_MS / 1000})`;
  const freed = sql`leased_until = case when ${leaseTooLong} then now() else leased_until end`;
  // A failed fetch may have come with a Retry-After, which is followed for up to an hour.
  const longestWait = sql`make_interval(secs => case when checked_at is null then 0
    when latest_version = current_version then interval_seconds else greatest(interval_seconds, 3600) end)`;
  const reminded = sql`${future} + interval '1 day'`;

  // While the clock was ahead, windows were taken for over that are still to come.
  const passedOver = sql`(checked_at > ${future} or window_from > ${future} + interval '7 days')`;
  await db.transaction((tx) => replanWindows(tx, passedOver, now));

  for (const statement of [
    sql`update schedule set ${dueNow}, ${freed}, pages_due_at = least(pages_due_at, ${at}),
          checked_at = case when checked_at > ${at} then ${at} else checked_at end,
          answered_at = case when answered_at > ${at} then ${at} else answered_at end
        where site_id in (
          select site_id from schedule join sites on sites.id = site_id
          where greatest(checked_at, due_at - ${longestWait}) > ${future} or ${leaseTooLong}
          for update of schedule skip locked)`,
    sql`update schedule set pages_due_at = ${at}
        where site_id in (select site_id from schedule where pages_due_at - interval '2 hours' > ${future} for update skip locked)`,
    // A reading of the sitemaps is ignored if a later one is stored.
    sql`update evidence set sitemaps_at = least(sitemaps_at, ${at}),
          sitemaps_due_at = case when sitemaps_due_at is not null then least(sitemaps_due_at, ${at}) end
        where site_id in (
          select site_id from evidence where greatest(sitemaps_at, sitemaps_due_at - interval '7 days') > ${future}
          for update skip locked)`,
    sql`update deliveries set due_at = ${at}, queued_at = ${at}, created_at = least(created_at, ${at})
        where state = 'pending' and greatest(created_at, due_at - interval '1 hour') > ${future}`,
    sql`update incidents set remind_at = ${at}
        where id in (select id from incidents where remind_at > ${reminded} for update skip locked)`,
    sql`update channels set digest_from = least(digest_from, ${at}), ${freed}
        where digest_from > ${future} or ${leaseTooLong}`,
    sql`update reports set due_at = ${at} where due_at > ${future} + interval '32 days'`,
    sql`update escalations set since = ${at} where since > ${future}`,
    sql`update outage set since = ${at} where since > ${future}`,
  ])
    await db.execute(statement);
}
