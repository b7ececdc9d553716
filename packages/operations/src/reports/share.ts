import * as store from '@robotswatch/db';
import { lastWhole, scopeWords, type Period } from '@robotswatch/incidents';
import { z } from 'zod';
import { requireChannel, showChannel } from '../channels/channel.ts';
import { linkToken } from '../fields.ts';
import { operation, type Context } from '../operation.ts';
import { optionalPaging, pagedInMemory, pageOf } from '../paging.ts';
import { dayOrTime, period, periodIn } from '../period.ts';
import { found, invalid, Refusal } from '../refusal.ts';
import { brand, readBrand } from './brand.ts';
import { readReport, report, REPORT_DAYS, scope, subjectOf, wording } from './read.ts';

const every = z.enum(['week', 'month']);

const shared = z.object({
  id: z.uuid(),
  title: z.string().describe('By default, the name of its site or workspace, or its tag.'),
  note: z.string().nullable(),
  covers: z.string().describe('In words, such as "the sites tagged client-a".'),
  siteId: z.uuid().nullable(),
  tag: z.string().nullable(),
  from: z.date().nullable(),
  to: z.date().nullable(),
  every: every
    .nullable()
    .describe('Set in place of a period. The link then shows the last whole week or month.'),
  channelId: z.uuid().nullable(),
  channelName: z.string().nullable(),
  channelProblem: z
    .enum(['off', 'unsubscribed', 'gone', 'removed', 'failing', 'no-mail-server'])
    .nullable()
    .describe('Why it does not reach its channel. One that is `failing` is still tried.'),
  empty: z.boolean().describe('True while no site has its tag. It is then not sent.'),
  dueAt: z.date().nullable().describe('When the period ends that is sent next. Null if none will be.'),
  url: z
    .string()
    .nullable()
    .describe('Whoever has it can read the report, and nothing else. Null once it has ended.'),
  madeBy: z
    .string()
    .nullable()
    .describe("It ends with this member's membership. Null if its maker is not known."),
  linkMadeBy: z.string().nullable().describe("The same, unless somebody else has renewed a schedule's link."),
  stopped: z
    .enum(['maker-left', 'not-routed'])
    .nullable()
    .describe('Why it has no link and is not sent. Making a new link starts it again.'),
  createdAt: z.date(),
});

export type SharedReport = z.output<typeof shared>;

function channelProblemOf(
  { settings }: Context,
  { channel }: store.SharedReport,
): SharedReport['channelProblem'] {
  if (!channel) return null;
  if (channel.removedAt) return 'removed';
  if (channel.state !== 'active') return channel.state;
  if (channel.destination.type === 'email' && !settings.mailConfigured) return 'no-mail-server';
  return channel.lastError ? 'failing' : null;
}

async function show(context: Context, rows: store.SharedReport[]): Promise<SharedReport[]> {
  const emptyIds = await store.emptyReports(context.db, context.workspaceId, rows);
  return rows.map((row) => {
    const empty = emptyIds.has(row.id);
    return {
      ...{ ...row, empty },
      title: row.title ?? row.subject,
      url: row.token && `${context.settings.publicUrl}/report/${row.token}`,
      covers: scopeWords(row),
      from: row.periodFrom,
      to: row.periodTo,
      channelProblem: channelProblemOf(context, row),
      dueAt: row.channel?.state === 'active' && !row.stopped && !empty ? row.dueAt : null,
      madeBy: row.maker.email,
      linkMadeBy: row.linkMaker.email,
    };
  });
}

const makerIn = async ({ db, workspaceId, user }: Context): Promise<store.schema.Maker> =>
  found(await store.makerOf(db, workspaceId, user.id), 'member');

async function readShared(context: Context, id: string): Promise<SharedReport> {
  const rows = await store.listSharedReports(context.db, context.workspaceId, id);
  return found((await show(context, rows))[0], 'report');
}

export const listSharedReports = operation({
  summary: 'List the reports that are shared',
  role: 'editor',
  input: z.object(optionalPaging),
  output: pageOf(shared),
  async handle(context, input) {
    const rows = await store.listSharedReports(context.db, context.workspaceId);
    return pagedInMemory(input, await show(context, rows));
  },
});

