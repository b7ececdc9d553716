import { describe, expect, it } from 'vitest';
import { file, forAll, utf16 } from '../files.fixture.ts';
import { accessOf, accessSummary, parseRobots, verdict } from '../index.ts';

const may = (robots, url, crawler = 'Googlebot') => verdict(robots, crawler, url).allowed;
const octets = (text) => parseRobots(Buffer.from(text, 'latin1'));

describe('RFC 9309', () => {
  it.each([
    [['Disallow: /a'], '/abc', false],
    [['Disallow: /a'], '/A', true],
    [['Disallow: /a/'], '/a', true],
    [['Disallow: /a', 'Allow: /ab'], '/abc', true],
    [['Disallow: /a', 'Allow: /a'], '/a', true],
    [['Disallow: /*.gif$'], '/x/y.gif', false],
    [['Disallow: /*.gif$'], '/y.gif?v=1', true],
    [['Disallow: /*?'], 'https://example.com/a?', false],
    [['Disallow: /a$'], 'https://example.com/a#part', false],
    [['Disallow: /$'], 'https://example.com', false],
    [['Disallow: /?q'], 'https://example.com?q=1', false],
    [['Disallow: /b'], '/a/../b', false],
    [['Disallow: //a'], '//a', false],
    [['Disallow: /é'], '/é', false],
    [['Disallow: /%c3%a9'], '/%C3%a9', false],
    [['Disallow: /a%20b'], '/a b', false],
    [['Disallow:'], '/', true],
  ])('%j on %s gives %s', (rules, url, allowed) => expect(may(forAll(...rules), url)).toBe(allowed));

  it('merges groups for one name, in any letter case, and then ignores *', () => {
    const robots = file(
      'User-agent: foo',
      'Disallow: /a',
      'User-agent: *',
      'Disallow: /b',
      'User-agent: FOO',
      'Disallow: /c',
    );
    expect(['/a', '/b', '/c'].map((url) => may(robots, url, 'Foo'))).toEqual([false, true, false]);
  });

  it.each(['\n', '\r', '\r\n'])('counts lines that end in %j', (end) => {
    expect(
      verdict(parseRobots(['# note', '', 'User-agent: *', 'Disallow: /'].join(end)), 'Foo', '/').line,
    ).toBe(4);
  });
});

