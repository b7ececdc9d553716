import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { freePort } from './process.ts';
import { startAnyService } from './service.ts';
import { visitor } from './visitor.ts';

const CLIENT = { client_id: 'robotswatch', client_secret: 'a secret+with/odd=signs' };

// The package's own pages load fonts from the internet.
const LOGIN = `<!doctype html><title>Provider</title>
  <form><input name="sub" aria-label="Account"><button>Allow</button><button name="deny">Deny</button></form>`;

/**
 * An OpenID provider on loopback, for the service at `url`. To a browser it is another site. `accounts` holds
 * each person's claims by `sub`, and a function in `intercept` can answer a request in its place.
 */
async function startProvider(url, { method = 'client_secret_post', ...settings } = {}) {
  const port = await freePort();
  const issuer = `http://localhost:${port}`;
  const accounts = new Map();
  const oidc = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${url}/sign-on/callback`], token_endpoint_auth_method: method }],
    clientAuthMethods: [method],
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    ...settings,
  });

  async function interact(request, response) {
    const query = new URL(request.url, issuer).searchParams;
    if (query.has('deny')) return oidc.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = query.get('sub');
    if (!accountId) return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN);
    const grant = new oidc.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return oidc.interactionFinished(request, response, result);
  }

  const serve = oidc.callback();
  const server = createServer((request, response) => {
    if (provider.intercept?.(request, response)) return;
    void (request.url.startsWith('/interaction/') ? interact : serve)(request, response);
  });
  const provider = {
    issuer,
    accounts,
    intercept: null,
    env: { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: CLIENT.client_id, OIDC_CLIENT_SECRET: CLIENT.client_secret },
    close: () => server.close().closeAllConnections(),
    open: () => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
  await provider.open();
  return provider;
}

/** A service with single sign-on. `options` are `startService`'s, and `provider` holds `startProvider`'s. */
export async function startWithProvider({ provider: settings, ...options } = {}) {
  const PORT = String(await freePort());
  const provider = await startProvider(`http://127.0.0.1:${PORT}`, settings);
  const service = await startAnyService({ ...options, env: { PORT, ...provider.env } });
  const { stop } = service;
  return Object.assign(service, { provider, stop: () => (provider.close(), stop()) });
}

/** Goes from the provider's page to the address that it sends the browser back to. With no claims, it denies. */
export async function answerAt({ provider }, url, claims) {
  if (claims) provider.accounts.set(claims.sub, claims);
  const { send } = visitor(provider.issuer);
  const follow = async (address) => (await send(address)).headers.get('location');
  return follow(await follow(`${await follow(url)}?${claims ? `sub=${claims.sub}` : 'deny'}`));
}

/** Where a response leads, or else its status and what its notice says. */
export async function outcomeOf(response) {
  const notice = /role="alert".*?<div>(.*?)<\/div>/s.exec(await response.text())?.[1];
  return response.headers.get('location') ?? `${response.status} ${notice?.replace(/<!--.*?-->/g, '')}`;
}

/** A browser without scripts, which has been to the provider and back. */
export async function signOn(service, claims, query = {}) {
  const person = visitor(service.url);
  let response = await person.send(`/sign-on?${new URLSearchParams(query)}`);
  if (response.status === 303)
    response = await person.send(await answerAt(service, response.headers.get('location'), claims));
  return { ...person, outcome: await outcomeOf(response) };
}
