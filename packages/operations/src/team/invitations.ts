import * as store from '@robotswatch/db';
import { quote } from '@robotswatch/robots';
import { z } from 'zod';
import { mailLink } from '../account/mail.ts';
import { emailAddress } from '../fields.ts';
import { operation, type Context } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { sendLimits, enforceLimits } from '../rate-limits.ts';
import { found, Refusal } from '../refusal.ts';
import { grantOf, limitInput, limitOutput } from './limit.ts';

const WEEK_MS = 7 * 86_400_000;

const invitation = z.object({
  id: z.uuid(),
  email: z.string(),
  role: z.enum(store.ROLES),
  tags: limitOutput,
  createdAt: z.date(),
  expiresAt: z.date(),
});

async function mail(
  context: Context,
  email: string,
  role: store.Role,
  path: string,
): Promise<store.SendResult> {
  if (!context.settings.mailConfigured) return { outcome: 'unconfigured' };
  return mailLink(context.queue, email, {
    subject: `${context.user.email} has invited you to robotswatch`,
    lead: `You are invited to the workspace ${quote(context.workspaceName)}, with the role ${role}. The link works once, for a week.`,
    action: { label: 'Join the workspace', path },
  });
}

export const listInvitations = operation({
  summary: 'List the invitations that have not been accepted',
  role: 'owner',
  input: z.object(optionalPaging),
  output: pageOf(invitation),
  handle: async ({ db, workspaceId }, input) =>
    pagedInMemory(input, await store.listInvitations(db, workspaceId)),
});

export const invite = operation({
  summary: 'Invite somebody to the workspace',
  description:
    'It replaces any earlier invitation to the same address, and keeps its `tags` unless they are given.',
  role: 'owner',
  input: z.object({ email: emailAddress, role: z.enum(store.ROLES), tags: limitInput }),
  output: invitation.extend({
    link: z.string().nullable().describe('Given only if it could not be mailed, for you to pass on.'),
    mailError: z.string().nullable(),
  }),
  async handle(context, { email, role, tags }) {
    const { db, workspaceId, user, settings } = context;
    if ((await store.listMembers(db, workspaceId)).some((member) => member.email === email))
      throw new Refusal('conflict', `${email} is a member already.`);
    const earlier = (await store.listInvitations(db, workspaceId)).find((each) => each.email === email);
    const grant = grantOf(role, tags, earlier?.tags ?? null);
    await enforceLimits(db, sendLimits(user.id), 'tests and invitations');
    const expiresAt = new Date(Date.now() + WEEK_MS);
    const { token, ...added } = await store.addInvitation(db, workspaceId, {
      inviterId: user.id,
      email,
      ...grant,
      expiresAt,
    });
    const path = `/invitation/${token}`;
    const result = await mail(context, email, role, path);
    if (result.outcome !== 'sent') {
      const mailError = result.outcome === 'failed' ? result.error : 'No SMTP server is set.';
      return { ...added, link: settings.publicUrl + path, mailError };
    }
    await store.markInvitationMailed(db, token);
    return { ...added, link: null, mailError: null };
  },
});

export const withdrawInvitation = operation({
  summary: 'Withdraw an invitation',
  role: 'owner',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId }, { id }) {
    found(await store.removeInvitation(db, workspaceId, id), 'invitation');
  },
});
