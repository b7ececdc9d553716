// Reports that have a link, or that a channel gets every week or month.
import {
  lastWhole,
  reportMessage,
  scopeWords,
  servesSite,
  type Dispatch,
  type Message,
} from '@robotswatch/incidents';
import { and, desc, eq, getTableColumns, lte, sql, type SQL } from 'drizzle-orm';
import { newToken } from '../accounts/token.ts';
import type { Channel } from '../channels/manage.ts';
import type { Db } from '../connection/database.ts';
import { enqueueMessage, type Outbox } from '../deliveries/enqueue.ts';
import { channels, members, reports, sites, users, workspaces, type Maker } from '../schema/index.ts';
import { tagsInUse } from '../sites/tags.ts';
import { readBrand } from './brand.ts';
import { loadReport } from './load.ts';

const STOPS = {
  'maker-left': 'The member who shared the report has left the workspace.',
  'not-routed': "The channel's tags no longer cover what the report is about.",
};

/** `token` is null unless its link works now. */
export interface SharedReport extends Readonly<typeof reports.$inferSelect> {
  /** The name of its site or workspace, or its tag. */
  subject: string;
  channelName: string | null;
  channel: Pick<Channel, 'state' | 'lastError' | 'destination' | 'removedAt'> | null;
  /** Whether it has a channel whose tags cover its site or tag now. */
  served: boolean;
  /** Why it is neither sent nor shown by its link, if it is not. */
  stopped: keyof typeof STOPS | null;
}

/** Somebody who joins again has a new membership, so what has ended stays so. */
const stands = (maker: typeof reports.maker | typeof reports.linkMaker): SQL<boolean> =>
  sql`${maker} -> 'memberIds' <@ (select jsonb_agg(id) from members where workspace_id = reports.workspace_id)`;

async function select(db: Db, where: SQL | undefined): Promise<SharedReport[]> {
  const rows = await db
    .select({
      ...getTableColumns(reports),
      subject: sql<string>`coalesce(${sites.name}, ${reports.tag}, ${workspaces.name})`,
      channelName: channels.name,
      channel: {
        state: channels.state,
        lastError: channels.lastError,
        destination: channels.destination,
        removedAt: channels.removedAt,
      },
      channelTags: channels.tags,
      siteTags: sites.tags,
      makerStands: stands(reports.maker),
      linkMakerStands: stands(reports.linkMaker),
    })
    .from(reports)
    .innerJoin(workspaces, eq(workspaces.id, reports.workspaceId))
    .leftJoin(sites, eq(sites.id, reports.siteId))
    .leftJoin(channels, eq(channels.id, reports.channelId))
    .where(where)
    .orderBy(desc(reports.createdAt), reports.id);
  return rows.map(({ channelTags, siteTags, makerStands, linkMakerStands, ...row }) => {
    const served =
      channelTags !== null && servesSite({ tags: channelTags }, siteTags ?? (row.tag ? [row.tag] : []));
    const isLost = row.routed && channelTags !== null && !served;
    const stopped = !makerStands ? 'maker-left' : isLost ? 'not-routed' : null;
    return { ...row, served, stopped, token: !stopped && linkMakerStands ? row.token : null };
  });
}

const own = (workspaceId: string, id?: string): SQL | undefined =>
  and(eq(reports.workspaceId, workspaceId), id ? eq(reports.id, id) : undefined);

/** Newest first. With `id`, that one alone. */
export const listSharedReports = (db: Db, workspaceId: string, id?: string): Promise<SharedReport[]> =>
  select(db, own(workspaceId, id));

/** The ids of those among a workspace's reports whose tag no site has, as after it was renamed. */
export async function emptyReports(
  db: Db,
  workspaceId: string,
  shared: SharedReport[],
): Promise<Set<string>> {
  const byTag = shared.filter(({ tag }) => tag !== null);
  const inUse = new Set(
    byTag.length > 0 ? (await tagsInUse(db, workspaceId)).map((tag) => tag.toLowerCase()) : [],
  );
  return new Set(byTag.filter(({ tag }) => !inUse.has(tag!.toLowerCase())).map(({ id }) => id));
}

export async function findReportByToken(db: Db, token: string): Promise<SharedReport | undefined> {
  return (await select(db, eq(reports.token, token))).find((report) => report.token !== null);
}

/** Undefined if the user is no member. */
export async function makerOf(db: Db, workspaceId: string, userId: string): Promise<Maker | undefined> {
  const [member] = await db
    .select({ id: members.id, email: users.email })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.workspaceId, workspaceId), eq(members.userId, userId)));
  return member && { email: member.email, memberIds: [member.id] };
}

/** It starts with a link. Returns its id. */
export function addSharedReport(
  db: Db,
  report: Omit<typeof reports.$inferInsert, 'token' | 'linkMaker' | 'routed'>,
): Promise<string> {
  return db.transaction(async (tx) => {
    const [added] = await tx
      .insert(reports)
      .values({ ...report, linkMaker: report.maker })
      .returning({ id: reports.id });
    await renewReportLink(tx, report.workspaceId, added!.id, report.maker);
    return added!.id;
  });
}

