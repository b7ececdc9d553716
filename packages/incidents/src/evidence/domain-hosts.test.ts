import { expect, it } from 'vitest';
import { domainHostsAfter, isNamedLikeStaging, MOST_DOMAIN_HOSTS, namesNewHost } from './domain-hosts.ts';

const at = (name) => `https://${name}.example.com`;

it('takes a staging name on a hosting platform for staging', () => {
  expect(isNamedLikeStaging('https://shop-staging.netlify.app')).toBe(true);
});

it.each(['staging', 'www.stage', 'dev2', 'shop-uat', 'pre-prod.shop', 'qa.eu'])(
  'takes %s for staging',
  (name) => {
    expect(isNamedLikeStaging(at(name))).toBe(true);
  },
);

it.each([
  at('developer'),
  at('backstage'),
  at('contest'),
  at('devices'),
  'https://www.test.de',
  'https://dev.to',
])('does not take %s for staging', (origin) => expect(isNamedLikeStaging(origin)).toBe(false));

it('keeps one address of a host, until the page that named it no longer does', () => {
  const named = domainHostsAfter([], '/', ['http://blog.example.com', at('blog')]);
  expect(named).toEqual([{ origin: at('blog'), page: '/' }]);
  expect(domainHostsAfter(named, '/about', [])).toEqual(named);
  expect(domainHostsAfter(named, '/', [])).toEqual([]);
});

it('keeps an open staging host that is no longer named', () => {
  const open = [{ origin: at('staging'), page: '/', probe: { isOpen: true, at: 1 } }];
  expect(domainHostsAfter(open, '/', [])).toEqual(open);
});

it('makes room for a staging host alone, once the list is full', () => {
  const users = Array.from({ length: 2 * MOST_DOMAIN_HOSTS }, (_, n) => at(`user${n}`));
  const full = domainHostsAfter([], '/', users);
  const known = full.map(({ origin }) => origin);
  expect([namesNewHost(known, users), namesNewHost(known, [at('staging')])]).toEqual([false, true]);
  const after = domainHostsAfter(full, null, [at('staging')]);
  expect([after.length, after[0].origin]).toEqual([MOST_DOMAIN_HOSTS, at('staging')]);
});
