import { textOf } from '../file/octets.ts';
import type { Robots } from '../file/robots.ts';
import { derive } from '../memo.ts';

/** Whether a value is what Sitemap and License need: a full http or https URL. */
export function isWebUrl(value: string): boolean {
  return /^https?:\/\/[^/\s]/i.test(value) && URL.canParse(value);
}

const usableSitemaps = derive(({ directives }: Robots): readonly string[] => {
  const values = directives.filter(({ field }) => field === 'sitemap').map(({ value }) => textOf(value));
  return [...new Set(values.filter(isWebUrl).map((value) => new URL(value).href))];
});

/** The file's usable Sitemap URLs, each once. */
export function sitemapsOf(robots: Robots): string[] {
  return [...usableSitemaps(robots)];
}

const PRIVATE_HOST =
  /^(localhost|\[::1\]|0\.0\.0\.0|(127|10)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|[^.[]+)$|\.(localhost|local|test|internal|lan|ddev\.site|lndo\.site)$/;
const STAGING_HOST = /^([^.]*-)?(staging|stg|uat|preprod)\d*(-[^.]*)?\.(?!(com?|org)\.[a-z]{2}$)[^.]+\.[^.]/;
const DOUBTFUL_HOST = /^(dev|stage|test|qa|preview)\d*\.[^.]+\.[^.]/;

/** Whether a host name belongs to a copy of a site: `maybe` for names such as dev.example.com. */
export function isDevelopmentHost(hostname: string): 'yes' | 'maybe' | 'no' {
  const name = hostname.slice(-253);
  if (PRIVATE_HOST.test(name) || STAGING_HOST.test(name)) return 'yes';
  return DOUBTFUL_HOST.test(name) ? 'maybe' : 'no';
}

/** A time in seconds or milliseconds, or any value of a parameter that exists to get past caches. */
const CACHE_BUSTER = /\d{10,}|(?<=[?&](?:t|ts|time|timestamp|v|ver|_|cb|r|rand|nocache)=)[^&]*/gi;

/** Whether two lists of Sitemap lines name the same files. Some sites end each in the time of the request. */
export function sameSitemaps(a: readonly string[], b: readonly string[]): boolean {
  return (
    a.length === b.length &&
    a.every((url, place) => url.replace(CACHE_BUSTER, '') === b[place]!.replace(CACHE_BUSTER, ''))
  );
}
