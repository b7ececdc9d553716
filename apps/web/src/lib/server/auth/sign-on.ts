// OpenID Connect, by better-auth's genericOAuth. Each step has an instance of its own, which discovers the provider
// anew. So nothing else waits for a provider that is down, and it is used again as soon as it is back.
import { Refusal, type Claims, type SignOnPurpose } from '@robotswatch/operations';
import { getOAuthState } from 'better-auth/api';
import { betterAuth } from 'better-auth/minimal';
import { validateAuthorizationCode, type OAuth2Tokens } from 'better-auth/oauth2';
import { genericOAuth, type GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import type { BetterAuthOptions } from 'better-auth/types';
import type { Logger } from 'pino';
import { z } from 'zod';

type SignOnSettings = NonNullable<App.Locals['services']['auth']['signOn']>;

/** The headers that each step gives set the browser's cookies. */
export interface SignOn {
  begin(purpose: SignOnPurpose): Promise<{ url: string; headers: Headers }>;
  finish<Decided>(
    query: string,
    admit: (claims: Claims, purpose: SignOnPurpose) => Promise<Decided>,
    headers: Headers,
  ): Promise<{ token: string; decided: Decided; headers: Headers }>;
}

const WAIT_SECONDS = 10;
/** As long as better-auth keeps the state. Its cookie would last half of that. */
const STATE_SECONDS = 600;

const discovery = z.object({
  issuer: z.url(),
  authorization_endpoint: z.url({ protocol: /^https?$/ }),
  token_endpoint: z.url(),
  jwks_uri: z.url(),
});

/** An error code of OAuth's or Node's. Anybody can write the callback's query, so its other text is never shown. */
const errorCode = z
  .string()
  .regex(/^\w{1,50}$/)
  .catch('unknown');
const fetchFailure = z.object({ cause: z.object({ code: errorCode }) });
const tokenFailure = z.object({ status: z.int(), error: errorCode });

function isClientRefused(thrown: unknown): boolean {
  const { status, error = '' } = tokenFailure.safeParse(thrown).data ?? {};
  return status === 401 || ['invalid_client', 'unauthorized_client'].includes(error);
}

export function createSignOn({ shared, provider }: SignOnSettings, log: Logger): SignOn {
  const { issuer, clientId, clientSecret } = provider;
  const discoveryUrl = `${issuer}/.well-known/openid-configuration`;
  const redirectURI = `${shared.baseURL}/sign-on/callback`;

  /** Something that the operator has to mend, and so is logged too. */
  function fault(cause: string, details?: object): Refusal {
    const message = `The sign-on provider at ${new URL(issuer).host} ${cause}.`;
    log.warn({ ...details }, message);
    return new Refusal('unavailable', message);
  }

  const unreachable = (thrown: unknown): Refusal =>
    fault(`cannot be reached (${fetchFailure.safeParse(thrown).data?.cause.code ?? 'no answer'})`);

  /** better-auth's requests have no time limit. */
  async function inTime<Result>(work: Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const giveUp = (): void => reject(fault(`did not answer within ${WAIT_SECONDS} seconds`));
      timer = setTimeout(giveUp, WAIT_SECONDS * 1000);
    });
    return Promise.race([work, late]).finally(() => clearTimeout(timer));
  }

  /** The plugin reads this too, but does not say why it failed. */
  async function discover(): Promise<z.output<typeof discovery>> {
    const response = await fetch(discoveryUrl).catch((thrown) => Promise.reject(unreachable(thrown)));
    const found = discovery.safeParse(await response.json().catch(() => null)).data;
    if (response.status >= 500) throw fault(`is failing (HTTP ${response.status})`);
    if (!found) throw fault(`has no OpenID configuration (HTTP ${response.status}). Check OIDC_ISSUER`);
    if (found.issuer.replace(/\/+$/, '') !== issuer)
      throw fault(`calls itself ${found.issuer}. Set OIDC_ISSUER to that`);
    return found;
  }

  /** Some providers take the secret only in the way that the client was registered with, and do not say which. */
  async function getToken(
    tokenEndpoint: string,
    grant: { code: string; codeVerifier?: string },
  ): Promise<OAuth2Tokens> {
    const request = { ...grant, redirectURI, tokenEndpoint, options: { clientId, clientSecret } };
    for (const authentication of ['post', 'basic'] as const) {
      try {
        return await validateAuthorizationCode({ ...request, authentication });
      } catch (thrown) {
        if (isClientRefused(thrown)) continue;
        const answer = tokenFailure.safeParse(thrown).data;
        throw answer ? fault(`gave no token (HTTP ${answer.status}, ${answer.error})`) : unreachable(thrown);
      }
    }
    throw fault('does not accept OIDC_CLIENT_ID and OIDC_CLIENT_SECRET. Check both');
  }

  function apiWith(config: Partial<GenericOAuthConfig>, databaseHooks?: BetterAuthOptions['databaseHooks']) {
    const client = { providerId: issuer, discoveryUrl, redirectURI, clientId, clientSecret };
    const rules = { scopes: ['openid', 'email'], requireIdTokenVerification: true, disableSignUp: true };
    return betterAuth({
      ...shared,
      // `admit` writes the only row that links a user, and the provider's tokens are never put in it.
      account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false },
      advanced: { ...shared.advanced, cookies: { state: { attributes: { maxAge: STATE_SECONDS } } } },
      databaseHooks,
      plugins: [genericOAuth({ config: [{ ...client, ...rules, ...config }] })],
    }).api;
  }

  function refusalFor(response: Response): Refusal {
    const query = URL.parse(response.headers.get('location') ?? '', shared.baseURL)?.searchParams;
    const code = errorCode.parse(query?.get('error'));
    if (code === 'access_denied')
      return new Refusal('forbidden', 'Access was denied at the provider, by you or by its rules.');
    if (code.startsWith('state_'))
      return new Refusal(
        'invalid',
        `This sign-in has expired or has been used. It must begin at ${shared.baseURL}, and end in the same browser within ${STATE_SECONDS / 60} minutes.`,
      );
    if (code === 'unable_to_get_user_info')
      return fault('gave an ID token or a profile that could not be verified');
    return fault(`did not sign you in (${code})`, {
      description: query?.get('error_description')?.slice(0, 500),
    });
  }

  return {
    async begin(purpose) {
      await inTime(discover());
      const body = { provider: issuer, additionalData: { purpose } };
      const begun = await inTime(apiWith({}).signInSocial({ body, returnHeaders: true }));
      return { url: begun.response.url!, headers: begun.headers };
    },

    async finish(query, admit, headers) {
      const { token_endpoint } = await inTime(discover());
      const got: { failure?: Error; decided?: Awaited<ReturnType<typeof admit>>; token?: string } = {};
      const api = apiWith(
        {
          // better-auth would report every failure of this as a wrong code.
          getToken: (grant) =>
            getToken(token_endpoint, grant).catch((thrown: Error) => Promise.reject((got.failure = thrown))),
          accountSubject: ({ profile }) => profile.sub!,
          // It is called once the ID token is verified, and before the user is looked for.
          async mapProfileToUser({ sub, email, emailVerified }) {
            if (!sub) throw fault('did not say who you are');
            const { purpose } = (await getOAuthState())!;
            const claims = { issuer, subject: String(sub), email, emailVerified: emailVerified === true };
            got.decided = await admit(claims, purpose as SignOnPurpose);
            // better-auth wants an address, though it finds the user by the subject.
            return { email: email || 'none' };
          },
        },
        { session: { create: { after: async ({ token }) => void (got.token = token) } } },
      );
      const response = await inTime(
        api.callbackOAuth({
          method: 'GET',
          params: { id: issuer },
          query: Object.fromEntries(new URLSearchParams(query)),
          headers,
          asResponse: true,
        }),
      );
      if (!got.token) throw got.failure ?? refusalFor(response);
      return { token: got.token, decided: got.decided!, headers: response.headers };
    },
  };
}
