import type { Directive } from '../file/tokenize.ts';
import type { Severity } from '../severity.ts';

/** Every code with its usual severity, and its meaning for docs/findings.md. Codes never change. */
export const FINDINGS = {
  html: ['warning', 'The server returns a web page instead of the file.'],
  'utf-16': ['warning', 'Crawlers read only UTF-8, so they find no rules.'],
  'not-plain-text': ['warning', 'The file is rich text, or undeclared gzip data.'],
  'byte-order-mark': ['notice', 'A simple crawler may lose the first line.'],
  'file-too-large': ['warning', 'Past 500 KiB, Google stops reading and Yandex ignores the file.'],
  'too-many-rules': ['warning', 'Yandex documents a limit of 2,048 rules.'],
  'rule-too-long': ['warning', 'Yandex allows 1,024 characters, and Google 16,663 bytes.'],
  'partly-checked': ['notice', 'The rules are too complex to compare them all.'],

  'invisible-character': ['warning', 'A zero-width character becomes part of a name or path.'],
  'no-break-space': ['warning', 'A non-breaking space does not count as a space.'],
  'two-directives': ['warning', 'Two directives share one line.'],
  'forgiven-typo': ['warning', 'Google accepts a misspelling such as `Disalow`, but Yandex does not.'],
  'missing-colon': ['warning', 'Google accepts `Disallow /a`, but Yandex does not.'],
  'misspelt-directive': ['warning', 'No crawler recognises this spelling.'],
  'unknown-directive': ['notice', 'Google and Yandex ignore this directive.'],
  'slash-comment': ['notice', 'Only `#` starts a comment.'],
  'not-a-directive': ['notice', 'Crawlers ignore the line.'],

  'dollar-blocks-all': ['critical', '`Disallow: /*$` blocks every URL.'],
  'hash-in-rule': ['warning', 'A `#` starts a comment, so the rule ends there.'],
  'empty-allow': ['notice', 'An empty Allow has no effect.'],
  'space-in-rule': ['warning', 'A path with a space matches nothing.'],
  'full-url-in-rule': ['warning', 'Rules take paths, so a full URL matches nothing.'],
  'no-leading-slash': ['warning', 'A path must start with `/` or `*`.'],
  'unmatchable-rule': ['warning', 'No normalised URL can match, as with `/a/../b`.'],
  'non-ascii-rule': ['notice', 'Google percent-encodes the path for you, but Yandex does not.'],
  'slash-after-file': ['notice', '`/contact.html/` does not block the page itself.'],
  'duplicate-rule': ['notice', 'The rule repeats an earlier one.'],
  'redundant-rule': ['notice', 'A broader Disallow already blocks these URLs.'],
  'shadowed-rule': ['warning', 'An opposite rule always overrides this one.'],
  'cdn-conflict': ['warning', "Cloudflare's managed section conflicts with the site's own rules."],

  'reversed-fields': ['warning', "The crawler's name and the path are swapped."],
  'agent-names-nobody': ['warning', 'A name such as `Google` or `*bot` matches no crawler.'],
  'agent-cut-short': ['warning', '`Googlebot Images` is read as `Googlebot`.'],
  'misspelt-crawler': ['warning', "The name is one typo away from a real crawler's."],
  'obsolete-crawler': ['notice', 'No current crawler uses this name.'],
  'crawler-may-ignore': ['notice', 'Its operator does not say that this crawler obeys robots.txt.'],

  'rule-before-agent': ['warning', 'A rule before the first User-agent line is ignored.'],
  'run-on-group': ['warning', "A group with no Allow or Disallow gets the next group's rules."],
  'star-rules-dropped': [
    'notice',
    'A crawler with its own group ignores the `*` rules. A warning if Googlebot or Bingbot misses five, or all.',
  ],
  'repeated-group': ['notice', 'Groups with the same name are merged.'],
  'rules-after-blank-line': ['notice', 'A blank line does not end a group.'],
  'site-closed': ['notice', 'Googlebot may not crawl the site, which may be intended.'],
  'dialects-differ': ['notice', 'Google and Yandex disagree about a URL.'],

  'sitemap-not-absolute': ['warning', 'A sitemap URL needs a scheme and a host.'],
  'sitemap-development-host': ['warning', 'The sitemap is on a development or private host.'],
  'crawl-delay-ignored': ['notice', 'Google and Yandex ignore Crawl-delay.'],
  'crawl-delay-invalid': ['notice', 'The delay is not a number.'],
  'crawl-delay-range': ['notice', 'Bing documents only 1 to 20 seconds.'],
  'clean-param-invalid': ['warning', 'Yandex ignores a malformed Clean-param line.'],
  'host-retired': ['notice', 'Yandex has ignored Host since 2018.'],
  'host-invalid': ['notice', 'The Host value was never valid.'],
  noindex: ['warning', 'Google has ignored Noindex in robots.txt since 2019.'],
  'unsupported-directive': ['notice', 'Google and Yandex ignore Request-rate, Visit-time and the like.'],
  'preference-invalid': ['notice', 'A Content-Signal, Content-Usage or License value is malformed.'],
} as const satisfies Record<string, [severity: Severity, meaning: string]>;

export type FindingCode = keyof typeof FINDINGS;

export interface Finding {
  code: FindingCode;
  severity: Severity;
  /** Null if it is about the whole file. */
  line: number | null;
  /** What crawlers will really do. Text from the file stands between backticks. */
  message: string;
}

export function finding(
  code: FindingCode,
  at: Pick<Directive, 'line'> | null,
  message: string,
  severity: Severity = FINDINGS[code][0],
): Finding {
  return { code, severity, line: at?.line ?? null, message };
}
