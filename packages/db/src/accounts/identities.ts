// A user's identity at the sign-on provider is a row of `accounts`, where better-auth looks for it.
import { and, eq, ne, type SQL } from 'drizzle-orm';
import type { Db } from '../connection/database.ts';
import { accounts, users } from '../schema/index.ts';

/** What better-auth calls the provider of a password. */
export const PASSWORD = 'credential';

/** A subject is unique only at its issuer: OpenID Connect Core, section 5.7. */
export interface Identity {
  issuer: string;
  subject: string;
}

export async function userWithIdentity(
  db: Db,
  { issuer, subject }: Identity,
): Promise<{ id: string; email: string } | undefined> {
  const [user] = await db
    .select({ id: users.id, email: users.email })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(and(eq(accounts.providerId, issuer), eq(accounts.accountId, subject)));
  return user;
}

export async function hasIdentityAt(db: Db, userId: string, issuer: string): Promise<boolean> {
  return (await db.$count(accounts, and(eq(accounts.userId, userId), eq(accounts.providerId, issuer)))) > 0;
}

const identitiesOf = (userId: string): SQL | undefined =>
  and(eq(accounts.userId, userId), ne(accounts.providerId, PASSWORD));

export async function removeIdentity(db: Db, userId: string): Promise<void> {
  await db.delete(accounts).where(identitiesOf(userId));
}

/** Replaces any that the user had. The row's id keeps two users from having the same one. */
export async function setIdentity(db: Db, userId: string, { issuer, subject }: Identity): Promise<void> {
  await db.transaction(async (tx) => {
    await removeIdentity(tx, userId);
    await tx
      .insert(accounts)
      .values({ id: `${issuer} ${subject}`, userId, providerId: issuer, accountId: subject })
      .onConflictDoNothing();
  });
}
