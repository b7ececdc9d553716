// What AI crawlers did, to set beside what they are allowed.
import { findFeeds, loadAiCrawlers, type Db } from '@robotswatch/db';
import { BEHAVIOURS, FEED_STATES, feedState, type Period } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { pageOf, paging } from '../paging.ts';
import { period } from '../period.ts';
import { worstFirst } from '../sites/list.ts';
import { siteFilter } from '../sites/selection.ts';
import { crawlPeriod } from './read.ts';

export const aiCrawlers = z
  .array(
    z.object({
      crawler: z.string(),
      behaviour: z
        .enum(BEHAVIOURS)
        .describe(
          'It is `still-fetching` if it made disallowed requests in the period. Otherwise it is `allowed`, or the site was closed to it at the end and it is `obeying`, or it is `undecided` because it has not come since, or may have gone by an earlier file.',
        ),
      ignoresRobotsTxt: z.boolean(),
      requests: z.int(),
      verified: z.int().describe('If any request is verified, only those decide its behaviour.'),
      disallowed: z.int(),
      disallowedVerified: z.int(),
      lastRequest: z.date(),
    }),
  )
  .describe(
    'The AI crawlers in the access logs of the period, the busiest first. A minor one is listed only if it is `still-fetching`.',
  );

export const aiBehaviour = z.object({ logs: z.enum(FEED_STATES), crawlers: aiCrawlers });

export type AiBehaviour = z.output<typeof aiBehaviour>;

/** By site, for sites that the caller has found in the workspace. */
export async function aiBehaviourOn(
  db: Db,
  sites: { id: string }[],
  asked: Period = crawlPeriod({}),
): Promise<Map<string, AiBehaviour>> {
  const ids = sites.map(({ id }) => id);
  const feeds = new Map((await findFeeds(db, ids)).map((feed) => [feed.siteId, feed]));
  const crawlers = await loadAiCrawlers(db, [...feeds.keys()], asked);
  return new Map(
    ids.map((id) => [
      id,
      { logs: feedState(feeds.get(id) ?? null, Date.now()), crawlers: crawlers.get(id) ?? [] },
    ]),
  );
}

export const listAiBehaviour = operation({
  summary: 'List what AI crawlers did on each site, by its access logs',
  description: 'By default for the last 30 days.',
  role: 'viewer',
  scoped: true,
  input: siteFilter.extend({ ...period, ...paging }),
  output: pageOf(aiBehaviour.extend({ id: z.uuid(), name: z.string() })),
  async handle(context, query) {
    const { items, next } = await worstFirst(context, query);
    const bySite = await aiBehaviourOn(context.db, items, crawlPeriod(query));
    return { items: items.map(({ id, name }) => ({ id, name, ...bySite.get(id)! })), next };
  },
});
