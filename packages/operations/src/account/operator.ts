import * as store from '@robotswatch/db';
import type { Db, Workspace } from '@robotswatch/db';
import { hashPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { emailAddress, newPassword } from '../fields.ts';
import { operation } from '../operation.ts';
import { forgetGuesses } from '../rate-limits.ts';
import { Refusal } from '../refusal.ts';

export const workspaceChoice = z.string().optional().describe('A name or id. By default, the first.');

async function userIdOf(db: Db, email: string): Promise<string> {
  const user = await store.findUser(db, email);
  if (!user)
    throw new Refusal('not-found', `There is no user ${email}: add one with \`robotswatch user add\`.`);
  return user.id;
}

function pick<Choice extends Workspace>(choices: Choice[], wanted: string): Choice {
  const matches = choices.filter(
    ({ id, name }) => id === wanted || name.toLowerCase() === wanted.toLowerCase(),
  );
  if (matches.length === 1) return matches[0]!;
  const problem =
    matches.length === 0 ? `No workspace is named ${wanted}` : `Several workspaces are named ${wanted}`;
  const listed = choices.map(({ id, name }) => `${JSON.stringify(name)} (${id})`).join(', ');
  throw new Refusal('invalid', `${problem}. Give the name or id of one of: ${listed || 'none yet'}.`);
}

/** The id of the workspace with that name or id, or of the first. */
export async function chooseWorkspace(db: Db, wanted?: string): Promise<string> {
  return wanted === undefined ? store.firstWorkspace(db) : pick(await store.allWorkspaces(db), wanted).id;
}

export const addUser = operation({
  summary: 'Add a user',
  description: 'The first user is the owner whatever `role` says, and gets an email channel.',
  role: 'operator',
  input: z.object({
    email: emailAddress,
    password: newPassword,
    role: z.enum(store.ROLES).default('editor'),
    workspace: workspaceChoice,
  }),
  output: z.object({ workspaceId: z.string(), role: z.enum(store.ROLES) }),
  async handle({ db }, { email, password, role, workspace }) {
    const user = { email, passwordHash: await hashPassword(password) };
    const first = await store.addFirstOwner(db, user);
    if (first) return { ...first, role: 'owner' as const };
    const workspaceId = await chooseWorkspace(db, workspace);
    if (!(await store.addUser(db, workspaceId, { ...user, role, tags: null, emailVerified: true })))
      throw new Refusal('conflict', `There is a user ${email} already.`);
    return { workspaceId, role };
  },
});

export const setUserPassword = operation({
  summary: "Set a user's password, and sign them out everywhere",
  role: 'operator',
  input: z.object({ email: emailAddress, password: newPassword }),
  output: null,
  async handle({ db }, { email, password }) {
    const userId = await userIdOf(db, email);
    await store.setPassword(db, userId, await hashPassword(password));
    await store.reclaimUser(db, userId);
    await forgetGuesses(db, email);
  },
});

export const addUserKey = operation({
  summary: "Create an API key for a user, with the user's role or a lower one",
  role: 'operator',
  input: z.object({
    email: emailAddress,
    name: z.string(),
    role: z.enum(store.KEY_ROLES).optional(),
    workspace: workspaceChoice,
  }),
  output: z.object({ key: z.string() }),
  async handle({ db }, { email, name, role, workspace }) {
    const userId = await userIdOf(db, email);
    const joined = await store.workspacesOf(db, userId);
    const chosen = workspace === undefined ? joined[0] : pick(joined, workspace);
    if (!chosen) throw new Refusal('conflict', `${email} is a member of no workspace.`);
    if (role && !store.atLeast(chosen.role, store.actsAs(role)))
      throw new Refusal('forbidden', `${email} has the role ${chosen.role}, and a key cannot have more.`);
    return store.addKey(db, chosen.id, { userId, name, role: role ?? chosen.role });
  },
});
