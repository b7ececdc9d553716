// A channel's destination in the API and in forms. All of it follows from the table of types.
import {
  TYPE_NAMES,
  typeOf,
  type Destination,
  type FieldName,
  type TypeName,
} from '@robotswatch/channels/table';
import { listOf } from '@robotswatch/robots';
import { z } from 'zod';
import { invalid } from '../refusal.ts';
import { headerNames, headersProblem, mergedHeaders, type SiteHeaders } from '../sites/headers.ts';
import { headerEdits, headers } from '../sites/setting-values.ts';

export const channelType = z.enum(TYPE_NAMES);

/** What a form needs to know of each type. */
export const CHANNEL_TYPES = TYPE_NAMES.map((type) => {
  const { label, hint, fields, reservedHeaders, newSecret, isPager = false } = typeOf({ type });
  return {
    ...{ type, label, hint, isPager },
    takesHeaders: reservedHeaders !== undefined,
    isSigned: newSecret !== undefined,
    fields: Object.entries(fields).map(([name, { schema, ...field }]) => ({
      ...field,
      name,
      required: !schema.safeParse(undefined).success,
    })),
  };
});
export type ChannelForm = (typeof CHANNEL_TYPES)[number];

const ALL_FIELDS = CHANNEL_TYPES.flatMap(({ type, fields }) => fields.map((field) => ({ ...field, type })));
const FIELD_NAMES = [...new Set(ALL_FIELDS.map(({ name }) => name))] as FieldName[];

/** Any text will do here, since what is valid depends on the type. */
function inputFor(name: FieldName): z.ZodType<string | null | undefined> {
  const uses = ALL_FIELDS.filter((field) => field.name === name);
  const { choices, secret, required } = uses[0]!;
  const description = [
    `For ${listOf(
      uses.map(({ type }) => `\`${type}\``),
      Infinity,
    )}.`,
    choices && `One of ${listOf(Object.keys(choices), Infinity)}.`,
    secret && 'It is never shown again.',
    !required && 'Null removes it.',
  ];
  // A form's digits must stay as they were typed, so the schema names no type but text.
  const field = z.preprocess(
    (value) => (Number.isSafeInteger(value) ? String(value) : value),
    z.string().trim(),
  );
  return (required ? field : field.nullable()).optional().describe(description.filter(Boolean).join(' '));
}

export const destinationFields = {
  ...(Object.fromEntries(FIELD_NAMES.map((name) => [name, inputFor(name)])) as Record<
    FieldName,
    z.ZodOptional<z.ZodNullable<z.ZodString>>
  >),
  headers: headers
    .optional()
    .describe("A webhook's own request headers. Their values are never shown again."),
  mergeHeaders: headerEdits
    .optional()
    .describe('Sets only the headers that it names, in any letter case. Null removes one.'),
};
type Given = z.output<z.ZodObject<typeof destinationFields>>;

/** A destination, as far as it can be read without knowing its type. */
type Stored = { type: TypeName; secret?: string; headers?: SiteHeaders } & Partial<Record<FieldName, string>>;

export const secretOf = (destination: Stored): string | undefined => destination.secret;

function headersOf(type: TypeName, given: Given, old: SiteHeaders = {}): SiteHeaders | undefined {
  const merged = mergedHeaders(given.headers ?? old, given.mergeHeaders ?? {});
  const names = Object.keys(merged);
  if (names.length === 0) return undefined;
  const { reservedHeaders } = typeOf({ type });
  const reserved = names.find((name) => reservedHeaders?.test(name));
  const problem = !reservedHeaders
    ? `A channel of type ${type} takes no headers.`
    : reserved
      ? `${reserved} cannot be set: robotswatch sets the content's type and signature itself.`
      : headersProblem(Object.entries(merged));
  if (problem) throw invalid('headers', problem);
  return merged;
}

/** Otherwise whoever may edit a channel could read its secrets, by pointing it at a server of their own. */
function refuseSecretsForNewServer(old: Destination, made: Destination, given: Given): void {
  const { endpoint, fields } = typeOf(made);
  if (!endpoint || new URL(endpoint(old)).origin === new URL(endpoint(made)).origin) return;
  const kept: Stored = made;
  const name = FIELD_NAMES.find((each) => fields[each]?.secret && kept[each] && !given[each]);
  const why = 'A saved secret is not sent to another server.';
  if (name) throw invalid(name, `${why} Give the ${fields[name]!.label.toLowerCase()} again.`);
  const retyped = { ...given.headers, ...given.mergeHeaders };
  const left = headerNames(kept.headers ?? {}).filter((header) => !Object.hasOwn(retyped, header));
  if (left.length > 0)
    throw invalid(
      'headers',
      `${why} Give ${listOf(left, Infinity)} again, or remove ${left.length === 1 ? 'it' : 'them'}.`,
    );
}

/** The destination that `given` describes. What it leaves out is taken from `old`, which stands if it gives nothing. */
export function destinationOf(type: TypeName, given: Given, old?: Destination): Destination {
  if (old && Object.keys(destinationFields).every((name) => given[name as keyof Given] === undefined))
    return old;
  const { fields, newSecret, problem } = typeOf({ type });
  const before: Partial<Stored> = old ?? {};
  const values = FIELD_NAMES.flatMap((name) => {
    const field = fields[name];
    if (!field) return [];
    const value = given[name] === undefined ? before[name] : given[name] || undefined;
    const parsed = field.schema.safeParse(value);
    if (parsed.success) return parsed.data === undefined ? [] : [[name, parsed.data]];
    throw invalid(
      name,
      value ? parsed.error.issues[0]!.message : `A channel of type ${type} takes ${field.noun}.`,
    );
  });
  const foreign = FIELD_NAMES.find((name) => given[name] && !fields[name]);
  if (foreign) throw invalid(foreign, `A channel of type ${type} takes no ${foreign}.`);

  const own = headersOf(type, given, before.headers);
  const made: Destination = {
    type,
    ...Object.fromEntries(values),
    ...(newSecret && { secret: before.secret ?? newSecret() }),
    ...(own && { headers: own }),
  };
  const fault = problem?.(made);
  if (fault) throw invalid(fault.field, fault.detail);
  if (old) refuseSecretsForNewServer(old, made, given);
  return made;
}

export const shownDestination = z.object({
  type: channelType,
  target: z
    .string()
    .describe("The mail address, the chat, or the URL's domain. The rest of a URL is never shown."),
  settings: z.record(z.string(), z.string()).describe("Those of its type's fields that are not secret."),
  secrets: z.array(z.string()).describe('The names of the secret fields that are set.'),
  headers: z.array(z.string()).describe("The names of a webhook's own request headers."),
});

export const targetOf = (destination: Destination): string => typeOf(destination).target(destination);

export function showDestination(destination: Destination): z.output<typeof shownDestination> {
  const stored: Stored = destination;
  const { fields } = typeOf(destination);
  const set = FIELD_NAMES.filter((name) => fields[name] && stored[name] !== undefined);
  return {
    type: destination.type,
    target: targetOf(destination),
    settings: Object.fromEntries(
      set.flatMap((name) => (fields[name]!.secret ? [] : [[name, stored[name]!]])),
    ),
    secrets: set.filter((name) => fields[name]!.secret),
    headers: headerNames(stored.headers ?? {}),
  };
}
