import * as store from '@robotswatch/db';
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { operation, type Context } from '../operation.ts';
import { notFound, Refusal } from '../refusal.ts';
import { incident, readIncident, type ShownIncident } from './read.ts';

const CONFLICTS: Record<Exclude<store.ActionResult, 'done' | 'not-found'>, string> = {
  launches: 'To accept this says that the site has launched.',
  'has-news': 'More has gone wrong since this incident was shown. Read it again first.',
  'not-open': 'This incident is no longer open.',
  'not-accepted': 'Only an accepted incident can be reopened.',
  superseded: 'Another incident of this kind is open on the site, or has taken its place.',
};

const actOf = ({ user }: Context) => ({ actor: user.email, now: new Date() });

function answer(context: Context, id: string, result: store.ActionResult): Promise<ShownIncident> {
  if (result === 'not-found') throw notFound('incident');
  if (result !== 'done') throw new Refusal('conflict', CONFLICTS[result]);
  return readIncident(context, id);
}

export const acknowledgeIncidents = operation({
  summary: 'Acknowledge many incidents',
  role: 'editor',
  input: z.object({
    ids: z.array(z.uuid()).min(1).max(LIMITS.incidentsAtOnce),
    alerts: z
      .record(z.uuid().toLowerCase(), z.int32())
      .default({})
      .describe(
        "By id, an incident's `alerts` as you saw it. One that has alerted again since is left as it is.",
      ),
  }),
  output: z.object({ ids: z.array(z.uuid()).describe('Those that are open, and now acknowledged.') }),
  async handle(context, { ids, alerts }) {
    const seen = new Map(Object.entries(alerts));
    const results = await store.acknowledgeIncidents(
      context.db,
      context.workspaceId,
      ids,
      actOf(context),
      seen,
    );
    return { ids: [...results].flatMap(([id, result]) => (result === 'done' ? id : [])) };
  },
});

const asSeen = z.object({
  id: z.uuid().toLowerCase(),
  alerts: z
    .int32()
    .optional()
    .describe("The incident's `alerts` as you saw it. If it has alerted again since, the response is 409."),
});

export const acknowledgeIncident = operation({
  summary: 'Stop the reminders of an incident, until it has a new problem',
  role: 'editor',
  input: asSeen,
  output: incident,
  async handle(context, { id, alerts }) {
    const seen = new Map([[id, alerts]]);
    const results = await store.acknowledgeIncidents(
      context.db,
      context.workspaceId,
      [id],
      actOf(context),
      seen,
    );
    return answer(context, id, results.get(id) ?? 'not-found');
  },
});

export const acceptIncident = operation({
  summary: 'Accept the problems that an incident shows as intended',
  description:
    'Any other problem still alerts, of the same kind too. To accept `exposed` says that the site has launched, and is meant to be open.',
  role: 'editor',
  input: asSeen,
  output: incident,
  handle: async (context, { id, alerts }) =>
    answer(
      context,
      id,
      await store.acceptIncident(context.db, context.workspaceId, id, actOf(context), alerts),
    ),
});

export const acceptIncidents = operation({
  summary: 'Accept many incidents as intended',
  role: 'editor',
  input: z.object({
    incidents: z
      .array(z.object({ id: z.uuid(), alerts: z.int32() }), 'Choose at least one incident.')
      .min(1, 'Choose at least one incident.')
      .max(LIMITS.incidentsAtOnce)
      .describe('Each with its `alerts` as you saw it. One that has alerted again since is left open.'),
    launch: z
      .boolean()
      .default(false)
      .describe('Also accept `exposed`, which says that its site has launched and is meant to be open.'),
  }),
  output: z.object({
    ids: z.array(z.uuid()).describe('Those that were accepted.'),
    skipped: z.array(
      z.object({ id: z.uuid(), reason: z.enum(['has-news', 'launches', 'not-open', 'not-found']) }),
    ),
  }),
  async handle(context, { incidents, launch }) {
    const seen = new Map(incidents.map(({ id, alerts }) => [id.toLowerCase(), alerts]));
    const results = await store.acceptIncidents(
      context.db,
      context.workspaceId,
      seen,
      launch,
      actOf(context),
    );
    const outcomes = [...seen.keys()].map((id) => ({ id, reason: results.get(id) ?? 'not-found' }));
    return {
      ids: outcomes.flatMap(({ id, reason }) => (reason === 'done' ? id : [])),
      skipped: outcomes.flatMap(({ id, reason }) =>
        reason === 'done' || reason === 'not-accepted' || reason === 'superseded' ? [] : { id, reason },
      ),
    };
  },
});

export const reopenIncident = operation({
  summary: 'Take back the acceptance of an incident',
  description: 'The site is then checked, and the incident resolves if its problems have gone.',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: incident,
  handle: async (context, { id }) =>
    answer(context, id, await store.reopenIncident(context.db, context.workspaceId, id, actOf(context))),
});
