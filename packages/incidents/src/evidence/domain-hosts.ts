// The other hosts of a site's domain that it names. Each has a robots.txt of its own, so each is worth watching.
import { areTwins } from '@robotswatch/robots';
import { getSubdomain } from 'tldts';
import { inspectionOf, type Trace } from './inspection.ts';
import { isHidden, isOutage } from './page.ts';

export interface DomainHost {
  origin: string;
  /** The path of a page that names it, or null for the sitemaps. */
  page: string | null;
  /** For one that is named like staging: whether its home page was indexable, and when that was asked. */
  probe?: { isOpen: boolean; at: number };
}

export const MOST_DOMAIN_HOSTS = 50;

/** `beta` and `demo` are left out, since those are often meant to be found. */
const STAGING =
  /(^|[.-])(stag(e|ing)|stg|dev(el(op(ment)?)?)?|test(ing)?|qa|uat|pre-?prod|preview|sandbox|accept(ance)?)\d*($|[.-])/;
const DAY_MS = 24 * 3_600_000;

export const isSignIn = (path: string): boolean => /log-?[io]n|sign-?in|password|auth/i.test(path);

export function isNamedLikeStaging(origin: string): boolean {
  return STAGING.test(getSubdomain(origin) ?? '');
}

const isSame = (a: string, b: string): boolean => a === b || areTwins(new URL(a), new URL(b));

/** Whether `domainHostsAfter` would add one of the origins. */
export function namesNewHost(known: string[], origins: string[]): boolean {
  const wanted = known.length < MOST_DOMAIN_HOSTS ? origins : origins.filter(isNamedLikeStaging);
  const hasRoom = known.filter(isNamedLikeStaging).length < MOST_DOMAIN_HOSTS;
  return hasRoom && wanted.some((origin) => !known.some((each) => isSame(each, origin)));
}

/** After a reading of a page or the sitemaps. An open staging host stays, since search engines remember it too. */
export function domainHostsAfter(before: DomainHost[], page: string | null, origins: string[]): DomainHost[] {
  const hosts = before.filter(
    (host) => host.page !== page || host.probe?.isOpen || origins.some((each) => isSame(each, host.origin)),
  );
  // Where both schemes are named, https is taken.
  for (const origin of origins.toSorted().reverse())
    if (!hosts.some((host) => isSame(host.origin, origin))) hosts.push({ origin, page });
  const rank = ({ origin }: DomainHost): number => (isNamedLikeStaging(origin) ? 0 : 1);
  return hosts.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_DOMAIN_HOSTS);
}

/** Whether a crawler that starts at a host's home page gets to an indexable page there, other than a sign-in form. */
function isOpenTo({ hops, deadEnd }: Trace, crawler: string): boolean {
  const [first, last] = [hops[0]!, hops.at(-1)!];
  const { steps } = inspectionOf({ hops, deadEnd }, crawler);
  return (
    isSame(first.url, last.url) &&
    last.read?.isHtml === true &&
    !isSignIn(new URL(last.url).pathname) &&
    steps.every(({ stages }) => stages[0]!.passed) &&
    steps.at(-1)!.indexable === true
  );
}

/** Daily, and in every round while it is open, so that a repair is soon seen. */
export function isProbeDue({ probe }: DomainHost, at: number): boolean {
  return !probe || probe.isOpen || Math.abs(at - probe.at) >= DAY_MS;
}

/** `trace` is null if it took too long. An open host that fails is taken to be open still, for a day. */
export function probedHost(host: DomainHost, trace: Trace | null, crawler: string, at: number): DomainHost {
  const fails = trace?.hops.some(
    ({ file, response }) => !file.robots || isOutage(response) || isHidden(response),
  );
  if ((fails ?? true) && host.probe?.isOpen && at - host.probe.at < DAY_MS) return host;
  return { ...host, probe: { isOpen: trace !== null && isOpenTo(trace, crawler), at } };
}
