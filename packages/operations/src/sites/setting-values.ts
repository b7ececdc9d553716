import { instantIn, readWindow, timeZoneNamed } from '@robotswatch/incidents';
import { findCrawler } from '@robotswatch/robots';
import { z } from 'zod';
import { Refusal } from '../refusal.ts';
import { headersProblem, sentValue } from './headers.ts';

export const MOST_TAGS = 50;
export const MOST_PINS = 50;

export const distinct = (values: string[]): string[] => [...new Set(values)];

/** Tags that differ only in letter case are the same tag. */
export const tagKey = (tag: string): string => tag.toLowerCase();

/** Sorted, and each in the spelling that came first. */
export const distinctTags = (values: string[]): string[] =>
  [...new Map(values.toReversed().map((tag) => [tagKey(tag), tag])).values()].sort();

const tag = z
  .string()
  .normalize()
  .overwrite((text) => text.replace(/\s+/g, ' ').trim())
  .min(1, 'A tag cannot be empty.')
  .max(60, 'A tag may have at most 60 characters.')
  .regex(/^[^,;|\p{Cc}]*$/u, 'A tag cannot contain a comma, semicolon, pipe or control character.');

export const tags = z
  .array(tag)
  .max(MOST_TAGS, `There may be at most ${MOST_TAGS} tags.`)
  .overwrite(distinctTags);

/** The tags in one field or cell. */
export const splitTags = (text: string): string[] => text.split(/[,;|\r\n]/).filter((tag) => tag.trim());

/** The settings that list URLs on the site, and what to call those. */
export const URL_NOUNS = { pinned: 'pinned URL', keepBlocked: 'URL to keep blocked' };
export type UrlSetting = keyof typeof URL_NOUNS;

export const tooMany = (setting: UrlSetting): string =>
  `There may be at most ${MOST_PINS} ${URL_NOUNS[setting].replace('URL', 'URLs')}.`;

export const urlsOf = (setting: UrlSetting): z.ZodArray<z.ZodString> =>
  z
    .array(
      z
        .string()
        .trim()
        .min(1, `A ${URL_NOUNS[setting]} cannot be empty.`)
        .max(2000, `A ${URL_NOUNS[setting]} may have at most 2,000 characters.`),
    )
    .max(MOST_PINS, tooMany(setting));

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?))? *(\S*)$/i;
const TIME_EXAMPLE = 'such as 2027-03-01 09:00 Europe/Berlin';

function timeIn(text: string): Date | string {
  const [, day, hour = '23', rest = ':59', named] = TIME.exec(text) ?? [];
  if (!day) return `Write the time as year, month, day, time and time zone, ${TIME_EXAMPLE}.`;
  if (!named) return `Add the time zone, ${TIME_EXAMPLE}.`;
  const zone = /^z$/i.test(named) ? 'UTC' : /^[+-]\d\d:?\d\d$/.test(named) ? named : timeZoneNamed(named);
  if (!zone) return `There is no time zone named ${named.slice(0, 60)}. Name one as in Europe/Berlin.`;
  return instantIn(`${day}T${hour.padStart(2, '0')}${rest}`, zone) ?? 'There is no such date or time.';
}

/** ISO 8601, or a local time and its zone. A day with no time lasts to its last minute. */
export const launchTime = z
  .string()
  .trim()
  .transform((text, context) => {
    const time = timeIn(text);
    if (typeof time !== 'string' && time > new Date()) return time;
    context.addIssue(
      typeof time === 'string'
        ? time
        : 'The launch cannot be in the past. If the site has launched, set it to open.',
    );
    return z.NEVER;
  });

export const MOST_WINDOWS = 20;

/** Maintenance windows as people type them, turned into their usual words. */
export const windowList = (mayHaveBegun: boolean): z.ZodType<string[], string[]> =>
  z
    .array(
      z
        .string('Give each window in words, such as Sun 02:00-04:00 Europe/Berlin.')
        .max(200, 'A maintenance window may have at most 200 characters.')
        .transform((text, context) => {
          const reading = readWindow(text, new Date(), mayHaveBegun);
          if ('problem' in reading) context.addIssue(reading.problem);
          return 'words' in reading ? reading.words : z.NEVER;
        }),
    )
    .max(MOST_WINDOWS, `A site may have at most ${MOST_WINDOWS} maintenance windows.`)
    .overwrite(distinct);

