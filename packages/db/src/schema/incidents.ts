import type {
  IncidentKind,
  IncidentMemory,
  IncidentSeverity,
  IncidentState,
  LogAction,
  Report,
} from '@robotswatch/incidents';
import { sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  index,
  integer,
  jsonb,
  pgTable,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { instant } from './columns.ts';
import { sites } from './sites.ts';

/** Lists of incidents are in this order, so that one which turns critical moves up. */
export const latestNewsAt = sql`greatest(opened_at, worsened_at)`;

export const incidents = pgTable(
  'incidents',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text().notNull(),
    siteId: uuid()
      .notNull()
      .references(() => sites.id, { onDelete: 'cascade' }),
    kind: text().$type<IncidentKind>().notNull(),
    severity: text().$type<IncidentSeverity>().notNull(),
    state: text().$type<IncidentState>().notNull(),
    memory: jsonb().$type<IncidentMemory>().notNull(),
    report: jsonb().$type<Report>().notNull(),
    /** The version of its last alert; null if it is about a page. */
    version: integer(),
    /** The site's baseline when it opened, which a fix may go back to. */
    baselineVersion: integer(),
    /** The latest opening. The log has the earlier ones. */
    openedAt: instant().notNull(),
    /** When it last gained a harm, or turned critical. */
    worsenedAt: instant(),
    endedAt: instant(),
    acknowledgedAt: instant(),
    remindAt: instant(),
    /** It had news during a snooze, which is told when that ends. */
    heldBySnooze: boolean('untold').notNull().default(false),
    /** How many times it has had news. */
    alerts: integer().notNull().default(1),
  },
  (table) => [
    uniqueIndex('incidents_open_index')
      .on(table.siteId, table.kind)
      .where(sql`state = 'open'`),
    index().on(table.siteId, table.openedAt, table.id),
    index('incidents_latest_index').on(table.workspaceId, latestNewsAt, table.id),
    index('incidents_state_latest_index').on(table.workspaceId, table.state, latestNewsAt, table.id),
    index()
      .on(table.remindAt)
      .where(sql`remind_at is not null`),
  ],
);

/** Who did what to a site and its incidents. */
export const logEntries = pgTable(
  'log_entries',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    siteId: uuid()
      .notNull()
      .references(() => sites.id, { onDelete: 'cascade' }),
    incidentId: uuid().references(() => incidents.id, { onDelete: 'cascade' }),
    at: instant().notNull(),
    action: text().$type<LogAction>().notNull(),
    /** The incident's from then on, if this set it. */
    severity: text().$type<IncidentSeverity>(),
    /** The site's from then on, if this edit changed it. */
    intent: text().$type<'open' | 'closed'>(),
    /** A mail address; null for robotswatch itself. */
    actor: text(),
    /** Prose. For `snoozed`, the end in ISO 8601, and for `maintenance` the start. */
    detail: text(),
  },
  (table) => [index().on(table.siteId, table.id), index().on(table.incidentId)],
);
