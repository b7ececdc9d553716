import type { DeliveryState, Entry, Message, Withdrawal } from '@robotswatch/incidents';
import { sql } from 'drizzle-orm';
import { bigint, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { workspaces } from './accounts.ts';
import { instant } from './columns.ts';
import { incidents } from './incidents.ts';

/** Secret, but for an address: never shown again, and never logged. */
export type Destination =
  | { type: 'email'; address: string }
  | { type: 'slack' | 'discord' | 'teams'; url: string }
  | { type: 'webhook'; url: string; secret: string };

export const channels = pgTable(
  'channels',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    name: text().notNull(),
    destination: jsonb().$type<Destination>().notNull(),
    /** When the destination was last changed, if ever. */
    destinationAt: instant(),
    /** It serves sites with any of these tags, or every site if there are none. */
    tags: text().array().notNull().default([]),
    /** At `notice` it also gets the daily digest. */
    leastSeverity: text().$type<'notice' | 'warning' | 'critical'>().notNull().default('notice'),
    /** Set if it gets each change of effect at once: since when. */
    everyChangeSince: instant(),
    /** `gone` follows an HTTP 410 from a webhook. */
    state: text().$type<'active' | 'off' | 'unsubscribed' | 'gone'>().notNull().default('active'),
    unsubscribeToken: uuid().notNull().unique().defaultRandom(),
    createdAt: instant().notNull().defaultNow(),
    /** The next digest covers changes from here on, and goes a day later. */
    digestFrom: instant().notNull().defaultNow(),
    /** For sites that were snoozed at an earlier digest: from when their changes are owed. */
    digestOwed: jsonb().$type<Record<string, string>>().notNull().default({}),
    lastSentAt: instant(),
    /** Cleared by the next success. */
    lastError: text(),
    lastErrorAt: instant(),
    /** One worker at a time sends to a channel, which keeps its messages in order. */
    ticket: uuid(),
    leasedUntil: instant(),
  },
  (table) => [index().on(table.workspaceId)],
);

export const deliveries = pgTable(
  'deliveries',
  {
    /** The same on every attempt: the Message-ID or webhook-id. */
    id: uuid().primaryKey().defaultRandom(),
    position: bigint({ mode: 'number' }).notNull().generatedByDefaultAsIdentity(),
    workspaceId: text().notNull(),
    channelId: uuid()
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    message: jsonb().$type<Message>().notNull(),
    state: text().$type<DeliveryState>().notNull().default('pending'),
    /** For mail, where its last attempt went. */
    address: text(),
    attempts: integer().notNull().default(0),
    error: text(),
    createdAt: instant().notNull(),
    /** When it was first due, or last retried by hand. */
    queuedAt: instant().notNull(),
    dueAt: instant().notNull(),
    sentAt: instant(),
  },
  (table) => [
    index().on(table.workspaceId, table.position),
    index().on(table.workspaceId, table.state, table.position),
    index().on(table.channelId, table.position),
    index('deliveries_pending_index')
      .on(table.channelId, table.position)
      .where(sql`state = 'pending'`),
  ],
);

/** What a delivery says about one incident. */
export const alerts = pgTable(
  'alerts',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    deliveryId: uuid()
      .notNull()
      .references(() => deliveries.id, { onDelete: 'cascade' }),
    incidentId: uuid()
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    entry: jsonb().$type<Entry>().notNull(),
    /** Why it was taken out of its delivery, if it was. */
    withdrawn: text().$type<Withdrawal>(),
  },
  (table) => [index().on(table.deliveryId), index().on(table.incidentId)],
);
