import { randomUUID } from 'node:crypto';
import { and, eq, inArray, isNotNull, isNull, lte, not, sql, type Column, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { schedule, sites } from '../schema/index.ts';
import { URL_COUNT } from '../sites/known-urls.ts';

/** The right to check one site and store the result, with all that an unchanged check needs to know. */
export interface Lease {
  siteId: string;
  workspaceId: string;
  ticket: string;
  /** Null for a paused site, which only check-now checks. */
  dueAt: Date | null;
  origin: string;
  twin: string | null;
  headers: Record<string, string>;
  askAsCrawler: boolean;
  intent: 'open' | 'closed';
  intervalSeconds: number;
  answerKey: string | null;
  settled: boolean;
  revision: number;
  /** How many URLs a changed answer would be judged against. */
  urls: number;
}

/** Leases run on the database's clock, which all workers share. */
export const leaseEnd = (seconds: number): SQL => sql`now() + make_interval(secs => ${seconds})`;

const unleased = sql`(${schedule.leasedUntil} is null or ${schedule.leasedUntil} < now())`;

/**
 * Leaves out the sites of these workspaces, with one lookup a site. As a join it would be planned from statistics,
 * and just after an import those make it compare every site with every other.
 */
export function outsideWorkspaces(siteId: Column, workspaceIds: string[]): SQL | undefined {
  if (workspaceIds.length === 0) return undefined;
  return sql`not (select ${anyOf(sites.workspaceId, workspaceIds)} from sites where ${sites.id} = ${siteId})`;
}

export interface Claim {
  /** Whether it takes the sites that have never been checked, or the others. */
  first: boolean;
  limit: number;
  /** Workspaces that have enough checks waiting. */
  except: string[];
}

/** Reserves the longest overdue sites under one new ticket. Safe from any number of processes at once. */
export async function claimDue(
  tx: Db,
  { first, limit, except }: Claim,
  leaseSeconds: number,
  now: Date,
): Promise<{ ticket: string; siteIds: string[] }> {
  const ticket = randomUUID();
  const due = tx
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .where(
      and(
        lte(schedule.dueAt, now),
        unleased,
        (first ? isNull : isNotNull)(schedule.checkedAt),
        outsideWorkspaces(schedule.siteId, except),
      ),
    )
    .orderBy(schedule.dueAt)
    .limit(limit)
    .for('update', { skipLocked: true });
  const claimed = await tx
    .update(schedule)
    .set({ ticket, leasedUntil: leaseEnd(leaseSeconds), running: false })
    .where(sql`${schedule.siteId} = any(array${due})`)
    .returning({ siteId: schedule.siteId });
  return { ticket, siteIds: claimed.map(({ siteId }) => siteId) };
}

async function start(db: Db, ticket: string, leaseSeconds: number, which: SQL | undefined): Promise<Lease[]> {
  const rows = db
    .select({ id: schedule.siteId })
    .from(schedule)
    .where(which)
    .orderBy(schedule.siteId)
    .for('update');
  const { siteId, dueAt, answerKey, settled, revision } = schedule;
  const { workspaceId, origin, twin, headers, askAsCrawler, intent, intervalSeconds } = sites;
  const started = await db
    .update(schedule)
    .set({ ticket, running: true, leasedUntil: leaseEnd(leaseSeconds) })
    .from(sites)
    .where(and(eq(sites.id, siteId), inArray(siteId, rows)))
    .returning({
      siteId,
      workspaceId,
      dueAt,
      answerKey,
      settled,
      revision,
      origin,
      twin,
      headers,
      askAsCrawler,
      intent,
      intervalSeconds,
      urls: sql<number>`(select ${URL_COUNT} from surveys where surveys.site_id = sites.id)`,
    });
  return started.map((row) => ({ ...row, ticket }));
}

/** Starts those of a job's checks that have not been replaced or paused since they were claimed. */
export function startClaimed(
  db: Db,
  ticket: string,
  siteIds: string[],
  leaseSeconds: number,
): Promise<Lease[]> {
  const claimed = and(anyOf(schedule.siteId, siteIds), eq(schedule.ticket, ticket));
  return start(db, ticket, leaseSeconds, and(claimed, not(schedule.running), isNotNull(schedule.dueAt)));
}

/** Starts a check in place of any that is queued. A running one has to finish first. */
export async function startNow(
  db: Db,
  siteId: string,
  leaseSeconds: number,
): Promise<Lease | 'busy' | 'gone'> {
  const site = eq(schedule.siteId, siteId);
  const [lease] = await start(db, randomUUID(), leaseSeconds, and(site, sql`(not running or ${unleased})`));
  return lease ?? ((await db.$count(schedule, site)) > 0 ? 'busy' : 'gone');
}

export async function renewLeases(db: Db, leases: Lease[], leaseSeconds: number): Promise<void> {
  const siteIds = leases.map(({ siteId }) => siteId);
  const tickets = [...new Set(leases.map(({ ticket }) => ticket))];
  const held = db
    .select({ siteId: schedule.siteId })
    .from(schedule)
    .where(and(anyOf(schedule.siteId, siteIds), anyOf(schedule.ticket, tickets)))
    .for('update', { skipLocked: true });
  await db
    .update(schedule)
    .set({ leasedUntil: leaseEnd(leaseSeconds) })
    .where(inArray(schedule.siteId, held));
}

/** Hands a site back with nothing stored. It stays due, so it turns stale, but is left alone for `restSeconds`. */
export async function releaseLeases(db: Db, leases: Lease[], restSeconds?: number): Promise<void> {
  const siteIds = leases.map(({ siteId }) => siteId);
  const tickets = [...new Set(leases.map(({ ticket }) => ticket))];
  await db
    .update(schedule)
    .set({ ticket: null, running: false, leasedUntil: restSeconds ? leaseEnd(restSeconds) : null })
    .where(and(anyOf(schedule.siteId, siteIds), anyOf(schedule.ticket, tickets)));
}
