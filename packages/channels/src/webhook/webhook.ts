import { randomBytes } from 'node:crypto';
import type { Message } from '@robotswatch/incidents';
import { Webhook } from 'standardwebhooks';
import { atUrl, channelType, type Sending } from '../channel-type.ts';
import { resultOfReply } from '../reply.ts';
import { failure, type SendResult } from '../result.ts';
import { webhookPayload } from './payload.ts';

interface Stored {
  secret: string;
  headers?: Record<string, string>;
}

function signerFor(secret: string): Webhook | null {
  try {
    return new Webhook(secret);
  } catch {
    return null;
  }
}

async function send(
  { url, secret, headers: own = {} }: Stored & { url: string },
  message: Message,
  { client, publicUrl, id }: Sending,
): Promise<SendResult> {
  const signer = signerFor(secret);
  if (!signer) return failure('The signing secret is not "whsec_" followed by base64.', true);
  const now = new Date();
  const body = JSON.stringify(webhookPayload(message, publicUrl, now));
  const headers = {
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name.toLowerCase(), value])),
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': signer.sign(id, now, body),
  };
  // Somebody's own endpoint may answer 404 or 401 for the length of a deploy, so every status is retried.
  // Its reply is never quoted, as it may echo the headers.
  return resultOfReply(await client.post(url, { headers, body }), ({ status }) => ({
    error: `The endpoint answered with status ${status}.`,
    permanent: false,
  }));
}

export const webhook = channelType<Stored>()({
  label: 'Webhook',
  hint: 'Receives JSON, signed according to the Standard Webhooks specification.',
  ...atUrl,
  isProgram: true,
  reservedHeaders: /^(content-(type|encoding)|webhook-(id|timestamp|signature))$/i,
  // In the form that Standard Webhooks libraries take.
  newSecret: () => `whsec_${randomBytes(32).toString('base64')}`,
  send,
});
