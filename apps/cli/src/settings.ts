import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { resolve } from 'node:path';
import { PlainError } from '@robotswatch/db';
import { DEFAULT_VERSIONS_PER_DAY } from '@robotswatch/incidents';
import { isCidr, isProxyUrl } from '@robotswatch/net';
import type { WorkerSettings } from '@robotswatch/worker';
import { z } from 'zod';
import { VERSION } from './installation.ts';

export interface Settings extends WorkerSettings {
  host: string;
  port: number;
  workerPort: number | null;
  dataDir: string;
  databaseUrl: string | null;
  trustedProxies: number;
  /** Of single sign-on. */
  provider: { issuer: string; clientId: string; clientSecret: string } | null;
  metricsToken: string | null;
  logLevel: string;
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

function number(least: number, most: number): z.ZodType<number> {
  const error = `must be a number from ${least} to ${most}`;
  return z.coerce.number({ error }).min(least, { error }).max(most, { error });
}

function whole(least: number, most: number): z.ZodType<number> {
  return number(least, most).refine(Number.isInteger, { error: 'must be a whole number' });
}

/** The message never repeats the value, which may hold a password. */
function url(schemes: string[], example: string): z.ZodString {
  const valid = (value: string): boolean => URL.canParse(value) && schemes.includes(new URL(value).protocol);
  return z.string().refine(valid, { error: `must be a URL such as ${example}`, abort: true });
}

const HTTP = ['http:', 'https:'];
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1])$/;

