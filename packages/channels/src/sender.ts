import type { Message } from '@robotswatch/incidents';
import type { Client } from '@robotswatch/net';
import type { Sending } from './channel-type.ts';
import { createMailer } from './email/mailer.ts';
import { failure, type SendResult } from './result.ts';
import { typeOf, type Destination } from './table.ts';
import { inWorkspace } from './wording.ts';

export interface SenderOptions {
  smtpUrl: string | null;
  mailFrom: string;
  publicUrl: string;
  userAgent: string;
  client: Client;
}

type Delivery = Pick<Sending, 'id' | 'unsubscribeUrl' | 'workspaceId'>;

export interface Sender {
  /** Makes one attempt. Never rejects. */
  send(destination: Destination, message: Message, delivery: Delivery): Promise<SendResult>;
  /** Whether the SMTP server answers and takes the login. Nothing is sent. */
  reachesMailServer(): Promise<boolean>;
  /** Leaves the client open. */
  close(): void;
}

export function createSender({ smtpUrl, mailFrom, publicUrl, userAgent, client }: SenderOptions): Sender {
  const mailer = smtpUrl === null ? null : createMailer(smtpUrl, mailFrom, publicUrl);

  async function send(
    to: Destination,
    { action, ...words }: Message,
    delivery: Delivery,
  ): Promise<SendResult> {
    const message = { ...words, action: { ...action, path: inWorkspace(action.path, delivery.workspaceId) } };
    return typeOf(to).send(to, message, { ...delivery, client, mailer, publicUrl, userAgent });
  }

  return {
    send: (...attempt) =>
      // The error's message could quote the destination's URL, which is a secret.
      send(...attempt).catch((error: Error) =>
        failure(`The message could not be prepared (${error.name}).`, true),
      ),
    reachesMailServer: async () => (await mailer?.isReachable()) ?? false,
    close: () => mailer?.close(),
  };
}
