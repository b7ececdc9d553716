import * as store from '@robotswatch/db';
import {
  FEED_STATES,
  feedState,
  fetchedBy,
  heldAfter,
  DAYS_KEPT,
  overdueAt,
  STORY_STATES,
  type Period,
} from '@robotswatch/incidents';
import { cacheHoursOf, ignoresRobotsTxt, looksProxied } from '@robotswatch/logs';
import { groupBy, printable } from '@robotswatch/robots';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { readTypedUrl } from '../analysis/typed-url.ts';
import { siteId } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { pageOf, singlePage } from '../paging.ts';
import { isoDay, period, periodIn } from '../period.ts';
import { invalid } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { meansToVerify, NOT_VERIFIED, PROXIED, whyNotVerified } from './verification.ts';

const dateOf = (time: number | null | undefined): Date | null =>
  typeof time === 'number' ? new Date(time) : null;

const feed = z.object({
  state: z
    .enum(FEED_STATES)
    .describe(
      '`uploaded` if logs have come, but not regularly. A feed that has `stopped` is also a finding.',
    ),
  format: z.string().nullable(),
  receivedAt: z.date().nullable(),
  overdueAt: z.date().nullable().describe('When a feed counts as stopped, if nothing new comes.'),
  covered: z.array(z.object({ from: z.date(), to: z.date() })).describe('The times that the logs cover.'),
  warning: z.string().nullable().describe("Set if the logs probably hold a proxy's address."),
});

const versions = z
  .array(z.int())
  .describe(
    'Two or more if it came between checks that differ. None if the site was not being checked, or answered the crawler otherwise than robotswatch.',
  );

const crawl = z.object({
  crawler: z.string(),
  requests: z.int().describe('This and the other figures count every request that gives the name.'),
  verified: z.int(),
  notVerified: z
    .object({ code: z.enum(NOT_VERIFIED), text: z.string() })
    .nullable()
    .describe('Why, if no request is verified.'),
  robotsFetches: z.int(),
  lastRequest: z.date(),
  byStatus: z.record(z.string(), z.int()),
  days: z
    .array(z.object({ day: z.iso.date(), requests: z.int(), verified: z.int(), disallowed: z.int() }))
    .describe('In UTC. A day with no request is left out.'),
  robotsVersion: z.int().nullable().describe('The version that it last fetched, if that is known.'),
  lastFetch: z
    .object({ at: z.date(), status: z.int(), versions })
    .nullable()
    .describe('Its last verified fetch of robots.txt that got an answer.'),
  cacheHours: z.int(),
  ignoresRobotsTxt: z.boolean().describe('It fetches for a person, and is documented to ignore the file.'),
  disallowed: z.int().describe('Requests that every version which it could have cached blocked.'),
  disallowedVerified: z.int(),
  undecided: z
    .int()
    .describe(
      'Requests for blocked URLs that an earlier version allowed, or from before the history begins.',
    ),
  rules: z
    .array(
      z.object({
        rule: z.string(),
        requests: z.int(),
        verified: z.int(),
        lastRequest: z.date(),
        examples: z
          .array(z.string())
          .describe('Only of verified requests, and none of a fetcher for a person.'),
      }),
    )
    .describe('The 20 rules that it broke most.'),
});

const crawls = pageOf(crawl).extend({ from: z.iso.date(), to: z.iso.date(), feed });

export type Crawls = z.output<typeof crawls>;

function showFeed(stored: store.LogFeed | undefined): Crawls['feed'] {
  return {
    state: feedState(stored ?? null, Date.now()),
    format: stored?.format ?? null,
    receivedAt: stored?.receivedAt ?? null,
    overdueAt: dateOf(stored && overdueAt(stored)),
    covered: stored?.covered.map(([from, to]) => ({ from: new Date(from), to: new Date(to) })) ?? [],
    warning: stored && looksProxied(stored.verification) ? PROXIED : null,
  };
}

function showDays(parts: store.CrawlDay[]): Pick<Crawls['items'][number], 'days' | 'byStatus'> {
  const byStatus: Record<string, number> = {};
  for (const [status, count] of parts.flatMap((part) => Object.entries(part.byStatus)))
    byStatus[status] = (byStatus[status] ?? 0) + count;
  const days = [...groupBy(parts, ({ day }) => day)].map(([day, own]) => {
    const sum = (figure: 'requests' | 'verified' | 'disallowed'): number =>
      own.reduce((total, part) => total + part[figure], 0);
    return {
      day: isoDay(day),
      requests: sum('requests'),
      verified: sum('verified'),
      disallowed: sum('disallowed'),
    };
  });
  return { days, byStatus };
}

/** Today, and 30 whole days before it. */
export const crawlPeriod = (query: { from?: string; to?: string }): Period => periodIn(query, DAYS_KEPT + 1);

