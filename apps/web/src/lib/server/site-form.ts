import { AI_PURPOSES, basicAuthorization, splitTags, type SiteSettings } from '@robotswatch/operations';
import { shownIn } from './run.ts';

/** Gives the fields of an edit, or none if the form lacks the setting. */
type Reader = (form: FormData, name: string) => Record<string, unknown>;
type Split = (text: string) => string[];

/** Lists and objects. Text, numbers and booleans need no reader. */
type CompoundSetting = {
  [Name in keyof SiteSettings]: NonNullable<SiteSettings[Name]> extends Date
    ? never
    : NonNullable<SiteSettings[Name]> extends object
      ? Name
      : never;
}[keyof SiteSettings];

const itemsOf = (text: unknown, split: Split): string[] =>
  split(String(text))
    .map((item) => item.trim())
    .filter(Boolean);

const list =
  (split: Split): Reader =>
  (form, name) =>
    form.has(name) ? { [name]: itemsOf(form.get(name), split) } : {};

/**
 * Sends what was added to the list and taken from it, so that an item added elsewhere meanwhile stays.
 * `splitTyped` cuts further, but only what is new: a stored item is one item, whatever it holds.
 */
const editedList =
  (add: string, remove: string, split: Split, splitTyped: Split = split): Reader =>
  (form, name) => {
    if (!form.has(name)) return {};
    const shown = shownIn(form, name);
    const [before, after] = [itemsOf(shown ?? '', split), itemsOf(form.get(name), split)];
    const added = after.filter((item) => !before.includes(item)).flatMap((item) => itemsOf(item, splitTyped));
    if (shown === undefined) return { [name]: added };
    // The whole list is unset, or it would be read from the form's field of the same name.
    return { [name]: undefined, [add]: added, [remove]: before.filter((item) => !after.includes(item)) };
  };

const lines: Split = (text) => text.split('\n');

const READERS: Record<CompoundSetting | 'addTags' | 'removeTags' | 'addKeepBlocked', Reader> = {
  tags: editedList('addTags', 'removeTags', splitTags),
  windows: list((text) => text.split('\n')),
  addTags: list(splitTags),
  removeTags: list(splitTags),
  primary: list((text) => text.split(/[\s,;]/)),
  // A URL may hold a comma, so one separates only at the end of a line or before another path.
  pinned: editedList('addPinned', 'removePinned', lines, (line) => line.split(/[,;](?=\/|$)/)),
  keepBlocked: list(lines),
  // Ticked suggestions and typed lines share the name.
  addKeepBlocked: (form, name) =>
    form.has(name) ? { [name]: itemsOf(form.getAll(name).join('\n'), lines) } : {},
  aiPolicy(form) {
    const chosen = AI_PURPOSES.filter((purpose) => form.get(purpose));
    const stances = chosen.map((purpose) => [
      purpose,
      form.get(purpose) === 'none' ? null : form.get(purpose),
    ]);
    return chosen.length > 0 ? { mergeAiPolicy: Object.fromEntries(stances) } : {};
  },
  // The form never holds a stored value, so a field left empty keeps it.
  headers(form) {
    const text = (field: string): string => String(form.get(field) ?? '').trim();
    const replaced = [...form.keys()].filter((field) => field.startsWith('header.') && text(field));
    const added = [text('newHeaderName'), text('newHeaderValue')];
    // A password may begin or end with a space.
    const login = `${text('basicUser')}:${String(form.get('basicPassword') ?? '')}`;
    // Spelt otherwise if that header was typed too, so that it is refused as given twice, and neither is lost.
    const isTyped = added[0] === 'Authorization' || replaced.includes('header.Authorization');
    const edits = [
      ...replaced.map((field) => [field.slice('header.'.length), text(field)]),
      ...form.getAll('removeHeader').map((name) => [name, null]),
      ...(added.some(Boolean) ? [added] : []),
      ...(login === ':' ? [] : [[isTyped ? 'authorization' : 'Authorization', basicAuthorization(login)]]),
    ];
    return edits.length > 0 ? { mergeHeaders: Object.fromEntries(edits) } : {};
  },
};

export const headersIn = (form: FormData): Record<string, unknown> => READERS.headers(form, 'headers');

/** The settings that a form spells differently from the API. What the form lacks is left as it is. */
export function settingsIn(form: FormData): Record<string, unknown> {
  return Object.assign({}, ...Object.entries(READERS).map(([name, read]) => read(form, name)));
}

/** A form that acts on all the sites that match, and not on `ids`, has the list's filter as a query. */
export function selectionIn(form: FormData): { matching?: Record<string, string> } {
  const query = form.get('matching');
  return query ? { matching: Object.fromEntries(new URLSearchParams(String(query))) } : {};
}

/** The form for a maintenance window has its length in hours, and starts it now if it is given no start. */
export function windowIn(form: FormData): { minutes?: number; from?: string; timeZone?: unknown } {
  if (!form.has('hours')) return {};
  const from = String(form.get('from') ?? '') || `${new Date().toISOString().slice(0, 16)}Z`;
  const timeZone = form.get('timeZone') || form.get('ownTimeZone');
  return { minutes: Math.round(Number(form.get('hours')) * 60), from, timeZone };
}
