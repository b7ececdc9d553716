import { and, eq, type SQL } from 'drizzle-orm';
import { sites } from '../schema/index.ts';

/** What a viewer who is limited to tags may see. `scopeOf` makes one. */
export interface LimitedScope {
  workspaceId: string;
  tags: string[];
  /** A condition on `sites`: it has one of the tags. */
  sites: SQL;
}

/** The sites that a query may load. A workspace's id stands for all of its sites. */
export type Scope = string | LimitedScope;

export const isLimited = (scope: Scope): scope is LimitedScope => typeof scope !== 'string';

/** The whole workspace, whatever the limit. Never load sites by this alone. */
export const workspaceOf = (scope: Scope): string => (isLimited(scope) ? scope.workspaceId : scope);

/** A condition on `sites`, for a query that keeps to the workspace already. */
export const limitOf = (scope: Scope): SQL | undefined => (isLimited(scope) ? scope.sites : undefined);

/** A condition on `sites`. */
export const inScope = (scope: Scope): SQL => and(eq(sites.workspaceId, workspaceOf(scope)), limitOf(scope))!;

/** To a limited viewer, a site has no other tags than theirs. */
export const seesTag = (scope: Scope, tag: string): boolean =>
  !isLimited(scope) || scope.tags.some((own) => own.toLowerCase() === tag.toLowerCase());
