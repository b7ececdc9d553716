// A site's standing findings: what is wrong today, and is no incident. They send nothing.
import { counted, everyFinding, groupBy, hashOf, lineText, SEVERITIES } from '@robotswatch/robots';
import { hasMoved } from '../harms/context.ts';
import { byCause } from '../harms/report.ts';
import { logFindings } from '../crawls/evidence.ts';
import type { Assessment } from '../kinds/kind.ts';
import { judgedOrigin } from '../evidence/twin.ts';
import type { Found, SiteFinding } from './finding.ts';
import { hostFindings, sitemapFindings, stagingFindings } from './surroundings.ts';

/** Of one code and severity. One more finding counts the rest. */
const MOST_ALIKE = { ofFile: 10, ofSite: 200 };

function fileFindings({ answer, comparison, situation }: Assessment): Found[] {
  const { site } = situation;
  // The file that a moved site redirects to has its findings on the new site.
  if (answer.outcome !== 'file' || (hasMoved(situation) && answer.redirects.length > 0)) return [];
  return everyFinding(comparison.current, { origin: judgedOrigin(site) }).flatMap(
    ({ severity, ...finding }) => {
      if (severity === 'none' || (finding.code === 'site-closed' && site.intent === 'closed')) return [];
      return { ...finding, severity, subject: lineText(comparison.current, finding.line ?? 0)?.trim() ?? '' };
    },
  );
}

function harmFindings(assessment: Assessment): Found[] {
  const standing = assessment.facts.filter(({ label, hiddenBy }) => label === 'finding' && hiddenBy === null);
  return byCause(standing).flatMap((facts) => facts[0].source.findings?.(facts, assessment) ?? []);
}

/** A short name for a text of any length. */
export function digestOf(text: string): string {
  return [text, `${text}.`].map((each) => (hashOf(each) * 2 ** 32).toString(36)).join('-');
}

function listed(found: Found[], most: number, moreWords: (count: number) => string): Found[] {
  return [...groupBy(found, ({ code, severity }) => `${code} ${severity}`).values()].flatMap((alike) => {
    const distinct = [...groupBy(alike, ({ subject }) => subject).values()].map(([first]) => first);
    if (distinct.length <= most + 1) return distinct;
    const last = distinct[most]!;
    const message = `${last.message} ${moreWords(distinct.length - most - 1)}`;
    const rest = { ...last, subject: '\nthe rest', message };
    return [...distinct.slice(0, most), rest];
  });
}

/** The worst first. The assessment's answer must tell the rules. */
export function auditOf(assessment: Assessment): SiteFinding[] {
  const { situation } = assessment;
  const ofSite = [
    ...harmFindings(assessment),
    ...(situation.site.intent === 'open' && !hasMoved(situation) ? sitemapFindings(situation) : []),
    ...hostFindings(situation),
    ...stagingFindings(assessment),
    ...logFindings(situation),
  ];
  return [
    ...listed(
      ofSite,
      MOST_ALIKE.ofSite,
      (count) => `This also stands for ${counted(count, 'more finding')} like it.`,
    ),
    ...listed(
      fileFindings(assessment),
      MOST_ALIKE.ofFile,
      (count) => `The same applies to ${counted(count, 'more line')}, which the File tab marks.`,
    ),
  ]
    .map(({ subject, line = null, ...finding }) => ({
      ...finding,
      line,
      key: `${finding.code} ${finding.severity} ${digestOf(subject)}`,
    }))
    .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}
