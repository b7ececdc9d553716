import { anyOf } from '../any-of.ts';
import type { Db } from '../connection/database.ts';
import { handOverAlerts } from '../incidents/others.ts';
import { sites } from '../schema/index.ts';
import { lockSites } from './lock.ts';
import { resumeNewSites } from './update.ts';

/** Removes those of the sites that are the workspace's, with their history, and returns their ids. */
export async function removeSites(db: Db, workspaceId: string, siteIds: string[]): Promise<string[]> {
  return db.transaction(async (tx) => {
    const removed = await lockSites(tx, workspaceId, siteIds);
    const ids = removed.map(({ id }) => id);
    const now = new Date();
    await handOverAlerts(tx, workspaceId, ids, now);
    await tx.delete(sites).where(anyOf(sites.id, ids));
    await resumeNewSites(tx, workspaceId, removed, { actor: null, now });
    return ids;
  });
}
