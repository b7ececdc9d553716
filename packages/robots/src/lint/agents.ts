import { findCrawler, findMajor, MAJOR_CRAWLERS } from '../crawlers/catalogue.ts';
import { ANY_CRAWLER, nameIn, tokenOf } from '../crawlers/names.ts';
import { quoted } from '../explain/decision.ts';
import { textOf } from '../file/octets.ts';
import type { Robots } from '../file/robots.ts';
import type { Directive } from '../file/tokenize.ts';
import { quote } from '../prose.ts';
import { accessOf } from '../rules/access.ts';
import { select } from '../rules/rule-set.ts';
import { finding, type Finding } from './finding.ts';

/** Brands that people write in place of a crawler's name. */
const MEANT = new Map([
  ['google', 'Googlebot'],
  ['bing', 'Bingbot'],
  ['baidu', 'Baiduspider'],
  ['duckduckgo', 'DuckDuckBot'],
  ['openai', 'GPTBot'],
  ['chatgpt', 'GPTBot'],
  ['claude', 'ClaudeBot'],
  ['anthropic', 'ClaudeBot'],
  ['perplexity', 'PerplexityBot'],
  ['facebook', 'facebookexternalhit'],
  ['twitter', 'Twitterbot'],
]);

// Files paste lists of a hundred minor crawlers, and a finding for each would bury those that matter.
const CATALOGUE_NAME = new RegExp(`\\b(${MAJOR_CRAWLERS.map(({ name }) => name).join('|')})(?![\\w-])`, 'i');

/** What is wrong with a User-agent line on its own. */
export function agentFinding(robots: Robots, agent: Directive): Finding | null {
  return namesNobody(agent) ?? cutShort(agent) ?? misspelt(robots, agent) ?? weakName(robots, agent);
}

function namesNobody(agent: Directive): Finding | null {
  const { value } = agent;
  const nobody = (advice: string): Finding =>
    finding('agent-names-nobody', agent, `${quoted(agent)} ${advice}`);
  if (value.startsWith('/'))
    return finding(
      'reversed-fields',
      agent,
      `${quoted(agent)} names no crawler, so its rules block nothing. A path belongs on a Disallow line, and a crawler's name here.`,
    );
  if (value === '')
    return nobody('names no crawler, so its rules apply to none. For all crawlers, write `*`.');
  if (/^["'“*]/.test(textOf(value)) && nameIn(value) === '')
    return nobody('names no crawler. Names take no quotes, and `*` works only on its own.');

  const meant = MEANT.get(value.toLowerCase());
  if (meant)
    return nobody(`does not address ${meant}. By the standard, a crawler matches only its full name.`);
  const inside = /^mozilla\//i.test(value) ? findCrawler(CATALOGUE_NAME.exec(value)?.[1] ?? '') : undefined;
  return inside
    ? nobody(`does not address ${inside.name}. Write its name alone, not its whole User-Agent header.`)
    : null;
}

function cutShort(agent: Directive): Finding | null {
  const { value } = agent;
  const name = nameIn(value);
  const rest = textOf(value.slice(name.length));
  const readAs = (advice: string): Finding =>
    finding(
      'agent-cut-short',
      agent,
      `Google's parser reads ${quote(textOf(value))} as just ${quote(name === ANY_CRAWLER ? name : tokenOf(value))}. ${advice}`,
    );
  if (name === '' || rest === '') return null;
  if (/^[\u2010-\u2015]/.test(rest)) return readAs('The dash after that is not a plain hyphen.');
  if (/^\s*,\s*[a-z]/i.test(rest)) return readAs('Give each crawler a User-agent line of its own.');
  if (!/^\s+[a-z]/i.test(rest)) return null;
  if (name === ANY_CRAWLER) return readAs('Yandex matches it to no crawler.');
  const reached = findMajor(name)?.name ?? (/^yandex$/i.test(name) ? null : undefined);
  // Sogou's own names have spaces, and the first word is the one that is meant.
  if (reached === undefined || reached === 'Sogou') return null;
  return readAs(
    reached === null
      ? 'Yandex matches it to none of its robots.'
      : `So the rules under it apply to ${reached} itself.`,
  );
}

const lettersOf = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, '');
const SPELLINGS = MAJOR_CRAWLERS.filter(({ obsolete }) => !obsolete).map(
  ({ name }) => [name, lettersOf(name)] as const,
);
/** Among shorter names, one letter tells real crawlers apart: Bingbot and Pingbot. */
const SHORTEST_FOR_TYPOS = 8;

/** Whether one letter is added, dropped or changed, or two neighbours are swapped. The first letter is seldom a slip. */
function isOneSlipFrom(written: string, name: string): boolean {
  let head = 0;
  while (head < name.length && written[head] === name[head]) head++;
  const [a, b] = [written.slice(head), name.slice(head)];
  const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return head > 0 && (swapped || a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1));
}

function misspelt(robots: Robots, agent: Directive): Finding | null {
  const { value } = agent;
  if (value.length > 40 || findCrawler(nameIn(value)) || findCrawler(tokenOf(value))) return null;
  const written = lettersOf(value.replace(/\/.*/, ''));
  const [meant] =
    SPELLINGS.find(([, letters]) => letters === written) ??
    SPELLINGS.find(
      ([, letters]) =>
        isOneSlipFrom(written, letters) &&
        (letters.length >= SHORTEST_FOR_TYPOS || [...written].sort().join() === [...letters].sort().join()),
    ) ??
    [];
  // With the right name in the file too, the slip costs nothing.
  if (!meant || select(robots, meant).name === meant.toLowerCase()) return null;
  return finding(
    'misspelt-crawler',
    agent,
    `${quoted(agent)} looks like a typo for ${meant}, which does not match that name and so ignores these rules.`,
  );
}

function weakName(robots: Robots, agent: Directive): Finding | null {
  const crawler = findMajor(nameIn(agent.value));
  if (!crawler || crawler.obeys) return null;
  const { name, note, obsolete } = crawler;
  if (obsolete)
    return finding(
      'obsolete-crawler',
      agent,
      `${name} is an obsolete name, so rules for it have no effect.${note ? ` ${note}` : ''}`,
    );
  if (accessOf(robots, name) === 'open') return null;
  return finding('crawler-may-ignore', agent, `These rules may not stop ${name}. ${note}`);
}
