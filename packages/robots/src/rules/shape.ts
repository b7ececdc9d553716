import { pathOf } from './url-path.ts';

// A shape is a pattern cut down to what it matches: runs of `*` are one, a trailing `*` is implied,
// and a final `$` is END. Paths are matched with END appended, so it needs no case of its own.

export const END = '\n';

/** Stands in a path for any text. It starts a comment, so no rule can contain it. */
export const GAP = '#';

/** With no `$` at its end, and no dot after a slash. */
const PLAIN = /^(?:\/(?!\.)[\w!$&(-)+-.:;=?@~]*)+(?<!\$)$/;
const DOUBTFUL = /[^\w!$&(-/:;=?@~\n]|\/\./;

/** Whether a pattern is its own shape, with nothing in it to escape. */
export function isPlain(pattern: string): boolean {
  return PLAIN.test(pattern);
}

/** The shape of an escaped pattern, or null if no URL can match it. */
export function shapeOf(pattern: string): string | null {
  if (!pattern.startsWith('/') && !pattern.startsWith('*')) return null;
  const shape = pattern
    .replace(/\*+/g, '*')
    .replace(/\$$/, END)
    .replace(/\*\n?$/, '');
  if (shape === '') return '/';
  return !DOUBTFUL.test(shape) || canMatch(shape) ? shape : null;
}

/** Some characters survive in a URL only before its `?`, some only after it, and some nowhere. */
function canMatch(shape: string): boolean {
  const [general = ''] = generalPaths(shape);
  const fillings = [general, general.replace(GAP, 'x?'), general.replace(/#(?=[^#]+#?$)/, 'x?')];
  return fillings.map((path) => path.replaceAll(GAP, 'x')).some((path) => pathOf(path) === path);
}

/** The most general paths that a shape matches: every other is a filling of their gaps. */
export function generalPaths(shape: string): string[] {
  const path = (shape.endsWith(END) ? shape.slice(0, -1) : shape + GAP).replaceAll('*', GAP);
  if (!path.startsWith(GAP)) return [path];
  // A leading `*` takes in the path's first slash, or nothing at all.
  return path[1] === '/' ? [`/${path}`, path.slice(1)] : [`/${path}`];
}

/** The text before the first `*`. */
export function prefixOf(shape: string): string {
  const star = shape.indexOf('*');
  return star === -1 ? shape : shape.slice(0, star);
}