/** `npm run docs` writes the descriptions into docs/settings.md. */
export const Environment = z.object({
  HOST: z.string().default('127.0.0.1').describe('The address that the dashboard and API listen on.'),
  PORT: whole(1, 65_535).default(3000).describe('Their port.'),
  WORKER_PORT: whole(1, 65_535)
    .optional()
    .describe('The port on which a `worker` process serves `/healthz` and `/metrics`.'),
  PUBLIC_URL: url(HTTP, 'https://robots.example.com')
    .refine((value) => new URL(value).pathname === '/', {
      error: 'must have no path: give robotswatch a host of its own',
    })
    .optional()
    .describe(
      'The address for links in messages, without a path. By default it is made from `HOST` and `PORT`.',
    ),
  DATA_DIR: z.string().default('./data').describe('Where the embedded database is kept.'),
  DATABASE_URL: url(['postgres:', 'postgresql:'], 'postgres://user:password@host/database')
    .optional()
    .describe('`postgres://user:password@host/database`, to use PostgreSQL instead.'),
  SMTP_URL: url(['smtp:', 'smtps:'], 'smtp://user:password@host:587')
    // nodemailer would take an empty value for false, and send the password in clear.
    .refine((value) => /^(true|false)$/.test(new URL(value).searchParams.get('requireTLS') ?? 'true'), {
      error: 'must give requireTLS as true or false',
    })
    .optional()
    .describe(
      '`smtp://user:password@host:587`, or `smtps://` for port 465. Without it, mail is only shown in the dashboard.',
    ),
  MAIL_FROM: z
    .string()
    .regex(/^([^\s<>@]+@[^\s<>@]+|[^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>)$/, { error: 'must be a mail address' })
    .optional()
    .describe("The sender's address, which `SMTP_URL` needs."),
  ALLOW_PRIVATE_TARGETS: z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(
      z.array(
        z.string().refine(isCidr, {
          error: ({ input }) =>
            `must list CIDR ranges such as 10.0.0.0/8, and ${JSON.stringify(input)} is not one`,
        }),
      ),
    )
    .default([])
    .describe(
      '[Private IP ranges](fetching.md#watch-a-site-on-a-private-network) that robotswatch may connect to, separated by commas.',
    ),
  PROXY_URL: z
    .string()
    .refine(isProxyUrl, { error: 'must be a URL such as http://user:password@proxy:3128' })
    .optional()
    .describe('A [proxy](fetching.md#use-a-proxy) for outbound HTTP requests.'),
  CONFIRM_DELAY_SECONDS: number(0, 60)
    .default(5)
    .describe('The wait before the second fetch that confirms a change.'),
  ALERT_GROUP_SECONDS: number(0, 3600)
    .default(10)
    .describe('How long an alert waits to be grouped with others. `0` turns grouping off.'),
  HEARTBEAT_URL: url(HTTP, 'https://ping.example.com/abc')
    .optional()
    .describe('A URL that is pinged [while robotswatch works](production.md#watch-the-watcher).'),
  ARCHIVE_URL: url(HTTP, 'https://web.archive.org')
    .default('https://web.archive.org')
    .describe('Where [history](history.md) is imported from.'),
  CRAWLER_RANGES_DIR: z
    .string()
    .refine(existsSync, { error: 'must be a folder that exists' })
    .optional()
    .describe("A folder with your own [lists of crawlers' addresses](logs.md#verification)."),
  REQUESTS_PER_ADDRESS: whole(1, 10_000)
    .default(8)
    .describe(
      'How many checks a worker sends to one public IP address at once. Pages and sitemaps get as many again.',
    ),
  CHECKS_AT_ONCE: whole(1, 100_000)
    .default(4000)
    .describe('How many checks a worker runs at once. One workspace can use three quarters of them.'),
  LEASE_SECONDS: number(1, 3600)
    .default(30)
    .describe('How soon another worker takes over from one that has stopped.'),
  VERSIONS_PER_DAY: whole(1, 1_000_000)
    .default(DEFAULT_VERSIONS_PER_DAY)
    .describe(
      'How many harmless versions of a site are [stored](production.md#limit-what-is-stored) in a day.',
    ),
  RETENTION_DAYS: whole(1, 36_500)
    .optional()
    .describe('After how many days history is deleted. Without it, nothing is.'),
  TRUSTED_PROXIES: whole(0, 10)
    .default(0)
    .describe('How many reverse proxies append to `X-Forwarded-For`. Sign-in limits need it.'),
  OIDC_ISSUER: url(HTTP, 'https://accounts.example.com')
    .transform((value) => new URL(value))
    .refine(({ protocol, hostname }) => protocol === 'https:' || LOOPBACK.test(hostname), {
      error: 'must use https, unless it is on this machine',
    })
    .refine(({ href, origin, pathname }) => href === origin + pathname, {
      error: 'must have no query, fragment or password',
    })
    // Providers show the address of their configuration more often than the issuer's.
    .transform(({ href }) => href.replace(/(\/\.well-known\/openid-configuration)?\/*$/, ''))
    .optional()
    .describe('The OpenID Connect provider for [single sign-on](sign-on.md).'),
  OIDC_CLIENT_ID: z.string().optional().describe("robotswatch's client at that provider."),
  OIDC_CLIENT_SECRET: z.string().optional().describe("That client's secret."),
  METRICS_TOKEN: z
    .string()
    .min(16, { error: 'must have at least 16 characters' })
    .optional()
    .describe('Turns on `/metrics`, with this bearer token of at least 16 characters.'),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, { error: `must be one of ${LOG_LEVELS.join(', ')}` }))
    .default('info')
    .describe('`debug`, `info`, `warn`, `error` or `silent`.'),
});

export function ownUrl(host: string, port: number): string {
  const name = host === '0.0.0.0' || host === '::' ? 'localhost' : host;
  const address = `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
  if (!URL.canParse(address) || /[/@?#]/.test(host))
    throw new PlainError('HOST must be an address or a host name, such as 127.0.0.1.');
  return address;
}

function providerIn(env: z.output<typeof Environment>): Settings['provider'] {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: clientId, OIDC_CLIENT_SECRET: clientSecret } = env;
  if (issuer && clientId && clientSecret) return { issuer, clientId, clientSecret };
  const names = ['OIDC_ISSUER', 'OIDC_CLIENT_ID', 'OIDC_CLIENT_SECRET'] as const;
  const missing = names.filter((name) => !env[name]);
  if (missing.length === names.length) return null;
  throw new PlainError(`${missing.join(' and ')} must be set too, for single sign-on.`);
}

/** An empty value counts as none, as Compose passes unset variables that way. */
export function parseSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]);
  const parsed = Environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw new PlainError(`${String(path[0])} ${message}.`);
  }
  const env = parsed.data;
  if (env.SMTP_URL && !env.MAIL_FROM)
    throw new PlainError('MAIL_FROM must be set along with SMTP_URL, to the address that mail comes from.');

  const listening = ownUrl(env.HOST, env.PORT);
  return {
    host: env.HOST,
    port: env.PORT,
    workerPort: env.WORKER_PORT ?? null,
    publicUrl: new URL(env.PUBLIC_URL ?? listening).origin,
    dataDir: resolve(env.DATA_DIR),
    databaseUrl: env.DATABASE_URL ?? null,
    smtpUrl: env.SMTP_URL ?? null,
    mailFrom: env.MAIL_FROM ?? 'robotswatch@localhost',
    userAgent: `robotswatch/${VERSION} (robots.txt monitor)`,
    allowPrivate: env.ALLOW_PRIVATE_TARGETS,
    proxyUrl: env.PROXY_URL ?? null,
    confirmDelaySeconds: env.CONFIRM_DELAY_SECONDS,
    alertGroupSeconds: env.ALERT_GROUP_SECONDS,
    heartbeatUrl: env.HEARTBEAT_URL ?? null,
    archiveUrl: env.ARCHIVE_URL,
    crawlerRangesDir: env.CRAWLER_RANGES_DIR ? resolve(env.CRAWLER_RANGES_DIR) : null,
    requestsPerAddress: env.REQUESTS_PER_ADDRESS,
    checksAtOnce: env.CHECKS_AT_ONCE,
    leaseSeconds: env.LEASE_SECONDS,
    versionsPerDay: env.VERSIONS_PER_DAY,
    retentionDays: env.RETENTION_DAYS ?? null,
    trustedProxies: env.TRUSTED_PROXIES,
    provider: providerIn(env),
    metricsToken: env.METRICS_TOKEN ?? null,
    logLevel: env.LOG_LEVEL,
  };
}

/** From the environment, and for what that leaves out, from `.env` in the working directory. */
export function loadSettings(): Settings {
  if (existsSync('.env')) process.loadEnvFile();
  return parseSettings(process.env);
}
