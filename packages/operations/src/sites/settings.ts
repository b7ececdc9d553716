import type { NewSite, SiteSettings } from '@robotswatch/db';
import { currentWindows } from '@robotswatch/incidents';
import { quote } from '@robotswatch/robots';
import { z } from 'zod';
import { addressesIn, readOrigin } from './address.ts';
import { headerChanges, headerNames } from './headers.ts';
import {
  AI_PURPOSES,
  aiPolicy,
  crawler,
  distinct,
  flagIn,
  headers,
  keywordIn,
  launchTime,
  listIn,
  secondsIn,
  splitTags,
  splitWindows,
  tags,
  urlsOf,
  wholeNumberIn,
  windowList,
} from './setting-values.ts';

interface CsvColumn<Value> {
  /** The heading that an export writes. */
  name: string;
  /** The headings that an import accepts, as lower-case words without accents. */
  heading: RegExp;
  /** Those that it accepts only if the table has none of the above. */
  looseHeading?: RegExp;
  /** Left out for a column that is only imported. */
  write?(value: Value): string | number | undefined;
}

/** All that the API, CSV and log need to know of one setting. */
interface Setting<Value> {
  default: Value;
  /** Checks a value from the API, a form or an import. Its description goes into docs/import.md too. */
  input: z.ZodType<Value>;
  /** How answers show it. */
  output: z.ZodType;
  /** The part of it that answers hold, if that is not all: for a secret, say. */
  redact?(value: Value): unknown;
  columns: CsvColumn<Value>[];
  /** Takes a row's cell in each of `columns`. The result passes through `input`; undefined means not given. */
  fromCsv(cells: (string | undefined)[]): unknown;
  /** Its name in the site's log, and the words there for a change. They are empty if there is none. */
  label: string;
  inLog(before: Value, after: Value): string;
  /** Whether a www, apex or http sibling that is added from the site's page starts with the same value. */
  copyToSibling: boolean;
}

type SettingName = keyof SiteSettings;
type Definitions = { [Name in SettingName]: Setting<SiteSettings[Name]> };

const WEEK_SECONDS = 604_800;

/** For a setting whose old and new values can both stand in the log. */
function bothValues<Value>(words: (value: Value) => string): (before: Value, after: Value) => string {
  const shown = (text: string): string => (text === '' ? 'none' : quote(text));
  return (before, after) =>
    words(before) === words(after) ? '' : `${shown(words(after))}, was ${shown(words(before))}`;
}

/** A path may hold a comma, so a comma separates only where another URL begins after it. */
const urlsIn = ([cell]: (string | undefined)[]): string[] | undefined =>
  listIn(cell, /\s|[,;|](?=\s|\/|https?:)/);

const windowWords = (windows: string[]): string => currentWindows(windows, new Date()).join('; ');

