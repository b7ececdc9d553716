import type { Readable } from 'node:stream';
import type { Db, Identity, Queue, Requests, TagGroup } from '@robotswatch/db';
import type { Threads } from '@robotswatch/db/threads';
import type { Message } from '@robotswatch/incidents';
import type * as analysisTasks from './analysis/tasks.ts';
import { Refusal } from './refusal.ts';

/** What the running service provides to operations. */
export interface Services {
  db: Db;
  queue: Queue;
  settings: {
    /** An origin, with no slash at its end. */
    publicUrl: string;
    mailConfigured: boolean;
    crawlerRangesDir: string | null;
    /** Of the provider of single sign-on, if there is one. */
    issuer: string | null;
  };
  threads: Threads<typeof analysisTasks>;
  /** By workspace, for channels/coverage.ts. */
  tagGroupCache: Map<string, TagGroup[]>;
  renderMail(message: Message): { subject: string; html: string; text: string };
  backup(): Readable;
}

export interface Credentials {
  email: string;
  password: string;
}

/** Who the provider of single sign-on says that somebody is. */
export interface Claims extends Identity {
  email: unknown;
  /** False too if the provider does not say, as Entra ID does not. */
  emailVerified: boolean;
}

/** What the server keeps while the browser is at the provider. */
export interface SignOnPurpose {
  next: string;
  /** The invitation whose link they came by. */
  invitationId?: string;
  /** The user who has proved their password, to connect their account. */
  userId?: string;
}

/** The browser or script behind one request. The dashboard implements it, since sessions live in cookies. */
export interface Client {
  /** Its IP address, for rate limits. */
  address(): string;
  /** Null if the password is wrong. `token` is the new session's secret. */
  startSession(credentials: Credentials): Promise<{ userId: string; token: string } | null>;
  endSession(): Promise<void>;
  /** Gives the address of the provider's page. */
  beginSignOn(purpose: SignOnPurpose): Promise<string>;
  /** Checks the provider's answer. Unless `admit` throws, it starts a session for the user who then has that identity. */
  finishSignOn<Decided>(
    query: string,
    admit: (claims: Claims, purpose: SignOnPurpose) => Promise<Decided>,
  ): Promise<{ token: string; decided: Decided }>;
  /** Does nothing if the address has no account. */
  sendResetLink(email: string): Promise<void>;
  /** Whose password a reset link is for. Null if the token has been used or has expired. */
  findResetLink(token: string): Promise<{ email: string } | null>;
  /** False if the token has been used or has expired. */
  redeemResetLink(token: string, password: string): Promise<boolean>;
}

/** Has a worker do something outbound, and waits for its answer. */
export async function askWorker<Name extends keyof Requests>(
  queue: Queue,
  name: Name,
  input: Requests[Name]['input'],
  seconds: number,
): Promise<Requests[Name]['output']> {
  const reply = await queue.ask(name, input, seconds);
  if (reply.outcome === 'answered') return reply.output;
  if (reply.outcome === 'failed')
    throw new Refusal('unavailable', 'The worker could not do this. Its log says why.');
  throw new Refusal('timed-out', `No worker answered within ${seconds} seconds. Is one running?`);
}
