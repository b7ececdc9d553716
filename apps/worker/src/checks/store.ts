import {
  applyUpdates,
  finishCheck,
  followSitemapLines,
  holdSite,
  noteMaintenance,
  keepMoveInStep,
  readSitemapsSoon,
  refreshState,
  storeEvidence,
  storeFindings,
  storeLaunch,
  storeVersions,
} from '@robotswatch/db/worker';
import { isInMaintenance, nextCheckAt, OVERRUN_MS, PATIENCE_MS, type Decision } from '@robotswatch/incidents';
import { FINISH_FIRST } from '../context.ts';
import type { FetchedAnswer } from '../observe/file.ts';
import { SITEMAP_PAUSE_MS } from '../observe/sitemaps.ts';
import type { Observation, Visit } from '../observe/visit.ts';
import type { Checker } from './check.ts';
import type { Review } from './review.ts';

/** A doubt that has lasted, as one does through maintenance, is looked at again after this. */
const SLOW_DOUBT_MS = 5 * 60_000;
const MOST_UNREAD = 100;

export function nextAt(
  { site, manual }: Visit,
  answer: FetchedAnswer,
  now: Date,
  more: { recheckAt: Date | null; maintenanceUntil?: number | null },
): Date {
  const { siteId, intervalSeconds } = site;
  return nextCheckAt(
    { siteId, intervalSeconds, retryAfterSeconds: answer.retryAfterSeconds, manual, ...more },
    now,
  );
}

/** As planned, or sooner for what is in doubt or was left unread, but never before the site wants us back. */
function nextRoundAt(
  { site, manual, at }: Visit,
  seen: Observation,
  { roundAt, revision, now }: Review,
  notBefore: Date | null,
): Date {
  const { doubts, pace, pagesAt, maintenanceUntil } = seen.surroundings;
  const time = now.getTime();
  const times = [
    roundAt,
    isInMaintenance(seen.surroundings, time) ? maintenanceUntil! + OVERRUN_MS : Infinity,
    // The round that was planned still stands, unless this was one.
    Number(pagesAt) === at ? Infinity : Math.max(Number(site.pagesDueAt), time + PATIENCE_MS),
    // The site may have been edited meanwhile.
    seen.unread.length > 0 || (!manual && revision !== site.revision) ? time + PATIENCE_MS : Infinity,
    ...doubts.map(({ since }) =>
      at - since < PATIENCE_MS ? Math.max(since + PATIENCE_MS, time) : time + SLOW_DOUBT_MS,
    ),
  ];
  return new Date(Math.max(Math.min(...times), pace?.restUntil ?? 0, Number(notBefore)));
}

/** Evidence, versions, incidents, deliveries and the next check commit together or not at all. */
export async function storeCheck(
  { grouping, unchanged }: Checker,
  visit: Visit,
  seen: Observation,
  review: Review,
): Promise<'checked' | 'dropped' | 'outdated'> {
  const { context, site: lease } = visit;
  const { siteId, workspaceId } = lease;
  const { now, forgotten, tallies } = review;
  const decision = review.decision as Decision | null;
  const { surroundings, twin } = seen;
  const answer = seen.answers.at(-1);
  const next =
    answer &&
    nextAt(visit, answer, context.now(), {
      recheckAt: decision?.recheckAt ?? null,
      maintenanceUntil: surroundings.maintenanceUntil,
    });
  const pagesDueAt = nextRoundAt(visit, seen, review, answer?.outcome === 'unreachable' ? next! : null);
  const plan = {
    ...review.plan,
    again: [...new Set([...seen.unread.slice(0, MOST_UNREAD), ...review.plan.again])],
  };
  const outbox = decision && { ...grouping.outboxFor(workspaceId, decision, context.now()), now };

  const outcome = await context.queueDbWork(
    () =>
      context.db.transaction(async (tx) => {
        const site = await holdSite(tx, lease, review.revision);
        if (typeof site === 'string') return site;
        await storeEvidence(tx, site, {
          surroundings,
          twin,
          plan,
          pages: [...seen.pages.values()],
          forgotten,
          tallies,
          pagesDueAt,
        });
        if (surroundings.maintenanceUntil)
          await noteMaintenance(tx, siteId, new Date(surroundings.maintenanceUntil), now);
        // The sitemap says whether a page that has gone was retired on purpose.
        if (!visit.manual && (twin !== site.twin || seen.hasPageNews))
          await readSitemapsSoon(tx, site, now, twin === site.twin ? SITEMAP_PAUSE_MS : 0);
        if (!decision) return 'checked' as const;

        await storeVersions(tx, site, decision, now);
        await applyUpdates(tx, site, decision.updates, outbox!, null, {
          change: decision.change,
          launch: decision.launch.entry,
        });
        if (decision.audit) await storeFindings(tx, site, decision.audit, now);
        await refreshState(tx, [siteId]);
        await keepMoveInStep(tx, site, decision, now);
        const canWait = decision.versions.length > 0 && decision.versions.every(({ folds }) => folds);
        if (decision.sitemaps) await followSitemapLines(tx, site, { lines: decision.sitemaps, canWait }, now);
        await finishCheck(tx, siteId, decision, {
          answerKey: answer!.key,
          contact: !answer!.noContact,
          checkedAt: now,
          nextAt: next!,
        });
        await storeLaunch(tx, site, decision.launch, now);
        return 'checked' as const;
      }),
    FINISH_FIRST,
  );
  if (outcome !== 'checked') return outcome === 'lost' ? 'dropped' : outcome;
  if (!decision) return unchanged.add(visit, answer, []).outcome;

  if (
    (decision.change || decision.updates.length > 0 || decision.launch.entry) &&
    outbox!.dueAt <= context.now()
  )
    context.deliverer.wake();
  context.metrics.checks.inc({ result: decision.versions.length > 0 ? 'changed' : 'unchanged' });
  for (const { reason, id, log } of decision.updates)
    if (log) context.log.info({ site: lease.origin, incident: id }, `incident ${reason}`);
  await grouping.afterCheck(workspaceId, decision, Math.max(0, context.now().getTime() - visit.at));
  return outcome;
}
