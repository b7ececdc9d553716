// A site's standing findings: what is wrong today, and is no incident. They send nothing.
import { agentLine, everyFinding, lineText, select, type Finding } from '@robotswatch/robots';
import { hasMoved } from '../harms/context.ts';
import { byCause } from '../harms/report.ts';
import { logFindings } from '../crawls/evidence.ts';
import type { Assessment } from '../kinds/kind.ts';
import { judgedOrigin } from '../evidence/twin.ts';
import type { Found, SiteFinding } from './finding.ts';
import { grouped } from './grouping.ts';
import { hostFindings, sitemapFindings, stagingFindings } from './surroundings.ts';

/** The lint findings that cost the site something. The rest are about tidiness, and stay on the File tab. */
function fileFindings({ answer, comparison: { current }, situation }: Assessment): Found[] {
  const { site } = situation;
  // The file that a moved site redirects to has its findings on the new site.
  if (answer.outcome !== 'file' || (hasMoved(situation) && answer.redirects.length > 0)) return [];
  const isPrimaryGroup = ({ line }: Finding): boolean =>
    site.primary.some((name) => agentLine(select(current, name), null)?.line === line);
  return everyFinding(current, { origin: judgedOrigin(site) }).flatMap((finding) => {
    const { severity, code, line } = finding;
    if (severity === 'none' || severity === 'notice' || code === 'dialects-differ') return [];
    if (code === 'star-rules-dropped' && !isPrimaryGroup(finding)) return [];
    return { ...finding, severity, subject: lineText(current, line ?? 0)?.trim() ?? '' };
  });
}

function harmFindings(assessment: Assessment): Found[] {
  const standing = assessment.facts.filter(({ label, hiddenBy }) => label === 'finding' && hiddenBy === null);
  return byCause(standing).flatMap((facts) => facts[0].source.findings?.(facts, assessment) ?? []);
}

/** One for each problem, the costliest first. The assessment's answer must tell the rules. */
export function auditOf(assessment: Assessment): SiteFinding[] {
  const { situation } = assessment;
  return grouped([
    ...harmFindings(assessment),
    ...(situation.site.intent === 'open' && !hasMoved(situation) ? sitemapFindings(situation) : []),
    ...hostFindings(situation),
    ...stagingFindings(assessment),
    ...logFindings(situation),
    ...fileFindings(assessment),
  ]);
}
