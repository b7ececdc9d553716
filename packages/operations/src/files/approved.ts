import * as store from '@robotswatch/db';
import { deployedBy, hasKnownRules } from '@robotswatch/incidents';
import { formatOf, parseRobots, SIZE_LIMIT } from '@robotswatch/robots';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { fileContent } from '../fields.ts';
import { operation, type Context, type ScopedContext } from '../operation.ts';
import { invalid, Refusal } from '../refusal.ts';
import { changedSites, forSelected, selection, showChanged } from '../sites/selection.ts';
import { requireSite } from '../sites/site.ts';
import { text } from './compare.ts';
import { effect, offset } from './schemas.ts';
import { rulesIn, situationOf } from './sources.ts';
import { requireVersion, versionNumber } from './versions.ts';
import { personIn } from '../team/limit.ts';

const UNUSABLE: Partial<Record<ReturnType<typeof formatOf>, string>> = {
  empty: 'The file is empty. To approve a robots.txt with no rules, send one that has a comment.',
  html: 'This is an HTML page, not a robots.txt.',
  'utf-16': 'The file is saved as UTF-16, which crawlers cannot read. Save it as UTF-8.',
  rtf: 'The file is saved as rich text, which crawlers cannot read. Save it as plain text.',
  gzip: 'The file is compressed. Send it as plain text.',
};

function refuseUnusable(bytes: Uint8Array): void {
  if (bytes.length > SIZE_LIMIT)
    throw invalid('file', 'The file is over 500 KiB, which is all that crawlers read.');
  const robots = parseRobots(bytes);
  const isOneLine =
    !/[\r\n]/.test(robots.octets.trim()) && /user-agent:.*allow:/i.test(robots.octets.slice(0, 2000));
  const problem = isOneLine
    ? 'The file has lost its line breaks. With curl, send it with --data-binary.'
    : UNUSABLE[formatOf(robots)];
  if (problem) throw invalid('file', problem);
}

async function rulesOfVersion(context: ScopedContext, siteId: string, id: number): Promise<Uint8Array> {
  const version = await requireVersion(context, siteId, id);
  if (!hasKnownRules(version))
    throw invalid('version', `Version ${id} is an outage or a challenge, not a file.`);
  return rulesIn(context, version, 'latest');
}

async function requireApproved(
  context: ScopedContext,
  id: string,
): Promise<[store.WatchedSite, store.ApprovedFile]> {
  const site = await requireSite(context, id);
  const approved = await store.findApproved(context.db, id);
  if (!approved) throw new Refusal('not-found', `${site.name} has no approved file.`);
  return [site, approved];
}

const actOf = ({ user }: Context): { actor: string; now: Date } => ({ actor: user.email, now: new Date() });

const approval = z.object({
  approvedAt: z.date(),
  approvedBy: z.string(),
  liveBy: z.date().describe('Until then, the file that it replaces may stay live.'),
});

function showApproval({ approvedAt, approvedBy }: store.ApprovedFile): z.output<typeof approval> {
  return { approvedAt, approvedBy, liveBy: deployedBy({ at: approvedAt }) };
}

export const approveFile = operation({
  summary: 'Set the file that is meant to be live',
  description:
    'A live file with another effect is then `drift`. The warnings of a change to the approved file are accepted, and its criticals still alert.',
  role: 'editor',
  input: z.object({
    id: z.uuid(),
    file: fileContent('The robots.txt.').optional(),
    version: versionNumber.optional().describe("Instead of `file`: one of the site's versions."),
  }),
  output: approval.extend({ changed: z.boolean().describe('False if this file was approved already.') }),
  async handle(context, { id, file, version }) {
    await requireSite(context, id);
    if ((file === undefined) === (version === undefined))
      throw invalid('file', 'Give either the file, with Content-Type: text/plain, or a version.');
    if (file) refuseUnusable(file);
    const bytes = file ?? (await rulesOfVersion(context, id, version!));
    const [done] = await store.approveFile(
      context.db,
      context.workspaceId,
      [id],
      { bytes, version },
      actOf(context),
    );
    const [, approved] = await requireApproved(context, id);
    return { ...showApproval(approved), changed: done!.changed };
  },
});

export const downloadApproved = operation({
  summary: 'Get the approved file',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({ fileName: z.string(), bytes: z.custom<Uint8Array<ArrayBuffer>>() }),
  async handle(context, { id }) {
    const [, { bytes }] = await requireApproved(context, id);
    return { fileName: 'robots.txt', bytes: new Uint8Array(bytes) };
  },
});

export const compareWithApproved = operation({
  summary: 'Compare the live file with the approved one, in effect and in text',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), offset }),
  output: approval.extend({
    liveVersion: z.int().nullable(),
    change: z
      .object({ effect, text })
      .nullable()
      .describe('From the approved file to the live one, if one has been read.'),
  }),
  async handle(context, { id, offset }) {
    const [site, approved] = await requireApproved(context, id);
    const liveVersion = site.currentVersion;
    const change =
      liveVersion === null
        ? null
        : await analyse(context, 'compareFiles', async () => ({
            before: approved.bytes,
            after: await rulesOfVersion(context, id, liveVersion),
            situation: await situationOf(context, site),
            effect: null,
            offset,
          }));
    const approvedBy = personIn(context.scope, approved.approvedBy);
    return { ...showApproval(approved), approvedBy, liveVersion, change };
  },
});

export const removeApproved = operation({
  summary: 'Stop holding a site to an approved file',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle(context, { id }) {
    await requireSite(context, id);
    await store.removeApproved(context.db, context.workspaceId, [id], actOf(context));
  },
});

export const approveLiveFiles = operation({
  summary: 'Approve the live files of many sites, or remove their approved files',
  description: 'A site whose file has not been read yet is left as it is.',
  role: 'editor',
  input: z.object({ ...selection, remove: z.boolean().default(false) }),
  output: changedSites,
  handle: async (context, { remove, ...chosen }) =>
    showChanged(
      await forSelected(context, chosen, (tx, ids) =>
        remove
          ? store.removeApproved(tx, context.workspaceId, ids, actOf(context))
          : store.approveFile(tx, context.workspaceId, ids, 'live', actOf(context)),
      ),
    ),
});