/**
 * Gives a report a link if it has none that works: always a new one, so that an old link never works again.
 * The report then goes on as it stands now. A schedule that is running stays its maker's.
 */
export function renewReportLink(db: Db, workspaceId: string, id: string, maker: Maker): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.select({ id: reports.id }).from(reports).where(own(workspaceId, id)).for('no key update');
    const [report] = await listSharedReports(tx, workspaceId, id);
    if (!report || report.token) return;
    const isRunning = report.channelId !== null && !report.channel?.removedAt && !report.stopped;
    await tx
      .update(reports)
      .set({
        token: newToken(),
        linkMaker: maker,
        routed: report.served && !report.channel?.removedAt,
        ...(!isRunning && { maker }),
      })
      .where(own(workspaceId, id));
  });
}

/** Before a channel is removed. Its tags will decide nothing more, so a link that they have stopped ends for good. */
export async function releaseReportsOf(tx: Db, channelId: string): Promise<void> {
  for (const { id, stopped } of await select(tx, eq(reports.channelId, channelId)))
    await tx
      .update(reports)
      .set({ routed: false, ...(stopped === 'not-routed' && { token: null }) })
      .where(eq(reports.id, id));
}

export async function editSharedReport(
  db: Db,
  workspaceId: string,
  id: string,
  edit: Partial<Pick<SharedReport, 'title' | 'note' | 'tag'>>,
): Promise<void> {
  await db
    .update(reports)
    .set({ id, ...edit })
    .where(own(workspaceId, id));
}

export async function revokeReportLink(db: Db, workspaceId: string, id: string): Promise<void> {
  await db.update(reports).set({ token: null }).where(own(workspaceId, id));
}

export async function removeSharedReport(db: Db, workspaceId: string, id: string): Promise<boolean> {
  return (await db.delete(reports).where(own(workspaceId, id)).returning()).length > 0;
}

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
/** So that a check has seen the period out. */
const SETTLING_MS = 3_600_000;

export const reportsDueBy = (now: Date): Date => new Date(now.getTime() - SETTLING_MS);

/** About the last whole period before `queuedAt`, and the sites that the report covers now. */
async function messageOf(tx: Db, report: SharedReport, queuedAt: Date): Promise<Message> {
  const { id, workspaceId, siteId, tag, token, every } = report;
  const period = lastWhole(every!, queuedAt);
  const [from, to] = [dayOf(period.from), dayOf(period.to - 1)];
  const scope: Record<string, string> = siteId ? { site: siteId } : tag ? { tag } : {};
  const path = token
    ? `/report/${token}?on=${from}`
    : `/reports?${new URLSearchParams({ ...scope, from, to })}`;
  const covered = await loadReport(tx, workspaceId, report, period);
  const { name: agency } = await readBrand(tx, workspaceId);
  return {
    ...reportMessage({ ...report, agency, path, isPublic: token !== null }, period, covered),
    reportId: id,
  };
}

/** Enqueues one report whose week or month is up. A period that passed wholly while no worker ran is left out. */
export async function enqueueReport(tx: Db, outbox: Outbox): Promise<void> {
  const [due] = await tx
    .select({ id: reports.id })
    .from(reports)
    .where(lte(reports.dueAt, reportsDueBy(outbox.now)))
    .limit(1)
    .for('no key update', { skipLocked: true });
  const [report] = due ? await select(tx, eq(reports.id, due.id)) : [];
  if (!report) return;
  const { id, channelId, every } = report;
  await tx
    .update(reports)
    .set({ dueAt: channelId ? new Date(lastWhole(every!, outbox.now).nextEnd) : null })
    .where(eq(reports.id, id));
  const [channel] = channelId
    ? await tx.select().from(channels).where(eq(channels.id, channelId)).for('key share')
    : [];
  // One that has stopped is queued too, so that the list of deliveries says why it did not go.
  if (channel?.state === 'active')
    await enqueueMessage(tx, channel, await messageOf(tx, report, outbox.now), outbox);
}

/** A queued report is written afresh at each attempt, since its sites, link and maker may all have changed. */
export async function dispatchReport(tx: Db, { reportId }: Message, queuedAt: Date): Promise<Dispatch> {
  const [report] = reportId ? await select(tx, eq(reports.id, reportId)) : [];
  const withdraw = (error: string): Dispatch => ({ reason: 'withdraw', error, withdrawn: [] });
  if (!report) return withdraw('The report is no longer shared.');
  if (report.stopped) return withdraw(STOPS[report.stopped]);
  const message = await messageOf(tx, report, queuedAt);
  if (message.entries.length > 0) return { reason: 'send', message, withdrawn: [] };
  return withdraw(`The report on ${scopeWords(report)} would have been empty, as it covers no site.`);
}
