import {
  counted,
  crawlersIn,
  printable,
  quote,
  type Citation,
  type Example,
  type Explanation,
  type Harm,
  type KnownList,
  type OutcomeGroup,
  type RobotsDiff,
  type Severity,
} from '@robotswatch/robots';
import { SEVERITY_STYLES, styled } from './style.ts';

const SHOWN = { groups: 12, examples: 5, urls: 10, directives: 20 };

/** Effect, cause and fix for each harm, then what changes for each group of crawlers. */
export function diffLines(diff: RobotsDiff, harms: (Harm & Explanation)[]): string[] {
  const changed = diff.groups.filter((group) => group.changed);
  const unchanged = diff.groups.flatMap((group) => (group.changed ? [] : group.names));
  const paragraphs = [
    ...(harms.length > 0 ? harms.map(harmLines) : [[headline(diff.severity, diff.summary)]]),
    ...changed.slice(0, SHOWN.groups).map(groupLines),
    rest(changed.length - SHOWN.groups, 'more group', ''),
    changed.length > 0 && unchanged.length > 0
      ? [`No URL changes for ${crawlersIn({ crawlers: unchanged, others: false })}.`]
      : [],
    [
      ...diff.directives
        .map(({ text }) => text)
        .filter((text) => text !== diff.summary)
        .slice(0, SHOWN.directives),
      ...rest(diff.directives.length - SHOWN.directives, 'more change', ''),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, i) => (i === 0 ? lines : ['', ...lines]));
}

function headline(severity: Severity, text: string): string {
  const label = severity === 'none' ? '' : `${severity.charAt(0).toUpperCase()}${severity.slice(1)}: `;
  return styled(SEVERITY_STYLES[severity], styled('bold', label + text));
}

function harmLines({
  kind,
  severity,
  effect,
  cause,
  quote: lines,
  impact,
  fix,
  urls,
}: Harm & Explanation): string[] {
  const width = String(lines.at(-1)?.line).length;
  const listed = kind === 'urls-blocked' && urls.length > 1 ? urls : [];
  return [
    headline(severity, effect),
    `  ${cause}`,
    ...lines.map(
      ({ line, text, deciding }) => `  ${deciding ? '>' : ' '} ${String(line).padStart(width)} | ${text}`,
    ),
    ...(impact === null ? [] : [`  Affected: ${impact.charAt(0).toLowerCase()}${impact.slice(1)}.`]),
    ...listed.slice(0, SHOWN.urls).map((url) => `    ${printable(url)}`),
    ...rest(listed.length - SHOWN.urls, 'more URL', '    '),
    ...(fix ? [`  ${fix.text}`] : []),
  ];
}

const ACCESS = { open: 'open', partial: 'open except some paths', closed: 'closed' };

function groupLines(group: OutcomeGroup): string[] {
  const { names: crawlers, others, before, after, known } = group;
  const whom =
    crawlersIn({ crawlers, others: false }) + (others ? ', and any crawler that the file does not name' : '');
  const access = before === after ? `still ${ACCESS[after]}` : `${ACCESS[before]} -> ${ACCESS[after]}`;
  const whose = group.sameLines
    ? []
    : [`  The lines are those for ${crawlers[0]}; the others have their own.`];
  return [
    `${styled('bold', whom.replace(/^, and a/, 'A'))}: ${access}`,
    ...exampleLines(styled('red', 'blocked'), group.blocked, group.moreBlocked),
    ...exampleLines(styled('green', 'opened '), group.opened, group.moreOpened),
    ...(known.total > 1
      ? [
          `  Of ${counted(known.judged, 'known URL')}: ${tally(known.blocked)} blocked, ${tally(known.opened)} opened.`,
        ]
      : []),
    ...(known.judged < known.total
      ? [`  The rules are slow to match, so those are a sample of ${known.total}.`]
      : []),
    ...(group.exact ? [] : ['  The rules are too complex to compare in full, so other URLs may change too.']),
    ...whose,
  ];
}

function exampleLines(word: string, examples: Example[], more: boolean): string[] {
  const cited = (rule: Citation | null): string =>
    rule ? `line ${rule.line}, ${quote(rule.text)}` : 'no rule';
  const hidden = examples.length - SHOWN.examples;
  return [
    ...examples
      .slice(0, SHOWN.examples)
      .map(
        ({ url, before, after }) =>
          `  ${word}  e.g. ${printable(url)}  ${styled('dim', `(was ${cited(before)}; now ${cited(after)})`)}`,
      ),
    ...(hidden > 0
      ? [`           and URLs under ${more ? 'over ' : ''}${counted(hidden, 'more rule')}`]
      : []),
  ];
}

function tally({ count }: KnownList): string {
  return count === 0 ? 'none' : count.toLocaleString('en-GB');
}

function rest(count: number, noun: string, indent: string): string[] {
  return count > 0 ? [`${indent}and ${counted(count, noun)}; --json lists them all`] : [];
}
