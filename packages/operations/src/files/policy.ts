import { isUtf8 } from 'node:buffer';
import { findSite, type WatchedSite } from '@robotswatch/db';
import { costsOf, PRESET_NAMES, quote } from '@robotswatch/robots';
import { Zip, ZipDeflate } from 'fflate';
import { z } from 'zod';
import type { WrittenFile } from '../analysis/policy-file.ts';
import { analyse } from '../analysis/pool.ts';
import { download } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { invalid, Refusal } from '../refusal.ts';
import { selectedIds, selection, siteFilter } from '../sites/selection.ts';
import { requireSite } from '../sites/site.ts';
import { text as linesDiff } from './compare.ts';
import { offset } from './schemas.ts';
import { rulesIn } from './sources.ts';
import { requireVersion } from './versions.ts';

/** A ZIP without the 64-bit extension holds 65,535 files. */
const MOST_SITES = 50_000;

const presetName = z.enum(PRESET_NAMES);

const choices = z.object({
  contentSignal: z
    .boolean()
    .optional()
    .describe("Also state the policy in a Content-Signal line. By default, as the live file's block does."),
  preset: presetName
    .optional()
    .describe(
      'What a site with no file starts from: by default `plain`, or `staging` if it is meant to be closed. If given, it also takes the place of an HTML page.',
    ),
});

type Choices = z.output<typeof choices>;

const hasPolicy = ({ aiPolicy }: WatchedSite): boolean => Object.keys(aiPolicy ?? {}).length > 0;

async function fileFor(
  context: ScopedContext,
  site: WatchedSite,
  { contentSignal, preset, offset }: Choices & { offset?: number },
): Promise<WrittenFile | { reason: string; isPage?: boolean }> {
  if (site.currentVersion === null) return { reason: 'Its robots.txt has not been read yet.' };
  const version = await requireVersion(context, site.id, site.currentVersion);
  // Behind a login or a broken redirect there may be a file, which a new one would overwrite.
  if (version.outcome !== 'file' && version.status !== 404 && version.status !== 410)
    return {
      reason: `Its robots.txt ${version.status ? `answers ${version.status}` : 'leads nowhere'}, so it may have a file that cannot be seen.`,
    };
  const file = await analyse(context, 'writePolicyFile', async () => ({
    served: await rulesIn(context, version, 'latest'),
    aiPolicy: site.aiPolicy ?? {},
    intent: site.intent,
    contentSignal,
    preset,
    offset: offset ?? null,
  }));
  if ('reason' in file) return file;
  const movedTo = version.redirects.at(-1)?.url;
  if (movedTo && version.outcome === 'file')
    file.notes.push(`robots.txt redirects, so this is the file at ${quote(movedTo)}. Replace it there.`);
  if (site.approvedAt && file.changed)
    file.notes.push('The site has an approved file. Approve this one too, or it is reported as drift.');
  if (site.paused || site.stale || site.latestVersion !== site.currentVersion)
    file.notes.push(
      'This starts from the last file that was read, which may be out of date. Check the site first.',
    );
  return file;
}

export const getPolicyFile = operation({
  summary: "Preview a site's own file with its AI policy written into it",
  role: 'viewer',
  scoped: true,
  input: choices.extend({ id: z.uuid(), offset }),
  output: z.object({
    file: z
      .object({
        text: z
          .string()
          .nullable()
          .describe('Null if it has bytes that are not UTF-8. The download keeps them.'),
        changed: z.boolean().describe("False if the site's file is this already."),
        preset: presetName.nullable().describe('Set if it is a new file.'),
        contentSignal: z.boolean(),
        notes: z.array(z.string()),
        diff: linesDiff,
      })
      .nullable(),
    reason: z.string().nullable().describe('Why there is no file.'),
    takesPreset: z.boolean().describe('Whether the site has no file of its own, so that `preset` applies.'),
    costs: z
      .array(z.object({ crawlers: z.array(z.string()), more: z.int(), cost: z.string() }))
      .describe('What blocking costs. `more` counts minor crawlers with the same cost.'),
    ignoring: z.array(z.string()).describe('The blocked crawlers that are known to ignore robots.txt.'),
  }),
  async handle(context, input) {
    const site = await requireSite(context, input.id);
    const file = await fileFor(context, site, input);
    const costs = costsOf(site.aiPolicy ?? {});
    if ('reason' in file) return { ...costs, file: null, reason: file.reason, takesPreset: !!file.isPage };
    const text = isUtf8(file.bytes) ? new TextDecoder().decode(file.bytes) : null;
    return { ...costs, file: { ...file, text, diff: file.diff! }, reason: null, takesPreset: !!file.preset };
  },
});

