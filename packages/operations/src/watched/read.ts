import { findFeeds, findVersion, readEvidence } from '@robotswatch/db';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { found } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { crawlerAnswer, crawlerAnswersOf } from './crawler-answers.ts';
import { describeWatched } from './describe.ts';
import { watchedItem } from './item.ts';

export const getWatched = operation({
  summary: 'Say what is watched of a site and what is not, with the reason',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({
    topics: z.array(watchedItem),
    crawlerAnswers: z.array(crawlerAnswer).describe('Empty unless the site has `askAsCrawler`.'),
    listed: z.int().describe('How many URLs are held of its sitemap, plus those of its uploaded list.'),
    pending: z.boolean().describe('Whether the first fetch of its pages or sitemaps is still to come.'),
  }),
  async handle(context, { id }) {
    const { db, scope } = context;
    const site = await requireSite(context, id);
    const [[facts], [feed], latest] = await Promise.all([
      readEvidence(db, scope, [id]),
      findFeeds(db, [id]),
      site.latestVersion === null ? null : findVersion(db, scope, id, site.latestVersion),
    ]);
    const evidence = found(facts, 'site');
    return {
      topics: describeWatched(site, latest ?? null, evidence, feed),
      crawlerAnswers: site.askAsCrawler ? crawlerAnswersOf(evidence) : [],
      listed: evidence.sitemapCount + (evidence.listSummary?.urls ?? 0),
      pending: !site.paused && (!evidence.pagesAt || !evidence.sitemapsAt),
    };
  },
});
