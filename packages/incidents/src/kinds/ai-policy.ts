import { policyBreaches } from '@robotswatch/robots';
import { crawlerFileSource, decidingLine, endingOfFile, fileSource } from '../harms/file-source.ts';
import type { Kind, Recovery, Source } from './kind.ts';

const inFile: Source = fileSource({
  detect: ({ comparison }) => policyBreaches(comparison),
  // A new policy, or a crawler that is new to the catalogue, is work to do. Only to undo that work is a breach.
  isStanding: (fact, { comparison, isFirstLook }) => isFirstLook && fact.isIn(comparison.baseline),
  mayBeCovered: true,
  findings(facts, assessment) {
    const report = inFile.report(facts, assessment);
    const message = `${report.effect}. The file does not meet the policy yet, so no alert was sent.`;
    return [
      { code: 'ai-policy-unmet', severity: 'warning', subject: '', line: decidingLine(report), message },
    ];
  },
});

const isUnmet = ({ assessment }: Recovery): boolean =>
  assessment.facts.some(({ kind, label }) => kind === 'ai-policy' && label === 'finding');

export const aiPolicy: Kind = {
  name: 'AI policy',
  plainly: 'AI services were not given the instructions that you chose',
  onManySites: 'the AI policy is broken on',
  asAnswer: 'a file against the AI policy',
  when: { warning: "robots.txt stops following the site's [AI policy](ai-policy.md)." },
  needs: 'file',
  closes: 'nothing',
  sources: [inFile, crawlerFileSource('ai-policy', true)],
  ending: endingOfFile,
  recovered: (recovery) =>
    isUnmet(recovery)
      ? `A breach of the AI policy of ${recovery.site} is repaired`
      : `${recovery.site} follows its AI policy again`,
  recoveryNote: (recovery) =>
    isUnmet(recovery) ? "For other crawlers the policy is not met yet. The site's findings name them." : null,
};
