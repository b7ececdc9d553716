import { earlierFiles, readFile, type EarlierFile, type Version } from '@robotswatch/db';
import { judgedOrigin, hasKnownRules } from '@robotswatch/incidents';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { siteId } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { found, Refusal } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { citation, lintFinding, lintFindings, offset, rowLimit } from './schemas.ts';
import { rulesIn } from './sources.ts';
import { access, requireVersion, versionInFull, versionNumber } from './versions.ts';

const accessGroup = z.object({
  crawlers: z.array(z.string()),
  others: z.boolean().describe('Whether crawlers that the file does not name belong here too.'),
  access,
  agents: z.array(citation),
  allows: z.int(),
  disallows: z.int(),
  rules: z.array(citation).describe('The first of their rules.'),
});

export const getAccess = operation({
  summary: 'Say which crawlers may do what under a version',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), version: versionNumber }),
  output: z.object({
    hasFile: z.boolean(),
    groups: z.array(accessGroup).describe('Crawlers with the same rules.'),
    findings: z.int(),
  }),
  async handle(context, input) {
    const version = await requireVersion(context, input.id, input.version);
    if (!hasKnownRules(version))
      throw new Refusal(
        'conflict',
        'This version is an outage or a file that could not be read, so its rules are unknown.',
      );
    const site = await requireSite(context, input.id);
    const summary = await analyse(context, 'summariseFile', async () => ({
      bytes: await rulesIn(context, version, 'latest'),
      origin: judgedOrigin(site),
    }));
    const hasFile = version.outcome === 'file';
    return { hasFile, groups: summary.groups, findings: hasFile ? summary.findings : 0 };
  },
});

/** The latest bytes of a version, then the files that led to them. */
async function fileHistory({ db, scope }: ScopedContext, version: Version): Promise<EarlierFile[]> {
  const { id, siteId, seenAt, foldedAt } = version;
  const { served, latest } = found(await readFile(db, scope, siteId, id), 'version');
  return [
    ...(foldedAt ? [{ id, seenAt: foldedAt, bytes: latest }] : []),
    { id, seenAt, bytes: served },
    ...(version.outcome === 'file' ? await earlierFiles(db, scope, siteId, id - 1) : []),
  ];
}

export const listLines = operation({
  summary: 'List the lines of a version of robots.txt, with findings and the date that each appeared',
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: siteId,
    version: versionNumber,
    find: z.string().max(1000).optional().describe('Only lines that contain this.'),
    offset,
    limit: rowLimit(LIMITS.linesPerPage),
  }),
  output: z.object({
    version: versionInFull,
    lines: z.array(
      z.object({
        number: z.int(),
        text: z.string(),
        since: z.object({ version: z.int(), at: z.date(), orEarlier: z.boolean() }).nullable(),
        findings: z.array(lintFinding),
      }),
    ),
    offset: z.int(),
    total: z.int(),
    size: z
      .int()
      .describe('Of the listed bytes: those of the last change folded into the version, if any was.'),
    findings: lintFindings,
  }),
  async handle(context, input) {
    const version = await requireVersion(context, input.id, input.version);
    const site = await requireSite(context, input.id);
    const listing = await analyse(context, 'listFile', async () => ({
      files: await fileHistory(context, version),
      origin: judgedOrigin(site),
      rules: version.outcome === 'file',
      find: input.find,
      offset: input.offset,
    }));
    return { version, ...listing, lines: listing.lines.slice(0, input.limit) };
  },
});
