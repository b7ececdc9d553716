import { randomUUID } from 'node:crypto';
import type { SendResult as ChannelResult } from '@robotswatch/channels';
import { findSite, type Request, type Requests, type SendResult } from '@robotswatch/db';
import { channelToSendTo, noteOnChannel, recordSentTest } from '@robotswatch/db/worker';
import { inspectionOf, testMessage } from '@robotswatch/incidents';
import { userAgentOf } from '@robotswatch/robots';
import { judgeUploaded } from './logs/judge.ts';
import { fetchRanges, lookUp } from './logs/verification.ts';
import { clientAs } from './observe/as-crawler.ts';
import { clientFor, fetchAnswer } from './observe/file.ts';
import { createTracer } from './observe/inspect.ts';
import { withoutLogin } from './observe/page-response.ts';
import type { Checks } from './checks/runner.ts';
import type { Context } from './context.ts';
import { sendTo } from './deliveries/deliver.ts';

function resultOf(result: ChannelResult): SendResult {
  return result.outcome === 'failed'
    ? { outcome: 'failed', error: result.error }
    : { outcome: result.outcome };
}

async function testChannel(context: Context, channelId: string): Promise<SendResult> {
  const channel = await channelToSendTo(context.db, channelId);
  if (!channel) return { outcome: 'failed', error: 'The channel has been removed.' };
  const [id, message] = [randomUUID(), testMessage()];
  const result = await sendTo(context, channel, id, message);
  if (result.outcome === 'sent') await recordSentTest(context.db, channel, { id, message }, context.now());
  if (result.outcome === 'failed') await noteOnChannel(context.db, channelId, result.error, context.now());
  return resultOf(result);
}

async function probe(
  { clients }: Context,
  origin: string,
): Promise<Requests['probe']['output']['answers'][number]> {
  const { outcome, status, redirects } = await fetchAnswer(clients.pages, origin);
  return { origin, outcome, status, finalUrl: redirects.at(-1)?.url ?? `${origin}/robots.txt` };
}

async function inspect(
  context: Context,
  { workspaceId, siteId, url, crawler }: Requests['inspect']['input'],
): Promise<Requests['inspect']['output']> {
  const site = await findSite(context.db, workspaceId, siteId, context.now());
  if (!site) return { inspection: null };
  const asked = withoutLogin(site);
  const crawlers = site.askAsCrawler ? userAgentOf(crawler) : null;
  const { pages } = context.clients;
  const trace = await createTracer(crawlers ? clientAs(pages, asked, crawler) : clientFor(pages, asked))(url);
  // The values of a site's headers are never shown.
  const ours = Object.keys(asked.headers).some((name) => /^user-agent$/i.test(name))
    ? "the one in the site's request headers"
    : context.settings.userAgent;
  return {
    inspection: {
      ...inspectionOf(trace, crawler),
      userAgent: crawlers ?? ours,
      asCrawler: crawlers !== null,
    },
  };
}

/** Does what the dashboard has asked for. */
export async function answerRequest(
  context: Context,
  checks: Checks,
  { name, input }: Request,
): Promise<object> {
  switch (name) {
    case 'check-now':
      return checks.checkNow(input.siteId);
    case 'test-channel':
      return testChannel(context, input.channelId);
    case 'account-mail': {
      const to = { type: 'email', address: input.address } as const;
      return resultOf(
        await context.sender.send(to, input.message, { id: randomUUID(), unsubscribeUrl: null }),
      );
    }
    case 'inspect':
      return inspect(context, input);
    case 'judge-logs':
      return judgeUploaded(context, checks.startDue, input).then(() => ({}));
    case 'fetch-ranges':
      return fetchRanges(context).then(() => ({}));
    case 'look-up':
      return lookUp(context, input);
    case 'probe':
      return { answers: await Promise.all(input.origins.map((origin) => probe(context, origin))) };
  }
}
