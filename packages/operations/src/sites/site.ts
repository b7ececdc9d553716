import { findSite, type WatchedSite } from '@robotswatch/db';
import { snoozeEnd } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation, type ScopedContext } from '../operation.ts';
import { found } from '../refusal.ts';
import { redacted, settingsOutput } from './settings.ts';
import { slip, slipsIn } from './slips.ts';

export const siteState = z.enum(['critical', 'warning', 'stale', 'maintenance', 'new', 'healthy', 'paused']);

export const site = z.object({
  id: z.uuid(),
  origin: z.string(),
  twin: z
    .string()
    .nullable()
    .describe(
      'The www, apex or https origin that its home page redirects to. It is monitored in place of `origin`.',
    ),
  name: z.string().describe('The host, in Unicode, and the port if it has one.'),
  state: siteState.describe(
    'That of its worst open incident. With none, an overdue site is `stale`, one that has announced it is in `maintenance`, and one whose pages were broken at the first look is a `warning`.',
  ),
  stale: z.boolean().describe('Whether its check is overdue.'),
  maintenanceUntil: z.date().nullable().describe('When it said that it would be back, during maintenance.'),
  graveFinding: z
    .string()
    .nullable()
    .describe(
      'A critical finding about its pages, which keeps it a `warning` until that is fixed or dismissed.',
    ),
  ...settingsOutput.shape,
  warnings: z.array(slip).describe('Settings that are valid, but may not be what was meant.'),
  approvedAt: z.date().nullable().describe('When its approved file was set, if it has one.'),
  moveBegunAt: z.date().nullable().describe('When its redirects to `movedTo` were first seen.'),
  awaitsMove: z
    .boolean()
    .describe("It was added as another site's new address, and is paused until that move begins."),
  paused: z.boolean(),
  snoozedUntil: z
    .date()
    .nullable()
    .describe('While its alerts are held, by a snooze or a maintenance window.'),
  nextWindow: z
    .object({ from: z.date(), until: z.date() })
    .nullable()
    .describe("The maintenance window that is under way or else comes next, whether its own or a tag's."),
  createdAt: z.date(),
  checkedAt: z.date().nullable(),
  dueAt: z.date().nullable(),
  latestVersion: z.int().nullable().describe('The last answer of any kind.'),
  currentVersion: z.int().nullable().describe('The last confirmed response whose rules are known.'),
});

export type ShownSite = z.output<typeof site>;

export function showSite(row: WatchedSite): ShownSite {
  const unproven = row.stale && ['healthy', 'new', 'maintenance'].includes(row.state);
  const now = new Date();
  const { windowFrom: from, windowUntil: until } = row;
  return {
    ...redacted(row),
    warnings: slipsIn(row),
    state: unproven ? 'stale' : row.state,
    snoozedUntil: snoozeEnd(row, now),
    nextWindow: from && until && until > now ? { from, until } : null,
  };
}

export async function requireSite({ db, scope }: ScopedContext, id: string): Promise<WatchedSite> {
  return found(await findSite(db, scope, id, new Date()), 'site');
}

export async function readSite(context: ScopedContext, id: string): Promise<ShownSite> {
  return showSite(await requireSite(context, id));
}

export const getSite = operation({
  summary: 'Get a site',
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: site,
  handle: (context, { id }) => readSite(context, id),
});
