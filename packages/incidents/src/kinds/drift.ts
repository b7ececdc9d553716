// The live file against the approved one.
import {
  diffOnSite,
  isManaged,
  memo,
  type Comparison,
  type Example,
  type Robots,
  type RobotsDiff,
} from '@robotswatch/robots';
import { rulesOf } from '../answer.ts';
import { robotsOf } from '../harms/context.ts';
import { reportOf, type Report } from '../incident.ts';
import { UTC } from '../message.ts';
import { editBetween } from '../messages/diff-lines.ts';
import type { Approval } from '../situation.ts';
import {
  isOwnFile,
  type Assessment,
  type Context,
  type Fact,
  type Kind,
  type Labelled,
  type Source,
} from './kind.ts';

/** How long an approved file has to go live. */
const DEPLOY_MS = 3_600_000;

export const deployedBy = ({ at }: Pick<Approval, 'at'>): Date => new Date(at.getTime() + DEPLOY_MS);

/** What the live file does that `meant` does not. Null if they do the same for every crawler. */
function difference(meant: Robots, { current, site }: Comparison): RobotsDiff | null {
  if (meant.octets === current.octets) return null;
  const diff = diffOnSite(meant, current, { ...site, aiPolicy: {}, sitemapReading: null });
  return diff.directives.length > 0 || diff.groups.some(({ changed }) => changed) ? diff : null;
}

const differences = memo((comparison: Comparison) => memo((meant: Robots) => difference(meant, comparison)));

const driftFrom = (rules: Uint8Array, { comparison }: Context): RobotsDiff | null =>
  differences(comparison)(robotsOf(rules));

export function matchesApproved(context: Context): boolean {
  const { approved } = context.situation;
  return approved !== null && driftFrom(approved.rules, context) === null;
}

/**
 * An approval is used up once its file is live, so that to roll back to it accepts nothing that was alerted since.
 * While it is being deployed, servers may still answer with either file.
 */
export function approvalUsed(context: Context): number | undefined {
  const { approved, memory } = context.situation;
  if (!approved) return undefined;
  if (matchesApproved(context)) return approved.at.getTime();
  return context.now < deployedBy(approved) ? undefined : memory.approvedAt;
}

const isReplaced = (context: Context): boolean =>
  context.situation.approved?.replaces.some((rules) => driftFrom(rules, context) === null) ?? false;

/** The line of the live file that makes the difference, if one does. */
type Detail = { line: number | null };

function factsOf({ groups, directives }: RobotsDiff): Fact<Detail>[] {
  const ofRules = groups
    .filter(({ changed }) => changed)
    .flatMap(({ names, others, blocked, opened }) => {
      // Most names are the catalogue's and in neither file, and those change with a release.
      const crawlers = others ? ['*'] : names;
      const factOf = (way: string, cited: Example['after'], { after }: Example): Fact<Detail> => ({
        ...{ severity: 'warning', crawlers, subject: `${way} ${cited?.text}` },
        detail: { line: after?.line ?? null },
      });
      const facts = [
        ...blocked.map((example) => factOf('blocks', example.after, example)),
        ...opened.map((example) => factOf('lacks', example.before, example)),
      ];
      return facts.length > 0 ? facts : { severity: 'warning' as const, crawlers, detail: { line: null } };
    });
  return [
    ...ofRules,
    ...directives.map(({ text }): Fact<Detail> => ({
      severity: 'warning',
      subject: text,
      detail: { line: null },
    })),
  ];
}

function driftReport(facts: Labelled<Detail>[], assessment: Assessment): Report {
  const { situation, answer, comparison } = assessment;
  const approved = situation.approved!;
  const { name } = situation.site;
  const { summary } = driftFrom(approved.rules, assessment)!;
  const when = `approved on ${UTC.format(approved.at)}`;
  const { diff } = editBetween(approved.rules, rulesOf(answer), name);
  const effects = `Against the approved file: ${summary}.`;
  if (isReplaced(assessment))
    return reportOf({
      diff,
      effect: `The approved robots.txt has not gone live on ${name}`,
      cause: `A new file was ${when}, and the site still serves an earlier one. ${effects}`,
      fix: 'Fix: deploy the approved file. If it was deployed, purge robots.txt from the CDN or cache.',
    });
  const isCdns = facts.some(({ detail: { line } }) => line !== null && isManaged(comparison.current, line));
  return reportOf({
    diff,
    effect: `The robots.txt of ${name} is not the approved file`,
    cause: `${isCdns ? "Cloudflare adds a managed block above the site's file, so it" : 'The live file'} differs from the one ${when}. ${effects}`,
    fix: isCdns
      ? "Fix: turn off managed robots.txt in Cloudflare's bot settings. If the block is meant, accept this."
      : 'Fix: deploy the approved file again, and look for a plugin or a person that edits the live one. If the live file is right, approve it.',
  });
}

const BROAD = ['site-blocked', 'exposed', 'rules-lost'] as const;

const fromApproved: Source<Detail> = {
  detect(context) {
    const { approved } = context.situation;
    const diff = approved && driftFrom(approved.rules, context);
    return diff ? factsOf(diff) : [];
  },
  // A file that blocks everything, or has lost everything, is plainly not the approved one.
  grade(facts, _, broader) {
    const isUnmeant = ({ kind, source, label, severity }: Labelled, broad: string): boolean =>
      kind === broad &&
      isOwnFile(source) &&
      (label === 'new' || label === 'alerted') &&
      (severity === 'critical' || kind === 'rules-lost');
    const hiddenBy = BROAD.find((kind) => broader.some((fact) => isUnmeant(fact, kind))) ?? null;
    return facts.map((fact) => ({ ...fact, hiddenBy }));
  },
  report: driftReport,
  findings: null,
};

export const drift: Kind = {
  name: 'Not the approved file',
  plainly: "The site's instructions to search engines were not the approved ones",
  onManySites: 'robots.txt is not the approved file on',
  asAnswer: 'a file that is not the approved one',
  when: { warning: 'The live file does not act like the [approved one](approved-file.md).' },
  needs: 'file',
  canJudge(context, facts) {
    const { approved } = context.situation;
    // Another file altogether has taken the place of the one that drifted, which is no repair.
    if (facts.some(({ kind, hiddenBy }) => kind === 'drift' && hiddenBy)) return false;
    return (
      !approved || context.now >= deployedBy(approved) || matchesApproved(context) || !isReplaced(context)
    );
  },
  closes: 'nothing',
  sources: [fromApproved],
  ending: (_, { situation }) => (situation.approved ? 'repaired' : 'no-longer-applies'),
  recovered: ({ site }) => `The robots.txt of ${site} matches the approved file`,
};
