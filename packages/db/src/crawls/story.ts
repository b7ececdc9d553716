import {
  crawlersToTell,
  hasStory,
  storyOf,
  type QueuedIncident,
  type Story,
  type Told,
} from '@robotswatch/incidents';
import { eq } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { incidents, logFeeds, sites } from '../schema/index.ts';
import { loadHistory } from './history.ts';
import { DAY_MS } from './packed.ts';
import { crawlTotals, lastAnswers } from './read.ts';

/** Google uses its last good copy for up to 30 days. */
const BACK_WITHIN_MS = 30 * DAY_MS;
/** A message about more sites gives each only a line. */
const MOST_IN_MESSAGE = 10;

/** What the real crawlers made of an incident's file, by the logs that have come so far. Null if the site has none. */
export async function loadStory(
  db: Db,
  incident: Told & { siteId: string },
  now: Date,
): Promise<Story | null> {
  const { siteId, openedAt, endedAt } = incident;
  if (!hasStory(incident)) return null;
  const [site] = await db
    .select({ primary: sites.primary, covered: logFeeds.covered })
    .from(logFeeds)
    .innerJoin(sites, eq(sites.id, logFeeds.siteId))
    .where(eq(logFeeds.siteId, siteId));
  if (!site) return null;
  const history = await loadHistory(db, siteId, Number(openedAt));
  // The file may have been live before anything made it an incident.
  const from = history.versions.findLast((each) => each.confirmed && each.from <= Number(openedAt))?.from;
  const period = { from: (from ?? Number(openedAt)) - DAY_MS, to: Number(endedAt ?? now) + BACK_WITHIN_MS };
  const crawlers = crawlersToTell(incident, site.primary);
  const totals = await crawlTotals(db, [siteId], period);
  const fetches = await lastAnswers(db, siteId, period, { of: 'fetches', most: Infinity, crawlers });
  const visits = crawlers.map((crawler) => {
    const { requests = 0, verified = 0 } = totals.find((each) => each.crawler === crawler) ?? {};
    return { crawler, requests, verified, fetches: fetches.get(crawler) ?? [] };
  });
  return storyOf(incident, visits, history, site.covered);
}

/** A recovery or a reminder says what the logs show at the time that it is sent. */
export async function withStories(tx: Db, items: QueuedIncident[], now: Date): Promise<QueuedIncident[]> {
  const ids = items
    .filter(({ queued }) => ['resolved', 'reminder'].includes(queued.at(-1)!.entry.event))
    .map(({ incident }) => incident.id);
  if (ids.length === 0) return items;
  const { id, siteId, kind, report, openedAt, endedAt } = incidents;
  const fed = await tx
    .select({ id, siteId, kind, report, openedAt, endedAt })
    .from(incidents)
    .innerJoin(logFeeds, eq(logFeeds.siteId, siteId))
    .where(anyOf(id, ids))
    .limit(MOST_IN_MESSAGE);
  const stories = new Map<string, string | undefined>();
  for (const incident of fed) stories.set(incident.id, (await loadStory(tx, incident, now))?.text);
  return items.map((item) => ({ ...item, story: stories.get(item.incident.id) }));
}
