import { CRAWLERS } from '../crawlers/catalogue.ts';
import { ANY_CRAWLER } from '../crawlers/names.ts';
import type { Robots } from '../file/robots.ts';
import { groupBy, derive } from '../memo.ts';
import { rulesFor, select, type RuleSet } from './rule-set.ts';
import type { Rule } from './rule.ts';
import { GAP, generalPaths } from './shape.ts';
import { agentLine, cite, type Citation } from './verdict.ts';

/** `closed`: a path that no rule names is blocked. `open`: nothing is. */
export type Access = 'open' | 'partial' | 'closed';

export const UNNAMED_PATH = `/${GAP}`;

export function accessOf(robots: Robots, crawler: string): Access {
  return accessUnder(rulesFor(robots, crawler));
}

export const accessUnder = derive((rules: RuleSet): Access => {
  if (rules.match(UNNAMED_PATH).blocked) return 'closed';
  return blocksAnything(rules) ? 'partial' : 'open';
});

/**
 * An Allow that beats a Disallow on its most general paths beats it everywhere. A file would need many
 * thousands of such beaten rules to spend its allowance; the rest are then taken to block something.
 */
function blocksAnything(set: RuleSet): boolean {
  const { allowance } = set;
  let allows: Set<string> | undefined;
  for (const group of set.groups)
    for (const rule of group.rules) {
      if (rule.allow || allows?.has(rule.priority + rule.shape)) continue;
      for (const path of generalPaths(rule.shape)) {
        const { blocked, steps } = set.match(path);
        allowance.charge(50 + steps + (blocked || allows ? 0 : set.size * 10));
        if (blocked || allowance.spent) return true;
      }
      allows ??= new Set(set.rules.flatMap(({ allow, priority, shape }) => (allow ? priority + shape : [])));
    }
  return false;
}

export interface AccessGroup {
  crawlers: string[];
  access: Access;
  /** Whether crawlers that the file does not name belong here too. */
  others: boolean;
  /** The User-agent lines that they follow; none if no group applies. */
  agents: Citation[];
  allows: number;
  disallows: number;
  /** The first rules that the first of these crawlers follows. */
  rules: Citation[];
}

const SHOWN_RULES = 10;

/** The lines that a set's rules come from, without those that repeat an earlier one. */
export function distinctLines({ rules }: RuleSet): Rule['directive'][] {
  const alike = groupBy(rules, ({ directive }) => directive.field + directive.value);
  return [...alike.values()].map(([first]) => first.directive);
}

/** The whole catalogue, grouped by having the same rules. Googlebot's group comes first. */
export function accessSummary(robots: Robots): AccessGroup[] {
  const names = [...CRAWLERS.map(({ name }) => name), ANY_CRAWLER];
  const signatureOf = derive(({ rules }: RuleSet) =>
    rules.map(({ directive }) => directive.field + directive.value).join('\n'),
  );
  const groups = groupBy(names, (name) => {
    const rules = rulesFor(robots, name);
    return accessUnder(rules) === 'open' ? 'open' : accessUnder(rules) + signatureOf(rules);
  });
  return [...groups.values()].map((members) => {
    const set = rulesFor(robots, members[0]);
    const lines = distinctLines(set);
    const allows = lines.filter(({ field }) => field === 'allow').length;
    const agents = new Set(members.flatMap((name) => agentLine(select(robots, name), null) ?? []));
    return {
      crawlers: members.filter((name) => name !== ANY_CRAWLER),
      access: accessUnder(set),
      others: members.includes(ANY_CRAWLER),
      agents: [...agents].sort((a, b) => a.line - b.line).map(cite),
      allows,
      disallows: lines.length - allows,
      rules: lines.slice(0, SHOWN_RULES).map(cite),
    };
  });
}
