import * as store from '@robotswatch/db';
import { z } from 'zod';
import { label } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { enforceLimits, keyLimits } from '../rate-limits.ts';
import { found, Refusal } from '../refusal.ts';

const key = z.object({
  id: z.uuid(),
  name: z.string(),
  email: z.string().describe('Of the user it acts as.'),
  role: z
    .enum(store.KEY_ROLES)
    .describe(
      "The key acts with the lower of this role and its user's role. With `logs` it can only send access logs.",
    ),
  start: z.string(),
  createdAt: z.date(),
  lastUsedAt: z.date().nullable().describe('To the minute.'),
});

/** An owner manages everybody's keys, and anyone else only their own. */
const keyUserFilter = ({ role, user }: ScopedContext): string | undefined =>
  role === 'owner' ? undefined : user.id;

export const listKeys = operation({
  summary: "List your API keys in this workspace, or as an owner everybody's",
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object(optionalPaging),
  output: pageOf(key),
  handle: async (context, input) =>
    pagedInMemory(
      input,
      await store.listKeys(context.db, store.workspaceOf(context.scope), keyUserFilter(context)),
    ),
});

export const addKey = operation({
  summary: 'Create an API key for this workspace',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({
    name: label,
    role: z.enum(store.KEY_ROLES).optional().describe('By default, your own role.'),
  }),
  output: key.extend({ key: z.string().describe('It is never shown again.') }),
  async handle({ db, scope, user, role: own }, { name, role = own }) {
    if (!store.atLeast(own, store.actsAs(role)))
      throw new Refusal('forbidden', `A key cannot do more than you, and your role is ${own}.`);
    const added = await store.addKey(db, store.workspaceOf(scope), { userId: user.id, name, role });
    return { ...added, email: user.email };
  },
});

export const revokeKey = operation({
  summary: 'Revoke an API key',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle(context, { id }) {
    found(
      await store.removeKey(context.db, store.workspaceOf(context.scope), id, keyUserFilter(context)),
      'key',
    );
  },
});

/** The caller that an API key stands for. Each use counts towards the key's rate limit. */
export async function authenticateKey(db: store.Db, secret: string): Promise<store.Caller> {
  const row = await store.callerWithKey(db, secret, new Date());
  if (!row) throw new Refusal('signed-out', 'This API key is wrong, or has been revoked.');
  await enforceLimits(db, keyLimits(row.keyId), 'requests with this key');
  return row.caller;
}
