import * as store from '@robotswatch/db';
import { DELIVERY_STATES, INCIDENT_KINDS, INCIDENT_STATES } from '@robotswatch/incidents';
import { z } from 'zod';
import { crawlStory, readStory } from '../crawls/read.ts';
import { LIMITS } from '../limits.ts';
import { siteId } from '../fields.ts';
import { operation, type ScopedContext } from '../operation.ts';
import { cursorTime, paged, pageOf, paging } from '../paging.ts';
import { found, invalid } from '../refusal.ts';
import { siteSearch } from '../sites/address.ts';

const MOST_DELIVERIES = LIMITS.deliveriesPerIncident;

export const incidentSeverity = z.enum(['warning', 'critical']);
const prose = z.string().nullable();

export const incident = z.object({
  id: z.uuid(),
  siteId: z.uuid(),
  site: z.object({
    name: z.string(),
    origin: z.string(),
    paused: z.boolean(),
    snoozedUntil: z.date().nullable(),
    opensAt: z.date().nullable(),
  }),
  kind: z.enum(INCIDENT_KINDS),
  severity: incidentSeverity,
  state: z.enum(INCIDENT_STATES),
  openedAt: z.date().describe('The latest opening. The log has any earlier ones.'),
  worsenedAt: z.date().nullable().describe('When it last gained a problem, or turned critical.'),
  endedAt: z.date().nullable().describe('When its problems ended.'),
  acknowledgedAt: z.date().nullable(),
  mayReopen: z.boolean().describe('It is accepted, and no later incident of its kind stands in its place.'),
  version: z.int().nullable().describe('The version of its last alert.'),
  isFirstLook: z.boolean().describe("It was there at the site's first check."),
  alerts: z.int().describe('How many times it has raised an alert.'),
  report: z
    .object({
      effect: z.string(),
      cause: prose,
      impact: prose,
      fix: prose,
      rollback: z.int().nullish().describe('The version that `fix` says to go back to.'),
      note: prose,
      quote: z.array(z.object({ line: z.int(), text: z.string(), deciding: z.boolean() })),
      crawlers: z.array(z.string()),
      urls: z.array(z.string()),
      urlCount: z.int(),
      diff: z
        .array(z.string())
        .optional()
        .describe('For `drift`: a unified diff from the approved file to the live one.'),
      movedTo: z
        .string()
        .nullish()
        .describe(
          "Set if the whole site redirects to this origin. If that is meant, make it the site's `movedTo`.",
        ),
    })
    .describe(
      'While it is open, this follows the live site. In its sentences, text from the site is enclosed in backticks.',
    ),
  deliveries: z
    .array(
      z.object({
        id: z.uuid(),
        channelId: z.uuid(),
        channel: z.string(),
        address: z.string().nullable().describe('For mail that has been tried, where it went.'),
        channelRemoved: z.boolean(),
        event: z.enum([
          'opened',
          'reopened',
          'worsened',
          'reminder',
          'acknowledged',
          'resolved',
          'changed',
          'launched',
        ]),
        state: z.enum(DELIVERY_STATES),
        error: z.string().nullable(),
        createdAt: z.date().describe('When its news of this incident was queued.'),
        sentAt: z.date().nullable(),
      }),
    )
    .describe(
      `The latest ${MOST_DELIVERIES} about this incident. The list of deliveries has them all. Empty if you are limited to tags.`,
    ),
});

export type ShownIncident = z.output<typeof incident>;

async function withDeliveries(
  { db, scope }: ScopedContext,
  rows: store.ListedIncident[],
): Promise<ShownIncident[]> {
  const ids = rows.map(({ id }) => id);
  const deliveries =
    ids.length > 0 && !store.isLimited(scope)
      ? await store.deliveriesAbout(db, scope, ids, MOST_DELIVERIES)
      : [];
  return rows.map((row) => ({
    ...row,
    isFirstLook: row.baselineVersion === null,
    deliveries: deliveries.filter(({ incidentId }) => incidentId === row.id),
  }));
}

export async function readIncident(context: ScopedContext, id: string): Promise<ShownIncident> {
  const row = found(await store.findIncident(context.db, context.scope, id), 'incident');
  return (await withDeliveries(context, [row]))[0]!;
}

const incidentFilter = {
  ...siteSearch,
  severity: incidentSeverity.optional(),
  kind: z.enum(INCIDENT_KINDS).optional(),
};

export const listIncidents = operation({
  summary: 'List incidents, the latest to open or to worsen first',
  description:
    'An incident is a problem that raised an alert. For those that stand now, ask for the `state` open.',
  role: 'viewer',
  scoped: true,
  input: z.object({
    site: siteId.optional(),
    version: z
      .int32()
      .refine((id) => id !== 0, 'There is no version 0.')
      .optional()
      .describe("With `site`: those that opened, changed or resolved while it was the site's latest."),
    ...incidentFilter,
    state: z.enum(INCIDENT_STATES).optional(),
    ...paging,
  }),
  output: pageOf(incident),
  async handle(context, input) {
    if (input.version && !input.site) throw invalid('version', 'A version needs its site: give `site` too.');
    const filter = { ...input, siteId: input.site };
    const { items, next } = await paged(
      input,
      z.object({ at: cursorTime, id: z.uuid() }),
      (after, limit) => store.listIncidents(context.db, context.scope, { ...filter, after, limit }),
      ({ openedAt, worsenedAt, id }) => ({
        at: worsenedAt && worsenedAt > openedAt ? worsenedAt : openedAt,
        id,
      }),
    );
    return { items: await withDeliveries(context, items), next };
  },
});

const selectable = incident.pick({ id: true, siteId: true, kind: true, alerts: true });
export type SelectableIncident = z.output<typeof selectable>;

export const listSelectableIncidents = operation({
  summary: 'List as many open incidents as can be acted on at once, with only what that takes',
  role: 'editor',
  input: z.object(incidentFilter),
  output: z.object({ items: z.array(selectable), isCapped: z.boolean() }),
  async handle({ db, scope }, filter) {
    const most = LIMITS.incidentsAtOnce;
    const rows = await store.listIncidentKeys(db, scope, { ...filter, state: 'open', limit: most + 1 });
    return { items: rows.slice(0, most), isCapped: rows.length > most };
  },
});

export const getIncident = operation({
  summary: 'Get an incident, with its effect, cause and fix',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: incident.extend({ crawls: crawlStory }),
  async handle(context, { id }) {
    const row = found(await store.findIncident(context.db, context.scope, id), 'incident');
    const [shown] = await withDeliveries(context, [row]);
    return { ...shown!, crawls: await readStory(context, row) };
  },
});
