import {
  isAnotherUrl,
  isOnNewSite,
  isOnSite,
  judgedOrigin,
  storedRedirects,
  type PageResponse,
  type SiteAddress,
} from '@robotswatch/incidents';
import { readPage, type Client, type Page } from '@robotswatch/net';
import { pathOf } from '@robotswatch/robots';
import { clientFor } from './file.ts';

type Asked = Pick<SiteAddress, 'origin'> & {
  headers: Record<string, string>;
  intent: 'open' | 'closed';
  opensAt: Date | null;
};

const hasLaunched = ({ intent, opensAt }: Asked): boolean => intent === 'open' && opensAt === null;

/** Until a site has launched, its pages are asked for without its login, which is what keeps crawlers out. */
export function withoutLogin(site: Asked): Asked {
  const isKept = ([name]: [string, string]): boolean =>
    hasLaunched(site) || !/^(authorization|cookie)$/i.test(name);
  return { ...site, headers: Object.fromEntries(Object.entries(site.headers).filter(isKept)) };
}

/** A closed site is not followed elsewhere. */
export function requestPage(client: Client, site: Asked, url: string): Promise<Page> {
  if (site.intent === 'open') return readPage(clientFor(client, withoutLogin(site)), url);
  return readPage(clientFor(client, withoutLogin(site)), url, (target) => isOnSite(site, target));
}

/** The home page is asked for at the typed address, which tells where the rest of the site is. */
export function urlOf({ origin, twin }: SiteAddress, path: string): string {
  return (path === '/' ? origin : (twin ?? origin)) + path;
}

const TEMPORARY = [302, 303, 307];

/** How the redirects get to the new site. What that does with them, such as choosing a language, is its own matter. */
function movedBy(site: SiteAddress, { redirects, statuses }: Page): PageResponse['moved'] {
  const arrival = redirects.findIndex((url) => isOnNewSite(site, url));
  return statuses.slice(0, arrival + 1).find((status) => TEMPORARY.includes(status)) ?? 'permanently';
}

/** What is kept of the page at `url`. Whatever a plain page lacks is left out. */
export function responseOf(site: SiteAddress, url: string, page: Page, at: number): PageResponse {
  const end = page.redirects.at(-1);
  const hasMoved = end !== undefined && isOnNewSite(site, end);
  const route = end && {
    redirects: storedRedirects(site, page.redirects),
    firstRedirect: page.firstRedirect ?? undefined,
    ...(hasMoved && { moved: movedBy(site, page) }),
  };
  if (page.outcome === 'stopped' || (end && !hasMoved && !isOnSite(site, end)))
    return { outcome: 'elsewhere', url: end!, ...route };
  switch (page.outcome) {
    case 'read': {
      const { directives, restrictions, canonical, truncated, hasMore } = page;
      // After a move to www or https, the old address is another URL too.
      const pointsBack = hasMoved && canonical?.url.startsWith(`${judgedOrigin(site)}/`);
      const named = canonical && (pointsBack || isAnotherUrl(canonical.url, end ?? url)) ? canonical : null;
      const cutAt = truncated ? 'length' : hasMore && pathOf(url) === '/' ? 'assets' : null;
      return {
        outcome: 'served',
        noindex: directives.filter(({ from = 0 }) => from <= at),
        ...(restrictions.length > 0 && { restrictions }),
        ...(named && {
          canonical: {
            ...named,
            url: !hasMoved && isOnSite(site, named.url) ? pathOf(named.url) : named.url,
          },
        }),
        ...(cutAt && { cutAt }),
        ...route,
      };
    }
    case 'status':
      return {
        outcome: 'status',
        status: page.status,
        retryAfterSeconds: page.retryAfterSeconds ?? undefined,
        ...route,
      };
    case 'challenge':
      return { outcome: 'challenge', vendor: page.vendor, ...route };
    case 'failed':
      return { outcome: 'failed', reason: page.reason, unreadable: page.unreadable, ...route };
  }
}

/** The other origins of the site's domain that one of its own pages names. Null if that is not known. */
export function domainOriginsOf(page: Page, response: PageResponse): string[] | null {
  if (page.outcome === 'status' && [404, 410].includes(page.status)) return [];
  return page.outcome === 'read' && response.outcome === 'served' && !response.moved
    ? page.domainOrigins
    : null;
}
