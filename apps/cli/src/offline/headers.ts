import { mayGetHeadersOf } from '@robotswatch/robots';
import { isUrl, urlOf } from './network.ts';

/** What `--header` gave, and which requests may carry it. */
export interface OwnHeaders {
  values: Record<string, string>;
  isFor: (url: URL) => boolean;
}

/** Lines such as `Name: value`, for the sites of those `sources` that are URLs. No error repeats a value. */
export async function readHeaders(
  lines: string[] | undefined,
  sources: string[],
): Promise<OwnHeaders | undefined> {
  if (!lines) return undefined;
  const { headersProblem, sentValue } = await import('@robotswatch/operations/headers');
  const entries = lines.map((line) => {
    const colon = line.indexOf(':');
    if (colon < 0) throw new Error('Write --header as "Name: value", in quotation marks.');
    return [line.slice(0, colon), line.slice(colon + 1)] as const;
  });
  const problem = headersProblem(entries);
  if (problem) throw new Error(`--header: ${problem}`);
  const sites = sources.filter(isUrl).map(urlOf);
  return {
    values: Object.fromEntries(entries.map(([name, value]) => [name, sentValue(name, value)])),
    isFor: (url) => sites.some((site) => mayGetHeadersOf(site, url)),
  };
}
