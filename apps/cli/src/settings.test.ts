import { expect, it } from 'vitest';
import { parseSettings } from './settings.ts';

it('needs no setting, and takes an empty one as none', () => {
  expect(parseSettings({ SMTP_URL: '', PORT: ' ' })).toMatchObject({
    host: '127.0.0.1',
    port: 3000,
    publicUrl: 'http://127.0.0.1:3000',
    databaseUrl: null,
    smtpUrl: null,
    allowPrivate: [],
    proxyUrl: null,
    confirmDelaySeconds: 5,
    alertGroupSeconds: 10,
  });
});

it.each([
  [{ HOST: '0.0.0.0', PORT: '8080' }, 'http://localhost:8080'],
  [{ HOST: '::1' }, 'http://[::1]:3000'],
  [{ PUBLIC_URL: 'HTTPS://Robots.Example.com/' }, 'https://robots.example.com'],
])('makes the public address of %j', (env, publicUrl) => {
  expect(parseSettings(env).publicUrl).toBe(publicUrl);
});

it('takes ranges with spaces and a comma at the end', () => {
  expect(parseSettings({ ALLOW_PRIVATE_TARGETS: '10.0.0.0/8, fd00::/8,' }).allowPrivate).toEqual([
    '10.0.0.0/8',
    'fd00::/8',
  ]);
});

const CLIENT = { OIDC_CLIENT_ID: 'id', OIDC_CLIENT_SECRET: 'secret' };

it.each([
  ['https://ID.example.com/', 'https://id.example.com'],
  [
    'https://id.example.com/realms/Staff/.well-known/openid-configuration',
    'https://id.example.com/realms/Staff',
  ],
  ['http://localhost:8080', 'http://localhost:8080'],
  ['http://[::1]:8080', 'http://[::1]:8080'],
])('takes the issuer %s', (OIDC_ISSUER, issuer) => {
  expect(parseSettings({ ...CLIENT, OIDC_ISSUER }).provider).toEqual({
    issuer,
    clientId: 'id',
    clientSecret: 'secret',
  });
});

it.each([
  [CLIENT, 'OIDC_ISSUER must be set too, for single sign-on.'],
  [{ OIDC_ISSUER: 'https://id.example.com' }, 'OIDC_CLIENT_ID and OIDC_CLIENT_SECRET must be set too'],
  [{ ...CLIENT, OIDC_ISSUER: 'id.example.com' }, 'OIDC_ISSUER must be a URL such as'],
  [{ ...CLIENT, OIDC_ISSUER: 'http://127.0.0.1.example.com' }, 'OIDC_ISSUER must use https'],
  [{ ...CLIENT, OIDC_ISSUER: 'https://me:secret@id.example.com' }, 'OIDC_ISSUER must have no query'],
  [{ PORT: 'eighty' }, 'PORT must be a number from 1 to 65535.'],
  [{ PORT: '80.5' }, 'PORT must be a whole number.'],
  [{ HOST: 'http://example.com' }, 'HOST must be an address or a host name, such as 127.0.0.1.'],
  [{ PUBLIC_URL: 'robots.example.com' }, 'PUBLIC_URL must be a URL such as https://robots.example.com.'],
  [
    { PUBLIC_URL: 'https://example.com/robots' },
    'PUBLIC_URL must have no path: give robotswatch a host of its own.',
  ],
  [
    { DATABASE_URL: 'mysql://a:secret@b/c' },
    'DATABASE_URL must be a URL such as postgres://user:password@host/database.',
  ],
  [
    { SMTP_URL: 'smtp://mail.example.com' },
    'MAIL_FROM must be set along with SMTP_URL, to the address that mail comes from.',
  ],
  [{ SMTP_URL: 'smtp://me:secret@mail?requireTLS=' }, 'SMTP_URL must give requireTLS as true or false.'],
  ...['proxy:3128', 'socks5://me:secret@proxy', 'http://me:1/2@proxy'].map((PROXY_URL) => [
    { PROXY_URL },
    /^PROXY_URL must be a URL such as http:\/\/user:password@proxy:3128\.$/,
  ]),
  [{ MAIL_FROM: 'a@example.com\r\nBcc: b@example.com' }, 'MAIL_FROM must be a mail address.'],
  [
    { ALLOW_PRIVATE_TARGETS: '10.0.0.0/8,intranet' },
    'ALLOW_PRIVATE_TARGETS must list CIDR ranges such as 10.0.0.0/8, and "intranet" is not one.',
  ],
])('refuses %j', (env, sentence) => {
  expect(() => parseSettings(env)).toThrow(sentence);
});
