import type { IncomingMessage } from 'node:http';
import { setImmediate as nextLoop } from 'node:timers/promises';
import { LIMITS, type Operation } from '@robotswatch/operations';
import { z } from 'zod';
import { Problem } from './problem.ts';

type Shape = z.core.JSONSchema.JSONSchema;
type Fields = Iterable<[string, FormDataEntryValue]>;

const BOOLEANS: Record<string, boolean> = { true: true, on: true, false: false };
const shapes = new WeakMap<z.ZodObject, Shape>();

function shapeOf(input: z.ZodObject): Shape {
  if (!shapes.has(input)) shapes.set(input, z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }));
  return shapes.get(input)!;
}

const typesOf = (shape: Shape): unknown[] => [shape.type ?? [], (shape.anyOf ?? []).map(typesOf)].flat(2);

function convert(types: unknown[], texts: string[]): unknown {
  if (types.includes('array')) return texts.filter((text) => text !== '');
  // The last one counts, so a hidden `false` may stand before a checkbox.
  const text = texts.at(-1)!;
  // An empty flag is refused rather than left out, so that a bare `?dryRun` is never a real run.
  if (types.includes('boolean')) return Object.hasOwn(BOOLEANS, text) ? BOOLEANS[text] : text;
  if (text === '') return types.includes('null') ? null : undefined;
  const numeric = types.includes('integer') || types.includes('number');
  return numeric && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** Gives the text of a query, form or path the types that `input` wants. Names that it lacks are left out. */
export function readFields(input: z.ZodObject, fields: Fields): Record<string, unknown> {
  const entries = [...fields];
  const values: Record<string, unknown> = {};
  for (const [name, shape] of Object.entries(shapeOf(input).properties ?? {})) {
    const texts = entries.flatMap(([key, value]) =>
      key === name && typeof value === 'string' ? [value] : [],
    );
    if (texts.length > 0) values[name] = convert(typesOf(shape as Shape), texts);
  }
  return values;
}

export function refuseLongBody(request: Request, { bodyLimit }: Pick<Operation, 'bodyLimit'>): void {
  if (!bodyLimit || !(Number(request.headers.get('content-length')) > bodyLimit.bytes)) return;
  // Left unread, it would stall the connection.
  void request.body?.pipeTo(new WritableStream()).catch(() => {});
  throw new Problem(413, bodyLimit.message);
}

/** Reads a request's body, which adapter-node cuts off at BODY_SIZE_LIMIT. */
export async function readBody<Body>(read: () => Promise<Body>): Promise<Body> {
  try {
    return await read();
  } catch (error) {
    if ((error as { status?: number }).status === 413)
      throw new Problem(413, 'The request is too large. The limit is an import of 20 MB.');
    throw new Problem(400, 'The body of the request could not be read.');
  }
}

/** A body that is too large to hold. If its reader gives up, the rest is thrown away, so that the answer can be sent. */
export function streamOf(request: IncomingMessage): AsyncIterable<Uint8Array> {
  if (Number(request.headers['content-length']) > LIMITS.logBytes) throw new Problem(413, LIMITS.logTooLarge);
  return (async function* () {
    try {
      // A fast line never makes its reader wait, and other requests need their turns.
      for await (const chunk of request.iterator({ destroyOnReturn: false }))
        yield await nextLoop(chunk as Buffer);
    } catch {
      throw new Problem(400, 'The upload was cut off. Send it again: no line will count twice.');
    } finally {
      request.resume();
    }
  })();
}
