// better-auth reads and writes users, sessions, accounts and verifications, and so sets their columns.
import { sql } from 'drizzle-orm';
import {
  boolean,
  check,
  foreignKey,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { KeyRole, Role } from '../accounts/caller.ts';
import { instant } from './columns.ts';

const stamps = () => ({
  createdAt: instant().notNull().defaultNow(),
  updatedAt: instant().notNull().defaultNow(),
});
const userId = () =>
  text()
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' });

export const users = pgTable('users', {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
  /** False if only a workspace's owner vouches for the address, by a link that was never mailed. */
  emailVerified: boolean().notNull().default(false),
  image: text(),
  /** The installation's first owner. */
  admin: boolean().notNull().default(false),
  ...stamps(),
});

export const sessions = pgTable(
  'sessions',
  {
    id: text().primaryKey(),
    userId: userId(),
    token: text().notNull().unique(),
    expiresAt: instant().notNull(),
    ipAddress: text(),
    userAgent: text(),
    /** The workspace that this session last switched to. */
    workspaceId: text(),
    ...stamps(),
  },
  (table) => [index().on(table.userId)],
);

export const accounts = pgTable(
  'accounts',
  {
    id: text().primaryKey(),
    userId: userId(),
    accountId: text().notNull(),
    providerId: text().notNull(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: instant(),
    refreshTokenExpiresAt: instant(),
    scope: text(),
    password: text(),
    ...stamps(),
  },
  (table) => [index().on(table.userId)],
);

export const verifications = pgTable(
  'verifications',
  {
    id: text().primaryKey(),
    identifier: text().notNull(),
    value: text().notNull(),
    expiresAt: instant().notNull(),
    ...stamps(),
  },
  (table) => [index().on(table.identifier)],
);

export const workspaces = pgTable('workspaces', {
  id: text().primaryKey(),
  name: text().notNull(),
  createdAt: instant().notNull().defaultNow(),
});

export const members = pgTable(
  'members',
  {
    /** Of this membership, for what ends with it but is not removed with it. */
    id: uuid().notNull().defaultRandom(),
    workspaceId: text()
      .notNull()
      .references(() => workspaces.id, { onDelete: 'cascade' }),
    userId: userId(),
    role: text().$type<Role>().notNull(),
    /** Limits a viewer to the sites with one of these. Null is no limit. */
    tags: text().array(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [
    primaryKey({ columns: [table.workspaceId, table.userId] }),
    index().on(table.userId),
    check('members_tags_check', sql`tags is null or role = 'viewer'`),
  ],
);

export const invitations = pgTable(
  'invitations',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text().notNull(),
    inviterId: text().notNull(),
    email: text().notNull(),
    role: text().$type<Role>().notNull(),
    tags: text().array(),
    tokenHash: text().notNull().unique(),
    /** True if the link went to the address, and the inviter never saw it. */
    mailed: boolean().notNull().default(false),
    createdAt: instant().notNull().defaultNow(),
    expiresAt: instant().notNull(),
  },
  (table) => [
    uniqueIndex().on(table.workspaceId, table.email),
    foreignKey({
      name: 'invitations_member_fk',
      columns: [table.workspaceId, table.inviterId],
      foreignColumns: [members.workspaceId, members.userId],
    }).onDelete('cascade'),
  ],
);

/** A key belongs to a membership, and ends with it. */
export const apiKeys = pgTable(
  'api_keys',
  {
    id: uuid().primaryKey().defaultRandom(),
    workspaceId: text().notNull(),
    userId: text().notNull(),
    name: text().notNull(),
    /** It acts with the lesser of this and its user's role. */
    role: text().$type<KeyRole>().notNull(),
    /** The first few characters, to tell keys apart. */
    start: text().notNull(),
    tokenHash: text().notNull().unique(),
    createdAt: instant().notNull().defaultNow(),
    lastUsedAt: instant(),
  },
  (table) => [
    index().on(table.workspaceId, table.userId),
    foreignKey({
      name: 'api_keys_member_fk',
      columns: [table.workspaceId, table.userId],
      foreignColumns: [members.workspaceId, members.userId],
    }).onDelete('cascade'),
  ],
);

/** Attempts counted in fixed windows, shared by every web process. */
export const rateLimits = pgTable('rate_limits', {
  key: text().primaryKey(),
  count: integer().notNull(),
  endsAt: instant().notNull(),
});
