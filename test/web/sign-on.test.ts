import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DATABASE_KINDS } from '../../packages/db/src/database.fixture.ts';
import { until } from '../support/process.ts';
import { answerAt, outcomeOf, signOn, startWithProvider } from '../support/provider.ts';
import { apiClient, OWNER } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';
import { addMember, signedIn, visitor } from '../support/visitor.ts';

const address = (name) => `${name}@example.com`;
const verified = (sub, email = address(sub)) => ({ sub, email, email_verified: true });
/** As from Entra ID. */
const unverified = (sub, email = address(sub)) => ({ sub, email });
const PASSWORD = 'a passphrase of their own';

const whoIs = async (person) => (await (await person.request('GET', '/me')).json()).user?.email ?? null;

async function expectRefused(attempt, words) {
  const person = await attempt;
  expect(person.outcome).toMatch(words);
  expect(await whoIs(person)).toBeNull();
}

async function connect(service, person, currentPassword, claims) {
  const page = await (await person.post('/settings/account?/connect', { currentPassword })).text();
  const url = /href="(http:\/\/localhost[^"]+)"/.exec(page)?.[1].replaceAll('&amp;', '&');
  return url ? outcomeOf(await person.send(await answerAt(service, url, claims))) : null;
}

describe.each(DATABASE_KINDS)('on %s, with no mail server', (kind) => {
  let service;
  // The two differ in how the secret is sent, and in whether the address is in the ID token.
  const provider = kind === 'embedded' ? {} : { method: 'client_secret_basic', conformIdTokenClaims: false };
  beforeAll(async () => void (service = await startWithProvider({ kind, provider })));
  afterAll(() => service?.stop());

  async function invite(name, grant = { role: 'editor' }) {
    const { id, link } = await service.api('POST', '/invitations', { email: address(name), ...grant });
    return { id, byLink: { invitation: link.split('/').at(-1) } };
  }
  const backup = async () =>
    gunzipSync(await (await service.request('GET', '/backup')).arrayBuffer()).toString();

  test('a member gets in by a verified address in any case, and later by the subject alone', async () => {
    const owner = await signOn(service, verified('owner', 'Owner@EXAMPLE.com'), {
      next: '/inbox?state=open',
    });
    expect([owner.outcome, await whoIs(owner)]).toEqual(['/inbox?state=open', OWNER.email]);
    expect(await whoIs(await signOn(service, unverified('owner', address('renamed'))))).toBe(OWNER.email);
    expect(await whoIs(await signedIn(service.url, OWNER))).toBe(OWNER.email);
    await expectRefused(signOn(service, verified('heir', OWNER.email)), /connected to another account/);
  });

  test.each(['https://example.com/', '//example.com', '/\\example.com', '/.//example.com', 'javascript:1'])(
    'it does not lead on to %s',
    async (next) => expect((await signOn(service, verified('owner'), { next })).outcome).toBe('/'),
  );

  test("somebody who is invited gets an account, with the invitation's role and tags", async () => {
    await invite('client', { role: 'viewer', tags: ['shops'] });
    const client = await signOn(service, verified('client', 'Client@example.com'));
    expect(await whoIs(client)).toBe(address('client'));
    expect((await service.api('GET', '/members')).items).toContainEqual(
      expect.objectContaining({ email: address('client'), role: 'viewer', tags: ['shops'] }),
    );
    expect((await service.api('GET', '/invitations')).items).toEqual([]);
    expect((await client.send('/settings/account')).status).toBe(200);
  });

  test('nobody else gets an account or a session', async () => {
    await expectRefused(signOn(service, verified('stranger')), /^403 stranger@example.com is a member of no/);
    await expectRefused(signOn(service, { sub: 'stranger' }), /gave no usable mail address/);
    await expectRefused(signOn(service, unverified('stranger', OWNER.email)), /does not say .* is verified/);
    const denied = { ...verified('stranger', OWNER.email), email_verified: 'false' };
    await expectRefused(signOn(service, denied), /does not say/);

    const { id, byLink } = await invite('kate');
    await expectRefused(signOn(service, unverified('stranger', address('kate'))), /open the link/);
    await expectRefused(signOn(service, verified('stranger', address('\u212Aate'))), /no usable/);
    await expectRefused(signOn(service, verified('stranger'), byLink), /is for kate@example.com/);
    await service.api('DELETE', `/invitations/${id}`);
    await expectRefused(signOn(service, verified('kate')), /member of no workspace/);
    await expectRefused(signOn(service, verified('kate'), byLink), /withdrawn/);
    expect(await backup()).not.toMatch(/stranger|kate@/);
  });

  test('a provider that verifies no address works from the invitation link', async () => {
    for (const claims of [unverified('entra'), { sub: 'nameless' }]) {
      const { byLink } = await invite(claims.sub);
      expect(await whoIs(await signOn(service, claims, byLink))).toBe(address(claims.sub));
      expect(await whoIs(await signOn(service, claims))).toBe(address(claims.sub));
    }
  });

  test("another site's link shows the invitation, and does not accept it", async () => {
    const { invitation } = (await invite('lured')).byLink;
    const { send } = visitor(service.url, { 'sec-fetch-site': 'cross-site' });
    expect(await outcomeOf(await send(`/sign-on?invitation=${invitation}`))).toBe(
      `/invitation/${invitation}`,
    );
  });

  test('an account with an unverified address is connected only with its password', async () => {
    const member = await addMember(service.url, service, address('handed'), 'editor');
    const { password } = member.credentials;
    await expectRefused(signOn(service, verified('handed')), /was not mailed.*sign in with your password/);
    expect(await connect(service, member, 'not the password', verified('handed'))).toBeNull();
    expect(await connect(service, member, password, verified('owner'))).toMatch(/connected to owner@/);
    expect(await connect(service, member, password, unverified('handed'))).toBe('/settings/account');
    expect((await member.api('GET', '/sessions')).items).toHaveLength(1);
    expect(await whoIs(await signOn(service, unverified('handed')))).toBe(address('handed'));
    await member.post('/settings/account?/disconnect');
    await expectRefused(signOn(service, unverified('handed')), /does not say/);
  });

  test('an invitation link does not open an account that exists, nor does signing in accept it', async () => {
    const { id } = await service.api('POST', '/workspaces', { name: 'Second' });
    const inviter = await signedIn(service.url, OWNER);
    await inviter.api('POST', `/workspaces/${id}/switch`);
    const { link } = await inviter.api('POST', '/invitations', { email: address('client'), role: 'editor' });
    const byLink = { invitation: link.split('/').at(-1) };
    for (const claims of [unverified('inviter', address('client')), { sub: 'inviter' }])
      await expectRefused(signOn(service, claims, byLink), /has an account/);
    const workspaceOf = async (person) => (await person.api('GET', '/me')).workspace.id;
    expect((await (await signOn(service, verified('client'))).api('GET', '/workspaces')).items).toHaveLength(
      1,
    );
    expect(await workspaceOf(await signOn(service, verified('client'), byLink))).toBe(id);
    expect(await workspaceOf(await signOn(service, verified('client'), { next: `/?workspace=${id}` }))).toBe(
      id,
    );
  });

  test('a removed member gets nothing, until they are invited again', async () => {
    await invite('leaver');
    const leaver = await signOn(service, verified('leaver'));
    await service.api('DELETE', `/members/${(await leaver.api('GET', '/me')).user.id}`);
    expect(await whoIs(leaver)).toBeNull();
    await expectRefused(signOn(service, verified('leaver')), /member of no workspace/);
    await invite('leaver', { role: 'viewer' });
    const back = await signOn(service, verified('leaver'));
    expect((await back.api('GET', '/me')).role).toBe('viewer');
    expect((await back.api('GET', '/sessions')).items).toHaveLength(2);
  });

  test('somebody with no password can set one, but not with a key, and cannot lock themselves out', async () => {
    await invite('new');
    const person = await signOn(service, verified('new'));
    expect((await person.post('/settings/account?/disconnect')).status).toBe(409);
    const { key } = await person.api('POST', '/keys', { name: 'Script' });
    const set = async ({ request }) => (await request('PUT', '/me/password', { password: PASSWORD })).status;
    expect([await set(apiClient(service.url, key)), await set(person), await set(person)]).toEqual([
      403, 204, 400,
    ]);
    expect(await whoIs(await signedIn(service.url, { email: address('new'), password: PASSWORD }))).toBe(
      address('new'),
    );
  });

  test("the provider's tokens are not kept", async () => {
    const rows = (await backup()).split('\n').filter((line) => line.includes(service.provider.issuer));
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.join()).not.toMatch(/eyJ|[\w-]{43}/);
  });

  test('an answer works once, and only in the browser that asked', async () => {
    const person = visitor(service.url);
    const back = await answerAt(service, await outcomeOf(await person.send('/sign-on')), verified('owner'));
    const expired = /^400 This sign-in has expired or has been used/;
    expect(await outcomeOf(await visitor(service.url).send(back))).toMatch(expired);
    expect(await outcomeOf(await person.send(back))).toBe('/');
    expect(await outcomeOf(await person.send(back))).toMatch(expired);
    expect(await outcomeOf(await person.send('/sign-on/callback'))).toMatch(expired);
    await expectRefused(signOn(service, null), /^403 Access was denied at the provider/);
  });
});

