import { z } from 'zod';
import { LIMITS } from './limits.ts';

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('This is not a mail address, such as name@example.com.'));

export const NOT_A_SITE =
  'There is no such site. To find its id, search the list of sites for its host name.';

export const siteId = z
  .uuid({ error: ({ input }) => (input === undefined ? undefined : NOT_A_SITE) })
  .describe("The site's id. To find it, search the list of sites for its host name.");

export const newPassword = z
  .string()
  .min(LIMITS.shortestPassword, `A password needs at least ${LIMITS.shortestPassword} characters.`)
  .max(LIMITS.longestPassword, `A password may have at most ${LIMITS.longestPassword} characters.`);

/** The name that somebody gives to a workspace, channel or key. */
export const label = z
  .string()
  .trim()
  .min(1, 'A name cannot be empty.')
  .max(254, 'A name may have at most 254 characters.')
  .regex(/^\P{Cc}*$/u, 'A name must be one line of text.');

/** The secret in a link. Real ones are URL-safe, so encoding changes only those that could never match. */
export const linkToken = z.string().overwrite(encodeURIComponent).default('');

/** A file's content, as text or as the exact bytes that were sent. */
export const fileContent = (description: string): z.ZodType<Buffer, string | Uint8Array> =>
  z
    .custom<string | Uint8Array>(
      (value) => typeof value === 'string' || value instanceof Uint8Array,
      'This is required, as text.',
    )
    .meta({ type: 'string', description })
    .transform((value) => Buffer.from(value));

/** An output that is produced as it is read, so that a large one is never held whole. */
export const streamOf = <Chunk>(): z.ZodType<AsyncIterable<Chunk>, AsyncIterable<Chunk>> => z.custom();

/** An output to be saved as a file. */
export const download = z.object({ fileName: z.string(), content: streamOf<string | Uint8Array>() });
