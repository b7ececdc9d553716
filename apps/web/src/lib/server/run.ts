import {
  isLimited,
  perform,
  type Operation,
  type Output,
  type Result,
  type Role,
} from '@robotswatch/operations';
import { error, fail, isHttpError, type ActionFailure, type RequestEvent } from '@sveltejs/kit';
import type { z } from 'zod';
import { readBody, readFields, refuseLongBody } from './api/fields.ts';
import { asProblem } from './api/problem.ts';
import { refuseStaleTab } from './auth/authenticate.ts';

type PageOperation<In extends z.ZodObject, Out extends Output> = Operation<In, Out, Role | 'anyone'>;
type Given<In extends z.ZodObject> = { [Name in keyof z.input<In>]?: unknown };

/** What a form shows when it is refused. `fields` holds a sentence for each field at fault. */
export interface RefusedForm {
  problem: string;
  fields: Record<string, string>;
  /** What stood in the way of adding something. */
  existingId?: string;
  /** The fields are valid, but look like slips. */
  questioned?: boolean;
}

/**
 * Runs an operation for a page's load. Input is `given`, laid over what `query` holds.
 * A refusal becomes the error page.
 */
export async function run<In extends z.ZodObject, Out extends Output>(
  locals: App.Locals,
  operation: PageOperation<In, Out>,
  given: Given<In> = {},
  query?: URLSearchParams,
): Promise<Result<Out>> {
  try {
    return await perform(locals, operation, () => combine(operation.input, query ?? [], given));
  } catch (thrown) {
    const problem = asProblem(thrown);
    if (problem) error(problem.status, problem.message);
    throw thrown;
  }
}

/** As `run`, for a part of a page that is left out for a viewer who is limited to tags. */
export async function runUnlessLimited<In extends z.ZodObject, Out extends Output>(
  ...call: Parameters<typeof run<In, Out>>
): Promise<Result<Out> | null> {
  const [{ caller }] = call;
  return caller && isLimited(caller.scope) ? null : run(...call);
}

/** As `run`, for a page that shows beside its form what is wrong with a query that somebody typed. */
export async function ask<In extends z.ZodObject, Out extends Output>(
  ...call: Parameters<typeof run<In, Out>>
): Promise<{ answer: Result<Out>; problem?: undefined } | { answer?: undefined; problem: string }> {
  try {
    return { answer: await run(...call) };
  } catch (thrown) {
    if (isHttpError(thrown, 400)) return { problem: thrown.body.message };
    throw thrown;
  }
}

/** Text in `given`, such as a route's parameter, is converted as a field would be. */
function combine(input: z.ZodObject, fields: Iterable<[string, FormDataEntryValue]>, given: object): object {
  const texts = Object.entries(given).filter(([, value]) => typeof value === 'string');
  return { ...readFields(input, fields), ...given, ...readFields(input, texts) };
}

/** What a field was filled with, if the form has `ShownValues` for it. */
export const shownIn = (form: FormData, name: string): string | undefined =>
  form.get(`shown.${name}`)?.toString();

function dropUnedited(form: FormData): void {
  const plain = (value: unknown): string => String(value).replaceAll('\r\n', '\n');
  for (const name of new Set(form.keys())) {
    const shown = shownIn(form, name);
    if (shown !== undefined && plain(form.getAll(name).at(-1)) === plain(shown)) form.delete(name);
  }
}

/**
 * Runs an operation for a form action, on the form's fields with `given` laid over them. A field that was
 * not edited is left out: see `ShownValues`.
 */
export async function act<In extends z.ZodObject, Out extends Output>(
  { locals, request }: Pick<RequestEvent, 'locals' | 'request'>,
  operation: PageOperation<In, Out>,
  given: Given<In> | ((form: FormData) => Given<In> | Promise<Given<In>>) = {},
): Promise<{ result: Result<Out> } | ActionFailure<RefusedForm>> {
  const readForm = async (): Promise<object> => {
    refuseLongBody(request, operation);
    const form = await readBody(() => request.formData());
    refuseStaleTab(locals, form.get('shownWorkspace'));
    dropUnedited(form);
    return combine(operation.input, form, typeof given === 'function' ? await given(form) : given);
  };
  try {
    return { result: await perform(locals, operation, readForm) };
  } catch (thrown) {
    const problem = asProblem(thrown);
    if (!problem) throw thrown;
    const { errors = [], existingId, questioned } = problem.details;
    const about = (name?: string): string => {
      const own = errors.filter(({ field }) => name === undefined || nameOf(field) === name);
      return [...new Set(own.map(({ detail }) => detail))].join(' ');
    };
    const fields = Object.fromEntries(errors.map(({ field }) => [nameOf(field), about(nameOf(field))]));
    // The API's message names fields as JSON does, which means nothing beside a form.
    return fail(problem.status, { problem: about() || problem.message, fields, existingId, questioned });
  }
}

const nameOf = (field: string): string => field.split('.')[0]!;
