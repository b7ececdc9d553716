import { COUNT_CAP, glanceAtSites, markSeen, MOST_UNSEEN, tallySites, type Glance } from '@robotswatch/db';
import { z } from 'zod';
import { outcome } from '../files/versions.ts';
import { DAY_MS, DAY_STATES, STRIP_DAYS, stripOf } from '../history/strip.ts';
import { operation } from '../operation.ts';
import { pageOf } from '../paging.ts';
import { siteQuery, worstFirst } from './list.ts';
import { forSelected, selection } from './selection.ts';
import { site, siteState, type ShownSite } from './site.ts';

const row = site.extend({
  open: z
    .array(z.object({ id: z.uuid(), effect: z.string(), since: z.date() }))
    .describe('Its open incidents, worst first.'),
  lastChange: z.object({ version: z.int(), outcome, summary: z.string(), at: z.date() }).nullable(),
  unseen: z
    .int()
    .describe(`Changes that affect a crawler and that the caller has not looked at, up to ${MOST_UNSEEN}.`),
  findings: z.int().describe('How many are above a notice, and not dismissed.'),
  days: z
    .array(z.enum(DAY_STATES))
    .describe(`The worst of each of the last ${STRIP_DAYS} days, oldest first.`),
});

export type SiteRow = z.output<typeof row>;

function rowOf(shown: ShownSite, glance: Glance, now: number): SiteRow {
  const { open, last, unseen, findings, watchedSince: from } = glance;
  const watch = from && shown.checkedAt ? { from, to: shown.checkedAt.getTime() } : null;
  return {
    ...shown,
    open: open.map((incident) => ({ ...incident, since: new Date(incident.since) })),
    lastChange: last && {
      version: last.id,
      outcome: last.outcome,
      summary: last.summary,
      at: new Date(last.at),
    },
    unseen,
    findings,
    days: stripOf(glance, watch, now),
  };
}

export const getOverview = operation({
  summary: 'List sites worst first, each with its open incidents and recent history',
  role: 'viewer',
  scoped: true,
  input: siteQuery,
  output: pageOf(row).extend({
    tally: z
      .record(siteState, z.int())
      .describe(`Of all the sites that you can see. Each count stops at ${COUNT_CAP}.`),
    filteredTally: z
      .record(siteState, z.int())
      .describe('The same, of the sites that `search` and `tag` match.'),
    total: z.int().describe(`How many sites are on all the pages together, up to ${COUNT_CAP}.`),
  }),
  async handle(context, query) {
    const { db, scope, user } = context;
    const now = new Date();
    const [{ items, next }, tally, filtered] = await Promise.all([
      worstFirst(context, query),
      tallySites(db, scope, now),
      query.search || query.tag ? tallySites(db, scope, now, query) : undefined,
    ]);
    const filteredTally = filtered ?? tally;
    const total = query.state ? filteredTally.byState[query.state] : filteredTally.all;
    const since = new Date(now.getTime() - STRIP_DAYS * DAY_MS);
    const glances = await glanceAtSites(
      db,
      scope,
      items.map(({ id }) => id),
      { userId: user.id, since },
    );
    const byId = new Map(glances.map((glance) => [glance.siteId, glance]));
    const rows = items.flatMap((shown) => {
      const glance = byId.get(shown.id);
      return glance ? rowOf(shown, glance, now.getTime()) : [];
    });
    return { items: rows, next, tally: tally.byState, filteredTally: filteredTally.byState, total };
  },
});

export const markSitesSeen = operation({
  summary: 'Note that the caller has looked at the changes of some sites',
  role: 'viewer',
  scoped: true,
  input: z.object(selection),
  output: null,
  async handle(context, chosen) {
    await forSelected(context, chosen, async (tx, ids) => {
      await markSeen(tx, context.scope, ids, context.user.id);
      return ids;
    });
  },
});
