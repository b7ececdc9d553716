import type { Cadence } from '@robotswatch/incidents';
import { boolean, index, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { workspaces } from './accounts.ts';
import { channels } from './channels.ts';
import { bytea, instant } from './columns.ts';
import { sites } from './sites.ts';

/** Who made something, and the memberships that it ends with. */
export interface Maker {
  /** Null if that is not known. `memberIds` is then everybody who could have made it. */
  email: string | null;
  memberIds: string[];
}

/** A report that is shared: by a link, by a channel, or both. */
export const reports = pgTable(
  'reports',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    /** With neither a site nor a tag, it covers the whole workspace. */
    siteId: uuid().references(() => sites.id, { onDelete: 'cascade' }),
    tag: text(),
    /** By default, the name of what it covers. */
    title: text(),
    note: text(),
    /** Either one fixed period, or else the last whole week or month. */
    periodFrom: instant(),
    periodTo: instant(),
    every: text().$type<Cadence>(),
    channelId: uuid().references(() => channels.id, { onDelete: 'set null' }),
    /** The channel's tags covered its site or tag when it was shared, so it stops when they no longer do. */
    routed: boolean().notNull().default(false),
    /** When it is next sent. */
    dueAt: instant(),
    /** The secret in its link. It is kept as it is, since each message holds the link. Null once revoked. */
    token: text().unique(),
    maker: jsonb().$type<Maker>().notNull(),
    /** Differs from `maker` if somebody else has renewed the link of a schedule. */
    linkMaker: jsonb().$type<Maker>().notNull(),
    createdAt: instant().notNull(),
  },
  (table) => [index().on(table.workspaceId), index().on(table.siteId), index().on(table.dueAt)],
);

/** Whose name and logo a workspace's reports bear. */
export const brands = pgTable('brands', {
  workspaceId: text()
    .primaryKey()
    .references(() => workspaces.id, { onDelete: 'cascade' }),
  name: text(),
  logo: bytea(),
  /** Read from its bytes. */
  logoInfo: jsonb().$type<{ type: string; width: number; height: number }>(),
});

/** The times in which no site was being checked, because the service was stopped or may have been offline. */
export const gaps = pgTable('gaps', {
  startedAt: instant().primaryKey(),
  endedAt: instant().notNull(),
});
