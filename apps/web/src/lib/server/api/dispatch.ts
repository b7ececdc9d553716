import { perform } from '@robotswatch/operations';
import { json, type RequestEvent } from '@sveltejs/kit';
import { refuseStaleTab } from '../auth/authenticate.ts';
import { readBody, readFields, refuseLongBody, streamOf } from './fields.ts';
import { Problem, problemResponse } from './problem.ts';
import { ROUTES, type Route } from './routes.ts';

/** Fewest parameters first, so that `/sites/export` is not taken for `/sites/{id}`. */
const MATCHERS = ROUTES.map((route) => ({
  ...route,
  pattern: new RegExp(`^${route.path.replaceAll(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
})).sort((a, b) => a.parameters.length - b.parameters.length);

const FILE_TYPES = /^(text\/|image\/|application\/(zip|x-zip-compressed|octet-stream)\b)/i;

async function readRequest(
  { operation, method, textBody, streamBody }: Route,
  { request, url, platform }: RequestEvent,
): Promise<object> {
  const query = readFields(operation.input, url.searchParams);
  if (method === 'GET') return query;
  // A misspelt `dryRun` must not become a real run.
  const unknown = [...url.searchParams.keys()].find(
    // Cloudflare Logpush is given its headers as parameters of the address.
    (name) => !Object.hasOwn(query, name) && !(streamBody && name.startsWith('header_')),
  );
  if (unknown !== undefined) throw new Problem(400, `There is no field named ${unknown}.`);
  if (method === 'DELETE') return query;
  refuseLongBody(request, operation);
  if (streamBody) return { ...query, [streamBody]: streamOf(platform!.req) };
  if (textBody && FILE_TYPES.test(request.headers.get('content-type') ?? ''))
    return { ...query, [textBody]: new Uint8Array(await readBody(() => request.arrayBuffer())) };
  const text = await readBody(() => request.text());
  let body: unknown;
  try {
    body = text.trim() === '' ? {} : JSON.parse(text);
  } catch (error) {
    const hint = textBody ? ' Send a file as it is with `Content-Type: text/plain`.' : '';
    // V8 quotes the text around some faults, and a body may hold a secret.
    const place = /at position \d+/.exec((error as Error).message);
    throw new Problem(400, `The body is not JSON${place ? `: the fault is ${place[0]}` : ''}.${hint}`);
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Problem(400, 'The body must be a JSON object.');
  return { ...query, ...body };
}

/** Answers a request under /api/v1. */
export async function dispatch(event: RequestEvent, path: string): Promise<Response> {
  const { request, locals } = event;
  const routes = MATCHERS.filter(({ pattern }) => pattern.test(path));
  if (routes.length === 0) throw new Problem(404, 'There is no such route. /api/v1/openapi.json lists them.');
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const route = routes.find((each) => each.method === method);
  if (!route) {
    const allowed = [...new Set(routes.map((each) => each.method))].join(', ');
    const response = problemResponse(new Problem(405, `This route takes ${allowed}.`));
    response.headers.set('allow', allowed);
    return response;
  }
  refuseStaleTab(locals, request.headers.get('shown-workspace'));
  const { operation, pattern, format, status = 200 } = route;
  const parameters = readFields(operation.input, Object.entries(pattern.exec(path)?.groups ?? {}));
  const result = await perform(locals, operation, async () => ({
    ...(await readRequest(route, event)),
    ...parameters,
  }));
  if (format) return format.respond(result, locals.services.log);
  if (operation.output === null || status === 204) return new Response(null, { status: 204 });
  return json(result, { status });
}
