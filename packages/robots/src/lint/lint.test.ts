import { describe, expect, it } from 'vitest';
import { CLOUDFLARE, file, forAll, utf16 } from '../files.fixture.ts';
import { HOSTILE_FILES } from '../hostile.fixture.ts';
import { lint, parseRobots } from '../index.ts';
import { FINDINGS } from './finding.ts';

const brief = (robots, site) =>
  lint(robots, site).map(({ line, severity, code }) => `${line} ${severity} ${code}`);
const rules = (count) => Array.from({ length: count }, (_, i) => `Disallow: /${i}/`);

describe('each code', () => {
  const EXAMPLES = {
    html: file('<!doctype html>'),
    'not-plain-text': file('{\\rtf1\\ansi'),
    'two-directives': file('User-agent: * Disallow: /a'),
    'forgiven-typo': forAll('Disalow: /a'),
    'missing-colon': forAll('Disallow /a'),
    'misspelt-directive': forAll('Disllow: /a'),
    'unknown-directive': file('Cache-delay-ms: 5'),
    'slash-comment': file('// our rules'),
    'not-a-directive': file('Welcome to our site'),
    'dollar-blocks-all': forAll('Disallow: /*$'),
    'hash-in-rule': forAll('Disallow: /a#top'),
    'empty-allow': forAll('Allow:'),
    'space-in-rule': forAll('Disallow: /css/ /js/'),
    'full-url-in-rule': forAll('Disallow: https://example.com/a'),
    'no-leading-slash': forAll('Disallow: admin'),
    'unmatchable-rule': forAll('Disallow: /a/../b'),
    'non-ascii-rule': forAll('Disallow: /корзина'),
    'slash-after-file': forAll('Disallow: /contact.html/'),
    'duplicate-rule': forAll('Disallow: /a', 'Disallow: /a'),
    'redundant-rule': forAll('Disallow: /a', 'Disallow: /a/b'),
    'shadowed-rule': forAll('Disallow: /a', 'Allow: /a'),
    'reversed-fields': file('User-agent: /', 'Disallow: SomeBot'),
    'agent-names-nobody': file('User-agent: Google'),
    'agent-cut-short': file('User-agent: Googlebot Images'),
    'misspelt-crawler': file('User-agent: ClaudBot'),
    'obsolete-crawler': file('User-agent: StackRambler'),
    'crawler-may-ignore': file('User-agent: ChatGPT-User', 'Disallow: /'),
    'rule-before-agent': file('Disallow: /a', 'User-agent: *'),
    'run-on-group': forAll('Crawl-delay: 5', 'User-agent: GPTBot', 'Disallow: /a'),
    'star-rules-dropped': forAll('Disallow: /a', 'User-agent: Bingbot', 'Disallow: /b'),
    'repeated-group': file('User-agent: GoogleBot', 'Disallow: /a', 'User-agent: Googlebot', 'Disallow: /b'),
    'rules-after-blank-line': file('User-agent: Scraper', 'Disallow: /', '', 'Disallow: /a'),
    'site-closed': forAll('Disallow: /'),
    'dialects-differ': forAll('Allow: /x', 'Disallow: /x$'),
    'sitemap-not-absolute': file('Sitemap: example.com/sitemap.xml'),
    'sitemap-development-host': file('Sitemap: http://localhost:3000/sitemap.xml'),
    'crawl-delay-ignored': forAll('Crawl-delay: 5'),
    'crawl-delay-invalid': forAll('Crawl-delay: 5s'),
    'crawl-delay-range': file('User-agent: Bingbot', 'Crawl-delay: 30'),
    'clean-param-invalid': file('Clean-param: a&&b'),
    'host-retired': file('Host: www.example.com'),
    'host-invalid': file('Host: www.example.com/'),
    noindex: forAll('Noindex: /a'),
    'unsupported-directive': forAll('Request-rate: 1/5'),
    'preference-invalid': forAll('Content-Signal: ai-train=false'),
    'utf-16': utf16('User-agent: *\n'),
    'byte-order-mark': file('\uFEFFUser-agent: *'),
    'file-too-large': forAll('#'.repeat(512_000)),
    'too-many-rules': forAll(...rules(2049)),
    'partly-checked': parseRobots(HOSTILE_FILES['a shared group that each name overrules'](0)),
    'rule-too-long': forAll(`Disallow: /${'a'.repeat(1024)}`),
    'no-break-space': forAll('Disallow:\u00A0/a'),
    'invisible-character': file('# note', '\uFEFFUser-agent: *'),
    'cdn-conflict': file(...CLOUDFLARE, 'User-agent: GPTBot', 'Allow: /'),
  };

  it.each(Object.entries(FINDINGS))(
    '%s is found in its example, with its usual severity',
    (code, [severity]) => {
      expect(lint(EXAMPLES[code])).toContainEqual(expect.objectContaining({ code, severity }));
    },
  );
});

