import {
  countAttempt,
  forgetAttempts,
  forgiveAttempt,
  removeExpired,
  type Db,
  type Limit,
} from '@robotswatch/db';
import { Refusal } from './refusal.ts';

const QUARTER_HOUR = 900;
const HOUR = 3600;

export const keyLimits = (keyId: string): Limit[] => [{ key: `key ${keyId}`, most: 6000, seconds: 60 }];

/** Counting stops at the first limit passed, so one client cannot use up an account's allowance. */
const passwordLimits = (email: string, client: string): Limit[] => [
  { key: `password ${email} from ${client}`, most: 10, seconds: QUARTER_HOUR },
  { key: `password from ${client}`, most: 50, seconds: QUARTER_HOUR },
  { key: `password ${email}`, most: 100, seconds: QUARTER_HOUR },
];

/**
 * After a reset, wrong guesses at the old password must not keep the new one out. A client's own count stays,
 * or it could reset its own account to go on guessing at others.
 */
export const forgetGuesses = (db: Db, email: string): Promise<void> =>
  forgetAttempts(db, { key: `password ${email}`, prefix: `password ${email} from ` });

export const resetLimits = (email: string, client: string): Limit[] => [
  { key: `reset from ${client}`, most: 20, seconds: HOUR },
  { key: `reset ${email}`, most: 5, seconds: HOUR },
];

/** Each makes requests to the provider. A whole office may share the address. */
export const signOnLimits = (client: string): Limit[] => [
  { key: `sign-on from ${client}`, most: 120, seconds: 60 },
];

/** Invitations and tests, which go wherever a member says. */
export const sendLimits = (userId: string): Limit[] => [{ key: `send ${userId}`, most: 200, seconds: HOUR }];

/** Counts an attempt, and refuses it if it is one too many. */
export async function enforceLimits(db: Db, limits: Limit[], what: string): Promise<void> {
  for (const limit of limits) {
    const seconds = await countAttempt(db, limit, new Date());
    if (seconds === 0) continue;
    const wait = seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : 'a minute';
    throw new Refusal('rate-limited', `Too many ${what}. Try again in ${wait}.`, {
      retryAfterSeconds: seconds,
    });
  }
}

/** Runs a check of a password, which throws if it is wrong. Only the wrong ones count. */
export async function limitGuesses<Result>(
  db: Db,
  { email, client }: { email: string; client: string },
  check: () => Promise<Result>,
): Promise<Result> {
  const limits = passwordLimits(email, client);
  await removeExpired(db, new Date());
  await enforceLimits(db, limits, 'wrong passwords');
  const result = await check();
  await forgiveAttempt(db, limits);
  return result;
}
