import { areTwins } from '@robotswatch/robots';
import { getDomain } from 'tldts';
import { webUrl } from './web-url.ts';

/** Of one text. A blogging platform names thousands. */
const MOST_ORIGINS = 200;
/** From the two slashes of a full URL, also as JSON escapes them. */
const AUTHORITY = /\/\\?\/([a-z\d.-]{1,253})(:\d{1,5})?/gi;
const SCHEME = /([a-z]+:)\\?$/i;

/** The origins that a text names on the domain of `own`, other than its twins. `github.io` is no one's domain. */
export function domainOriginsIn(text: string, own: URL): string[] {
  const domain = getDomain(own.hostname, { allowPrivateDomains: true });
  const origins = new Set<string>();
  for (const { 1: name, 2: port = '', index } of domain ? text.matchAll(AUTHORITY) : []) {
    const host = name!.toLowerCase().replace(/\.+$/, '');
    if (host === own.hostname || !`.${host}`.endsWith(`.${domain}`)) continue;
    const scheme = SCHEME.exec(text.slice(Math.max(0, index - 8), index))?.[1] ?? own.protocol;
    const url = webUrl(`${scheme}//${host}${port}`);
    if (url && !/(^|\.)[.-]/.test(host) && !areTwins(own, url)) origins.add(url.origin);
    if (origins.size === MOST_ORIGINS) break;
  }
  return [...origins];
}
