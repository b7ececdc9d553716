import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

export const [KEY, OTHER_KEY] = ['a1'.repeat(16), 'b2'.repeat(16)];

const summary = z.string().min(1).max(1024);
const dedup_key = z.string().min(1).max(255);
const SHAPES = {
  '/v2/change/enqueue': z.object({ payload: z.object({ summary }) }),
  '/v2/enqueue': z.union([
    z.object({ event_action: z.enum(['acknowledge', 'resolve']), dedup_key }),
    z.object({
      event_action: z.literal('trigger'),
      dedup_key,
      payload: z.object({
        summary,
        source: z.string().min(1),
        severity: z.enum(['critical', 'error', 'warning', 'info']),
        timestamp: z.iso.datetime(),
      }),
    }),
  ]),
};

/** A server that holds to PagerDuty's documents. `fault` may give the status for an event, after it has been taken. */
export async function eventsApi() {
  const alerts = new Map();
  const api = {
    events: [],
    /** How many alerts have been opened. */
    pages: 0,
    fault: () => null,
    /** It then takes no event. */
    isDown: false,
    open: () => [...alerts.values()],
    actions: () => api.events.map((event) => event.event_action ?? 'change'),
  };
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const event = JSON.parse(body);
    const answer = (status, json) => response.writeHead(status).end(JSON.stringify(json));
    const refuse = (error) =>
      answer(400, { status: 'invalid event', message: 'Event object is invalid', errors: [error] });
    if (api.isDown) return answer(503, {});
    if (!SHAPES[request.url]) return answer(404, {});
    if (![KEY, OTHER_KEY].includes(event.routing_key)) return refuse('Invalid routing key');
    if (Buffer.byteLength(body) > 512_000 || !SHAPES[request.url].safeParse(event).success)
      return refuse('Invalid payload');
    api.events.push(event);
    const key = `${event.routing_key} ${event.dedup_key}`;
    if (event.event_action === 'trigger' && !alerts.has(key))
      api.pages += +Boolean(alerts.set(key, 'triggered'));
    if (event.event_action === 'acknowledge' && alerts.has(key)) alerts.set(key, 'acknowledged');
    if (event.event_action === 'resolve') alerts.delete(key);
    answer(api.fault(event) ?? 202, { status: 'success', message: 'Event processed' });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const destination = {
    type: 'pagerduty',
    routingKey: KEY,
    region: 'us',
    server: `http://127.0.0.1:${server.address().port}`,
  };
  return Object.assign(api, { destination });
}
