import { holdIfSnoozed, type Incident, type Update } from '@robotswatch/incidents';
import { eq } from 'drizzle-orm';
import { endEscalations, startEscalations } from '../channels/escalations.ts';
import type { Db } from '../connection/database.ts';
import { enqueueNews, type Happened, type Outbox } from '../deliveries/enqueue.ts';
import { incidents, logEntries } from '../schema/index.ts';
import type { Site } from '../sites/add.ts';

/** Stores, logs and queues what a policy has decided for the incidents of a site that is locked. */
export async function applyUpdates(
  tx: Db,
  site: Site,
  decided: Update[],
  outbox: Outbox,
  actor: string | null = null,
  happened?: Happened,
): Promise<void> {
  const { id: siteId, workspaceId } = site;
  const updates = decided.map((update) => holdIfSnoozed(site, update, outbox.now));
  for (const { id, edit, created } of updates)
    if (created) await tx.insert(incidents).values({ ...(edit as Incident), id, siteId, workspaceId });
    else await tx.update(incidents).set(edit).where(eq(incidents.id, id));

  const entries = updates.flatMap(({ id, log }) =>
    log ? { ...log, siteId, incidentId: id, at: outbox.now, actor } : [],
  );
  if (entries.length > 0) await tx.insert(logEntries).values(entries);
  const news = updates.flatMap((update) => update.news ?? []);
  await enqueueNews(tx, site, news, outbox, happened);
  const dealtWith = updates.filter(({ edit }) => edit.acknowledgedAt || edit.state === 'accepted');
  await endEscalations(
    tx,
    dealtWith.map(({ id }) => id),
  );
  await startEscalations(tx, workspaceId, news, outbox.now);
}
