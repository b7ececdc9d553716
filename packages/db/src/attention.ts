import { eq, sql } from 'drizzle-orm';
import { cappedCount } from './capped-count.ts';
import type { Db } from './connection/database.ts';
import { latestNewsAt, outage, workspaces } from './schema/index.ts';
import { staleCount } from './sites/tally.ts';
import { inScope, isLimited, workspaceOf, type Scope } from './sites/scope.ts';

/** What every page of the dashboard says above its own content. The counts are capped. */
export interface Attention {
  offlineSince: Date | null;
  staleSites: number;
  openIncidents: number;
  /** Of the last week, but for channels that somebody has turned off or unsubscribed from. */
  failedDeliveries: number;
}

const WEEK_MS = 7 * 86_400_000;

export async function readAttention(db: Db, scope: Scope, now: Date): Promise<Attention> {
  const workspaceId = workspaceOf(scope);
  const onSites = isLimited(scope)
    ? sql`and site_id in (select id from sites where ${inScope(scope)})`
    : sql``;
  const weekAgo = new Date(now.getTime() - WEEK_MS).toISOString();
  const [row] = await db
    .select({
      offlineSince: outage.since,
      staleSites: staleCount(scope, now),
      openIncidents: cappedCount(
        sql`from incidents where workspace_id = ${workspaceId} and state = 'open' ${onSites} order by ${latestNewsAt}`,
      ),
      failedDeliveries: isLimited(scope)
        ? sql<number>`0`
        : cappedCount(sql`from deliveries
        where workspace_id = ${workspaceId} and state = 'failed' and queued_at > ${weekAgo}
          and channel_id in (select id from channels where workspace_id = ${workspaceId} and state in ('active', 'gone'))
        order by position desc`),
    })
    .from(workspaces)
    .leftJoin(outage, sql`true`)
    .where(eq(workspaces.id, workspaceId));
  return row ?? { offlineSince: null, staleSites: 0, openIncidents: 0, failedDeliveries: 0 };
}
