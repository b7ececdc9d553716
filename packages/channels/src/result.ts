export interface SendFailure {
  outcome: 'failed';
  /** A plain sentence that holds no secret. */
  error: string;
  /** True if trying again cannot help. */
  permanent: boolean;
  /** True if the endpoint no longer exists, and must not be called again. */
  gone: boolean;
  retryAfterSeconds: number | null;
}

/**
 * `unconfigured` is a mail with no SMTP server to take it. `moved` has the fields of the destination that the
 * service has given new values.
 */
export type SendResult =
  { outcome: 'sent'; moved?: Record<string, string> } | { outcome: 'unconfigured' } | SendFailure;

export function failure(error: string, permanent: boolean): SendFailure {
  return { outcome: 'failed', error, permanent, gone: false, retryAfterSeconds: null };
}
