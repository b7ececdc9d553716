import { COUNT_CAP, isLimited, listChannels, readAttention, ROLES, workspaceOf } from '@robotswatch/db';
import { z } from 'zod';
import { channel, showChannel } from '../channels/channel.ts';
import { operation } from '../operation.ts';
import { limitOutput } from './limit.ts';

export const getMe = operation({
  summary: 'Say who is calling, in which workspace and with which role',
  role: 'viewer',
  scoped: true,
  input: z.object({}),
  output: z.object({
    user: z.object({ id: z.string(), email: z.string(), admin: z.boolean() }),
    workspace: z.object({ id: z.string(), name: z.string() }),
    role: z.enum(ROLES),
    tags: limitOutput,
    mailConfigured: z
      .boolean()
      .describe('False if mail is kept and not sent, because no SMTP server is set.'),
  }),
  async handle({ user, scope, workspaceName, role, settings }) {
    const workspace = { id: workspaceOf(scope), name: workspaceName };
    const tags = isLimited(scope) ? scope.tags : null;
    return { user, workspace, role, tags, mailConfigured: settings.mailConfigured };
  },
});

export const getAttention = operation({
  summary: 'Say what needs attention in the workspace',
  description: `Each count stops at ${COUNT_CAP}.`,
  role: 'viewer',
  scoped: true,
  input: z.object({}),
  output: z.object({
    offlineSince: z
      .date()
      .nullable()
      .describe('Set while nothing can be reached: every site is down, or the monitor has no network.'),
    staleSites: z.int(),
    openIncidents: z.int(),
    failedDeliveries: z
      .int()
      .describe('Of the last seven days, except for channels that are off or unsubscribed.'),
    failingChannels: z
      .array(channel.pick({ id: true, name: true, lastError: true, lastErrorAt: true }))
      .describe('Those that are on and whose last attempt failed, or that are gone.'),
  }),
  async handle(context) {
    const { db, scope } = context;
    const [counts, rows] = await Promise.all([
      readAttention(db, scope, new Date()),
      isLimited(scope) ? [] : listChannels(db, scope),
    ]);
    const channels = rows.map((row) => showChannel({ ...context, workspaceId: workspaceOf(scope) }, row));
    return {
      ...counts,
      failingChannels: channels.filter(({ health }) => health === 'failing' || health === 'gone'),
    };
  },
});
