import { readImport, requestImports } from '@robotswatch/db';
import { z } from 'zod';
import { operation, type Context, type ScopedContext } from '../operation.ts';
import { found } from '../refusal.ts';
import { changedSites, forSelected, selection, showChanged } from '../sites/selection.ts';

const archiveImport = z.object({
  state: z
    .enum(['none', 'running', 'done', 'failed'])
    .describe('An import that waits for its turn is `running` too.'),
  waiting: z.boolean().describe('True while no worker has taken it up. One site is imported at a time.'),
  done: z.int(),
  total: z
    .int()
    .nullable()
    .describe('How many captures there are to read. Null until they have been listed.'),
  versions: z.int().describe('How many archived versions the site has. Their ids count back from -1.'),
  message: z.string().nullable().describe('How it ended.'),
});

export type ArchiveImport = z.output<typeof archiveImport>;

async function readArchiveImport({ db, scope }: ScopedContext, id: string): Promise<ArchiveImport> {
  const { import: row, versions } = found(await readImport(db, scope, id), 'site');
  if (!row) return { state: 'none', waiting: false, done: 0, total: null, versions, message: null };
  return {
    ...row,
    versions,
    waiting: row.state === 'running' && row.startedAt === null,
  };
}

export const getArchiveImport = operation({
  summary: "Get the state of the import of a site's past",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: archiveImport,
  handle: (context, { id }) => readArchiveImport(context, id),
});

async function start(
  context: Context,
  chosen: Parameters<typeof forSelected>[1],
): Promise<z.output<typeof changedSites>> {
  const started = await forSelected(context, chosen, (tx, ids) =>
    requestImports(tx, context.workspaceId, ids, new Date()),
  );
  await context.queue.send('imports', [{}]);
  return showChanged(started);
}

export const importArchive = operation({
  summary: "Import a site's past from the Wayback Machine",
  description:
    "It sends the site's name to the archive. What it finds opens no incident, and nothing is added twice.",
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: archiveImport,
  async handle(context, { id }) {
    await start(context, { ids: [id] });
    return readArchiveImport(context, id);
  },
});

export const importArchives = operation({
  summary: 'Import the pasts of many sites from the Wayback Machine',
  role: 'editor',
  input: z.object(selection),
  output: changedSites,
  handle: start,
});
