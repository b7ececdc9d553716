import { and, eq, inArray } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { findIncident } from '../incidents/list.ts';
import { channels, deliveries, incidents, members, sites } from '../schema/index.ts';
import { findSite } from '../sites/list.ts';
import { scopeOf } from '../sites/tags.ts';

const TABLES = { sites, incidents, deliveries, channels };

/** What an address in the dashboard is about. */
export interface LinkTarget {
  kind: keyof typeof TABLES | 'workspaces';
  id: string;
}

/** The workspace that holds the target, if the user is a member of it and may see the target. */
export async function workspaceOfLink(
  db: Db,
  userId: string,
  { kind, id }: LinkTarget,
): Promise<string | null> {
  const table = kind === 'workspaces' ? null : TABLES[kind];
  const holder = table ? db.select({ id: table.workspaceId }).from(table).where(eq(table.id, id)) : [id];
  const [member] = await db
    .select({ workspaceId: members.workspaceId, tags: members.tags })
    .from(members)
    .where(and(eq(members.userId, userId), inArray(members.workspaceId, holder)));
  if (!member) return null;
  const { workspaceId, tags } = member;
  if (tags === null || kind === 'workspaces') return workspaceId;
  const scope = await scopeOf(db, workspaceId, tags);
  const isSeen =
    (kind === 'sites' && (await findSite(db, scope, id, new Date()))) ||
    (kind === 'incidents' && (await findIncident(db, scope, id)));
  return isSeen ? workspaceId : null;
}
