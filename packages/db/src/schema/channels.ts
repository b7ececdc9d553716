import type { Destination } from '@robotswatch/channels/table';
import type { DeliveryState, Entry, IncidentSeverity, Message, Withdrawal } from '@robotswatch/incidents';
import { sql } from 'drizzle-orm';
import {
  bigint,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import { workspaces } from './accounts.ts';
import { instant } from './columns.ts';
import { incidents } from './incidents.ts';

export const channels = pgTable(
  'channels',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    name: text().notNull(),
    /** Holds secrets, which are never shown again or logged. A removed channel keeps only the type. */
    destination: jsonb().$type<Destination>().notNull(),
    /** When the destination was last changed, if ever. */
    destinationAt: instant(),
    /** It serves sites with any of these tags, or every site if there are none. */
    tags: text().array().notNull().default([]),
    /** At `notice` it also gets the daily digest. */
    leastSeverity: text().$type<'notice' | 'warning' | 'critical'>().notNull().default('notice'),
    /** Set if it gets each change of effect at once: since when. */
    everyChangeSince: instant(),
    /** Set if it hears of a critical only when nobody has acknowledged it in this time. */
    escalateAfterMinutes: integer(),
    /** `gone` follows an HTTP 410 from a webhook. */
    state: text().$type<'active' | 'off' | 'unsubscribed' | 'gone'>().notNull().default('active'),
    unsubscribeToken: uuid().notNull().unique().defaultRandom(),
    createdAt: instant().notNull().defaultNow(),
    /** A removed channel is off, and stays only to name its deliveries. */
    removedAt: instant(),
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
    /** For a pager's follow-up, until it is sent or given up: where its alert was opened. Holds secrets. */
    destination: jsonb().$type<Destination>(),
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
      .on(table.channelId, table.dueAt, table.position)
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

/** A channel that waits to see whether anyone acknowledges a critical incident. */
export const escalations = pgTable(
  'escalations',
  {
    channelId: uuid()
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    incidentId: uuid()
      .notNull()
      .references(() => incidents.id, { onDelete: 'cascade' }),
    since: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.channelId, table.incidentId] }), index().on(table.incidentId)],
);

/** An alert that may be open on a pager. */
export const pagerAlerts = pgTable(
  'pager_alerts',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    channelId: uuid()
      .notNull()
      .references(() => channels.id, { onDelete: 'cascade' }),
    /** No foreign key, since the alert must be resolved after its site has been removed. */
    incidentId: uuid().notNull(),
    severity: text().$type<IncidentSeverity>().notNull(),
    /** Only the key that opened an alert can resolve it, and the channel's may change. Holds secrets. */
    destination: jsonb().$type<Destination>().notNull(),
    /** What opened it. */
    entry: jsonb().$type<Entry>().notNull(),
    /** The incident's acknowledgement that the pager was last told of. */
    acknowledgedAt: instant(),
  },
  (table) => [
    uniqueIndex('pager_alerts_index').on(
      table.incidentId,
      table.channelId,
      table.severity,
      table.destination,
    ),
  ],
);
