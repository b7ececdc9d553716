// Maintenance windows. A site's own are its setting `windows`, and those of tags belong to the workspace.
import * as store from '@robotswatch/db';
import { bookWindow, currentWindows, nextOccurrence } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { found, invalid, Refusal } from '../refusal.ts';
import { tagKey, tags } from './setting-values.ts';
import { requireSite } from './site.ts';

const MOST_TAG_WINDOWS = 200;

export const booking = z.object({
  minutes: z
    .int('Give the length as a whole number of minutes.')
    .min(0, 'The length cannot be negative.')
    .max(90 * 24 * 60, 'A snooze or window may last at most 90 days.'),
  from: z
    .string()
    .trim()
    .max(40, 'Give the start as a date and time.')
    .optional()
    .describe('The start of a maintenance window, in ISO 8601. Without an offset, it is read in `timeZone`.'),
  every: z
    .enum(['week'], 'A window can repeat every week: give `week`.')
    .optional()
    .describe('Repeats the window at the same time on the clocks of `timeZone`.'),
  timeZone: z
    .string()
    .trim()
    .max(100)
    .optional()
    .describe('An IANA name, such as `Europe/Berlin`. Required with `every`, and otherwise UTC by default.'),
});

export function wordsFor(wanted: z.output<typeof booking>, now: Date): string {
  const booked = bookWindow(wanted, now);
  if ('problem' in booked) throw invalid(booked.field, booked.problem);
  // In UTC it would miss the work by an hour for half of each year.
  if (wanted.every && wanted.timeZone === undefined)
    throw invalid('timeZone', 'A weekly window needs a time zone, such as Europe/Berlin or UTC.');
  return booked.words;
}

const window = z.object({
  words: z.string().describe('Such as `Sun 02:00-04:00 Europe/Berlin`.'),
  from: z.date().describe('The occurrence that is under way, or else the next.'),
  until: z.date(),
});

const tagWindow = window.extend({
  id: z.uuid(),
  tag: z.string(),
  bookedBy: z.string(),
  sites: z.int().describe('How many sites have the tag now.'),
});

const siteWindow = window.extend({ tag: z.string().nullable().describe("Null for one of the site's own.") });

type ShownWindow = z.output<typeof window>;
export type SiteWindow = z.output<typeof siteWindow>;

/** Those that are not over, the next first. */
function upcoming<Stored extends { words: string }>(
  windows: Stored[],
  now: Date,
  skipped?: store.Site['skippedWindows'],
): (Stored & ShownWindow)[] {
  return windows
    .flatMap((each) => {
      const [next, [words]] = [nextOccurrence(each.words, now, skipped), currentWindows([each.words], now)];
      return next ? { ...each, words: words!, from: new Date(next.from), until: new Date(next.to) } : [];
    })
    .sort((a, b) => +a.from - +b.from);
}

export const listSiteWindows = operation({
  summary: "List the maintenance windows that cover a site: its own, and its tags'",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({ items: z.array(siteWindow) }),
  async handle(context, { id }) {
    const site = await requireSite(context, id);
    const ofTags = await store.listTagWindows(context.db, site.workspaceId);
    const all = [
      ...site.windows.map((words) => ({ words, tag: null })),
      ...ofTags.filter((each) => store.coversSite(each, site)),
    ];
    return { items: upcoming(all, new Date(), site.skippedWindows) };
  },
});

export const listTagWindows = operation({
  summary: 'List the maintenance windows of tags',
  role: 'viewer',
  input: z.object({}),
  output: z.object({ items: z.array(tagWindow) }),
  async handle({ db, workspaceId }) {
    const windows = upcoming(await store.listTagWindows(db, workspaceId), new Date());
    const counts = new Map<string, number>();
    for (const tag of new Set(windows.map((each) => each.tag)))
      counts.set(tag, await store.countTagged(db, workspaceId, tag));
    return { items: windows.map((each) => ({ ...each, sites: counts.get(each.tag)! })) };
  },
});

export const addTagWindow = operation({
  summary: 'Book a maintenance window for a tag',
  description: 'It covers the sites that have the tag at the time, including those that gain it later.',
  role: 'editor',
  input: z.object({ tag: tags.element, ...booking.shape }),
  output: tagWindow,
  async handle({ db, workspaceId, user }, { tag, ...wanted }) {
    const now = new Date();
    const words = wordsFor(wanted, now);
    const booked = upcoming(await store.listTagWindows(db, workspaceId), now);
    const same = booked.find((each) => each.words === words && tagKey(each.tag) === tagKey(tag));
    if (same) throw new Refusal('conflict', 'That tag has this window already.', { existingId: same.id });
    if (booked.length >= MOST_TAG_WINDOWS)
      throw invalid('tag', `A workspace may have at most ${MOST_TAG_WINDOWS} windows for tags.`);
    const added = await store.addTagWindow(db, { workspaceId, tag, words, bookedBy: user.email }, now);
    return { ...upcoming([added], now)[0]!, sites: await store.countTagged(db, workspaceId, tag) };
  },
});

export const removeTagWindow = operation({
  summary: "Remove a tag's maintenance window",
  description: 'If it is under way, it ends now.',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId }, { id }) {
    found(await store.removeTagWindow(db, workspaceId, id, new Date()), 'window');
  },
});
