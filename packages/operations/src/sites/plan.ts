// What helps to fill in a site's plan.
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { situationOf, rulesIn } from '../files/sources.ts';
import { requireVersion } from '../files/versions.ts';
import { operation } from '../operation.ts';
import { requireSite } from './site.ts';

const MOST_SUGGESTED = 12;

export const getLaunch = operation({
  summary: 'List what would keep a site out of search if it launched as it is',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({
    opensAt: z.date().nullable(),
    obstacles: z
      .array(z.string())
      .describe(
        'Of the home page, the pinned pages and the Sitemap lines. Text from the site is enclosed in backticks.',
      ),
  }),
  async handle(context, { id }) {
    const site = await requireSite(context, id);
    return {
      opensAt: site.opensAt,
      obstacles: await analyse(context, 'obstaclesOf', () => situationOf(context, site)),
    };
  },
});

export const suggestKeepBlocked = operation({
  summary: "Suggest URLs to keep blocked, from the live file's rules",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({
    paths: z.array(z.string()).describe('One for each rule, the likeliest to matter first.'),
    more: z.int().describe(`How many there are beyond the first ${MOST_SUGGESTED}.`),
  }),
  async handle(context, { id }) {
    const { currentVersion, primary, keepBlocked, pinned } = await requireSite(context, id);
    if (currentVersion === null) return { paths: [], more: 0 };
    const examples = await analyse(context, 'blockedIn', async () => ({
      bytes: await rulesIn(context, await requireVersion(context, id, currentVersion), 'latest'),
      crawlers: primary,
    }));
    const paths = examples.filter((path) => !keepBlocked.includes(path) && !pinned.includes(path));
    return { paths: paths.slice(0, MOST_SUGGESTED), more: Math.max(0, paths.length - MOST_SUGGESTED) };
  },
});
