import { atLeast, isLimited, type Caller, type Db, type Role } from '@robotswatch/db';
import type { z } from 'zod';
import { NOT_A_SITE } from './fields.ts';
import { invalid, Refusal } from './refusal.ts';
import type { Client, Services } from './services.ts';

/** Who may call an operation: a member with at least this role, anyone at all, or only the operator. */
export type RequiredRole = Role | 'anyone' | 'operator';

/** Somebody who uses the dashboard or the API. `caller` is null unless they are signed in or sent a key. */
export interface Visitor {
  services: Services;
  client: Client;
  caller: Caller | null;
}

/** Whoever runs the command. They can open the database, so they need no account. */
export interface Operator {
  db: Db;
}

export type Context = Services & Caller;
/** It has no `workspaceId`, so sites can be loaded only through its `scope`. */
export type ScopedContext = Omit<Context, 'workspaceId'>;
export type PublicContext = Services & Pick<Visitor, 'client' | 'caller'>;

type ContextFor<Who> = Who extends 'operator' ? Operator : Who extends 'anyone' ? PublicContext : Context;

export type Output = z.ZodType | null;
export type Result<Out> = Out extends z.ZodType ? z.output<Out> : null;

/** One thing that a person can ask for, from a page, the API or a command. */
export interface Operation<
  In extends z.ZodObject = z.ZodObject,
  Out extends Output = Output,
  Who extends RequiredRole = Role,
  Given = ContextFor<Who>,
> {
  summary: string;
  description?: string;
  role: Who;
  /**
   * A viewer who is limited to tags may call it, and is refused every other. Its handler gets a `ScopedContext`,
   * and must not tell them of other sites, tags, people or channels.
   */
  scoped?: boolean;
  /** It acts on the user's own account, so a key with less than its user's role may not call it. */
  personal?: true;
  /** A key that only sends logs may call it, and nothing else. */
  takesLogs?: true;
  /** A request that declares a longer body is refused before that is read. */
  bodyLimit?: { bytes: number; message: string };
  input: In;
  /** Fields that the schema does not name are dropped. Null if nothing is returned. */
  output: Out;
  /** Only `perform` calls this. Operations share code through plain functions. */
  handle(context: Given, input: z.output<In>): Promise<Out extends z.ZodType ? z.input<Out> : void>;
}

export function operation<
  In extends z.ZodObject,
  Out extends Output,
  Who extends RequiredRole,
  Scoped extends boolean = false,
>(
  definition: Operation<In, Out, Who, Scoped extends true ? ScopedContext : ContextFor<Who>> & {
    scoped?: Scoped;
  },
): Operation<In, Out, Who> {
  return definition as Operation<In, Out, Who>;
}

/** The only way to a handler. The role is checked before `getInput` reads anything that the caller sent. */
export async function perform<In extends z.ZodObject, Out extends Output, Who extends RequiredRole>(
  requester: Visitor | Operator,
  operation: Operation<In, Out, Who>,
  getInput: () => unknown,
): Promise<Result<Out>> {
  const context = authorise(requester, operation) as ContextFor<Who>;
  const returned = await operation.handle(context, checkInput(operation.input, await getInput()));
  return (operation.output === null ? null : operation.output.parse(returned)) as Result<Out>;
}

function authorise(
  requester: Visitor | Operator,
  {
    role,
    scoped,
    personal,
    takesLogs,
  }: { role: RequiredRole; scoped?: boolean; personal?: true; takesLogs?: true },
): Context | ScopedContext | PublicContext | Operator {
  if (!('services' in requester)) {
    if (role === 'operator') return requester;
    throw new Refusal('forbidden', 'This cannot be done from the command line.');
  }
  const { services, client, caller } = requester;
  if (role === 'operator') throw new Refusal('forbidden', 'This can be done only from the command line.');
  if (caller?.onlySendsLogs && !takesLogs) throw new Refusal('forbidden', 'This key can only send logs.');
  if (role === 'anyone') return { ...services, client, caller };
  if (!caller) throw new Refusal('signed-out', 'Sign in first.');
  if (!atLeast(caller.role, role))
    throw new Refusal(
      'forbidden',
      `This needs the role ${role}, and yours in this workspace is ${caller.role}.`,
    );
  if (personal && caller.restricted)
    throw new Refusal('forbidden', "A key with a lower role than its user's cannot manage the account.");
  const { workspaceId, ...limited } = caller;
  if (!isLimited(caller.scope)) return { ...services, ...limited, workspaceId };
  if (!scoped) throw new Refusal('forbidden', 'This is not open to a viewer who is limited to tags.');
  return { ...services, ...limited };
}

/** The fields that say which thing is meant. A malformed one names nothing, so it is "not found". */
const IDENTIFIERS = ['id', 'version'];
const MOST_ERRORS = 20;
const DEEPEST = 8;
/** What PostgreSQL refuses in text and JSON: NUL, and half of a surrogate pair. */
const UNSTORABLE = /[\0\p{Surrogate}]/u;

function holdsUnstorable(value: unknown, depth = 0): boolean {
  if (typeof value === 'string') return UNSTORABLE.test(value);
  // Bytes, such as a robots.txt to test, are left for the handler to judge.
  if (typeof value !== 'object' || value === null || depth > DEEPEST || value instanceof Uint8Array)
    return false;
  return Object.entries(value).some((entry) => entry.some((part) => holdsUnstorable(part, depth + 1)));
}

function messageFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'This is required.';
  if (issue.code === 'invalid_type' && issue.expected === 'boolean') return 'This must be true or false.';
  if (issue.code === 'unrecognized_keys') return `There is no field named ${issue.keys.join(' or ')}.`;
  return undefined;
}

/** `addTags.0` is "addTags, item 1". */
const fieldInWords = (field: string): string =>
  field.replace(/\.(\d+)\b/g, (_, index: string) => `, item ${Number(index) + 1}`);

const nothingThere = (): Refusal => new Refusal('not-found', 'There is nothing at this address.');

export function checkInput<In extends z.ZodObject>(input: In, given: unknown): z.output<In> {
  const parsed = input.strict().safeParse(given, { error: messageFor });
  if (!parsed.success) {
    const { issues } = parsed.error;
    const unnamed = issues.find(({ path: [field] }) => IDENTIFIERS.includes(String(field)));
    if (unnamed) throw unnamed.message === NOT_A_SITE ? new Refusal('not-found', NOT_A_SITE) : nothingThere();
    const errors = issues
      .slice(0, MOST_ERRORS)
      .map((issue) => ({ field: issue.path.join('.'), detail: issue.message.replace(/\.?$/, '.') }));
    const sentences = errors.map(({ field, detail }) =>
      field ? `${fieldInWords(field)}: ${detail}` : detail,
    );
    if (issues.length > errors.length) sentences.push(`And ${issues.length - errors.length} more.`);
    throw new Refusal('invalid', sentences.join(' '), { errors });
  }
  for (const [field, value] of Object.entries(parsed.data))
    if (holdsUnstorable(value))
      throw IDENTIFIERS.includes(field)
        ? nothingThere()
        : invalid(field, `${field} holds a NUL character or broken Unicode.`);
  return parsed.data as z.output<In>;
}