export const shareReport = operation({
  summary: 'Make a read-only link to a report, and perhaps send it every week or month',
  role: 'editor',
  input: z.object({
    ...scope,
    ...period,
    ...wording,
    every: every.optional().describe('In place of a period. Weeks start on Monday, and both are in UTC.'),
    channel: z.uuid().optional().describe('With `every`: where to send it.'),
  }),
  output: shared,
  async handle(context, input) {
    const { db, workspaceId } = context;
    const { site: siteId, tag, title, note, every, channel: channelId } = input;
    await subjectOf(context, input);
    if (channelId && !showChannel(context, await requireChannel(context, channelId)).takesReports)
      throw invalid('channel', 'This channel takes only incidents, and no report.');
    if (channelId && !every) throw invalid('every', 'Say whether to send it every week or every month.');
    if (every && (input.from || input.to))
      throw invalid('every', 'A report is for one period or for every week or month, not both.');
    const same = (await store.listSharedReports(db, workspaceId)).find(
      (other) =>
        channelId &&
        other.channelId === channelId &&
        other.every === every &&
        other.siteId === (siteId ?? null) &&
        other.tag?.toLowerCase() === tag?.toLowerCase(),
    );
    if (same) {
      const problem = same.stopped
        ? `This report to ${same.channelName} has stopped. Start it again under Shared reports.`
        : `${same.channelName} gets this report every ${every} already.`;
      throw new Refusal('conflict', problem, { existingId: same.id });
    }

    const createdAt = new Date();
    const fixed = every ? null : periodIn(input, REPORT_DAYS);
    const id = await store.addSharedReport(db, {
      ...{ workspaceId, siteId, tag, title, note, every, channelId, createdAt },
      maker: await makerIn(context),
      ...(fixed && { periodFrom: new Date(fixed.from), periodTo: new Date(fixed.to) }),
      dueAt: every && channelId ? new Date(lastWhole(every, createdAt).nextEnd) : null,
    });
    return readShared(context, id);
  },
});

/** Whoever has the link would see the new tag's sites, so a report may only follow a tag that has been renamed. */
async function checkNewTag(context: Context, { empty }: SharedReport, tag: string): Promise<void> {
  if (!empty)
    throw invalid(
      'tag',
      'A report takes another tag only once no site has its own. Share a new one instead.',
    );
  const inUse = await store.tagsInUse(context.db, context.workspaceId);
  if (!inUse.some((each) => each.toLowerCase() === tag.toLowerCase()))
    throw invalid('tag', 'No site has this tag.');
}

export const editSharedReport = operation({
  summary: "Change a shared report's title, note or tag, revoke its link, or make a new one",
  description: 'A new link is yours, and starts a report that has stopped again.',
  role: 'editor',
  input: z.object({
    id: z.uuid(),
    link: z.boolean().optional(),
    ...wording,
    tag: scope.tag.describe('Only while it is `empty`: the new name of its tag.'),
  }),
  output: shared,
  async handle(context, { id, link, ...edit }) {
    const { db, workspaceId } = context;
    const before = await readShared(context, id);
    if (edit.tag !== undefined) await checkNewTag(context, before, edit.tag);
    await store.editSharedReport(db, workspaceId, id, edit);
    if (link) await store.renewReportLink(db, workspaceId, id, await makerIn(context));
    else if (link === false) await store.revokeReportLink(db, workspaceId, id);
    return readShared(context, id);
  },
});

export const removeSharedReport = operation({
  summary: 'Stop sharing a report: its link ends, and it is no longer sent',
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: null,
  async handle({ db, workspaceId }, { id }) {
    found(await store.removeSharedReport(db, workspaceId, id), 'report');
  },
});

const NO_REPORT = 'This link leads to no report. It may have been revoked.';

/** A link in an older message names its own period. None shows the time from before the report was shared. */
function periodOf(
  { every, periodFrom, periodTo, createdAt }: store.SharedReport,
  on: string | undefined,
): Period {
  if (!every) return { from: periodFrom!.getTime(), to: periodTo!.getTime() };
  const latest = lastWhole(every, new Date());
  const asked = on ? lastWhole(every, new Date(lastWhole(every, new Date(on)).nextEnd)) : latest;
  if (asked.from < lastWhole(every, createdAt).from || asked.from > latest.from)
    throw new Refusal('not-found', NO_REPORT);
  return asked;
}

export const getLinkedReport = operation({
  summary: 'Get the report that a read-only link leads to',
  role: 'anyone',
  input: z.object({ token: linkToken, on: dayOrTime.optional() }),
  output: report.extend({ brand }),
  async handle({ db }, { token, on }) {
    const row = await store.findReportByToken(db, token);
    if (!row) throw new Refusal('not-found', NO_REPORT);
    const shown = await readReport(db, { ...row, within: row.workspaceId }, periodOf(row, on));
    return { ...shown, brand: await readBrand(db, row.workspaceId) };
  },
});
