/** One request, as its log spells it. Only what every line needs is parsed yet. */
export interface Entry {
  format: Format;
  /** Milliseconds since 1970; NaN if the line has no valid time. */
  time: number;
  status: number;
  /** A path and query, or a full URL. */
  target: string;
  /** Undefined if the log has no such field. */
  agent: string | undefined;
  host: string | undefined;
  /** Who connected to the server that wrote the log. */
  peer: string | undefined;
  /** X-Forwarded-For, or the rest of a line that may hold it. */
  forwarded: string | undefined;
  /** Set where the service numbers its requests. */
  requestId?: string;
}

export interface Format {
  name: string;
  /** Which of its logs is read, as `npm run docs` writes it into docs/logs.md. */
  about: string;
  /** How to make it log the User-Agent. */
  cure: string;
  /** Undoes the log's escapes. */
  decodeAgent?(agent: string): string;
  decodeTarget?(target: string): string;
}

/** `other` is a line of the format that is no request from outside, and null is a line of another format. */
export type Parsed = Entry | 'other' | null;
