import * as store from '@robotswatch/db';
import { z } from 'zod';
import { targetOf } from '../channels/destination.ts';
import { operation, type Context } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { found, invalid, Refusal } from '../refusal.ts';
import { tagKey } from '../sites/setting-values.ts';
import { grantOf, limitInput, limitOutput } from './limit.ts';
import { protectFirstOwner } from './workspaces.ts';

const member = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(store.ROLES),
  tags: limitOutput,
  admin: z.boolean().describe("True for the installation's first owner."),
  createdAt: z.date(),
  getsMail: z.boolean().describe('Whether a channel that is on mails their address.'),
  getsOtherMail: z
    .boolean()
    .describe('Whether such a channel covers more than the tags that they are limited to.'),
});

/** With null, removes the member. Returns their address. */
async function change(context: Context, id: string, edit: Partial<store.Grant> | null): Promise<string> {
  const { db, workspaceId, user } = context;
  const { admin, email, role, tags } = found(
    (await store.listMembers(db, workspaceId)).find((row) => row.id === id),
    'member',
  );
  if (admin && !user.admin)
    throw new Refusal('forbidden', "Only the installation's first owner can change their own membership.");
  if (edit && edit.role === undefined && edit.tags === undefined)
    throw invalid('role', 'Give a role, or tags.');
  const grant = edit && grantOf(edit.role ?? role, edit.tags, tags);
  if (admin && grant?.role !== 'owner') await protectFirstOwner(context);
  if ((await store.changeMember(db, workspaceId, id, grant)) === 'last-owner')
    throw new Refusal('conflict', 'A workspace needs an owner. Make somebody else one first.');
  return email;
}

const keepChannels = z.boolean().default(false).describe('Leave on the channels that mail their address.');

const removal = z.object({
  email: z.string(),
  channelsTurnedOff: z.int(),
  reportsEnded: z.int().describe('How many shared reports lost their link, or stopped being sent.'),
});

/** Their channels are turned off and not removed, which keeps the record of who was told. */
function remove(context: Context, id: string, keep: boolean): Promise<z.output<typeof removal>> {
  return context.db.transaction(async (db) => {
    const { workspaceId } = context;
    const before = new Map((await store.listSharedReports(db, workspaceId)).map((row) => [row.id, row]));
    const email = await change({ ...context, db }, id, null);
    const ended = (await store.listSharedReports(db, workspaceId)).filter((row) => {
      const old = before.get(row.id);
      return (old?.token && !row.token) || (row.channelId && row.stopped && !old?.stopped);
    });
    const channelsTurnedOff = keep ? 0 : await store.stopMailTo(db, workspaceId, email);
    return { email, channelsTurnedOff, reportsEnded: ended.length };
  });
}

export const listMembers = operation({
  summary: "List the workspace's members",
  role: 'viewer',
  input: z.object(optionalPaging),
  output: pageOf(member),
  async handle({ db, workspaceId }, input) {
    const [members, channels] = await Promise.all([
      store.listMembers(db, workspaceId),
      store.listChannels(db, workspaceId),
    ]);
    const active = channels.filter(({ state }) => state === 'active');
    const shown = members.map((row) => {
      const own = active.filter(({ destination }) => targetOf(destination) === row.email);
      const limit = row.tags?.map(tagKey);
      const isWider = ({ tags }: store.Channel): boolean =>
        limit !== undefined && (tags.length === 0 || tags.some((tag) => !limit.includes(tagKey(tag))));
      return { ...row, getsMail: own.length > 0, getsOtherMail: own.some(isWider) };
    });
    return pagedInMemory(input, shown);
  },
});

export const updateMember = operation({
  summary: "Change a member's role, or the tags that a viewer is limited to",
  description: 'Limiting a member who saw every site ends the reports that they shared.',
  role: 'owner',
  input: z.object({ id: z.string(), role: z.enum(store.ROLES).optional(), tags: limitInput }),
  output: null,
  async handle(context, { id, ...edit }) {
    // What is left out is kept, so it must not change between reading and writing.
    await store.withWorkspaceLocked(context.db, context.workspaceId, (db) =>
      change({ ...context, db }, id, edit),
    );
  },
});

export const removeMember = operation({
  summary: 'Remove a member, with their keys and shared reports, and turn off their mail channels',
  role: 'owner',
  input: z.object({ id: z.string(), keepChannels }),
  output: removal,
  handle: (context, input) => remove(context, input.id, input.keepChannels),
});

export const leaveWorkspace = operation({
  summary: 'Leave this workspace, and turn off your mail channels in it',
  role: 'viewer',
  scoped: true,
  personal: true,
  input: z.object({ keepChannels }),
  output: null,
  async handle(context, input) {
    const workspaceId = store.workspaceOf(context.scope);
    await remove({ ...context, workspaceId }, context.user.id, input.keepChannels);
  },
});
