import { callerWithSession, type Caller } from '@robotswatch/db';
import { Refusal, type Client } from '@robotswatch/operations';
import type { RequestEvent } from '@sveltejs/kit';
import { APIError } from 'better-auth/api';
import { parseSetCookieHeader } from 'better-auth/cookies';
import { clientAddress } from './client.ts';
import { createSignOn, type SignOn } from './sign-on.ts';

function passCookies({ cookies }: RequestEvent, headers: Headers | undefined): void {
  for (const line of headers?.getSetCookie() ?? [])
    for (const [name, { value, secure = false, 'max-age': maxAge }] of parseSetCookieHeader(line))
      cookies.set(name, value, { path: '/', httpOnly: true, sameSite: 'lax', secure, maxAge });
}

export async function callerWithCookie(event: RequestEvent): Promise<Caller | null> {
  const { auth, db } = event.locals.services;
  if (!event.request.headers.has('cookie')) return null;
  const { response, headers } = await auth.getSession({
    headers: event.request.headers,
    returnHeaders: true,
  });
  passCookies(event, headers);
  return response && callerWithSession(db, response.session.id);
}

/** better-auth throws for a wrong password or token, as it does for a failure. */
function nullIfRefused(error: unknown): null {
  if (error instanceof APIError && error.statusCode < 500) return null;
  throw error;
}

/** The request's sender as operations see it, backed by better-auth and its cookies. */
export function clientOf(event: RequestEvent): Client {
  const { auth } = event.locals.services;
  /** What better-auth records with a new session. */
  const browser = () => ({
    'user-agent': event.request.headers.get('user-agent')?.slice(0, 300) ?? '',
    'x-forwarded-for': clientAddress(event),
  });
  function signOn(): SignOn {
    if (!auth.signOn) throw new Refusal('not-found', 'Single sign-on is not set up here.');
    return createSignOn(auth.signOn, event.locals.services.log);
  }
  return {
    address: () => clientAddress(event),
    async startSession(body) {
      const headers = new Headers(browser());
      const signedIn = await auth.signInEmail({ body, headers, returnHeaders: true }).catch(nullIfRefused);
      passCookies(event, signedIn?.headers);
      return signedIn && { userId: signedIn.response.user.id, token: signedIn.response.token };
    },
    async endSession() {
      const { headers } = await auth.signOut({ headers: event.request.headers, returnHeaders: true });
      passCookies(event, headers);
    },
    async beginSignOn(purpose) {
      const { url, headers } = await signOn().begin(purpose);
      passCookies(event, headers);
      return url;
    },
    async finishSignOn(query, admit) {
      const sent = new Headers({ ...browser(), cookie: event.request.headers.get('cookie') ?? '' });
      const { headers, ...finished } = await signOn().finish(query, admit, sent);
      passCookies(event, headers);
      return finished;
    },
    async sendResetLink(email) {
      await auth.requestPasswordReset({ body: { email } });
    },
    findResetLink: auth.findResetLink,
    redeemResetLink: async (token, newPassword) =>
      (await auth.resetPassword({ body: { token, newPassword } }).catch(nullIfRefused)) !== null,
  };
}
