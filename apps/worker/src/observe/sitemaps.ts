// Sitemaps can take minutes, so they are read by a job of their own, which holds up no check.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Jobs, Lane } from '@robotswatch/db';
import { loadSitemapJob, loadSitemaps, storeSitemaps, type Lease } from '@robotswatch/db/worker';
import {
  failingFiles,
  hasFailed,
  isFirstPass,
  isOnNewSite,
  judgedOrigin,
  sitemapsAfter,
  type SitemapEvidence,
  type SitemapPass,
} from '@robotswatch/incidents';
import { readSitemaps, type SitemapTasks } from '@robotswatch/net';
import { sameSitemaps } from '@robotswatch/robots';
import { FINISH_FIRST, inLane, type Context } from '../context.ts';
import { clientFor } from './file.ts';

/** Each can hold 75,000 URLs in memory. */
export const SITEMAPS_AT_ONCE = 8;
/** Between the readings of one pass, before a failure is confirmed, and at least between any two. */
export const SITEMAP_PAUSE_MS = 5 * 60_000;
const HOUR_MS = 3_600_000;
const FILES_A_DAY = 200;

type Site = Pick<Lease, 'siteId' | 'origin' | 'twin' | 'headers'>;

/** A loss is read again soon to confirm it, and then hourly to see it end, unless that is a lot of files. */
function pauseAfter({ sitemaps: reading }: SitemapEvidence, mayBeOpen: boolean): number {
  const { files, failures, everRead, collapsedFrom = [] } = reading!;
  const failed = Math.max(
    everRead ? failures : 0,
    ...failingFiles(reading!, 1).map((file) => file.failures!),
  );
  if (failed === 1) return SITEMAP_PAUSE_MS;
  const days = Math.min(7, Math.ceil(files.length / FILES_A_DAY) || 1);
  return days === 1 && (failed === 2 || (mayBeOpen && failed + collapsedFrom.length > 0))
    ? HOUR_MS
    : days * 24 * HOUR_MS;
}

/** Reads the sitemaps that `lines` name, or goes on with them, and stores what that does to the known URLs. */
export async function observeSitemaps(
  context: Context,
  site: Site,
  lines: string[],
  at: Date,
): Promise<SitemapEvidence['sitemaps']> {
  const { db, settings, tasks, threads } = context;
  const origin = judgedOrigin(site);
  const before = await context.queueDbWork(() => loadSitemaps(db, site.siteId));
  if (!before) return null;
  const { hasOpenIncident, movesTo, hasMoved, sitemapPass: begun, sitemaps: last } = before;
  const lane: Lane = { workspaceId: context.lane.workspaceId, kind: 'background' };
  const onThreads: SitemapTasks = {
    digest: (input) => threads.run(lane, 'digestSitemap', () => input),
    merge: (input) => threads.run(lane, 'mergeSamples', () => input),
  };
  const client = clientFor(context.clients.pages, site);
  const read = () => readSitemaps(client, origin, lines, { begun, tasks: onThreads });

  // The sitemap may list the new site before any redirect has been seen.
  const evidenceAfter = (pass: SitemapPass): SitemapEvidence => {
    const listsNewSite =
      pass.foreignOrigin !== null && isOnNewSite({ ...site, movesTo }, `${pass.foreignOrigin}/`);
    return sitemapsAfter(before, pass, { at, hasOpenIncident, hasMoved: hasMoved || listsNewSite });
  };
  let pass = await read();
  let after = evidenceAfter(pass);
  const collapses = (): boolean => after.sitemaps!.collapsedFrom!.length > (last?.collapsedFrom?.length ?? 0);
  // A sitemap that is being written can be short for a moment.
  if (collapses()) {
    await sleep(settings.confirmDelaySeconds * 1000);
    after = evidenceAfter((pass = await read()));
  }

  const goesOn = pass.pending.length > 0;
  // The first pass shows what it has so far. A later one leaves the last sample in place until it is done.
  const waits =
    goesOn && !isFirstPass(before, origin) && !hasFailed(pass) && sameSitemaps(last!.lines, lines);
  const changed = Object.entries(after).filter(
    ([name, value]) => value !== before[name as keyof SitemapEvidence],
  );
  const dueAt = new Date(
    context.now().getTime() + (goesOn ? SITEMAP_PAUSE_MS : pauseAfter(after, hasOpenIncident || collapses())),
  );
  const values = { ...(!waits && Object.fromEntries(changed)), sitemapPass: goesOn ? pass : null };
  if (!tasks.abandoned)
    await context.queueDbWork(
      () =>
        storeSitemaps(db, site.siteId, values, {
          startedAt: at,
          wasDueAt: before.sitemapsDueAt,
          dueAt,
          now: context.now(),
        }),
      FINISH_FIRST,
    );
  return waits ? last : after.sitemaps;
}

/** The job of the `sitemaps` queue. */
export async function readDueSitemaps(
  shared: Context,
  { siteId, workspaceId }: Jobs['sitemaps'],
): Promise<void> {
  const context = inLane(shared, { workspaceId, kind: 'background' });
  const at = context.now();
  const site = await context.queueDbWork(() =>
    loadSitemapJob(context.db, siteId, at, new Date(at.getTime() + SITEMAP_PAUSE_MS)),
  );
  if (site) await observeSitemaps(context, site, site.sitemapLines, at);
}
