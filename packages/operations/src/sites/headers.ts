// A site's own request headers. Their values are secrets, so no sentence here holds one.

export type SiteHeaders = Record<string, string>;

const MOST_HEADERS = 20;
const LONGEST_NAME = 100;
/** Of all names and values together. Common servers refuse a request at about 8 KiB of headers. */
const MOST_CHARACTERS = 8000;

/** RFC 9110, section 5.6.2. */
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
/** RFC 9110, section 11.2. */
const TOKEN68 = /^[\w.~+/-]+=*$/;
const OWNED_BY_CLIENT =
  /^(host|content-length|connection|keep-alive|transfer-encoding|te|trailer|accept-encoding|upgrade|http2-settings|expect|proxy-.*|__proto__)$/i;
const CONDITIONAL = /^(range|if-(range|match|none-match|modified-since|unmodified-since))$/i;

const keyOf = (name: string): string => name.toLowerCase();

/** HTTP takes the spaces and tabs around a value as no part of it. */
const trimmedValue = (value: string): string => value.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '');

/** RFC 7617. In UTF-8, as browsers send it. */
export const basicAuthorization = (login: string): string => `Basic ${Buffer.from(login).toString('base64')}`;

/** What follows `Basic` in an Authorization header. */
const basicLoginIn = (name: string, value: string): string | undefined =>
  keyOf(name) === 'authorization' ? /^basic[ \t]+(.*)$/is.exec(trimmedValue(value))?.[1] : undefined;

/** A value as it is stored and sent. Base64 has no colon, so a login that has one is still to be encoded. */
export function sentValue(name: string, value: string): string {
  const login = basicLoginIn(name, value);
  return login?.includes(':') ? basicAuthorization(login) : trimmedValue(value);
}

/** A name that is not a token is not repeated, since it may be a whole header pasted with its value. */
function nameProblem(name: string): string | null {
  if (name === '') return 'A header needs a name.';
  if (!TOKEN.test(name))
    return "A header's name may hold only letters, digits and marks such as - and _, with no space or colon.";
  if (name.length > LONGEST_NAME) return `A header's name may have at most ${LONGEST_NAME} characters.`;
  if (OWNED_BY_CLIENT.test(name))
    return `${name} cannot be set: robotswatch manages the connection and the encoding itself.`;
  if (CONDITIONAL.test(name)) return `${name} cannot be set: robotswatch needs the whole answer every time.`;
  return null;
}

function valueProblem(name: string, value: unknown): string | null {
  if (typeof value !== 'string') return `The value of ${name} must be text.`;
  if (/[\r\n]/.test(value)) return `The value of ${name} holds a line break.`;
  if (/(?!\t)\p{Cc}/u.test(value)) return `The value of ${name} holds NUL or another control character.`;
  const sent = sentValue(name, value);
  const login = basicLoginIn(name, sent);
  if (login !== undefined && !TOKEN68.test(login))
    return `Write ${name} as "Basic user:password", with a colon, or give that login in base64.`;
  if (/[\u0100-\uffff]/.test(sent))
    return `The value of ${name} holds a character outside Latin-1, which a header cannot carry.`;
  return sent === '' ? `The value of ${name} is empty.` : null;
}

/** The first reason why these names and values cannot be a site's headers. Null if they can. */
export function headersProblem(entries: readonly (readonly [string, unknown])[]): string | null {
  if (entries.length > MOST_HEADERS) return `There may be at most ${MOST_HEADERS} headers.`;
  const seen = new Set<string>();
  for (const [name, value] of entries) {
    const problem = nameProblem(name) ?? valueProblem(name, value);
    if (problem) return problem;
    if (seen.has(keyOf(name)))
      return `${name} is given twice. Letter case does not count in a header's name.`;
    seen.add(keyOf(name));
  }
  return entries.map(([name, value]) => name + sentValue(name, String(value))).join('').length >
    MOST_CHARACTERS
    ? `The headers' names and values may have at most ${MOST_CHARACTERS.toLocaleString('en-GB')} characters in all.`
    : null;
}

export function headerNames(headers: SiteHeaders): string[] {
  return Object.keys(headers).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** Sets the headers that `changes` names, in any letter case, and removes those that it gives as null. */
export function mergedHeaders(headers: SiteHeaders, changes: Record<string, string | null>): SiteHeaders {
  const changed = new Set(Object.keys(changes).map(keyOf));
  return Object.fromEntries([
    ...Object.entries(headers).filter(([name]) => !changed.has(keyOf(name))),
    ...Object.entries(changes).filter((entry): entry is [string, string] => entry[1] !== null),
  ]);
}

/** The names of what an edit added, gave another value or spelling, and removed. */
export function headerChanges(
  before: SiteHeaders,
  after: SiteHeaders,
): Record<'added' | 'replaced' | 'removed', string[]> {
  const [was, now] = [headerNames(before), headerNames(after)];
  const isIn = (names: string[], name: string): boolean => names.map(keyOf).includes(keyOf(name));
  return {
    added: now.filter((name) => !isIn(was, name)),
    replaced: now.filter((name) => isIn(was, name) && before[name] !== after[name]),
    removed: was.filter((name) => !isIn(now, name)),
  };
}
