import { reclaimUser, schema, secretNamed } from '@robotswatch/db';
import { LIMITS, mailResetLink, type Client, type Services } from '@robotswatch/operations';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { betterAuth } from 'better-auth/minimal';
import type { Auth as BetterAuth, BetterAuthOptions } from 'better-auth/types';
import type { Logger } from 'pino';

export interface Provider {
  /** With no slash at its end. */
  issuer: string;
  clientId: string;
  clientSecret: string;
}

interface SignOnSettings {
  provider: Provider;
  /** The options that make its sessions the same as a password's. */
  shared: BetterAuthOptions & { baseURL: string };
}

/** Only these calls are made, from the server. None of better-auth's own HTTP routes is served. */
export type Auth = Pick<
  BetterAuth['api'],
  'signInEmail' | 'getSession' | 'signOut' | 'requestPasswordReset' | 'resetPassword'
> &
  Pick<Client, 'findResetLink'> & { signOn: SignOnSettings | null };

const DAY_SECONDS = 86_400;

export async function createAuth({
  db,
  queue,
  log,
  settings,
  provider,
}: Pick<Services, 'db' | 'queue' | 'settings'> & { log: Logger; provider: Provider | null }): Promise<Auth> {
  async function sendResetLink(address: string, token: string): Promise<void> {
    const result = await mailResetLink(queue, address, token);
    if (result.outcome === 'failed') log.warn({ reason: result.error }, 'A password reset mail was not sent');
  }

  const { users, sessions, accounts, verifications } = schema;
  const shared = {
    baseURL: settings.publicUrl,
    secret: await secretNamed(db, 'sessions'),
    database: drizzleAdapter(db, {
      provider: 'pg',
      usePlural: true,
      schema: { users, sessions, accounts, verifications },
    }),
    session: { expiresIn: 30 * DAY_SECONDS, updateAge: DAY_SECONDS },
    verification: { storeIdentifier: 'hashed' as const },
    advanced: { cookiePrefix: 'robotswatch', useSecureCookies: settings.publicUrl.startsWith('https:') },
    // Its failures are thrown, and logged where they are caught.
    logger: { disabled: true },
    telemetry: { enabled: false },
  };
  const { api, $context } = betterAuth({
    ...shared,
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: LIMITS.shortestPassword,
      maxPasswordLength: LIMITS.longestPassword,
      revokeSessionsOnPasswordReset: true,
      onPasswordReset: ({ user }) => reclaimUser(db, user.id),
      // Not awaited, so that the time of the answer does not tell which addresses have accounts.
      async sendResetPassword({ user, token }) {
        sendResetLink(user.email, token).catch(() => log.warn('A password reset mail was not queued'));
      },
    },
  });

  // better-auth's API can test a token only by using it up, or by a redirect.
  async function findResetLink(token: string): Promise<{ email: string } | null> {
    const { internalAdapter } = await $context;
    const link = await internalAdapter.findVerificationValue(`reset-password:${token}`);
    return link && link.expiresAt > new Date() ? internalAdapter.findUserById(link.value) : null;
  }
  return { ...api, findResetLink, signOn: provider && { provider, shared } };
}
