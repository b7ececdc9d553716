import { isIP } from 'node:net';
import type { RequestEvent } from '@sveltejs/kit';

/** Each trusted proxy adds the address that it heard from. Anything further left is the client's own word. */
export function clientAddress({ request, locals, getClientAddress }: RequestEvent): string {
  const { trustedProxies } = locals.services.settings;
  const hops = request.headers.get('x-forwarded-for')?.split(',') ?? [];
  const forwarded = trustedProxies > 0 ? hops.at(-trustedProxies)?.trim() : undefined;
  return forwarded && isIP(forwarded) ? forwarded : getClientAddress();
}

/**
 * Whether one of our own pages made the request. The dashboard works under any name that reaches it, such
 * as both localhost and 127.0.0.1, since a browser keeps the cookies of each name apart.
 */
export function isSameOrigin(headers: Headers, publicUrl: string): boolean {
  const site = headers.get('sec-fetch-site');
  if (site !== null) return site === 'same-origin';
  // Browsers send that header only over https and to localhost.
  const origin = headers.get('origin');
  return origin === publicUrl || origin === `${new URL(publicUrl).protocol}//${headers.get('host')}`;
}

/** Where to go after signing in: the address's `next`, which is only ever a path on this origin. */
export function destination(url: URL): string {
  const next = URL.parse(url.searchParams.get('next') ?? '/', url.href);
  // Sign-on can accept an invitation, which nobody's link may do unseen.
  return next?.origin === url.origin && !/^\/(\/|sign-on|[^/]*%)/.test(next.pathname)
    ? next.pathname + next.search
    : '/';
}