describe('with a mail server', () => {
  let service, smtp;
  beforeAll(async () => {
    smtp = await startSmtp();
    service = await startWithProvider({ smtp });
  });
  afterAll(() => Promise.all([service?.stop(), smtp?.close()]));

  async function reset(email) {
    smtp.mails.length = 0;
    await visitor(service.url).post('/reset-password', { email });
    const link = await until(() =>
      smtp.mails.map(({ text }) => /http\S+\/reset-password\/\S+/.exec(text)?.[0]).find(Boolean),
    );
    await visitor(service.url).post(link, { password: PASSWORD });
    return signedIn(service.url, { email, password: PASSWORD });
  }

  async function restartWith(changes) {
    await service.process.kill();
    Object.assign(service.env, changes);
    await service.restart();
  }
  const asOwner = () => signOn(service, verified('owner'));

  test('a reset gives a first password, and the identity stays', async () => {
    await service.api('POST', '/invitations', { email: address('mailed'), role: 'editor' });
    await signOn(service, verified('mailed'));
    expect(await whoIs(await reset(address('mailed')))).toBe(address('mailed'));
    expect(await whoIs(await signOn(service, { sub: 'mailed' }))).toBe(address('mailed'));
  });

  test('whoever made an account for another address loses it at the reset', async () => {
    const { SMTP_URL } = service.env;
    await restartWith({ SMTP_URL: '' });
    const { link } = await service.api('POST', '/invitations', { email: address('victim'), role: 'viewer' });
    const squatter = await signOn(service, { sub: 'squatter' }, { invitation: link.split('/').at(-1) });
    expect(await whoIs(squatter)).toBe(address('victim'));
    await restartWith({ SMTP_URL });
    await expectRefused(signOn(service, verified('victim')), /was not mailed/);
    await reset(address('victim'));
    expect(await whoIs(squatter)).toBeNull();
    await expectRefused(signOn(service, { sub: 'squatter' }), /no usable/);
    expect(await whoIs(await signOn(service, verified('victim')))).toBe(address('victim'));
  });

  test.each([
    ['/.well-known', 503, '', /is failing \(HTTP 503\)/],
    ['/.well-known', 404, '', /no OpenID configuration \(HTTP 404\). Check OIDC_ISSUER/],
    ['/token', 400, '{"error":"invalid_grant"}', /gave no token \(HTTP 400, invalid_grant\)/],
    ['/jwks', 200, '{"keys":[]}', /could not be verified/],
    ['/token', null, '', /did not answer within 10 seconds/],
  ])('names the cause if %s answers %s', async (path, status, body, words) => {
    onTestFinished(() => void (service.provider.intercept = null));
    service.provider.intercept = ({ url }, response) =>
      url.startsWith(path) &&
      (!status || response.writeHead(status, { 'content-type': 'application/json' }).end(body));
    await expectRefused(asOwner(), words);
  });

  test('a provider that is down, at the start or later, holds up nothing else, and is used once it is back', async () => {
    const down = /^503 The sign-on provider at localhost:\d+ cannot be reached \(\w+\)/;
    service.provider.close();
    await expectRefused(asOwner(), down);
    await restartWith({});
    await expectRefused(asOwner(), down);
    expect(await whoIs(await signedIn(service.url, OWNER))).toBe(OWNER.email);
    await service.provider.open();
    expect(await whoIs(await asOwner())).toBe(OWNER.email);
  });

  test('a wrong secret is named, in the log too, and never shown', async () => {
    await restartWith({ OIDC_CLIENT_SECRET: 'mistyped' });
    await expectRefused(asOwner(), /does not accept OIDC_CLIENT_ID and OIDC_CLIENT_SECRET/);
    const log = () => service.process.stdout + service.process.stderr;
    await until(() => log().includes('OIDC_CLIENT_SECRET'));
    expect(log()).not.toContain('mistyped');
  });
});
