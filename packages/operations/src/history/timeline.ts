import { accessHistory, findVersion, incidentSpans, windowLog } from '@robotswatch/db';
import { INCIDENT_KINDS, windowsIn } from '@robotswatch/incidents';
import { z } from 'zod';
import { access, outcome } from '../files/versions.ts';
import { incidentSeverity } from '../incidents/read.ts';
import { operation } from '../operation.ts';
import { requireSite } from '../sites/site.ts';
import { lanesOf, stretchesOf } from './lanes.ts';
import { DAY_MS } from './strip.ts';

const MOST_TURNS = 120;

const stretches = <State extends z.ZodType>(state: State) =>
  z
    .array(z.object({ from: z.date(), state, version: z.int() }))
    .describe('Each lasts until the next starts.');

const timeline = z.object({
  from: z.date(),
  to: z.date().describe('Now, or the last check of a paused or stale site.'),
  cut: z.boolean().describe(`True if it starts late because it holds only ${MOST_TURNS} changes.`),
  lanes: z.array(
    z.object({ crawlers: z.array(z.string()), primary: z.boolean(), stretches: stretches(access) }),
  ),
  answers: stretches(outcome),
  changes: z.array(z.object({ version: z.int(), at: z.date() })),
  watchedFrom: z.date().nullable().describe('The first check, if archived versions come before it.'),
  lastCapturedAt: z
    .date()
    .nullable()
    .describe("The archive's last capture. A stretch that ends at `watchedFrom` is known only up to this."),
  windows: z
    .array(z.object({ from: z.date(), to: z.date() }))
    .describe('Maintenance windows that have begun.'),
  incidents: z.array(
    z.object({
      id: z.uuid(),
      kind: z.enum(INCIDENT_KINDS),
      severity: incidentSeverity,
      from: z.date(),
      to: z.date().nullable(),
    }),
  ),
});

export type Timeline = z.output<typeof timeline>;

export const getTimeline = operation({
  summary: "Get each crawler's access over time, with outages and incidents",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), days: z.int().min(1).max(20_000).default(30) }),
  output: timeline,
  async handle(context, { id, days }) {
    const { db, scope } = context;
    const site = await requireSite(context, id);
    const to = ((site.paused || site.stale) && site.checkedAt) || new Date();
    const since = new Date(to.getTime() - days * DAY_MS);
    const history = await accessHistory(db, scope, id, { since, limit: MOST_TURNS });
    const { turns } = history;
    const from = new Date(Math.max(history.from.getTime(), turns[0]?.seenAt.getTime() ?? 0));
    const spans = await incidentSpans(db, scope, id, from);
    const archived = await findVersion(db, scope, id, -1);
    const unlogged = site.windowFrom && { from: +site.windowFrom, to: +site.windowUntil! };
    const windows = windowsIn(await windowLog(db, id, from), unlogged).filter((each) => each.from <= +to);
    return {
      from,
      to,
      cut: history.from > since,
      watchedFrom: (turns[0]?.id ?? 0) < 0 ? (turns.find((turn) => turn.id > 0)?.seenAt ?? to) : null,
      lastCapturedAt: archived && (archived.lastCapturedAt ?? archived.seenAt),
      lanes: lanesOf(turns, site.primary),
      answers: stretchesOf(turns, (turn) => turn.outcome),
      changes: turns
        .filter(({ seenAt }) => seenAt >= from)
        .map((turn) => ({ version: turn.id, at: turn.seenAt })),
      windows: windows.map((each) => ({ from: new Date(each.from), to: new Date(each.to) })),
      incidents: spans.map((span) => ({
        ...span,
        from: new Date(span.from),
        to: span.to ? new Date(span.to) : null,
      })),
    };
  },
});