export const downloadPolicyFile = operation({
  summary: "Download a site's own file with its AI policy written into it",
  description: 'A file that cannot be edited safely is a 409, with the reason.',
  role: 'viewer',
  scoped: true,
  input: choices.extend({ id: z.uuid() }),
  output: z.object({ fileName: z.string(), bytes: z.custom<Uint8Array<ArrayBuffer>>() }),
  async handle(context, input) {
    const file = await fileFor(context, await requireSite(context, input.id), input);
    if ('reason' in file) throw new Refusal('conflict', file.reason);
    return { fileName: 'robots.txt', bytes: new Uint8Array(file.bytes) };
  },
});

/** `www.example.com`, or `http_example.com_8080`. No two origins share one. */
const folderOf = (origin: string): string =>
  origin
    .replace(/^https:\/\//, '')
    .replace('://', '_')
    .replace(/[^\w.-]/g, '_');

async function entryFor(
  context: ScopedContext,
  site: WatchedSite,
  given: Choices,
): Promise<WrittenFile | string> {
  try {
    const preset = given.preset && site.intent === 'closed' ? 'staging' : given.preset;
    const file = await fileFor(context, site, { ...given, preset });
    // Without a policy, the only change is to take an old block out.
    if (!hasPolicy(site) && ('reason' in file || file.preset || !file.changed)) return 'It has no AI policy.';
    if ('reason' in file) return file.reason;
    return file.changed ? file : ['Its file needs no change.', ...file.notes].join(' ');
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

async function* filesOf(
  context: ScopedContext,
  ids: string[],
  given: Choices,
): AsyncGenerator<[string, Uint8Array]> {
  const [left, notes]: [string[], string[]] = [[], []];
  for (const id of ids) {
    const site = await findSite(context.db, context.scope, id, new Date());
    const entry = site ? await entryFor(context, site, given) : 'There is no such site.';
    if (typeof entry === 'string') left.push(`${site?.origin ?? id}\t${entry}`);
    else {
      const isNew = entry.preset ? [`It had no file. This one starts from the ${entry.preset} preset.`] : [];
      notes.push(...[...isNew, ...entry.notes].map((note) => `${site!.origin}\t${note}`));
      yield [`${folderOf(site!.origin)}/robots.txt`, entry.bytes];
    }
  }
  const list = (lines: string[]): Uint8Array => Buffer.from(`${lines.sort().join('\r\n')}\r\n`);
  if (left.length > 0) yield ['sites-without-a-file.txt', list(left)];
  if (notes.length > 0) yield ['notes.txt', list(notes)];
}

async function* zipOf(files: AsyncIterable<[string, Uint8Array]>): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for await (const [name, bytes] of files) {
    const entry = new ZipDeflate(name, { level: 1 });
    zip.add(entry);
    entry.push(bytes, true);
    yield* chunks.splice(0);
  }
  zip.end();
  yield* chunks;
}

export const exportPolicyFiles = operation({
  summary: 'Download the files of many sites, each with its AI policy written into it, as one ZIP',
  description:
    'Each site whose file changes has a folder. `sites-without-a-file.txt` gives the reason for every other ' +
    'site, and `notes.txt` what to know before deploying.',
  role: 'viewer',
  scoped: true,
  input: choices.extend({
    // One choice for many sites must neither close a live site nor open staging.
    preset: presetName
      .exclude(['staging'])
      .optional()
      .describe(
        'What a site with no file starts from, unless it is meant to be closed. If given, it also takes the place of an HTML page.',
      ),
    ids: selection.ids,
    matching: siteFilter
      .extend({ breaching: z.boolean().optional().describe('Only sites with a breach of their policy.') })
      .strict()
      .optional()
      .describe(selection.matching.description!),
  }),
  output: download,
  async handle(context, input) {
    const ids = [...new Set(await selectedIds(context, input))];
    if (ids.length === 0) throw invalid('matching', 'No site matches.');
    if (ids.length > MOST_SITES)
      throw invalid('matching', 'One ZIP holds at most 50,000 sites. Choose fewer.');
    return { fileName: 'robots-files.zip', content: zipOf(filesOf(context, ids, input)) };
  },
});
