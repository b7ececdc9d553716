// A channel that escalates hears of a critical incident only after a wait. Each wait is a row, so it survives a restart.
import { isPager, TYPE_NAMES } from '@robotswatch/channels/table';
import { alertMessage, escalation, route, type News } from '@robotswatch/incidents';
import { and, eq, sql, type SQL } from 'drizzle-orm';
import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { alertHistory, enqueueAlert, waitForSenders, type Outbox } from '../deliveries/enqueue.ts';
import { onTwin } from '../incidents/others.ts';
import { channels, escalations, incidents, schedule, sites } from '../schema/index.ts';

const MOST_AT_ONCE = 1000;
const PAGERS = TYPE_NAMES.filter((type) => isPager({ type }));

/** Whether a channel covers the site, and is on, is asked when its wait is over. */
export async function startEscalations(tx: Db, workspaceId: string, news: News[], now: Date): Promise<void> {
  for (const { entry, occasion } of news) {
    if (entry.severity !== 'critical' || entry.event === 'resolved') continue;
    const isAfresh = occasion === 'snooze-ended' || (occasion === 'event' && entry.event === 'reopened');
    await tx.execute(sql`insert into escalations (channel_id, incident_id, since)
      select id, ${entry.incidentId}::uuid, ${now.toISOString()}::timestamptz from channels
      where workspace_id = ${workspaceId} and escalate_after_minutes is not null
      on conflict (channel_id, incident_id) do ${isAfresh ? sql`update set since = excluded.since` : sql`nothing`}`);
  }
}

/** For incidents that somebody has dealt with. If one is news again, its wait begins again. */
export async function endEscalations(tx: Db, incidentIds: string[]): Promise<void> {
  if (incidentIds.length > 0) await tx.delete(escalations).where(anyOf(escalations.incidentId, incidentIds));
}

/**
 * After a channel, by its id, or the tags of some sites have changed: waits for what is critical already. A pager
 * that does not escalate has no wait, and so is told at once of what it has not heard.
 */
export async function escalateOpenIncidents(db: Db, of: string | { siteIds: string[] }): Promise<void> {
  const which = typeof of === 'string' ? eq(channels.id, of) : anyOf(incidents.siteId, of.siteIds);
  await db.execute(sql`insert into escalations (channel_id, incident_id, since)
    select channels.id, incidents.id, greatest(opened_at, to_timestamp((memory ->> 'since')::float8 / 1000))
    from channels join incidents using (workspace_id)
    where ${which} and (escalate_after_minutes is not null or destination ->> 'type' in ${PAGERS})
      and incidents.state = 'open' and severity = 'critical' and acknowledged_at is null
    for key share of incidents
    on conflict do nothing`);
}

/** A channel that has stopped escalating waits no longer. */
const isOver = (now: Date): SQL =>
  sql`escalations.since + make_interval(mins => coalesce(channels.escalate_after_minutes, 0)) <= ${now.toISOString()}`;

export const anyEscalationDue = (now: Date): SQL =>
  sql`exists (select from escalations join channels on channels.id = channel_id where ${isOver(now)})`;

export async function sendEscalations(tx: Db, outbox: Outbox): Promise<void> {
  const { now } = outbox;
  const locked = await tx
    .select({ siteId: schedule.siteId, workspaceId: channels.workspaceId })
    .from(escalations)
    .innerJoin(channels, eq(channels.id, escalations.channelId))
    .innerJoin(incidents, eq(incidents.id, escalations.incidentId))
    .innerJoin(schedule, eq(schedule.siteId, incidents.siteId))
    .where(isOver(now))
    .limit(MOST_AT_ONCE)
    .for('update', { of: schedule, skipLocked: true });
  if (locked.length === 0) return;
  await waitForSenders(
    tx,
    locked.map(({ workspaceId }) => workspaceId),
  );

  // Read again under the sites' locks, which an acknowledgement and another worker both need.
  const due = await tx
    .select({
      channel: channels,
      incident: incidents,
      site: sites,
      isTwinAcknowledged: onTwin(sql`other.acknowledged_at is not null`),
    })
    .from(escalations)
    .innerJoin(channels, eq(channels.id, escalations.channelId))
    .innerJoin(incidents, eq(incidents.id, escalations.incidentId))
    .innerJoin(sites, eq(sites.id, incidents.siteId))
    .where(
      and(
        anyOf(
          sites.id,
          locked.map(({ siteId }) => siteId),
        ),
        isOver(now),
      ),
    );
  for (const { channel, incident, site, isTwinAcknowledged } of due) {
    await tx
      .delete(escalations)
      .where(and(eq(escalations.channelId, channel.id), eq(escalations.incidentId, incident.id)));
    const news = escalation(site, incident, channel.escalateAfterMinutes, now);
    if (!news || isTwinAcknowledged) continue;
    const history = await alertHistory(tx, [incident.id], eq(channels.id, channel.id));
    const { entry } = route({ ...channel, escalateAfterMinutes: null }, site.tags, news, history);
    if (entry) await enqueueAlert(tx, channel, alertMessage([entry]), outbox);
  }
}
