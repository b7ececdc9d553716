import * as store from '@robotswatch/db';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { found } from '../refusal.ts';

const session = z.object({
  id: z.string(),
  current: z.boolean(),
  ipAddress: z.string().nullable(),
  userAgent: z.string().nullable(),
  createdAt: z.date(),
  expiresAt: z.date(),
});

export const listSessions = operation({
  summary: 'List the browsers in which you are signed in',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object(optionalPaging),
  output: pageOf(session),
  async handle({ db, user, sessionId }, input) {
    const rows = await store.listSessions(db, user.id);
    return pagedInMemory(
      input,
      rows.map((row) => ({ ...row, current: row.id === sessionId })),
    );
  },
});

export const revokeSession = operation({
  summary: 'Sign one of your browsers out',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({ id: z.string() }),
  output: null,
  async handle({ db, user }, { id }) {
    found(await store.removeSession(db, user.id, id), 'session');
  },
});
