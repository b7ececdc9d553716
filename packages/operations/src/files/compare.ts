import { storedEffect } from '@robotswatch/db';
import { hasKnownRules } from '@robotswatch/incidents';
import { z } from 'zod';
import { analyse } from '../analysis/pool.ts';
import { siteId } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { operation } from '../operation.ts';
import { requireSite } from '../sites/site.ts';
import { effect, offset, rowLimit } from './schemas.ts';
import { rulesIn, situationOf } from './sources.ts';
import { requireVersion, version, versionInFull, versionNumber } from './versions.ts';

export const text = z.object({
  added: z.int(),
  removed: z.int(),
  rough: z.boolean().describe('True if the files were too different to match line by line.'),
  rows: z.array(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('same'), before: z.int(), after: z.int(), text: z.string() }),
      z.object({ type: z.literal('removed'), before: z.int(), text: z.string() }),
      z.object({ type: z.literal('added'), after: z.int(), text: z.string() }),
      z.object({ type: z.literal('gap'), count: z.int() }),
    ]),
  ),
  offset: z.int(),
  total: z.int(),
});

export const compareVersions = operation({
  summary: 'Compare a version of robots.txt with another, in effect and in text',
  description:
    "A version's own change has the effect that it had when it was seen. Any other pair is evaluated with the " +
    "site's settings and known URLs as they are now. An outage or a challenge " +
    'has no rules: as `version` it has no `change`, and as `from` it means the file that applied at the time. ' +
    'A version compared with itself shows the last change that was folded into it.',
  role: 'viewer',
  scoped: true,
  input: z.object({
    id: siteId,
    version: versionNumber,
    from: versionNumber
      .optional()
      .describe('By default, the version that it was compared with when it was fetched.'),
    offset,
    limit: rowLimit(LIMITS.linesPerPage),
  }),
  output: z.object({
    from: version.nullable(),
    to: versionInFull,
    change: z.object({ effect, text }).nullable(),
  }),
  async handle(context, input) {
    const site = await requireSite(context, input.id);
    const read = async (id: number | null) => (id === null ? null : requireVersion(context, site.id, id));
    const to = await requireVersion(context, site.id, input.version);
    const asked = await read(input.from ?? to.comparedWith);
    const from = asked && !hasKnownRules(asked) ? await read(asked.comparedWith) : asked;
    if (!from || !hasKnownRules(to)) return { from, to, change: null };

    const isOwnChange = from.id === to.comparedWith;
    const change = await analyse(context, 'compareFiles', async () => ({
      before: await rulesIn(context, from, from.id < to.id ? 'latest' : 'served'),
      after: await rulesIn(context, to, from.id < to.id ? 'served' : 'latest'),
      situation: await situationOf(context, site),
      effect: isOwnChange ? await storedEffect(context.db, context.scope, site.id, to.id) : null,
      offset: input.offset,
    }));
    return {
      from,
      to,
      change: { ...change, text: { ...change.text, rows: change.text.rows.slice(0, input.limit) } },
    };
  },
});
