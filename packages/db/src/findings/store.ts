import { outgrows, type Audit } from '@robotswatch/incidents';
import { and, eq, gte, notInArray, sql } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { findings } from '../schema/index.ts';
import type { Site } from '../sites/add.ts';
import { refreshState } from '../sites/state.ts';

/** By `rank`. */
export const FINDING_SEVERITIES = ['critical', 'warning', 'notice'] as const;

/**
 * Replaces the findings of a site that is locked. One that stays keeps its id and its date, and stays dismissed
 * except while it has outgrown what was dismissed.
 */
export async function storeFindings(tx: Db, site: Site, audit: Audit, now: Date): Promise<void> {
  const { findings: found, keepsDismissed } = audit;
  const own = eq(findings.siteId, site.id);
  const codes = found.map(({ code }) => code);
  const kept = await tx
    .select({
      code: findings.code,
      rank: findings.rank,
      dismissed: findings.dismissed,
      as: findings.dismissedExtent,
    })
    .from(findings)
    .where(own)
    .for('update');
  await tx
    .delete(findings)
    .where(
      and(own, notInArray(findings.code, codes), keepsDismissed ? eq(findings.dismissed, false) : undefined),
    );
  if (found.length === 0) return;
  const of = { siteId: site.id, workspaceId: site.workspaceId, siteName: site.name, foundAt: now };
  const rows = found.map(({ severity, ...finding }) => {
    const { extent } = finding;
    const before = kept.find(({ code }) => code === finding.code);
    const dismissedExtent =
      before?.as ?? (before?.dismissed ? { ...extent, severity: FINDING_SEVERITIES[before.rank]! } : null);
    return {
      ...{ ...finding, ...of, urls: extent.urls, traffic: extent.traffic, dismissedExtent },
      rank: FINDING_SEVERITIES.indexOf(severity),
      dismissed: dismissedExtent !== null && !outgrows(extent, dismissedExtent),
    };
  });
  await tx
    .insert(findings)
    .values(rows)
    .onConflictDoUpdate({
      target: [findings.siteId, findings.code],
      set: {
        rank: sql`excluded.rank`,
        line: sql`excluded.line`,
        message: sql`excluded.message`,
        count: sql`excluded.count`,
        lines: sql`excluded.lines`,
        others: sql`excluded.others`,
        urls: sql`excluded.urls`,
        traffic: sql`excluded.traffic`,
        dismissed: sql`excluded.dismissed`,
        extent: sql`excluded.extent`,
        dismissedExtent: sql`excluded.dismissed_extent`,
      },
    });
}

/** Returns how many of the workspace's findings were not so already. Those more severe than `upTo` are left. */
export async function setDismissed(
  db: Db,
  workspaceId: string,
  ids: string[],
  dismissed: boolean,
  upTo: (typeof FINDING_SEVERITIES)[number] = 'critical',
): Promise<number> {
  const changed = await db
    .update(findings)
    .set({ dismissed, dismissedExtent: dismissed ? sql`extent` : null })
    .where(
      and(
        eq(findings.workspaceId, workspaceId),
        anyOf(findings.id, ids),
        eq(findings.dismissed, !dismissed),
        gte(findings.rank, FINDING_SEVERITIES.indexOf(upTo)),
      ),
    )
    .returning({ siteId: findings.siteId });
  await refreshState(db, [...new Set(changed.map(({ siteId }) => siteId))]);
  return changed.length;
}
