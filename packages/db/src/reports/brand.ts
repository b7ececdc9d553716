// The agency's name and logo, which a workspace's reports bear.
import type { Message } from '@robotswatch/incidents';
import { eq } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { brands } from '../schema/index.ts';

export type Brand = Omit<typeof brands.$inferSelect, 'workspaceId'>;

export async function readBrand(db: Db, workspaceId: string): Promise<Brand> {
  const [brand] = await db.select().from(brands).where(eq(brands.workspaceId, workspaceId));
  return brand ?? { name: null, logo: null, logoInfo: null };
}

export async function updateBrand(db: Db, workspaceId: string, edit: Partial<Brand>): Promise<void> {
  await db
    .insert(brands)
    .values({ workspaceId, ...edit })
    .onConflictDoUpdate({ target: brands.workspaceId, set: { workspaceId, ...edit } });
}

/** A report's message gets its logo as it is sent, so that deliveries do not each store a copy. */
export async function withLogo(db: Db, workspaceId: string, message: Message): Promise<Message> {
  if (!message.report) return message;
  const { logo, logoInfo } = await readBrand(db, workspaceId);
  if (!logo || !logoInfo) return message;
  return { ...message, report: { ...message.report, logo: { ...logoInfo, bytes: logo } } };
}
