import { existsSync, readdirSync } from 'node:fs';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PlainError, type Database } from '@robotswatch/db';
import { getSetupToken, perform, type Services } from '@robotswatch/operations';
import type { Logger } from 'pino';
import { createAuth, type Auth, type Provider } from './auth.ts';

/** All that the process hands to the SvelteKit bundle, on each request. */
export interface WebServices extends Services {
  auth: Auth;
  log: Logger;
  settings: Services['settings'] & {
    /** How many reverse proxies stand in front, each adding to X-Forwarded-For. */
    trustedProxies: number;
  };
}

export interface ServedRequest extends IncomingMessage {
  services: WebServices;
}

export interface DashboardOptions extends Pick<
  WebServices,
  'queue' | 'threads' | 'log' | 'renderMail' | 'backup'
> {
  database: Database;
  /** What `vite build` wrote. */
  buildDir: string;
  publicUrl: string;
  mailConfigured: boolean;
  crawlerRangesDir: string | null;
  trustedProxies: number;
  /** Of single sign-on. */
  provider: Provider | null;
}

export interface Dashboard {
  handler: RequestListener;
  /** Creates the first owner. Null once there is one. */
  setupLink: string | null;
}

type Middleware = (request: ServedRequest, response: ServerResponse, next: () => void) => void;

/**
 * SvelteKit would import a route's modules at its first request. That takes many turns of the event loop, which
 * add up to seconds while the embedded database is busy.
 */
async function preloadRoutes(serverDir: string): Promise<void> {
  const files = readdirSync(serverDir, { recursive: true, encoding: 'utf8' });
  const modules = files.filter((name) => name.endsWith('.js'));
  await Promise.all(modules.map((name) => import(pathToFileURL(join(serverDir, name)).href)));
}

async function loadBuild(buildDir: string, origin: string): Promise<Middleware> {
  const file = join(buildDir, 'handler.js');
  if (!existsSync(file)) throw new PlainError('The dashboard is not built: run `npm run build`.');
  // adapter-node reads these as it loads. The limit is the largest import, and room for its JSON escapes.
  Object.assign(process.env, { ORIGIN: origin, BODY_SIZE_LIMIT: '25M' });
  const { handler } = (await import(pathToFileURL(file).href)) as { handler: Middleware };
  await preloadRoutes(join(buildDir, 'server'));
  return handler;
}

const LOG_ROUTE = /^\/api\/v1(?:\/sites\/[^/?]+)?\/logs(?:\?(.*))?$/;

/** An access log is streamed from the request itself. True if this is only Vercel's test of the address. */
function prepareForLog(request: IncomingMessage, response: ServerResponse): boolean {
  const match = LOG_ROUTE.exec(request.url ?? '');
  if (!match) return false;
  // adapter-node leaves a body with no type alone, where it would otherwise cut it off at BODY_SIZE_LIMIT.
  delete request.headers['content-type'];
  const code = new URLSearchParams(match[1]).get('vercelVerify') ?? request.headers['x-vercel-verify'];
  if (typeof code !== 'string' || !/^[\w-]{1,200}$/.test(code)) return false;
  response.setHeader('x-vercel-verify', code);
  // The test may come without the drain's headers. It holds `{}` at most, so a log with no key is still refused.
  const { authorization, 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers;
  return !authorization && !chunked && Number(length) <= 2;
}

/** The dashboard and API, as a listener for the process's HTTP server. */
export async function createDashboard(options: DashboardOptions): Promise<Dashboard> {
  const { database, queue, threads, log, renderMail, backup, buildDir, mailConfigured, trustedProxies } =
    options;
  const { db } = database;
  const settings = {
    publicUrl: new URL(options.publicUrl).origin,
    mailConfigured,
    trustedProxies,
    crawlerRangesDir: options.crawlerRangesDir,
    issuer: options.provider?.issuer ?? null,
  };
  const auth = await createAuth({ db, queue, log, settings, provider: options.provider });
  const services: WebServices = {
    db,
    queue,
    auth,
    settings,
    log,
    threads,
    tagGroupCache: new Map(),
    renderMail,
    backup,
  };
  const serve = await loadBuild(buildDir, settings.publicUrl);
  const setupToken = await perform({ db }, getSetupToken, () => ({}));
  return {
    handler(request: IncomingMessage, response) {
      if (prepareForLog(request, response)) response.end();
      else serve(Object.assign(request, { services }), response, () => response.writeHead(404).end());
    },
    setupLink: setupToken && `${settings.publicUrl}/setup?token=${setupToken}`,
  };
}
