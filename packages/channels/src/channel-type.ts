// What a type of channel consists of. Its form, its part of the API and its stored destination follow from this.
import type { Message } from '@robotswatch/incidents';
import type { Client } from '@robotswatch/net';
import { getDomain } from 'tldts';
import { z } from 'zod';
import type { Mailer } from './email/mailer.ts';
import type { SendResult } from './result.ts';

export interface Field {
  label: string;
  /** As in "takes a URL". */
  noun: string;
  hint?: string;
  /** The field may be left out if this takes `undefined`. No error of it may repeat the value. */
  schema: z.ZodType<string | undefined>;
  /** Never shown again, and sent to no other server than the one that it was given for. */
  secret?: true;
  input?: 'email' | 'url';
  /** The label of each value, for a field that has only a few. */
  choices?: Record<string, string>;
}

/** What a type is given to send with, so that describing a type loads no network code. */
export interface Sending {
  client: Pick<Client, 'post'>;
  mailer: Mailer | null;
  publicUrl: string;
  userAgent: string;
  /** The same on every attempt. It becomes the Message-ID or the webhook-id. */
  id: string;
  unsubscribeUrl: string | null;
  /** The workspace that its links open. Left out for mail about an account. */
  workspaceId?: string;
}

type Fields = Record<string, Field>;
type ValuesOf<Own extends Fields> = z.output<z.ZodObject<{ [Name in keyof Own]: Own[Name]['schema'] }>>;

/** `To` is what is stored of a channel's destination. */
export interface ChannelType<To, Own extends Fields = Fields> {
  label: string;
  hint: string;
  fields: Own;
  /** Set if users may add request headers, which are stored as `headers`: the names that they may not use. */
  reservedHeaders?: RegExp;
  /** Makes the signing secret, which is stored as `secret`. */
  newSecret?(): string;
  /**
   * It keeps an alert open for each incident. It gets one incident a message, hears of every acknowledgement and
   * ending, and gets no other message but a test.
   */
  isPager?: true;
  /** A program reads it. So nothing is merged that might then be cut short, or come again under another id. */
  isProgram?: true;
  /** What is wrong with the fields together, if anything. */
  problem?(to: To): { field: string; detail: string } | null;
  /** Where its secrets are sent. */
  endpoint?(to: To): string;
  /** Equal for two destinations that the same people read. It is never shown. */
  reader(to: To): string;
  /** What may be shown of a destination. */
  target(to: To): string;
  /** The target, unless this is given. */
  defaultName?(to: To): string;
  /** Makes one attempt. */
  send(to: To, message: Message, sending: Sending): Promise<SendResult>;
}

/** `Extra` is what is stored beside the fields. */
export const channelType =
  <Extra = unknown>() =>
  <Own extends Fields>(type: ChannelType<ValuesOf<Own> & Extra, Own>): typeof type =>
    type;

export const webUrl = z
  .url({ protocol: /^https?$/, error: 'This is not a URL that starts with https:// or http://.' })
  .max(4000);

/** The base URL of an API. It is shown, so it may hold no secret. */
export const serverUrl = webUrl
  .regex(/^[^@?#]*$/, 'Give the server with no user name, password or query.')
  .overwrite((url) => url.replace(/\/+$/, ''));

/** Even a subdomain is left out, as some services put the secret there. */
export function domainOf(url: string): string {
  const { hostname } = new URL(url);
  return getDomain(hostname) ?? hostname;
}

export const urlField = {
  label: 'URL',
  noun: 'a URL',
  schema: webUrl,
  secret: true,
  input: 'url',
} satisfies Field;

/** For a type whose destination is a secret URL. */
export const atUrl = {
  fields: { url: urlField },
  endpoint: ({ url }: { url: string }): string => url,
  reader: ({ url }: { url: string }): string => new URL(url).href,
  target: ({ url }: { url: string }): string => domainOf(url),
};
