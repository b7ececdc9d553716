import * as store from '@robotswatch/db';
import { z } from 'zod';
import { operation, type ScopedContext } from '../operation.ts';
import { cursorTime, optionalPaging, paged, pagedInMemory, pageOf, paging } from '../paging.ts';
import { siteFilter } from './selection.ts';
import { showSite, site, siteState, type ShownSite } from './site.ts';

export const siteQuery = siteFilter.extend(paging);

type Query = z.output<typeof siteQuery> & { breaching?: boolean };
type Page = { items: ShownSite[]; next: string | null };

function reader({ db, scope }: ScopedContext, query: Query) {
  return async (order: store.SiteOrder, limit: number) =>
    store.listSites(db, scope, { ...query, order, limit }, new Date());
}

export async function worstFirst(context: ScopedContext, query: Query): Promise<Page> {
  const { items, next } = await paged(
    query,
    z.object({ state: siteState.exclude(['stale']), name: z.string(), id: z.uuid() }),
    (after, limit) => reader(context, query)({ by: 'worst', after }, limit),
    ({ state, name, id }) => ({ state, name, id }),
  );
  return { items: items.map(showSite), next };
}

async function newestFirst(context: ScopedContext, query: Query): Promise<Page> {
  const { items, next } = await paged(
    query,
    z.object({ createdAt: cursorTime, id: z.uuid() }),
    (after, limit) => reader(context, query)({ by: 'newest', after }, limit),
    ({ createdAt, id }) => ({ createdAt, id }),
  );
  return { items: items.map(showSite), next };
}

export const listSites = operation({
  summary: 'List sites',
  role: 'viewer',
  scoped: true,
  input: siteQuery.extend({ order: z.enum(['newest', 'worst']).default('newest') }),
  output: pageOf(site),
  handle: (context, query) => (query.order === 'worst' ? worstFirst : newestFirst)(context, query),
});

export const listTags = operation({
  summary: 'List the tags in use',
  description: 'Tags that differ only in letter case are one.',
  role: 'viewer',
  scoped: true,
  input: z.object(optionalPaging),
  output: pageOf(z.string()),
  handle: async ({ db, scope }, query) => pagedInMemory(query, await store.tagsInUse(db, scope)),
});
