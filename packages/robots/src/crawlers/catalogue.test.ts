import { describe, expect, it } from 'vitest';
import { diffRobots } from '../diff/diff-robots.ts';
import { parseRobots } from '../file/robots.ts';
import { lint } from '../lint/lint.ts';
import { accessOf } from '../rules/access.ts';
import { verdict } from '../rules/verdict.ts';
import { CRAWLERS, findCrawler, MINOR_NAMES, userAgentOf } from './catalogue.ts';

it('finds every crawler by its name in any case, so no two share one', () => {
  for (const crawler of CRAWLERS) expect(findCrawler(crawler.name.toUpperCase())).toBe(crawler);
});

it('says why, for each current crawler that does not obey', () => {
  expect(CRAWLERS.filter(({ obeys, obsolete, note }) => !obeys && !obsolete && note === null)).toEqual([]);
});

it('has a User-Agent for every crawler that makes requests, with its name in it', () => {
  const current = CRAWLERS.filter(({ obsolete }) => !obsolete);
  const namesOf = (crawlers) => crawlers.map(({ name }) => name);
  const silent = current.filter(({ userAgent }) => userAgent === null);
  const unnamed = current.filter(
    ({ name, userAgent }) => userAgent?.toLowerCase().includes(name.toLowerCase()) === false,
  );
  expect(namesOf(silent)).toEqual(['Google-Extended', 'Applebot-Extended']);
  expect(namesOf(unnamed)).toEqual(['Googlebot-News']);
});

it('gives a User-Agent for a name in any case, known or not, and none for an obsolete one', () => {
  expect(['ccbot', 'OwnBot', 'anthropic-ai'].map(userAgentOf)).toEqual([
    'CCBot/2.0 (https://commoncrawl.org/faq/)',
    'Mozilla/5.0 (compatible; OwnBot)',
    null,
  ]);
});

it.each([
  ['Sogou web spider', 'Sogou', false],
  ['Ai2Bot', 'AI2Bot', false],
  ['Ai2Bot-Dolma', 'AI2Bot', true],
  ['adidxbot', 'AdIdxBot', false],
  ['bingbot', 'AdIdxBot', true],
])('with only %s shut out, whether %s may crawl is %s', (written, crawler, allowed) => {
  expect(verdict(parseRobots(`User-agent: ${written}\nDisallow: /`), crawler, '/').allowed).toBe(allowed);
});

it('tells those that ignore the file from those of which nobody says', () => {
  expect(CRAWLERS.filter(({ obeys, ignores }) => obeys && ignores)).toEqual([]);
  const ignoring = ['Bytespider', 'ChatGPT-User', 'OAI-AdsBot', 'PanguBot'].map(
    (name) => findCrawler(name).ignores,
  );
  expect(ignoring).toEqual([true, true, false, false]);
});

it('marks the names that no request carries', () => {
  const unseen = CRAWLERS.filter(({ inUserAgent, obsolete }) => !inUserAgent && !obsolete);
  expect(unseen.map(({ name }) => name)).toEqual(['Googlebot-News', 'Google-Extended', 'Applebot-Extended']);
});

it('has only names that shut out their own crawler, and those that fall back on it', () => {
  for (const { name } of CRAWLERS) {
    const robots = parseRobots(`User-agent: ${name}\nDisallow: /`);
    expect(CRAWLERS.filter((each) => accessOf(robots, each.name) === 'closed')).toEqual(
      CRAWLERS.filter((each) => each.name === name || each.fallbacks.includes(name)),
    );
  }
});

describe('a pasted list of minor crawlers', () => {
  const plain = 'User-agent: *\nDisallow: /cart\n';
  const agents = [...MINOR_NAMES, 'Linguee Bot', 'iaskspider/2.0'].map((name) => `User-agent: ${name}\n`);
  const withRule = (rule) => parseRobots(`${plain}\n${agents.join('')}${rule}`);
  const site = { urls: ['/a/1', '/a/2'], aiPolicy: { 'ai-search': 'allow' } };

  it.each(['Disallow: /', 'Disallow: /a/'])('is no harm and no finding with %s', (rule) => {
    expect(diffRobots(parseRobots(plain), withRule(rule), site)).toMatchObject({
      severity: 'notice',
      harms: [],
    });
    expect(lint(withRule(rule)).map(({ code }) => code)).toEqual(
      lint(parseRobots(plain)).map(({ code }) => code),
    );
  });

  it('is a harm to one that is primary', () => {
    const { harms } = diffRobots(parseRobots(plain), withRule('Disallow: /'), { primary: ['youbot'] });
    expect(harms).toMatchObject([{ kind: 'site-blocked', severity: 'critical', crawlers: ['YouBot'] }]);
  });
});

it('names a minor crawler among the others only if a file does, and then last', () => {
  const after = parseRobots('User-agent: *\nUser-agent: youbot\nDisallow: /cart');
  const [{ crawlers, names, others }] = diffRobots(parseRobots(''), after).groups;
  expect([others, crawlers.includes('ShapBot')]).toEqual([true, true]);
  expect(names.slice(names.findIndex((name) => MINOR_NAMES.has(name)))).toEqual(['YouBot']);
});
