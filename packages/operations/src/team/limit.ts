// A viewer's limit to tags. No slip may widen it, so only an explicit null lifts one.
import { isLimited, type Grant, type Role, type Scope } from '@robotswatch/db';
import { z } from 'zod';
import { invalid } from '../refusal.ts';
import { tags } from '../sites/setting-values.ts';

export const limitInput = tags
  .min(1, 'Name at least one tag. To show every site, give null.')
  .nullable()
  .optional()
  .describe(
    'Limits a viewer to the sites with one of these tags, in any letter case. Null lifts the limit. If left out, it stays as it is.',
  );

export const limitOutput = z
  .array(z.string())
  .nullable()
  .describe('If set, the viewer sees only the sites with one of these tags.');

/** `tags` are those that were sent, and `before` the limit that stands. */
export function grantOf(role: Role, tags: string[] | null | undefined, before: string[] | null): Grant {
  if (role !== 'viewer' && tags)
    throw invalid('tags', `Only a viewer can be limited to tags. An ${role} sees every site.`);
  if (role !== 'viewer' && tags === undefined && before)
    throw invalid(
      'tags',
      `They are limited to tags, and an ${role} sees every site. To lift the limit, give tags as null, or withdraw their invitation.`,
    );
  return { role, tags: tags === undefined ? before : tags };
}

/** Who did something, as the caller may know it. */
export const personIn = (scope: Scope, email: string): string => (isLimited(scope) ? 'the team' : email);
