import type { Extent, Period, Memory, SiteFinding } from '@robotswatch/incidents';
import type { AiPolicy, AiStance } from '@robotswatch/robots';
import { sql } from 'drizzle-orm';
import {
  boolean,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgEnum,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { users, workspaces } from './accounts.ts';
import { instant } from './columns.ts';

/** Worst first, which is how they sort. Being stale depends on the time, so it is not stored. */
export const siteState = pgEnum('site_state', [
  'critical',
  'warning',
  'maintenance',
  'new',
  'healthy',
  'paused',
]);

const list = () => text().array().notNull().default([]);

export const sites = pgTable(
  'sites',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    origin: text().notNull(),
    /** The host in its own letters, and the port if it has one. */
    name: text().notNull(),
    intervalSeconds: integer().notNull().default(300),
    pagesPerDay: integer().notNull().default(288),
    intent: text().$type<'open' | 'closed'>().notNull().default('open'),
    primary: text('primary_crawlers').array().notNull().default(['Googlebot', 'Bingbot']),
    opensAt: instant(),
    pinned: list(),
    keepBlocked: list(),
    tags: list(),
    aiPolicy: jsonb().$type<AiPolicy>(),
    /** Secret: sent to the site and its twin, and never shown again or logged. */
    headers: jsonb().$type<Record<string, string>>().notNull().default({}),
    askAsCrawler: boolean().notNull().default(false),
    /** The origin that the site has moved to, or will. */
    movedTo: text(),
    paused: boolean().notNull().default(false),
    snoozedUntil: instant(),
    /** Its own maintenance windows, in their usual words. One that is over stays until the next edit of them. */
    windows: list(),
    /** Of these and its tags', the occurrence that is under way or else the next. See sites/windows.ts. */
    windowFrom: instant(),
    windowUntil: instant(),
    /** The occurrences that somebody last ended early. */
    skippedWindows: jsonb().$type<Period[]>().notNull().default([]),
    createdAt: instant().notNull().defaultNow(),

    state: siteState().notNull().default('new'),
    /** The www, apex or https origin that the home page redirects to. It is judged in place of `origin`. */
    twin: text(),
    /** When its redirects to `movedTo` were first seen. */
    moveBegunAt: instant(),
    /** It was added as the new address of another site, and is paused until that move begins. */
    awaitsMove: boolean().notNull().default(false),
    /** The last answer of any kind. */
    latestVersion: integer(),
    /** The last confirmed answer that told the rules. */
    currentVersion: integer(),
    /** The same, except that while a broad incident is open it stays the one from before. */
    baselineVersion: integer(),
    /** The crawlers for which the current file contradicts the AI policy, whether or not an incident says so. */
    breaches: list(),
    /** What the current file says to AI crawlers, beyond its access table. */
    aiStance: jsonb().$type<AiStance>(),
    memory: jsonb().$type<Memory>(),
  },
  (table) => [
    uniqueIndex().on(table.workspaceId, table.origin),
    index().on(table.workspaceId, table.state, table.name, table.id),
    index().on(table.workspaceId, table.createdAt, table.id),
    index('sites_judged_origin_index').on(table.workspaceId, sql`coalesce(twin, origin)`),
    index()
      .on(table.workspaceId, table.movedTo)
      .where(sql`moved_to is not null`),
    index('sites_search_index').using('gin', table.name.op('gin_trgm_ops')).with({ fastupdate: 'off' }),
    index('sites_tags_index').using('gin', table.tags).with({ fastupdate: 'off' }),
    index()
      .on(table.snoozedUntil)
      .where(sql`snoozed_until is not null`),
    index()
      .on(table.windowUntil)
      .where(sql`window_until is not null`),
  ],
);

/** A maintenance window for whichever sites have a tag. */
export const tagWindows = pgTable(
  'tag_windows',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    tag: text().notNull(),
    words: text().notNull(),
    /** A mail address. */
    bookedBy: text().notNull(),
  },
  (table) => [index().on(table.workspaceId)],
);

const siteId = () =>
  uuid()
    .notNull()
    .references(() => sites.id, { onDelete: 'cascade' });

/** All that an unchanged check reads or writes, kept narrow because it is rewritten all the time. */
export const schedule = pgTable(
  'schedule',
  {
    siteId: siteId().primaryKey(),
    /** Moves on only when a check is stored, so a late one shows. Null while the site is paused. */
    dueAt: instant().defaultNow(),
    /** When its pages are to be read, which has the site claimed before `dueAt`. */
    pagesDueAt: instant(),
    /** Whoever holds the ticket may store a check. It passes to another when the lease runs out. */
    ticket: uuid(),
    leasedUntil: instant(),
    answerKey: text(),
    /** True if the same answer again would change nothing. */
    settled: boolean().notNull().default(false),
    /** When something that is planned falls due, which ends `settled`. */
    judgeAt: instant(),
    /** Rises when a person or a sitemap changes what a check is judged by. */
    revision: integer().notNull().default(0),
    checkedAt: instant(),
    /** Whether the last check reached a server at all. */
    contact: boolean(),
    /** The last check that did. */
    answeredAt: instant(),
  },
  (table) => [
    index().on(table.dueAt),
    index().on(table.pagesDueAt),
    index()
      .on(table.judgeAt)
      .where(sql`judge_at is not null`),
  ],
);

/** The newest version of a site that each user has looked at. */
export const siteViews = pgTable(
  'site_views',
  {
    siteId: siteId(),
    userId: text()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    version: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.siteId, table.userId] })],
);

/** What is wrong with a site today, and is no incident. Each check that changes them stores them all. */
export const findings = pgTable(
  'findings',
  {
    id: uuid().primaryKey().defaultRandom(),
    siteId: siteId(),
    /** These two are the site's, so that one index gives the list its order. */
    workspaceId: text().notNull(),
    siteName: text().notNull(),
    code: text().notNull(),
    /** The severity, as it sorts: 0 is critical, 1 a warning and 2 a notice. */
    rank: integer().notNull(),
    line: integer(),
    message: text().notNull(),
    count: integer().notNull().default(1),
    lines: integer().array().notNull().default([]),
    others: jsonb().$type<SiteFinding['others']>().notNull().default([]),
    urls: integer().notNull().default(0),
    traffic: doublePrecision().notNull().default(0),
    foundAt: instant().notNull(),
    dismissed: boolean().notNull().default(false),
    /** As it is, and as it was when it was dismissed. The next audit fills in one that is not known. */
    extent: jsonb().$type<Extent>(),
    dismissedExtent: jsonb().$type<Extent>(),
  },
  (table) => [
    uniqueIndex().on(table.siteId, table.code),
    index('findings_list_index').on(
      table.workspaceId,
      table.dismissed,
      table.rank,
      table.code,
      table.siteName,
      table.id,
    ),
    index('findings_cost_index').on(
      table.workspaceId,
      table.dismissed,
      table.rank,
      sql`(-traffic)`,
      sql`(-urls)`,
      table.code,
      table.siteName,
      table.id,
    ),
  ],
);
