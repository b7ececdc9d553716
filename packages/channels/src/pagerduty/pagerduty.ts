// PagerDuty's Events API v2: https://developer.pagerduty.com/docs/events-api-v2-overview
import type { Entry, Message } from '@robotswatch/incidents';
import type { Reply } from '@robotswatch/net';
import { printable } from '@robotswatch/robots';
import { z } from 'zod';
import { channelType, domainOf, serverUrl } from '../channel-type.ts';
import { fit } from '../fit.ts';
import { inBrackets, isFinal, postJson, refusalIn, resultOfReply } from '../reply.ts';
import { failure } from '../result.ts';
import { headline, linkTo, quotedLines, rollbackLink } from '../wording.ts';

const SERVERS = { us: 'https://events.pagerduty.com', eu: 'https://events.eu.pagerduty.com' };
const MAX_SUMMARY = 1024;
/** Its limits are by the minute, and its 429 need not say how long to wait. */
const THROTTLED_SECONDS = 60;

const refusal = z.object({ message: z.string().optional(), errors: z.array(z.string()).optional() });

/** A trigger that joins an open alert pages nobody, so a warning that turns critical needs an alert of its own. */
const dedupKey = ({ incidentId, severity }: Entry): string =>
  `robotswatch-${incidentId}${severity === 'warning' ? '-warning' : ''}`;

function eventOf(entry: Entry, publicUrl: string): object {
  const dedup_key = dedupKey(entry);
  if (entry.event === 'resolved') return { event_action: 'resolve', dedup_key };
  if (entry.event === 'acknowledged') return { event_action: 'acknowledge', dedup_key };
  const { site, severity, kind, at, cause, impact, urls, fix, note, preface } = entry;
  const [href, rollback] = [linkTo(publicUrl, entry.path), rollbackLink(entry, publicUrl)];
  return {
    event_action: 'trigger',
    dedup_key,
    payload: {
      summary: printable(headline(entry).replaceAll('`', ''), MAX_SUMMARY - 1),
      source: site.name,
      severity: severity ?? 'critical',
      timestamp: at,
      class: kind,
      custom_details: { cause, lines: quotedLines(entry), impact, urls, fix, note, why: preface },
    },
    links: [
      { href, text: 'See the incident' },
      ...(rollback ? [{ href: rollback.url, text: rollback.text }] : []),
    ],
    client: 'robotswatch',
    client_url: href,
  };
}

/** A test is a change event, which the service lists among its recent changes. It opens no alert and pages nobody. */
function requestFor(message: Message, publicUrl: string): { path: string; event: object } | null {
  if (message.type === 'test') {
    const payload = { summary: 'Test from robotswatch: this channel works', source: 'robotswatch' };
    return { path: '/v2/change/enqueue', event: { payload } };
  }
  if (message.type !== 'alert' || message.entries.length !== 1 || message.more > 0) return null;
  // With its texts bounded, one entry is far below the 512 KB that an event may have.
  const event = fit(
    message,
    ({ entries }) => eventOf(entries[0]!, publicUrl),
    () => true,
  );
  return { path: '/v2/enqueue', event };
}

const serverOf = ({ server, region }: { server?: string; region: keyof typeof SERVERS }): string =>
  server ?? SERVERS[region];

export const pagerduty = channelType()({
  label: 'PagerDuty',
  hint: 'Each incident opens an alert, which is acknowledged and resolved with it. A test pages nobody: look for it under Recent Changes in the service.',
  isPager: true,
  fields: {
    routingKey: {
      label: 'Integration key',
      noun: 'an integration key',
      hint: "From the service's Events API v2 integration.",
      secret: true,
      schema: z
        .string()
        .regex(
          /^[a-z\d]{32}$/i,
          'An Events API v2 integration key has 32 letters and digits. A REST API key does not work.',
        ),
    },
    region: {
      label: 'Region',
      noun: 'a region',
      choices: { us: 'United States', eu: 'Europe' },
      schema: z
        .string()
        .toLowerCase()
        .pipe(z.enum(['us', 'eu'], 'The region is us or eu.'))
        .default('us'),
    },
    server: {
      label: 'Server',
      noun: 'a server',
      hint: "A relay, or another service that takes PagerDuty's events. It is used in place of the region.",
      input: 'url',
      schema: serverUrl.overwrite((url) => url.replace(/\/v2\/enqueue$/, '')).optional(),
    },
  },
  problem: ({ server, routingKey }) =>
    server?.includes(routingKey)
      ? { field: 'server', detail: 'Leave the key out of the server, which is shown.' }
      : null,
  endpoint: serverOf,
  reader: (to) => `${serverOf(to)} ${to.routingKey}`,
  target: ({ server, region }) => (server ? domainOf(server) : `${region.toUpperCase()} region`),
  defaultName: () => 'PagerDuty',
  async send(to, message, { client, publicUrl }) {
    const request = requestFor(message, publicUrl);
    if (!request) return failure('PagerDuty takes only messages about one incident.', true);
    const post = (path: string, event: object): Promise<Reply> =>
      postJson(client, serverOf(to) + path, { routing_key: to.routingKey, ...event });
    let reply = await post(request.path, request.event);
    // A relay may take no change events. To resolve an alert that was never opened is as harmless.
    if (message.type === 'test' && reply.outcome === 'answered' && reply.status === 404)
      reply = await post('/v2/enqueue', { event_action: 'resolve', dedup_key: 'robotswatch-test' });
    return resultOfReply(reply, ({ status, text }) => {
      const said = refusalIn(reply, refusal);
      const advice = /routing.key/i.test(text)
        ? ' It does not accept the integration key: check the key and the region.'
        : status === 404
          ? ' There is no Events API at this address: check the server.'
          : '';
      return {
        error: `PagerDuty answered with status ${status}${inBrackets(said?.errors?.[0] ?? said?.message, [to.routingKey])}.${advice}`,
        permanent: isFinal(status),
        waitSeconds: status === 429 ? THROTTLED_SECONDS : undefined,
      };
    });
  },
});
