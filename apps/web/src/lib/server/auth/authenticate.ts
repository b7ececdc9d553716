import { authenticateKey, followLink, perform, type Caller } from '@robotswatch/operations';
import { redirect, type RequestEvent } from '@sveltejs/kit';
import { Problem } from '../api/problem.ts';
import { isSameOrigin } from './client.ts';
import { callerWithCookie } from './session.ts';

const LARGEST_PUBLIC_BODY = 16_384;
/** Mail providers post here from their own servers (RFC 8058). The token is all the authority needed. */
const ONE_CLICK = '/(public)/unsubscribe/[token]';

const MCP = '/mcp';

export const isApi = ({ route: { id } }: RequestEvent): boolean =>
  id === MCP || (id?.startsWith('/api/') ?? false);

function refuseForgery({ request, route, locals }: RequestEvent): void {
  if (['GET', 'HEAD'].includes(request.method) || route.id === ONE_CLICK) return;
  if (!isSameOrigin(request.headers, locals.services.settings.publicUrl))
    throw new Problem(403, 'This request did not come from the dashboard. Scripts need an API key.');
}

/** Says who is calling, and turns strangers away from every route that is not named here as open. */
export async function authenticate(event: RequestEvent): Promise<Caller | null> {
  const { request, route, url } = event;
  if (route.id === null || route.id === '/api/v1/openapi.json') return null;

  const key = /^Bearer +(.*)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (route.id === MCP) {
    // The protocol asks for this, against DNS rebinding. So the Host header is not trusted here.
    if (![null, event.locals.services.settings.publicUrl].includes(request.headers.get('origin')))
      throw new Problem(403, 'A page on another origin may not use this server.');
    if (key === undefined) throw new Problem(401, 'Send an API key as `Authorization: Bearer KEY`.');
  }
  if (isApi(event) && key !== undefined) return authenticateKey(event.locals.services.db, key);

  const caller = await callerWithCookie(event);
  if (route.id.startsWith('/(public)/')) {
    if (Number(request.headers.get('content-length')) > LARGEST_PUBLIC_BODY)
      throw new Problem(413, 'The request is too large.');
    if (request.headers.has('transfer-encoding') && route.id !== ONE_CLICK)
      throw new Problem(411, 'This form must be sent with a Content-Length.');
  } else if (!caller) {
    if (isApi(event)) throw new Problem(401, 'Sign in, or send an API key as `Authorization: Bearer KEY`.');
    const next = url.pathname + url.search;
    const back = request.method === 'GET' && next !== '/';
    redirect(303, back ? `/sign-in?${new URLSearchParams({ next })}` : '/sign-in');
  }
  refuseForgery(event);
  return caller;
}

/**
 * Opens a page in the workspace that it belongs to. Only a whole page does this: if a tab's refreshes did too,
 * two tabs would take the session from each other for ever.
 */
export async function enterLinkedWorkspace(event: RequestEvent): Promise<void> {
  const { locals, request, route, url, isDataRequest } = event;
  if (request.method !== 'GET' || isDataRequest || !route.id?.startsWith('/(app)')) return;
  const { switched } = await perform(locals, followLink, () => ({ path: url.pathname + url.search }));
  if (switched) Object.assign(locals, { caller: await callerWithCookie(event), switchedByLink: true });
}

/**
 * A browser's tabs share one session, so a switch in one moves them all. Each says which workspace it
 * shows, so that a site or an invitation cannot land in another.
 */
export function refuseStaleTab({ caller }: App.Locals, shown: unknown): void {
  if (caller && shown !== null && shown !== caller.workspaceId)
    throw new Problem(409, `Another tab has switched to ${caller.workspaceName}, so nothing was changed.`);
}