/** A comma separates windows only where a day follows it, since one may also stand after a day. */
export const splitWindows = (text: string | undefined): string[] | undefined =>
  listIn(text, /[;|\r\n]|,(?=\s*(?:\d{4}-|(?:every )?[a-z]{3,10}[.,]? \d\d?(?!\d)))/i);

/** Search engines, as people name them. No crawler answers to these, so they would guard nothing. */
const SEARCH_ENGINES = new Map([
  ['google', 'Googlebot'],
  ['bing', 'Bingbot'],
  ['apple', 'Applebot'],
  ['baidu', 'Baiduspider'],
  ['duckduckgo', 'DuckDuckBot'],
]);

export const crawler = z
  .string()
  .trim()
  .regex(/^[\w.-]{1,60}$/, 'A crawler is named as in a User-agent line, such as Googlebot.')
  .overwrite((name) => findCrawler(name)?.name ?? SEARCH_ENGINES.get(name.toLowerCase()) ?? name);

const stance = z.enum(['allow', 'block'], 'An AI policy says allow or block.').optional();

export const aiPolicy = z.strictObject({ 'ai-training': stance, 'ai-search': stance, 'ai-user': stance });

export const aiPolicyChanges = z.partialRecord(aiPolicy.keyof(), stance.unwrap().nullable());

export const AI_PURPOSES = aiPolicy.keyof().options;

/** Checked before zod's own checks, whose errors would repeat a name that may hold a pasted value. */
function headerRecord<Value extends z.ZodType<string | null>>(
  value: Value,
  isChecked: (value: unknown) => boolean,
): z.ZodType<Record<string, z.output<Value>>> {
  return z.preprocess(
    (given, context) => {
      const problem =
        typeof given === 'object' && given !== null && !Array.isArray(given)
          ? headersProblem(Object.entries(given).filter(([, each]) => isChecked(each)))
          : 'Give the headers as an object, such as {"X-Pass": "value"}.';
      if (problem) context.addIssue(problem);
      return given;
    },
    z
      .record(z.string(), value)
      .overwrite((record) =>
        Object.fromEntries(
          Object.entries(record).map(([name, each]) => [
            name,
            typeof each === 'string' ? (sentValue(name, each) as typeof each) : each,
          ]),
        ),
      ),
  );
}

export const headers = headerRecord(z.string(), () => true);

export const headerEdits = headerRecord(z.string().nullable(), (value) => value !== null);

/** A cell that holds one keyword, however a spreadsheet has dressed it. */
export const keywordIn = (cell: string | undefined): string | undefined =>
  cell?.normalize('NFKC').toLowerCase().replace(/\.$/, '');

const FLAGS = new Map([
  ...['true', 'yes', 'y', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', 'off', '0'].map((word) => [word, false] as const),
]);

/** A cell that says yes or no. Any other word is passed on, for the setting's check to refuse. */
export const flagIn = (cell: string | undefined): boolean | string | undefined =>
  FLAGS.get(keywordIn(cell) ?? '') ?? cell;

export const listIn = (cell: string | undefined, separator: RegExp): string[] | undefined =>
  cell
    ?.split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
const DURATION =
  /^(\d+(?:[.,]\d+)?(?:e\+?\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)?$/;

/** A duration such as `300` or `5m`. `unit` applies if the cell names none. */
export function secondsIn(cell: string | undefined, unit: 's' | 'm'): number | undefined {
  const text = keywordIn(cell);
  if (!text) return undefined;
  const [, amount, written = unit] = DURATION.exec(withoutThousands(text)) ?? [];
  if (!amount) throw new Refusal('invalid', 'Write the interval in seconds, or as 5m or 1h.');
  return Math.round(Number(amount.replace(',', '.')) * UNIT_SECONDS[written[0]!]!);
}

/** Nobody gives a setting to three decimal places, so these are thousands separators. */
function withoutThousands(text: string): string {
  return /^[1-9]\d{0,2}([\s.,'’]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text;
}

/** A spreadsheet may have given it decimals. */
export function wholeNumberIn(cell: string | undefined): number | undefined {
  const text = cell?.trim();
  return text ? Number(withoutThousands(text).replace(',', '.')) : undefined;
}
