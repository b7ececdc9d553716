import { isLimited, listLog, type LogEntry, type Scope } from '@robotswatch/db';
import { INCIDENT_KINDS } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { paged, pageOf, paging } from '../paging.ts';
import { requireSite } from '../sites/site.ts';
import { personIn } from '../team/limit.ts';

/** An edit, or whatever a person wrote, may name tags, other sites or people. */
function showEntry(scope: Scope, entry: LogEntry): LogEntry {
  const { action, actor, detail } = entry;
  const isPrivate = action === 'edited' || (actor !== null && action !== 'snoozed');
  return {
    ...entry,
    actor: actor && personIn(scope, actor),
    detail: isLimited(scope) && isPrivate ? null : detail,
  };
}

export const listSiteLog = operation({
  summary: 'List who did what to a site and its incidents',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid(), incident: z.uuid().optional(), ...paging }),
  output: pageOf(
    z.object({
      id: z.int(),
      at: z.date(),
      action: z.string().describe('Such as `opened`, `acknowledged`, `snoozed` or `resolved`.'),
      actor: z
        .string()
        .nullable()
        .describe('A mail address, or `the team` if you are limited to tags; null for robotswatch itself.'),
      detail: z
        .string()
        .nullable()
        .describe('For `snoozed`, the end in ISO 8601, and for `maintenance` the start.'),
      incidentId: z.uuid().nullable(),
      kind: z.enum(INCIDENT_KINDS).nullable(),
    }),
  ),
  async handle(context, input) {
    const { id } = await requireSite(context, input.id);
    const { items, next } = await paged(
      input,
      z.int(),
      (before, limit) =>
        listLog(context.db, context.scope, id, { incidentId: input.incident, before, limit }),
      (entry) => entry.id,
    );
    return { items: items.map((entry) => showEntry(context.scope, entry)), next };
  },
});
