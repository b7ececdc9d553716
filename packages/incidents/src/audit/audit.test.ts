import { describe, expect, it } from 'vitest';
import { modelSite, pathsIn } from '../site.fixture.ts';
import { grouped, outgrows } from './grouping.ts';

describe('the audit of a file', () => {
  function findings(lines, settings = {}) {
    const site = modelSite({ file: ['User-agent: *', ...lines, ''].join('\n') }, settings);
    site.visit();
    return site.findings();
  }
  const rules = pathsIn('Disallow: /private-', 29).map((rule) => `${rule}/`);

  it('leaves out what is only untidy', () => {
    const untidy = ['Disallow: /a', 'Disallow: /a', 'Disallow: /a/b', 'Crawl-delay: 5', 'Host: example.com'];
    expect(findings([...untidy, 'User-agent: Sogou web spider', 'Disallow: /a'])).toEqual([]);
  });

  it('says once what is wrong on many lines', () => {
    expect(findings(pathsIn('Noindex: /', 10))).toEqual(['noindex warning']);
  });

  it('warns of general rules that miss a crawler only if the site depends on that crawler', () => {
    const warning = ['star-rules-dropped warning'];
    expect(findings([...rules, 'User-agent: Googlebot', 'Disallow: /tmp/'])).toEqual(warning);
    const twice = ['User-agent: Googlebot', 'Disallow: /tmp/', 'User-agent: Googlebot', 'Allow: /'];
    expect(findings([...rules, ...twice])).toEqual(warning);
    const forYandex = [...rules, 'User-agent: Yandex', 'Allow: /'];
    expect([findings(forYandex), findings(forYandex, { primary: ['YandexBot'] })]).toEqual([[], warning]);
  });
});

const found = (subject, more = {}) => ({
  code: 'a',
  severity: 'warning',
  subject,
  message: subject,
  ...more,
});

it('orders findings by severity, then traffic, then URLs', () => {
  const findings = grouped([
    found('', { code: 'notice', severity: 'notice', traffic: 900 }),
    found('', { code: 'nothing' }),
    found('', { code: 'urls', urls: 500 }),
    found('', { code: 'traffic', urls: 1, traffic: 3 }),
    found('', { code: 'critical', severity: 'critical' }),
  ]);
  expect(findings.map(({ code }) => code)).toEqual(['critical', 'traffic', 'urls', 'nothing', 'notice']);
});

const many = (count, from = 0) => pathsIn('/', count, from).map((subject) => found(subject));

it.each([
  ['lines move', [found('a', { line: 1 })], [found('a', { line: 9 })], false],
  ['one case is fixed', many(2), many(1), false],
  ['one case joins ten', many(10), many(11), false],
  ['one case joins one', many(1), many(2), true],
  ['another case takes its place', many(1), many(1, 1), true],
  ['more cases than are listed are reordered', many(500), many(500).reverse(), false],
  ['more cases than are listed grow', many(500), many(700), true],
  ['a notice joins a warning', many(1), [...many(1), found('b', { severity: 'notice', urls: 90 })], false],
  ['it turns critical', many(1), [found('/0', { severity: 'critical' })], true],
  ['a few URLs become a few more', [found('a', { urls: 2 })], [found('a', { urls: 6 })], false],
  ['its URLs double', [found('a', { urls: 40 })], [found('a', { urls: 80 })], true],
  ['it turns out to cost clicks', [found('a')], [found('a', { traffic: 300 })], true],
])('when %s, it is judged against its dismissal', (_, dismissed, now, returns) => {
  expect(outgrows(grouped(now)[0].extent, grouped(dismissed)[0].extent)).toBe(returns);
});
