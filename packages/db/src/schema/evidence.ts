import type {
  Certificate,
  CrawlerView,
  DatedTally,
  Departure,
  DomainHost,
  Doubt,
  ListSummary,
  LogEvidence,
  OtherHost,
  Pace,
  Page,
  Plan,
  SitemapPass,
  SitemapReading,
  TwinFile,
} from '@robotswatch/incidents';
import type { UrlList } from '@robotswatch/robots';
import { bigint, index, integer, json, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './columns.ts';
import { sites } from './sites.ts';

const list = () => text().array().notNull().default([]);

const siteId = () =>
  uuid()
    .notNull()
    .references(() => sites.id, { onDelete: 'cascade' });

/** What has been observed of a site beside its robots.txt. The incidents package describes each field. */
export const evidence = pgTable(
  'evidence',
  {
    siteId: siteId().primaryKey(),

    // Only the check that holds the site's lease writes these.
    assets: list(),
    shareImages: list(),
    icons: list(),
    hosts: jsonb().$type<OtherHost[]>().notNull().default([]),
    domainHosts: jsonb().$type<DomainHost[]>().notNull().default([]),
    crawlerViews: jsonb().$type<CrawlerView[]>().notNull().default([]),
    incompleteChains: list(),
    certificate: jsonb().$type<Certificate>(),
    twinFiles: jsonb().$type<TwinFile[]>().notNull().default([]),
    twinFilesAt: instant(),
    maintenanceUntil: bigint({ mode: 'number' }),
    pace: jsonb().$type<Pace>(),
    doubts: jsonb().$type<Doubt[]>().notNull().default([]),
    pagesAt: instant(),
    plan: jsonb().$type<Plan>(),
    tallies: jsonb().$type<DatedTally[]>().notNull().default([]),
    /** Those of the current file. */
    sitemapLines: list(),

    // A reading of the sitemaps writes these. The long lists are JSON text, which passes to a thread unparsed.
    /** Null until robots.txt has been read, and while the site is paused. */
    sitemapsDueAt: instant(),
    sitemapPaths: json().$type<string[]>().notNull().default([]),
    sitemapCount: integer().notNull().default(0),
    sitemapImages: list(),
    remembered: json().$type<Departure[]>().notNull().default([]),
    /** One that a reading could not finish. */
    sitemapPass: jsonb().$type<SitemapPass>(),
    sitemaps: jsonb().$type<SitemapReading>(),
    sitemapsAt: instant(),

    list: jsonb().$type<UrlList>(),
    listSummary: jsonb().$type<ListSummary>(),

    logs: jsonb().$type<LogEvidence>(),
  },
  (table) => [index().on(table.sitemapsDueAt)],
);

/** The last reading of each known page that has been read. */
export const pages = pgTable(
  'pages',
  {
    siteId: siteId(),
    /** The MD5 of the path, which can be too long for an index. */
    key: uuid().notNull(),
    path: text().notNull(),
    readAt: instant().notNull(),
    /** Null for a plain page. */
    detail: jsonb().$type<Omit<Page, 'path' | 'at'>>(),
  },
  (table) => [primaryKey({ columns: [table.siteId, table.key] })],
);
