import * as store from '@robotswatch/db';
import { z } from 'zod';
import { fileNameFor } from '../csv.ts';
import { siteId } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { paged, pageOf, paging } from '../paging.ts';
import { dayOrTime, endOf } from '../period.ts';
import { found } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';

export const severity = z.enum(['none', 'notice', 'warning', 'critical']);
export const access = z.enum(['open', 'partial', 'closed']);
export const outcome = z
  .enum(['file', 'missing', 'unreachable', 'challenge'])
  .describe(
    '`missing` means no rules. `unreachable` and `challenge` say nothing about the rules. A `challenge` is a bot challenge, named in `reason`; with no `reason`, a refusal of both the file and the home page; with no `status`, a reply that could not be read.',
  );

export const source = z.enum(['check', 'archive']);

export const versionNumber = z
  .int32()
  .refine((id) => id !== 0, 'There is no version 0.')
  .describe("A version's `id`. The site's `currentVersion` is its live robots.txt.");

export const version = z.object({
  id: z.int().describe('Counts from 1 for each site, and back from -1 for its archived past.'),
  source,
  seenAt: z.date().describe('For an archived version, when it was first captured.'),
  outcome,
  status: z.int().nullable().describe('Null if no HTTP answer came, or none that could be read.'),
  reason: z.string().nullable(),
  severity,
  summary: z.string().describe('Text from the site is enclosed in backticks.'),
  comparedWith: z.int().nullable().describe('The version that it was compared with to decide its severity.'),
  confirmed: z.boolean().describe('False if a second fetch disagreed, so that it opened no incident.'),
  inert: z.boolean().describe('Whether it has the same effect as the answer before it.'),
  size: z.int(),
  truncated: z.boolean(),
  folded: z
    .int()
    .describe(
      'How many later changes were counted and not stored: those with no effect, and harmless ones past the day’s allowance.',
    ),
  foldedAt: z.date().nullable(),
});

export const versionInFull = version.extend({
  redirects: z.array(z.object({ status: z.int(), url: z.string() })),
  headers: z.record(z.string(), z.string()),
});

export type ShownVersion = z.output<typeof version>;
export type VersionInFull = z.output<typeof versionInFull>;

export async function requireVersion(
  { db, scope }: ScopedContext,
  siteId: string,
  id: number,
): Promise<store.Version> {
  return found(await store.findVersion(db, scope, siteId, id), 'version');
}

export const listVersions = operation({
  summary: "List the versions of a site's robots.txt, newest first, each with what it changed",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: siteId, ...paging }),
  output: pageOf(version),
  async handle(context, input) {
    const { id } = await requireSite(context, input.id);
    return paged(
      input,
      versionNumber,
      (before, limit) => store.listVersions(context.db, context.scope, id, { before, limit }),
      (row) => row.id,
    );
  },
});

export const getVersion = operation({
  summary: 'Get a version, with its headers and redirects',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), version: versionNumber }),
  output: versionInFull,
  handle: (context, input) => requireVersion(context, input.id, input.version),
});

export const getVersionAt = operation({
  summary: 'Get the version whose rules applied at a time, or at the end of a day',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), at: dayOrTime.describe('A day in UTC, or a time.') }),
  output: z.object({
    version: versionInFull.nullable().describe('Null if there is no version from that far back.'),
  }),
  async handle(context, { id, at }) {
    await requireSite(context, id);
    const before = new Date(endOf(at) + Number(at.includes('T')));
    const number = await store.versionBefore(context.db, context.scope, id, before);
    return { version: number === null ? null : await requireVersion(context, id, number) };
  },
});

export const downloadVersion = operation({
  summary: 'Download the bytes of a version, as served',
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: z.uuid(),
    version: versionNumber,
    latest: z.boolean().default(false).describe('Give the last change that was folded into it, if any was.'),
  }),
  output: z.object({ fileName: z.string(), bytes: z.custom<Uint8Array<ArrayBuffer>>() }),
  async handle(context, input) {
    const { id, name } = await requireSite(context, input.id);
    const file = found(await store.readFile(context.db, context.scope, id, input.version), 'version');
    const fileName = fileNameFor(name, `${input.version}-robots.txt`);
    return { fileName, bytes: new Uint8Array(input.latest ? file.latest : file.served) };
  },
});
