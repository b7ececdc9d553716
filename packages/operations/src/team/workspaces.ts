import * as store from '@robotswatch/db';
import { z } from 'zod';
import { label } from '../fields.ts';
import { operation, type Context } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { found, invalid, Refusal } from '../refusal.ts';

/** Refuses to leave the first owner without a workspace of their own, as nobody could then take a backup. */
export async function protectFirstOwner({ db, user, workspaceId }: Context): Promise<void> {
  if (!user.admin) return;
  const joined = await store.workspacesOf(db, user.id);
  if (!joined.some(({ id, role }) => id !== workspaceId && role === 'owner'))
    throw new Refusal(
      'conflict',
      "The installation's first owner must own a workspace. Create another first.",
    );
}

const workspace = z.object({ id: z.string(), name: z.string(), role: z.enum(store.ROLES) });

const namesake = (
  joined: store.Workspace[],
  { id, name }: { id?: string; name: string },
): store.Workspace | undefined =>
  joined.find((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());

/** Runs `write`, unless another of the user's workspaces has the name. */
function withNameFree<Result>(
  { db, user }: Context,
  wanted: { id?: string; name: string },
  write: (tx: store.Db) => Promise<Result>,
): Promise<Result> {
  return store.withUserLocked(db, user.id, async (tx) => {
    const other = namesake(await store.workspacesOf(tx, user.id), wanted);
    if (other)
      throw new Refusal('conflict', `You have a workspace named ${other.name} already.`, {
        existingId: other.id,
      });
    return write(tx);
  });
}

export const listWorkspaces = operation({
  summary: 'List your workspaces. A key sees only its own',
  role: 'viewer',
  scoped: true,
  input: z.object(optionalPaging),
  output: pageOf(
    workspace.extend({
      title: z
        .string()
        .describe(
          "Its name, and if another of yours has that name, an owner's address or the tags that you are limited to.",
        ),
    }),
  ),
  async handle({ db, user, scope, sessionId }, input) {
    const joined = (await store.workspacesOf(db, user.id)).filter(
      ({ id }) => sessionId !== null || id === store.workspaceOf(scope),
    );
    // An invitation, or somebody else's renaming, can still bring two of one name together.
    const titled = joined.map((row) => ({
      ...row,
      title: namesake(joined, row) ? `${row.name} (${row.tags?.join(', ') ?? row.owner})` : row.name,
    }));
    return pagedInMemory(input, titled);
  },
});

export const addWorkspace = operation({
  summary: 'Create a workspace, which you own, with an email channel for your address',
  role: 'owner',
  input: z.object({ name: label }),
  output: workspace,
  handle: async (context, { name }) => ({
    ...(await withNameFree(context, { name }, (tx) => store.addWorkspace(tx, context.user, name))),
    role: 'owner' as const,
  }),
});

export const switchWorkspace = operation({
  summary: 'Move a signed-in browser to another of your workspaces',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.string() }),
  output: null,
  async handle({ db, user, sessionId }, { id }) {
    found(
      (await store.workspacesOf(db, user.id)).some((joined) => joined.id === id),
      'workspace',
    );
    if (sessionId === null)
      throw new Refusal('forbidden', 'A key belongs to one workspace. Create one in the other.');
    await store.switchSession(db, { id: sessionId }, id);
  },
});

export const renameWorkspace = operation({
  summary: 'Rename this workspace',
  role: 'owner',
  input: z.object({ name: label }),
  output: workspace,
  async handle(context, { name }) {
    const { workspaceId, role } = context;
    await withNameFree(context, { id: workspaceId, name }, (tx) =>
      store.renameWorkspace(tx, workspaceId, name),
    );
    return { id: workspaceId, name, role };
  },
});

export const removeWorkspace = operation({
  summary: 'Remove this workspace, with its sites, history, channels and keys',
  role: 'owner',
  input: z.object({ name: label.describe('Its name, to confirm.') }),
  output: null,
  async handle(context, { name }) {
    const { db, user, workspaceId, workspaceName } = context;
    if (name !== workspaceName) throw invalid('name', "That is not this workspace's name.");
    if (!user.admin && (await store.listMembers(db, workspaceId)).some(({ admin }) => admin))
      throw new Refusal(
        'forbidden',
        "The installation's first owner is a member, so only they can remove it.",
      );
    if ((await store.workspacesOf(db, user.id)).length === 1)
      throw new Refusal('conflict', 'This is your only workspace. Create another first.');
    await protectFirstOwner(context);
    if ((await store.countPagerAlerts(db, workspaceId)) > 0)
      throw new Refusal(
        'conflict',
        'This workspace has alerts open on PagerDuty, and removing it would leave them open. Remove its PagerDuty channels, and try again once PagerDuty has been told.',
      );
    await store.removeWorkspace(db, workspaceId);
  },
});