const DEFINITIONS = {
  intent: {
    default: 'open',
    input: z
      .enum(['open', 'closed'], 'The intent is open or closed.')
      .describe('`closed` for a site that must stay out of search, such as staging. `open` by default.'),
    output: z.enum(['open', 'closed']),
    columns: [{ name: 'intent', heading: /^intent$/, write: (intent) => intent }],
    fromCsv: ([cell]) => keywordIn(cell),
    label: 'Intent',
    inLog: bothValues((intent) => intent),
    copyToSibling: true,
  },
  opensAt: {
    default: null,
    input: launchTime
      .nullable()
      .describe(
        'When the site launches, in ISO 8601 or as `2027-03-01 09:00 Europe/Berlin`. It is meant to be closed until then.',
      ),
    output: z.date().nullable().describe('When it launches. Null once it has.'),
    columns: [
      {
        name: 'opens_at',
        heading: /^(opens( at| on)?|launch(es)?( at| on| date)?)$/,
        write: (time) => (time && time > new Date() ? time.toISOString() : undefined),
      },
    ],
    fromCsv: ([cell]) => cell,
    label: 'Opens on',
    inLog: bothValues((time) => time?.toISOString().replace(/T(.{5}).*/, ' $1 UTC') ?? ''),
    copyToSibling: false,
  },
  intervalSeconds: {
    default: 300,
    input: z
      .int('The interval is a whole number of seconds.')
      .min(60, 'The interval must be at least 60 seconds.')
      .max(WEEK_SECONDS, 'The interval may be at most a week.')
      .describe('The time between checks, from a minute to a week. 300 seconds by default.'),
    output: z.int(),
    columns: [
      {
        name: 'interval_seconds',
        heading: /^(check )?interval(le?|l?o)?( seconds| secs?| s)?$/,
        write: (seconds) => seconds,
      },
      { name: 'interval_minutes', heading: /^(check )?interval (minutes|mins?)$/ },
    ],
    fromCsv: ([seconds, minutes]) => secondsIn(seconds, 's') ?? secondsIn(minutes, 'm'),
    label: 'Interval',
    inLog: bothValues((seconds) => `${seconds} s`),
    copyToSibling: true,
  },
  pagesPerDay: {
    default: 288,
    input: z
      .int('Pages per day is a whole number.')
      .min(24, 'At least 24 pages are read a day.')
      .max(20_000, 'At most 20,000 pages may be read a day.')
      .describe(
        'How many pages are read a day, from 24 to 20,000, beside the home page and pinned pages. 288 by default.',
      ),
    output: z.int(),
    columns: [{ name: 'pages_per_day', heading: /^pages (per|a) day$/, write: (count) => count }],
    fromCsv: ([cell]) => wholeNumberIn(cell),
    label: 'Pages per day',
    inLog: bothValues(String),
    copyToSibling: true,
  },
  primary: {
    default: ['Googlebot', 'Bingbot'],
    input: z
      .array(crawler)
      .min(1, 'Name at least one primary crawler.')
      .max(20, 'There may be at most 20 primary crawlers.')
      .overwrite(distinct)
      .describe('The crawlers that matter most. Googlebot and Bingbot by default.'),
    output: z.array(z.string()),
    columns: [{ name: 'primary', heading: /^primary( crawlers?)?$/, write: (names) => names.join(' ') }],
    fromCsv: ([cell]) => listIn(cell, /[\s,;|]/),
    label: 'Primary crawlers',
    inLog: bothValues((names) => names.join(', ')),
    copyToSibling: true,
  },
  pinned: {
    default: [],
    input: urlsOf('pinned').describe('Paths, or URLs on the site, that must stay open to primary crawlers.'),
    output: z.array(z.string()),
    columns: [
      { name: 'pinned', heading: /^pinned( urls?| paths?| pages?)?$/, write: (paths) => paths.join(' ') },
    ],
    fromCsv: urlsIn,
    label: 'Pinned URLs',
    inLog: bothValues((paths) => paths.join(' ')),
    copyToSibling: false,
  },
  keepBlocked: {
    default: [],
    input: urlsOf('keepBlocked').describe(
      'Paths, or URLs on the site, that primary crawlers must not fetch.',
    ),
    output: z.array(z.string()),
    columns: [
      {
        name: 'keep_blocked',
        heading: /^(keep|must stay) blocked( urls?| paths?)?$/,
        write: (paths) => paths.join(' '),
      },
    ],
    fromCsv: urlsIn,
    label: 'Keep blocked',
    inLog: bothValues((paths) => paths.join(' ')),
    copyToSibling: false,
  },
  aiPolicy: {
    default: null,
    input: aiPolicy
      .transform((policy) => (Object.values(policy).some(Boolean) ? policy : null))
      .nullable()
      .describe('`allow` or `block`, for each purpose of AI crawlers.'),
    output: aiPolicy.nullable(),
    columns: AI_PURPOSES.map((purpose) => ({
      name: purpose.replace('-', '_'),
      heading: new RegExp(`^${purpose.replace('-', ' ')}$`),
      write: (policy) => policy?.[purpose],
    })),
    fromCsv(cells) {
      const stances = cells.flatMap((cell, index) => (cell ? [[AI_PURPOSES[index], keywordIn(cell)]] : []));
      return stances.length > 0 ? Object.fromEntries(stances) : undefined;
    },
    label: 'AI policy',
    inLog: bothValues((policy) =>
      AI_PURPOSES.flatMap((purpose) => (policy?.[purpose] ? `${policy[purpose]} ${purpose}` : [])).join(', '),
    ),
    copyToSibling: true,
  },
  tags: {
    default: [],
    input: tags.describe('Labels that group sites, such as by client.'),
    output: z.array(z.string()),
    columns: [
      {
        name: 'tags',
        heading:
          /^(tags?|schlagw(ort|orte|orter|oerter)|stichw(ort|orte|orter|oerter)|etiquettes?|etiquetas?|etichett[ae])$/,
        looseHeading: /^(label|group)s?$/,
        write: (values) => values.join(', '),
      },
    ],
    fromCsv: ([cell]) => cell && splitTags(cell),
    label: 'Tags',
    inLog: bothValues((values) => values.toSorted().join(', ')),
    copyToSibling: true,
  },
  windows: {
    default: [],
    input: windowList(true).describe(
      'Its own maintenance windows, such as `Sun 02:00-04:00 Europe/Berlin` or `2030-03-14 22:00-02:00 UTC`.',
    ),
    output: z.array(z.string()).describe('Its own maintenance windows that are not over.'),
    redact: (windows) => currentWindows(windows, new Date()),
    columns: [{ name: 'maintenance_windows', heading: /^maintenance windows?$/, write: windowWords }],
    fromCsv: ([cell]) => splitWindows(cell),
    label: 'Maintenance windows',
    inLog: bothValues(windowWords),
    copyToSibling: true,
  },
  headers: {
    default: {},
    input: headers.describe(
      'Sent with each request to the site and the address in `twin`, and to no other host. The values are never shown again. An Authorization of `Basic user:password` is encoded in base64.',
    ),
    output: z.array(z.string()).describe("The names of the site's own request headers."),
    redact: headerNames,
    columns: [],
    fromCsv: () => undefined,
    label: 'Headers',
    inLog: (before, after) =>
      Object.entries(headerChanges(before, after))
        .flatMap(([change, names]) => (names.length > 0 ? `${change} ${names.map(quote).join(', ')}` : []))
        .join('; '),
    copyToSibling: false,
  },
  askAsCrawler: {
    default: false,
    input: z
      .boolean('Asking as a crawler is true or false.')
      .describe(
        "Also request the file and the home page with crawlers' User-Agents. Only for sites that you are responsible for. False by default.",
      ),
    output: z.boolean(),
    columns: [{ name: 'ask_as_crawler', heading: /^ask as (a )?crawlers?$/, write: String }],
    fromCsv: ([cell]) => flagIn(cell),
    label: 'Ask as a crawler',
    inLog: bothValues((on) => (on ? 'on' : 'off')),
    copyToSibling: true,
  },
  movedTo: {
    default: null,
    input: z
      .string('The new address is a domain or URL, or null.')
      .transform((text, context) => {
        const reading =
          addressesIn(text).length > 1 ? { problem: 'A site moves to one address.' } : readOrigin(text);
        if ('origin' in reading) return reading.origin;
        context.addIssue(`The new address cannot be used. ${reading.problem}`);
        return z.NEVER;
      })
      .nullable()
      .describe(
        'The origin that the site has moved to, or will. That is watched too, and each old URL must redirect there. Null undoes it.',
      ),
    output: z.string().nullable(),
    columns: [{ name: 'moved_to', heading: /^(mov(ed|es|ing)) to$/, write: (origin) => origin ?? undefined }],
    fromCsv: ([cell]) => cell,
    label: 'Moved to',
    inLog: bothValues((origin) => origin ?? ''),
    copyToSibling: false,
  },
} satisfies Definitions;

