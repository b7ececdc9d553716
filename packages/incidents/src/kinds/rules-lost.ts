import { missingRules, rulesFor, type FileFact, type Robots } from '@robotswatch/robots';
import { incidentsIn } from '../harms/context.ts';
import { endingOfFile, fileSource, previousFiles } from '../harms/file-source.ts';
import type { Context, Kind } from './kind.ts';

/** Having no rules is news only if the site had some just before. To remove those that did harm is a repair. */
function isStanding(fact: FileFact, { comparison, situation }: Context): boolean {
  const [crawler = ''] = fact.crawlers;
  const hasBlockOpen = incidentsIn(situation, 'open').some(
    ({ kind, report }) => kind === 'urls-blocked' && report.crawlers.includes(crawler),
  );
  const wereAllHarmful = (file: Robots): boolean => {
    const set = rulesFor(file, crawler);
    const harmful = new Set(comparison.known.blockedBy(set).shapes);
    // Of two rules with one shape, only one decides.
    return set.rules.every((rule) => rule.allow || harmful.delete(rule.shape));
  };
  return previousFiles(comparison).every((file) => fact.isIn(file) || (hasBlockOpen && wereAllHarmful(file)));
}

export const rulesLost: Kind = {
  name: 'Rules lost',
  plainly: "The site's instructions to search engines went missing",
  onManySites: 'the rules are gone from',
  asAnswer: 'an answer without the rules',
  when: { warning: 'Nothing is blocked any more, as when robots.txt goes missing.' },
  needs: 'file',
  broadFrom: 'warning',
  isLoss: true,
  closes: 'nothing',
  sources: [fileSource({ detect: ({ comparison }) => missingRules(comparison), isStanding, findings: null })],
  ending: endingOfFile,
  recovered: ({ site }) => `The rules of ${site} are back`,
};
