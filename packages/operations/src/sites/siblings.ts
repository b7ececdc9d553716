import { readEvidence } from '@robotswatch/db';
import { isNamedLikeStaging, MOST_DOMAIN_HOSTS } from '@robotswatch/incidents';
import { parse } from 'tldts';
import { z } from 'zod';
import { outcome } from '../files/versions.ts';
import { operation } from '../operation.ts';
import { askWorker } from '../services.ts';
import { watchedAs } from './moving.ts';
import { requireSite } from './site.ts';

/** The www, apex and http origins beside a site's own. Crawlers read a separate robots.txt for each. */
export function siblingsOf(origin: string): string[] {
  const { protocol, hostname, port } = new URL(origin);
  const { domain, subdomain } = parse(hostname, { allowPrivateDomains: true });
  const hosts = domain && (subdomain === '' || subdomain === 'www') ? [`www.${domain}`, domain] : [hostname];
  // One port speaks one scheme.
  const origins = port
    ? hosts.map((host) => `${protocol}//${host}:${port}`)
    : ['https:', 'http:'].flatMap((scheme) => hosts.map((host) => `${scheme}//${host}`));
  return origins.filter((each) => each !== origin);
}

const sibling = z.object({
  origin: z.string(),
  siteId: z.uuid().nullable().describe('Set if it is watched.'),
  namedIn: z
    .string()
    .nullable()
    .describe('The path of a page that names it, or `sitemap`. Null for a www, apex or http address.'),
  staging: z.boolean().describe('Whether it is named like a staging host.'),
  indexable: z.boolean().nullable().describe('For a staging host: whether its home page was.'),
});

export type Sibling = z.output<typeof sibling>;

export const listSiblings = operation({
  summary: "List a site's other addresses, and the other hosts of its domain that it names",
  description: `Its www, apex and http addresses come last. Of the hosts that its pages and sitemaps name, at most ${MOST_DOMAIN_HOSTS} are kept, those named like staging first.`,
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: z.object({
    siblings: z.array(sibling),
  }),
  async handle(context, { id }) {
    const { db, scope } = context;
    const site = await requireSite(context, id);
    const [evidence] = await readEvidence(db, scope, [id]);
    const siblings = [
      ...(evidence?.domainHosts ?? []).map(({ origin, page, probe }) => ({
        origin,
        namedIn: page ?? 'sitemap',
        indexable: probe?.isOpen ?? null,
      })),
      ...siblingsOf(site.origin).map((origin) => ({ origin, namedIn: null, indexable: null })),
    ];
    const watched = await watchedAs(db, scope, siblings);
    return {
      siblings: siblings.map((host) => {
        const other = watched.get(host.origin)?.id;
        const siteId = other === undefined || other === id ? null : other;
        return { ...host, siteId, staging: isNamedLikeStaging(host.origin) };
      }),
    };
  },
});

const PROBE_SECONDS = 25;

const siblingAnswer = z.object({
  origin: z.string(),
  outcome,
  status: z.int().nullable(),
  finalUrl: z.string(),
});

export type SiblingAnswer = z.output<typeof siblingAnswer>;

export const probeSiblings = operation({
  summary: "Test a site's other addresses, by fetching the robots.txt of each once",
  role: 'editor',
  input: z.object({ id: z.uuid() }),
  output: z.object({ answers: z.array(siblingAnswer) }),
  async handle(context, { id }) {
    const origins = siblingsOf((await requireSite(context, id)).origin);
    if (origins.length === 0) return { answers: [] };
    return askWorker(context.queue, 'probe', { origins }, PROBE_SECONDS);
  },
});
