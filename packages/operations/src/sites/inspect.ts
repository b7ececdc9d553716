import { judgedOrigin, STAGE_NAMES, type SiteAddress, type Stage } from '@robotswatch/incidents';
import { printable } from '@robotswatch/robots';
import { z } from 'zod';
import { readTypedUrl } from '../analysis/typed-url.ts';
import { citation } from '../files/schemas.ts';
import { outcome } from '../files/versions.ts';
import { siteId } from '../fields.ts';
import { operation } from '../operation.ts';
import { enforceLimits } from '../rate-limits.ts';
import { found, invalid } from '../refusal.ts';
import { askWorker } from '../services.ts';
import { crawler } from './setting-values.ts';
import { requireSite } from './site.ts';

const INSPECT_WAIT_SECONDS = 120;
/** For each member. */
const LIMIT = { most: 200, seconds: 3600 };

const indexable = z
  .boolean()
  .nullable()
  .describe('Null if nothing is known against it, but robotswatch could not read the page or robots.txt.');
const text = z.string().describe('Text from the site is enclosed in backticks.');
const seen = { text, at: z.iso.datetime() };
const unseen = z.boolean().describe('True if the crawler is blocked, and so never sees it.');

const OWN_REASONS = [
  z.object({ code: z.literal('unreachable'), ...seen, cause: z.string() }),
  z.object({ code: z.literal('blocked'), ...seen, rule: citation }),
  z.object({ code: z.enum(['refused', 'missing', 'error']), ...seen, status: z.int().nullable() }),
  z.object({
    code: z.literal('noindex'),
    ...seen,
    directive: z.object({
      source: z.enum(['meta', 'header']),
      agent: z.string().nullable(),
      text: z.string(),
    }),
    unseen,
  }),
  z.object({
    code: z.literal('canonical'),
    ...seen,
    url: z.string().describe('A path on the site, or a full URL elsewhere.'),
    source: z.enum(['link', 'header']),
    unseen,
  }),
] as const;

const redirects = z.object({
  code: z.literal('redirects'),
  ...seen,
  to: z.string().describe('Where the last of its redirects leads.'),
  by: z.union([z.int(), z.literal('refresh'), z.null()]).describe('The status of the first of them.'),
  target: z.object({ indexable, reasons: z.array(z.discriminatedUnion('code', OWN_REASONS)) }),
});

const step = z.object({
  url: z.string(),
  indexable,
  file: z.object({
    url: z.string(),
    outcome,
    status: z.int().nullable(),
    rule: citation.nullable().describe('The deciding line, which may be an Allow.'),
  }),
  status: z.int().nullable(),
  stages: z.array(
    z.object({
      stage: z.enum(Object.keys(STAGE_NAMES) as Stage['stage'][]),
      passed: z.boolean().nullable(),
      text,
    }),
  ),
  notes: z.array(text),
});

const inspection = z.object({
  url: z.string(),
  crawler: z.string(),
  indexable,
  reasons: z.array(z.discriminatedUnion('code', [...OWN_REASONS, redirects])),
  steps: z.array(step).describe('The URL itself, and then the target of each redirect.'),
  notes: z.array(text),
  userAgent: z.string().describe('What the site was sent.'),
  asCrawler: z.boolean().describe("Whether that is the crawler's own, which needs `askAsCrawler`."),
});

export type ShownInspection = z.output<typeof inspection>;

/** A path is on the origin that is monitored. A URL at the address that redirects there is taken as typed. */
function urlOn(site: SiteAddress, typed: string): string {
  const reading = readTypedUrl(typed, site);
  const origin = judgedOrigin(site);
  if ('origin' in reading)
    throw invalid('url', `That URL is on ${printable(reading.origin)}, and this site is ${origin}.`);
  return ('path' in readTypedUrl(typed, { origin, twin: null }) ? origin : site.origin) + reading.path;
}

export const inspectUrl = operation({
  summary: 'Read a URL now, and say whether a crawler can index it',
  description: 'Fetches robots.txt and the page, and follows its redirects to any site. Nothing is stored.',
  role: 'editor',
  input: z.object({
    id: siteId,
    url: z
      .string('Give a URL or a path to inspect.')
      .trim()
      .min(1, 'Give a URL or a path to inspect.')
      .max(2000, 'A URL may have at most 2,000 characters.')
      .describe('A URL on the site, or a path.'),
    crawler: crawler.optional().describe('By default, the first primary crawler.'),
  }),
  output: inspection,
  async handle(context, input) {
    const { db, queue, user, workspaceId } = context;
    const site = await requireSite(context, input.id);
    const asked = { url: urlOn(site, input.url), crawler: input.crawler ?? site.primary[0]! };
    await enforceLimits(db, [{ key: `inspect ${user.id}`, ...LIMIT }], 'inspections');
    const request = { workspaceId, siteId: site.id, ...asked };
    return found((await askWorker(queue, 'inspect', request, INSPECT_WAIT_SECONDS)).inspection, 'site');
  },
});
