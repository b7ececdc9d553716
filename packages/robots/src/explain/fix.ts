import { textOf } from '../file/octets.ts';
import { parseRobots, type Robots } from '../file/robots.ts';
import type { Directive } from '../file/tokenize.ts';
import type { Harm, WeighedFact } from '../harms/harm.ts';
import type { Comparison, EarlierFile } from '../harms/comparison.ts';
import { listOf } from '../prose.ts';
import { blocksOf, namesOfBlock } from '../records/blocks.ts';
import { doesDamage } from './damage.ts';
import { quoted } from './decision.ts';
import { proposalsFor, type Proposal } from './proposals.ts';

export interface Fix extends Proposal {
  /** For a rollback in the service: the version to go back to. */
  version: number | null;
}

/** Each try parses and judges a whole file, so a large one gets fewer before the last good version. */
const BYTES_TO_TRY = 1_200_000;
/** Past this many characters of instructions, going back is the simpler advice. */
const LONG_EDIT = 1000;
const LONGEST_EDIT = 8000;
const SHOWN_LINES = 4;

/** What a file would do to the site. It is asked again for the same file, and should remember. */
export type FactsIn = (file: Robots) => WeighedFact[];

const harmful = (facts: WeighedFact[]): WeighedFact[] =>
  facts.filter(
    ({ counts, severity, hiddenBy, isOngoing }) =>
      counts && severity !== 'notice' && (hiddenBy === null || isOngoing),
  );

function isPartOf(harm: Harm): (fact: WeighedFact) => boolean {
  let urls: Set<string> | undefined;
  const has = (url: string): boolean => url === harm.urls[0] || (urls ??= new Set(harm.urls)).has(url);
  return ({ kind, crawlers, urls: own }) =>
    kind === harm.kind &&
    (crawlers.length === 0 || crawlers.some((name) => harm.crawlers.includes(name))) &&
    (kind !== 'urls-blocked' || own.some(has));
}

function isAmong(facts: WeighedFact[], { kind, subject, crawlers, urls }: WeighedFact): boolean {
  const same = facts.filter((other) => other.kind === kind && other.subject === subject);
  return (
    same.some((other) => other.urls.length >= urls.length) &&
    crawlers.every((name) => same.some((other) => other.crawlers.includes(name)))
  );
}

/** The harms of the current file that `harm` does not hide. A fix need not end those. */
function inPlainSight(harm: Harm, facts: WeighedFact[]): WeighedFact[] {
  return facts.filter(({ hiddenBy }) => hiddenBy !== harm.kind);
}

/** The newest earlier file that lacks the harm and brings back no other, or else the newest that lacks it. */
export function lastGoodFile(harm: Harm, comparison: Comparison, factsIn: FactsIn): EarlierFile | undefined {
  const lacking = comparison.earlier.filter(
    ({ file }) => file !== comparison.current && !harmful(factsIn(file)).some(isPartOf(harm)),
  );
  if (lacking.length < 2) return lacking[0];
  const present = inPlainSight(harm, factsIn(comparison.current));
  return (
    lacking.find(({ file }) => harmful(factsIn(file)).every((fact) => isAmong(present, fact))) ?? lacking[0]
  );
}

/** The smallest edit that is seen to end the harm and to do no damage, or else a rollback. */
export function fixFor(
  harm: Harm,
  comparison: Comparison,
  factsIn: FactsIn,
  lastGood: EarlierFile | undefined,
  causeLines: Directive[],
): Fix | null {
  const { current, known } = comparison;
  const tolerated = lastGood
    ? [...inPlainSight(harm, factsIn(comparison.current)), ...harmful(factsIn(lastGood.file))]
    : factsIn(current);
  // With no good file to go by, the rule that has to go may be the only one.
  const isOfHarm = isPartOf(harm);
  const mayStay = (fact: WeighedFact): boolean =>
    !isOfHarm(fact) && (isAmong(tolerated, fact) || (!lastGood && fact.kind === 'rules-lost'));
  const works = (fixed: Robots): boolean =>
    harmful(factsIn(fixed)).every(mayStay) && !doesDamage(harm, comparison, lastGood?.file, fixed);

  const tried = new Set<string>();
  let allowance = BYTES_TO_TRY;
  for (const { text, body } of proposalsFor(harm, { ...comparison, baseline: lastGood?.file ?? current })) {
    if (tried.has(body) || text.length > (lastGood ? LONG_EDIT : LONGEST_EDIT)) continue;
    tried.add(body);
    if (lastGood && body === textOf(lastGood.file.octets)) return checked(text, body, null);
    // A sample of URLs proves nothing.
    if ((allowance -= body.length) >= 0 && !known.sampled && works(parseRobots(body)) && !known.sampled)
      return checked(text, body, null);
  }
  return lastGood ? rollback(current, lastGood, causeLines) : null;
}

function checked(text: string, body: string, version: number | null): Fix {
  return { text: `Fix, checked against the same URLs: ${text}.`, body, version };
}

function rollback(current: Robots, { file, version }: EarlierFile, causeLines: Directive[]): Fix {
  const target =
    version === null ? 'the last good version' : `version ${version}, the last without this problem`;
  const removed = linesOnlyIn(current, file).filter((line) => !causeLines.includes(line));
  const effects = Object.entries({ removes: removed, 'brings back': linesOnlyIn(file, current) })
    .filter(([, lines]) => lines.length > 0)
    .map(([verb, lines]) => `${verb} ${listOf([...new Set(lines.map(quoted))], SHOWN_LINES)}`);
  const rest = effects.length > 0 ? `. That also ${effects.join(', and ')}` : '';
  return checked(`restore ${target}${rest}`, textOf(file.octets), version);
}

/** The directives of `these` that `those` lacks, or has only for other crawlers. */
function linesOnlyIn(these: Robots, those: Robots): Directive[] {
  const keyed = (robots: Robots): { key: string; directive: Directive }[] =>
    blocksOf(robots).flatMap((block) => {
      const [whom = ''] = namesOfBlock(block);
      return [...block.agents, ...block.body].map((directive) => {
        const { field, value } = directive;
        const scope = field === 'user-agent' || field === 'sitemap' ? '' : whom.toLowerCase();
        return { key: `${scope} ${field} ${value}`, directive };
      });
    });
  const others = new Set(keyed(those).map(({ key }) => key));
  return keyed(these).flatMap(({ key, directive }) => (others.has(key) ? [] : directive));
}