const SETTINGS = Object.entries(DEFINITIONS) as [SettingName, Setting<unknown>][];

function eachSetting<Value>(
  pick: (setting: Setting<unknown>, name: SettingName) => Value,
): Record<string, Value> {
  return Object.fromEntries(SETTINGS.map(([name, setting]) => [name, pick(setting, name)]));
}

type Shape<Side extends 'input' | 'output'> = { [Name in SettingName]: (typeof DEFINITIONS)[Name][Side] };

export const settingsInput = z.object(eachSetting(({ input }) => input) as Shape<'input'>).partial();
export const settingsOutput = z.object(eachSetting(({ output }) => output) as Shape<'output'>);

/** A site is closed until its launch, and to change what it is meant to be by hand calls the launch off. */
export function withLaunch<Edit extends Partial<SiteSettings>>(edit: Edit, before?: SiteSettings): Edit {
  if (edit.opensAt) return { ...edit, intent: 'closed' };
  return edit.intent && edit.intent !== before?.intent ? { ...edit, opensAt: null } : edit;
}

export function withDefaults(given: NewSite): Required<NewSite> {
  const site = withLaunch(given);
  return {
    origin: site.origin,
    ...(eachSetting((setting, name) => site[name] ?? setting.default) as SiteSettings),
  };
}

type ShownSettings = z.output<typeof settingsOutput>;

/** A site with its settings as answers show them, so without the secrets. */
export function redacted<Site extends SiteSettings>(site: Site): Omit<Site, SettingName> & ShownSettings {
  const shown = eachSetting(({ redact }, name) => (redact ? redact(site[name]) : site[name]));
  return { ...site, ...(shown as ShownSettings) };
}

export function siblingSettings(site: ShownSettings): Record<string, unknown> {
  return eachSetting(({ copyToSibling }, name) => (copyToSibling ? site[name] : undefined));
}

/** Tags come first, so that in a spreadsheet they stand beside the address. */
export const CSV_COLUMNS = SETTINGS.toSorted(
  ([a], [b]) => Number(b === 'tags') - Number(a === 'tags'),
).flatMap(([setting, { columns }]) => columns.map((column) => ({ setting, ...column })));

/** A row's settings, not yet checked. `cell` looks one up by its column's name. */
export function settingsFromCsv(cell: (column: string) => string | undefined): Record<string, unknown> {
  return eachSetting(({ columns, fromCsv }) => fromCsv(columns.map(({ name }) => cell(name))));
}

/** The log's words for an edit. Empty if no setting changed. */
export function describeEdit(before: SiteSettings, after: SiteSettings): string {
  return SETTINGS.flatMap(([name, { label, inLog }]) => {
    const change = inLog(before[name], after[name]);
    return change === '' ? [] : `${label}: ${change}.`;
  }).join(' ');
}
