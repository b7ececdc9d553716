import { z } from 'zod';
import { problemDetails } from './problem.ts';
import { ROUTES, type Route } from './routes.ts';

type Shape = z.core.JSONSchema.JSONSchema;

export function shapeOf(schema: z.ZodType, io: 'input' | 'output'): Shape {
  const shape: Shape = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodDate) Object.assign(jsonSchema, { type: 'string', format: 'date-time' });
      // A format says the same as zod's long pattern for it, and answers may gain fields.
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
  delete shape.$schema;
  return shape;
}

function describeRequest({ method, parameters: inPath, operation, textBody, streamBody }: Route): object {
  const { properties = {}, required = [] } = shapeOf(operation.input, 'input');
  const rest = Object.keys(properties).filter((name) => !inPath.includes(name) && name !== streamBody);
  const parameter = (place: string) => (name: string) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: properties[name],
  });
  const parameters = inPath.map(parameter('path'));
  if (streamBody)
    return {
      parameters: [...parameters, ...rest.map(parameter('query'))],
      requestBody: { description: 'The file as it is, plain or gzipped.', content: { '*/*': {} } },
    };
  if (method === 'GET' || method === 'DELETE' || rest.length === 0)
    return { parameters: [...parameters, ...rest.map(parameter('query'))] };
  const schema = {
    type: 'object',
    properties: Object.fromEntries(rest.map((name) => [name, properties[name]])),
    required: required.filter((name) => rest.includes(name)),
    additionalProperties: false,
  };
  const content: Record<string, object> = { 'application/json': { schema } };
  if (textBody) {
    content['text/*'] = { schema: properties[textBody] };
    parameters.push(...rest.filter((name) => name !== textBody).map(parameter('query')));
  }
  return { parameters, requestBody: { required: schema.required.length > 0, content } };
}

function describeSuccess({ operation: { output }, format, status }: Route): object {
  if (output === null || status === 204) return { 204: { description: 'Done.' } };
  const content = format
    ? { [format.contentType]: {} }
    : { 'application/json': { schema: shapeOf(output, 'output') } };
  return { [status ?? 200]: { description: 'Done.', content } };
}

export function openApiDocument(publicUrl: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of ROUTES) {
    const { summary, description, role, scoped = false } = route.operation;
    (paths[route.path] ??= {})[route.method.toLowerCase()] = {
      operationId: route.operationId ?? route.name,
      tags: [route.tag],
      summary,
      description: [description, route.note].filter(Boolean).join(' ') || undefined,
      'x-least-role': role,
      'x-open-to-limited-viewers': scoped,
      ...describeRequest(route),
      responses: { ...describeSuccess(route), default: { $ref: '#/components/responses/Problem' } },
    };
  }
  const problem = { 'application/problem+json': { schema: shapeOf(problemDetails, 'output') } };
  return {
    openapi: '3.1.0',
    info: { title: 'robotswatch', version: '1' },
    servers: [{ url: `${publicUrl}/api/v1` }],
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      responses: { Problem: { description: 'A refusal or failure (RFC 9457).', content: problem } },
    },
  };
}