describe('where the dialects part', () => {
  it.each([
    ['User-agent: *\nCrawl-delay: 5\nUser-agent: Bad\nDisallow: /', '/a'],
    ['User-agent: *\n\nUser-agent: Bad\nDisallow: /', '/a'],
    ['User-agent: *\nDisallow:\nDisallow: /', '/a'],
    ['User-agent: *\nAllow: /\nDisallow: /*', '/a'],
    ['User-agent: *\nAllow: /page\nDisallow: /*.htm', '/page.htm'],
    ['User-agent: *\nAllow: /x\nDisallow: /x$', '/x'],
    ['User-agent: *\nDisalow: /a', '/a'],
    ['User-agent: *\nDisallow /a', '/a'],
    ['User-agent: *\nDisallow-extra: /a', '/a'],
    ['User agent: *\nDisallow: /a', '/a'],
    ['User-agent: * foo\nDisallow: /a', '/a'],
    ['User-agent: *\nDisallow: /я', '/я'],
  ])('Google blocks and Yandex allows %j', (text, url) => {
    expect([may(parseRobots(text), url), may(parseRobots(text), url, 'YandexBot')]).toEqual([false, true]);
  });

  it('lets only Google open a directory by its index.html', () => {
    const robots = forAll('Disallow: /', 'Allow: /d/index.html');
    expect([may(robots, '/d/'), may(robots, '/d/?x'), may(robots, '/d/', 'YandexBot')]).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('reads 500 KiB for Google, and nothing of a larger file for Yandex', () => {
    const robots = forAll('Disallow: /early', `#${'x'.repeat(512_000)}`, 'Disallow: /late');
    expect([may(robots, '/early'), may(robots, '/late'), may(robots, '/early', 'YandexBot')]).toEqual([
      false,
      true,
      true,
    ]);
  });

  it('opens everything to Yandex past 10,000 rules', () => {
    const rules = (count) => forAll(...Array.from({ length: count }, (_, i) => `Disallow: /${i}`));
    expect([10_000, 10_001].map((count) => may(rules(count), '/1', 'YandexBot'))).toEqual([false, true]);
  });
});

describe("Google's reading of bytes", () => {
  it.each([
    ['a byte order mark', '\xEF\xBB\xBFUser-agent: *\nDisallow: /a', false],
    ['part of one', '\xEF\xBBUser-agent: *\nDisallow: /a', false],
    ['two of them', '\xEF\xBB\xBF\xEF\xBB\xBFUser-agent: *\nDisallow: /a', true],
    ['a NUL', 'User-agent: *\nDisallow: /a\0bc', false],
    ['a no-break space', 'User-agent: *\nDisallow:\xC2\xA0/a', true],
    ['three words and no colon', 'User-agent: *\nDisallow /a /b', true],
    ['a rule above the first group', 'Disallow: /a\nUser-agent: *', true],
  ])('with %s', (_, text, allowed) => expect(may(octets(text), '/a')).toBe(allowed));

  it('escapes bytes that are not UTF-8 as they are', () => {
    expect(may(octets('User-agent: *\nDisallow: /caf\xE9\xA0'), '/caf%E9%A0')).toBe(false);
  });

  it('keeps 16,663 bytes of a line', () => {
    const robots = forAll(`Disallow: /${'a'.repeat(20_000)}`);
    expect([16_651, 16_652].map((length) => may(robots, `/${'a'.repeat(length)}`))).toEqual([true, false]);
  });

  it('finds no rules in UTF-16', () => expect(may(utf16('User-agent: *\nDisallow: /\n'), '/')).toBe(true));
});

describe('the choice of group', () => {
  it.each([
    ['Googlebot/2.1', 'googlebot', true],
    ['Googlebot Images', 'Googlebot', true],
    ['Google', 'Googlebot', false],
    ['Foo, Bar', 'Bar', false],
    ['*foo', 'Googlebot', false],
    ['Googlebot', 'Googlebot-Image', true],
    ['Googlebot', 'GoogleOther', false],
    ['Googlebot', 'Applebot', true],
    ['msnbot', 'Bingbot', true],
    ['*', 'AdsBot-Google', false],
    ['*', '__usage_ai-training', false],
    ['MJ12bot', 'MJ12bot', true],
    ['MJ13bot', 'MJ12bot', false],
    ['archive.org_bot', 'archive.org_bot', true],
    ['Yandex', 'YandexImages', true],
    ['Yandex', 'YandexMedia', true],
    ['YandexImage', 'YandexImageResizer', true],
    ['YandexBot/3.0', 'YandexBot', true],
    ['YandexBot', 'YandexImages', false],
    ['Yandex*', 'YandexBot', false],
    ['Yandex', 'YandexDirect', false],
    ['*', 'YandexMetrika', false],
    ['YandexAdditional', 'YandexAdditionalBot', true],
  ])('User-agent: %s reaches %s: %s', (value, crawler, reaches) => {
    expect(may(file(`User-agent: ${value}`, 'Disallow: /'), '/', crawler)).toBe(!reaches);
  });

  it('uses only the first name of a chain that has a group', () => {
    const robots = file(
      'User-agent: Googlebot',
      'Disallow: /a',
      'User-agent: Googlebot-Image',
      'Disallow: /b',
    );
    expect(['/a', '/b'].map((url) => may(robots, url, 'Googlebot-Image'))).toEqual([true, false]);
  });
});

describe('a verdict', () => {
  it('names the group, the rule, the rule that lost, and whether the dialect is assumed', () => {
    const robots = file(
      'User-agent: *',
      'Disallow: /a',
      'User-agent: x',
      'user-agent: *',
      'allow:/a/b # why',
    );
    expect(verdict(robots, 'GPTBot', 'https://example.com/a/b?c')).toEqual({
      allowed: true,
      line: 5,
      path: '/a/b?c',
      rule: { line: 5, text: 'Allow: /a/b' },
      lost: { line: 2, text: 'Disallow: /a' },
      group: { line: 4, text: 'User-agent: *' },
      dialect: 'google',
      documented: false,
      uncertain: false,
    });
  });

  it('is uncertain for Baidu only where the first match is not the longest', () => {
    const files = [forAll('Disallow: /a', 'Allow: /ab'), forAll('Allow: /ab', 'Disallow: /a')];
    expect(files.map((robots) => verdict(robots, 'Baiduspider', '/ab').uncertain)).toEqual([true, false]);
  });
});

describe('access', () => {
  it.each([
    [['Disallow: /'], 'closed'],
    [['Disallow: /*$'], 'closed'],
    [['Disallow: /*'], 'closed'],
    [['Disallow: *'], 'closed'],
    [['Disallow: /#x'], 'closed'],
    [['Allow: /$', 'Disallow: /'], 'closed'],
    [['Crawl-delay: 4', '', 'User-agent: GPTBot', 'Disallow: /'], 'closed'],
    [['Disallow: /*$*'], 'partial'],
    [['Disallow: /*/'], 'partial'],
    [['Disallow: /*{'], 'partial'],
    [['Disallow: /a b', 'Disallow: /{', 'Disallow: admin'], 'open'],
    [['Disallow: /', 'Allow: /'], 'open'],
  ])('under %j is %s', (lines, access) => expect(accessOf(forAll(...lines), 'Googlebot')).toBe(access));

  it('counts a repeated rule once', () => {
    const robots = forAll('Disallow: /a', 'Allow: /a/b', 'User-agent: *', 'disallow:/a', 'Allow: /a/b');
    expect(accessSummary(robots)[0]).toMatchObject({
      allows: 1,
      disallows: 1,
      rules: [{ line: 2 }, { line: 3 }],
    });
  });

  it('is summed up by crawlers that have the same rules', () => {
    const robots = forAll(
      'Disallow: /a',
      'User-agent: GPTBot',
      'Disallow: /',
      'User-agent: CCBot',
      'Disallow: /',
    );
    expect(accessSummary(robots)).toMatchObject([
      {
        access: 'partial',
        others: true,
        disallows: 1,
        crawlers: expect.arrayContaining(['Googlebot', 'YandexBot']),
      },
      { access: 'open', others: false, agents: [], crawlers: expect.arrayContaining(['AdsBot-Google']) },
      { access: 'closed', crawlers: ['GPTBot', 'CCBot'], agents: [{ line: 3 }, { line: 5 }] },
    ]);
  });
});
