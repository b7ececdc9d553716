// How a site's move is going, and which sites it links.
import { Readable } from 'node:stream';
import { listMoves, sitesKnownAs, type WatchedSite } from '@robotswatch/db';
import type { PackedSituation } from '@robotswatch/db/packed';
import { MOVE_OUTCOMES } from '@robotswatch/incidents';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { fileNameFor } from '../csv.ts';
import { download } from '../fields.ts';
import { indexing } from '../files/indexing.ts';
import { offset } from '../files/schemas.ts';
import { requireLiveVersion, situationOf } from '../files/sources.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { Refusal } from '../refusal.ts';
import { requireSite } from './site.ts';

const outcome = z.enum(MOVE_OUTCOMES);

const moveQuery = z.object({
  id: z.uuid(),
  outcome: outcome.optional().describe('List only the URLs that have this outcome.'),
  find: z
    .string()
    .max(4000)
    .optional()
    .describe('List only URLs that contain this text, or start with this URL.'),
});

const { known, judged, sample, sweep } = indexing.shape;

const move = z.object({
  movedTo: z.string(),
  begunAt: z.date().nullable().describe('When the redirects were first seen. Null until the move begins.'),
  obstacle: z.string().nullable().describe("What is wrong with the new site's robots.txt, if anything."),
  known: known.describe('How many old URLs there are.'),
  ...{ judged, sample, sweep },
  unit: z.string().nullable().describe("What weights are of, by the site's uploaded list, such as `clicks`."),
  outcomes: z
    .array(z.object({ outcome, urls: z.int(), weight: z.number() }))
    .describe('Each old URL counts once, under the first of these that it has.'),
  urls: z
    .array(
      z.object({
        path: z.string(),
        outcome,
        text: z.string().nullable().describe('The evidence. Text from the site is enclosed in backticks.'),
        target: z.string().nullable().describe('Where its redirects end, if they leave the old site.'),
        weight: z.number().nullable(),
        readAt: z.date().nullable(),
      }),
    )
    .describe('The heaviest first.'),
  offset: z.int(),
  total: z.int(),
});

export type ShownMove = z.output<typeof move>;

const noMove = (why: string): Refusal => new Refusal('not-found', why);
const NOT_SET = 'No move is set for this site.';

async function movingSite(context: ScopedContext, id: string): Promise<WatchedSite> {
  const site = await requireSite(context, id);
  if (site.movedTo === null) throw noMove(NOT_SET);
  if (site.intent === 'closed')
    throw noMove('The site is meant to be closed, so its old URLs are not followed.');
  requireLiveVersion(site);
  return site;
}

/** The move may have been cleared while the task waited for its turn. */
async function movingSituation(context: ScopedContext, site: WatchedSite): Promise<PackedSituation> {
  const situation = await situationOf(context, site);
  if (!situation.site.movesTo?.length) throw noMove(NOT_SET);
  return situation;
}

export const getMove = operation({
  summary: 'Say what has become of the old URLs of a site that moves',
  role: 'viewer',
  scoped: true,
  input: moveQuery.extend({ offset }),
  output: move,
  async handle(context, query) {
    const site = await movingSite(context, query.id);
    const found = await analyse(context, 'moveOf', async () => ({
      ...query,
      situation: await movingSituation(context, site),
    }));
    return { ...found, movedTo: site.movedTo!, begunAt: site.moveBegunAt };
  },
});

export const exportMove = operation({
  summary: 'Download the old URLs of a site that moves, with their outcomes, as CSV',
  description: "If the sitemap is sampled, the file's name ends in `-sample.csv`.",
  role: 'viewer',
  scoped: true,
  input: moveQuery,
  output: download,
  async handle(context, query) {
    const site = await movingSite(context, query.id);
    const { csv, isSample } = await analyse(context, 'moveCsv', async () => ({
      ...query,
      situation: await movingSituation(context, site),
    }));
    return {
      fileName: fileNameFor(site.name, `move${isSample ? '-sample' : ''}.csv`),
      content: Readable.from(csv),
    };
  },
});

const linked = z.object({ id: z.uuid(), name: z.string(), origin: z.string() });

const links = z.object({
  to: linked
    .nullable()
    .describe('The site that it moves to. Null if there is none, or that has been removed.'),
  from: z.array(linked.extend({ moveBegunAt: z.date().nullable() })).describe('The sites that move to it.'),
});

export type MoveLinks = z.output<typeof links>;

export const getMoveLinks = operation({
  summary: 'List the sites that a site is linked to by a move',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: links,
  async handle(context, { id }) {
    const { db, scope } = context;
    const { origin, twin, movedTo } = await requireSite(context, id);
    const [targets, from] = await Promise.all([
      movedTo ? sitesKnownAs(db, scope, [movedTo]) : [],
      listMoves(db, scope, [origin, twin ?? origin]),
    ]);
    return { to: targets.find((site) => site.origin === movedTo) ?? targets[0] ?? null, from };
  },
});