describe('a sound file gets no finding', () => {
  const joomla =
    'administrator api bin cache cli components includes installation language layouts libraries logs modules plugins tmp';

  it.each([
    [
      'WordPress',
      forAll(
        'Disallow: /wp-admin/',
        'Allow: /wp-admin/admin-ajax.php',
        '',
        'Sitemap: https://example.com/wp-sitemap.xml',
      ),
    ],
    ['Joomla', forAll(...joomla.split(' ').map((folder) => `Disallow: /${folder}/`))],
    [
      "Cloudflare's block above an open site",
      file(...CLOUDFLARE, 'User-agent: *', 'Allow: /', 'Disallow: /a'),
    ],
    ['an empty file', file()],
    [
      'a blocklist with comments',
      forAll(
        'Disallow:',
        '',
        '# AI',
        'User-agent: GPTBot',
        '# too',
        'User-agent: MJ12bot',
        'Disallow: / # all',
      ),
    ],
    ['* at the head of a list', forAll('User-agent: Googlebot', 'Disallow: /a')],
    ['an exception to an exception', forAll('Disallow: /a', 'Allow: /a/b', 'Disallow: /a/b/c')],
    ['a URL inside a path', forAll('Disallow: /go/https://example.com')],
    [
      'valid preferences',
      forAll(
        'Content-Signal: search=yes,use=reference',
        'Content-Signal: /blog/ ai-train=no',
        'Content-Signal: / search=yes, ai-input=no',
        'Content-Usage: /a train-ai=n',
        'License: https://example.com/l.xml',
      ),
    ],
  ])('%s', (_, robots) => expect(lint(robots)).toEqual([]));
});

describe('severity follows the effect', () => {
  it.each([
    [forAll('Disallow: /#x'), '2 critical hash-in-rule'],
    [forAll('Crawl-delay: 4', 'User-agent: GPTBot', 'Disallow: /'), '1 critical run-on-group'],
    [forAll('User-agent: GPTBot', 'Disallow: /'), '1 critical run-on-group'],
    [file('User-agent: Slurp', 'Crawl-delay: 4', 'User-agent: *', 'Disallow: /a'), '1 notice run-on-group'],
    [file(...CLOUDFLARE, 'User-agent: *', 'Disallow: /'), '10 critical cdn-conflict'],
    [forAll('Disallow: /a', 'User-agent: Yandex', 'Clean-param: ref'), '3 warning star-rules-dropped'],
    ...[
      ['abcd', '6 notice'],
      ['abcde', '7 warning'],
    ].map(([paths, expected]) => [
      forAll(...[...paths].map((path) => `Disallow: /${path}`), 'User-agent: Googlebot', 'Disallow: /z'),
      `${expected} star-rules-dropped`,
    ]),
    [forAll('Disallow:', 'Disallow: /'), '3 warning dialects-differ'],
    [file('Sitemap https://example.com/map.xml'), '1 warning missing-colon'],
  ])('case %#', (robots, expected) => expect(brief(robots)).toContain(expected));
});

it("does not say that Yandex's group runs on, since there it does not", () => {
  expect(
    brief(file('User-agent: Yandex', 'Crawl-delay: 1', 'User-agent: Foo', 'Disallow: /')).join(),
  ).not.toContain('run-on');
});

it("spares a sitemap on the site's own host", () => {
  expect(brief(file('Sitemap: http://localhost:8080/map.xml'), { origin: 'http://localhost:8080' })).toEqual(
    [],
  );
});

it('says only one thing about a page of HTML', () => {
  expect(brief(file('<html>', '<style>', 'color: red;', '</style>'))).toEqual(['null warning html']);
});

it('lists ten findings of a kind, and counts the rest', () => {
  const findings = lint(forAll(...rules(25).map((rule) => rule.replace('/', ''))));
  expect(findings).toHaveLength(10);
  expect(findings[9].message).toContain('15 later lines');
});