export const listCrawls = operation({
  summary: "List what each crawler did on a site, by the site's access logs",
  description: `By default for the last ${DAYS_KEPT} days. A period is taken as whole days in UTC. The busiest crawler comes first.`,
  role: 'viewer',
  scoped: true,
  input: z.object({ id: siteId, ...period }),
  output: crawls,
  async handle(context, { id, ...query }) {
    const { db } = context;
    await requireSite(context, id);
    const asked = crawlPeriod(query);
    const [stored] = await store.findFeeds(db, [id]);
    const page = { next: null, from: isoDay(asked.from), to: isoDay(asked.to - 1), feed: showFeed(stored) };
    if (!stored) return { ...page, items: [] };

    const totals = await store.crawlTotals(db, [id], asked);
    const days = await store.crawlDays(db, id, asked);
    const rules = await store.brokenRules(db, id, asked);
    const fetches = await store.lastAnswers(db, id, asked, { of: 'fetches' });
    const history = await store.loadHistory(db, id, asked.from);
    const means = await meansToVerify(context, false);
    const items = totals.map((total) => {
      const { crawler } = total;
      const held = heldAfter(history, fetches.get(crawler) ?? []);
      return {
        ...total,
        ...showDays(days.get(crawler) ?? []),
        notVerified: total.verified > 0 ? null : whyNotVerified(means, crawler, stored.verification),
        robotsVersion: held?.versions.length === 1 ? held.versions[0]! : null,
        lastFetch: held && { ...held, at: new Date(held.time) },
        cacheHours: cacheHoursOf(crawler),
        ignoresRobotsTxt: ignoresRobotsTxt(crawler),
        rules: (rules.get(crawler) ?? []).map((rule) => ({
          ...rule,
          lastRequest: new Date(rule.lastRequest),
        })),
      };
    });
    return { ...page, items };
  },
});

const robotsFetch = z.object({
  crawler: z.string(),
  versions,
  fetches: z.int(),
  first: z.date(),
  last: z.date(),
});

export type RobotsFetch = z.output<typeof robotsFetch>;

export const listRobotsFetches = operation({
  summary: 'List which crawlers fetched each version of robots.txt',
  description: `Verified fetches only, by default of the last ${DAYS_KEPT} days. The latest to begin comes first.`,
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: z.uuid(),
    ...period,
    primary: z.boolean().default(false).describe("Only the site's primary crawlers."),
  }),
  output: pageOf(robotsFetch),
  async handle(context, { id, primary, ...query }) {
    const site = await requireSite(context, id);
    const crawlers = primary ? site.primary : undefined;
    const asked = crawlPeriod(query);
    const byCrawler = await store.lastAnswers(context.db, id, asked, {
      of: 'fetches',
      most: Infinity,
      crawlers,
    });
    if (byCrawler.size === 0) return singlePage([]);
    const history = await store.loadHistory(context.db, id, asked.from);
    const items = [...byCrawler].flatMap(([crawler, fetches]) => {
      const matched = fetches.flatMap((fetch) => {
        const served = fetchedBy(history, fetch);
        return served ? { at: new Date(fetch.time), versions: served.map((version) => version.id) } : [];
      });
      return [...groupBy(matched, ({ versions }) => String(versions)).values()].map((alike) => ({
        ...{ crawler, versions: alike[0].versions, fetches: alike.length },
        ...{ first: alike[0].at, last: alike.at(-1)!.at },
      }));
    });
    return singlePage(items.sort((a, b) => Number(b.first) - Number(a.first)));
  },
});

const lastVisits = pageOf(z.object({ crawler: z.string(), at: z.date(), status: z.int() })).extend({ feed });

export type LastVisits = z.output<typeof lastVisits>;

export const listLastVisits = operation({
  summary: "List each crawler's last verified request for a URL",
  description: `Among the requests that are kept, which is for ${DAYS_KEPT} days. The latest comes first.`,
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: z.uuid(),
    url: z.string().trim().min(1).max(8000).describe('A URL of the site, or a path.'),
  }),
  output: lastVisits,
  async handle(context, { id, url }) {
    const typed = readTypedUrl(url, await requireSite(context, id));
    if (!('path' in typed)) throw invalid('url', `${printable(typed.origin)} is not this site.`);
    const { path } = typed;
    const [stored] = await store.findFeeds(context.db, [id]);
    const parts = stored ? await store.partsWithPath(context.db, id, path) : [];
    const visits = parts.length > 0 ? await analyse(context, 'lastVisitsIn', () => ({ parts, path })) : [];
    const items = visits
      .sort((a, b) => b.time - a.time)
      .map((visit) => ({ ...visit, at: new Date(visit.time) }));
    return { ...singlePage(items), feed: showFeed(stored) };
  },
});

export const crawlStory = z
  .object({
    text: z.string().describe('With times in UTC.'),
    lines: z.array(z.string()).describe('The same, a crawler at a time, with times in ISO 8601.'),
    crawlers: z.array(
      z.object({
        crawler: z.string(),
        state: z
          .enum(STORY_STATES)
          .describe('It `holds` the bad file as far as the logs go, has `recovered`, or was `spared` it.'),
        fetchedAt: z.date().nullable().describe('Its first fetch of the bad file.'),
        backAt: z.date().nullable().describe('Its first fetch after the repair.'),
      }),
    ),
  })
  .nullable()
  .describe(
    'What the access logs show. Null if the site has none, or the incident is not about its robots.txt.',
  );

export async function readStory(
  { db }: ScopedContext,
  incident: store.ListedIncident,
): Promise<z.output<typeof crawlStory>> {
  const story = await store.loadStory(db, incident, new Date());
  return (
    story && {
      ...story,
      crawlers: story.crawlers.map((each) => ({
        ...each,
        fetchedAt: dateOf(each.fetchedAt),
        backAt: dateOf(each.backAt),
      })),
    }
  );
}
