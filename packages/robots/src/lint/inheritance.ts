import { MAJOR_CRAWLERS, DEFAULT_PRIMARY } from '../crawlers/catalogue.ts';
import { ANY_CRAWLER, nameIn, readerOf } from '../crawlers/names.ts';
import type { Budget } from '../budget.ts';
import { atLine, namesOf } from '../explain/decision.ts';
import type { Robots } from '../file/robots.ts';
import { groupBy } from '../memo.ts';
import { listOf } from '../prose.ts';
import { accessOf, accessUnder } from '../rules/access.ts';
import { readingIn, select, selectAs, type RuleSet } from '../rules/rule-set.ts';
import type { Group, Rule } from '../rules/rule.ts';
import { runOnAt } from '../rules/run-on.ts';
import { generalPaths } from '../rules/shape.ts';
import { agentLine } from '../rules/verdict.ts';
import { finding, type Finding } from './finding.ts';

const SEARCH = MAJOR_CRAWLERS.filter(
  ({ purpose, obeys, readsStar }) => obeys && readsStar && purpose.endsWith('search'),
);
const MAIN_CRAWLERS = [...DEFAULT_PRIMARY, 'YandexBot'];
/** A group may leave out a few of the `*` rules on purpose. One that leaves out this many has been forgotten. */
const MANY_DROPPED = 5;

/** Groups that take on rules that were not meant for them, and groups that lose rules that were. */
export function* inheritanceFindings(robots: Robots, budget: Budget): Generator<Finding> {
  for (const group of readingIn(robots, 'google').groups) yield* runOns(robots, group, budget);
  yield* droppedStarRules(robots, budget);
}

function* runOns(robots: Robots, group: Group, budget: Budget): Generator<Finding> {
  const disallows = group.agents.length > 1 ? group.rules.filter(({ allow }) => !allow) : [];
  const rule = disallows.find(({ shape }) => shape === '/') ?? disallows[0];
  if (!rule) return;
  const rank = (name: string): number => (name === ANY_CRAWLER ? 0 : DEFAULT_PRIMARY.includes(name) ? 1 : 2);
  const members = group.agents
    .map((agent) => ({ agent, ...readerOf(nameIn(agent.value)) }))
    .filter(({ dialect, name }) => dialect === 'google' && name !== '')
    .sort((a, b) => rank(a.name) - rank(b.name));

  const reported = new Set<number>();
  for (const { agent, name } of members) {
    const runOn = budget.spent ? null : runOnAt(robots, group, agent);
    budget.charge(runOn ? group.agents.length * 20 : 0);
    if (!runOn || reported.has(runOn.lastAgent.line)) continue;
    reported.add(runOn.lastAgent.line);
    const closes = rule.shape === '/' && accessOf(robots, name) === 'closed';
    // `*` at the head of a list of names, with ordinary rules, is one group on purpose.
    if (!closes && group.agents[group.agents.indexOf(runOn.lastAgent) + 1]?.line === runOn.lastAgent.line + 1)
      continue;

    const whom = name === ANY_CRAWLER ? 'crawlers with no group of their own' : namesOf([name]);
    const effect = `This group has no Allow or Disallow, so it runs on into the one for ${namesOf(runOn.meantFor)}: ${atLine(rule.directive)}, also applies to ${whom}.`;
    // Taking on the `*` rules is what the author of a Crawl-delay group expects.
    if (runOn.meantFor.includes(ANY_CRAWLER)) yield finding('run-on-group', agent, effect, 'notice');
    else {
      const advice = `To end it, add a rule such as \`Allow: /\` after line ${runOn.lastAgent.line}.`;
      yield finding(
        'run-on-group',
        agent,
        `${effect} ${advice}`,
        closes && rank(name) < 2 ? 'critical' : 'warning',
      );
    }
  }
}

function* droppedStarRules(robots: Robots, budget: Budget): Generator<Finding> {
  const named = SEARCH.filter(({ name }) => ![null, ANY_CRAWLER].includes(select(robots, name).name));
  for (const [agent, crawlers] of groupBy(named, ({ name }) => agentLine(select(robots, name), null))) {
    const { reader, rules } = select(robots, crawlers[0].name);
    const general = selectAs(robots, { ...reader, name: ANY_CRAWLER, fallbacks: [] }).rules;
    // Under a closed `*`, a named group is the way to let one crawler in.
    if (!agent || general === rules || accessUnder(general) !== 'partial') continue;
    const [first, ...more] = general.rules.filter(
      (rule) => !budget.spent && isDropped(rule, general, rules, budget),
    );
    if (!first) continue;

    const names = crawlers.map(({ name }) => name);
    const isCostly =
      accessUnder(rules) === 'open'
        ? names.some((name) => MAIN_CRAWLERS.includes(name))
        : more.length + 1 >= MANY_DROPPED && names.some((name) => DEFAULT_PRIMARY.includes(name));
    const which = more.length === 0 ? 'does' : `and ${more.length.toLocaleString('en-GB')} more do`;
    yield finding(
      'star-rules-dropped',
      agent,
      `A crawler follows only the group that fits it best. So ${atLine(first.directive)}, ${which} not apply to ${listOf(names, 3)}. Repeat here the \`*\` rules that should.`,
      isCostly ? 'warning' : 'notice',
    );
  }
}

/** An Allow for the same path shows that the difference is meant. */
function isDropped({ allow, shape }: Rule, general: RuleSet, own: RuleSet, budget: Budget): boolean {
  return (
    !allow &&
    generalPaths(shape).some((path) => {
      const [wide, narrow] = [general.match(path), own.match(path)];
      budget.charge(100 + wide.steps + narrow.steps);
      return wide.blocked && !narrow.blocked && !narrow.winner?.shape.startsWith(shape);
    })
  );
}
