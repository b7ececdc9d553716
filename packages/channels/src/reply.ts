import type { Reply } from '@robotswatch/net';
import type { z } from 'zod';
import type { Sending } from './channel-type.ts';
import { failure, type SendResult } from './result.ts';

type Answer = Extract<Reply, { outcome: 'answered' }>;

const WORTH_RETRYING = new Set([408, 425, 429]);

/** Whether a service that refused a message with this status would refuse it again. */
export const isFinal = (status: number): boolean => status < 500 && !WORTH_RETRYING.has(status);

export function postJson(
  client: Sending['client'],
  url: string,
  payload: object,
  ownHeaders: Record<string, string> = {},
): Promise<Reply> {
  const headers = { 'content-type': 'application/json; charset=utf-8', ...ownHeaders };
  return client.post(url, { headers, body: JSON.stringify(payload) });
}

/** The JSON of a refusal, if it has the shape that the service documents. */
export function refusalIn<Shape>(reply: Reply, shape: z.ZodType<Shape>): Shape | undefined {
  try {
    return reply.outcome === 'answered' ? shape.parse(JSON.parse(reply.text)) : undefined;
  } catch {
    return undefined;
  }
}

/** A service's own words, in brackets, unless they could hold a secret: tokens and keys have digits. */
export function inBrackets(words: string | undefined, secrets: (string | undefined)[]): string {
  const isPlain = words !== undefined && /^[A-Za-z _.,:;'()-]{3,150}$/.test(words);
  return isPlain && !secrets.some((secret) => secret && words.includes(secret)) ? ` (${words})` : '';
}

/** What all channels over HTTP share. `judge` words a status that is neither success nor redirect. */
export function resultOfReply(
  reply: Reply,
  judge: (answer: Answer) => { error: string; permanent: boolean; gone?: boolean; waitSeconds?: number },
): SendResult {
  if (reply.outcome === 'failed') return failure(reply.reason, reply.stage === 'refused');
  const { status } = reply;
  if (status < 300) return { outcome: 'sent' };
  const { error, permanent, gone: removed = false, waitSeconds = null } = judge(reply);
  const retryAfterSeconds = reply.retryAfterSeconds ?? waitSeconds;
  const advice = status < 400 ? ' Redirects are not followed: use the final address.' : '';
  const gone = removed || status === 410;
  return { outcome: 'failed', error: error + advice, permanent: permanent || gone, gone, retryAfterSeconds };
}
