import { readEvidence } from '@robotswatch/db';
import { contentOf, isPublic, watchedPaths } from '@robotswatch/incidents';
import { z } from 'zod';
import { operation } from '../operation.ts';
import { found } from '../refusal.ts';
import { requireSite } from '../sites/site.ts';
import { situationOf } from './sources.ts';

const paths = z.array(z.string());

const knownUrls = z.object({
  pages: z
    .array(
      z.object({
        path: z.string(),
        public: z
          .boolean()
          .nullable()
          .describe(
            "Whether it last answered 2xx on the site's own origin; null if the response was inconclusive.",
          ),
        noindex: z.array(
          z.object({ source: z.enum(['meta', 'header']), agent: z.string().nullable(), text: z.string() }),
        ),
      }),
    )
    .describe('The home page and the pinned pages.'),
  pagesAt: z.date().nullable(),
  assets: paths,
  icons: paths,
  shareImages: paths,
  sitemapImages: paths,
  sitemapPaths: paths.describe('From the last successful fetch. A failed fetch does not change it.'),
  sitemaps: z
    .object({
      files: z.array(
        z.object({
          url: z.string(),
          urls: z.int(),
          problem: z.string().nullable(),
          index: z.boolean().optional().describe('If true, `urls` counts the sitemaps that it lists.'),
        }),
      ),
      sampled: z.boolean(),
      total: z
        .int()
        .optional()
        .describe('How many URLs they list on the site. `sitemapPaths` may be a sample.'),
      wholeAt: z.iso.datetime().nullable().describe('When every file was last fetched successfully.'),
    })
    .nullable(),
  sitemapsAt: z.date().nullable(),
});

export const getKnownUrls = operation({
  summary: "Get a site's known URLs, with the state of its sitemaps and pages",
  role: 'viewer',
  scoped: true,
  input: z.object({ id: z.uuid() }),
  output: knownUrls,
  async handle(context, { id }) {
    const site = await requireSite(context, id);
    const [{ evidence }, [summary]] = await Promise.all([
      situationOf(context, site),
      readEvidence(context.db, context.scope, [id]),
    ]);
    const pages = (evidence.pagesAt ? watchedPaths(site) : []).map((path) => {
      const page = found(summary, 'site').pages.find((each) => each.path === path);
      return {
        path,
        public: page ? isPublic(page) : null,
        noindex: (page && contentOf(page)?.noindex) ?? [],
      };
    });
    return { ...evidence, pages, sitemapPaths: JSON.parse(evidence.sitemapPaths) as string[] };
  },
});
