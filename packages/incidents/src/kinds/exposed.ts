import { accessOf, exposures, quote } from '@robotswatch/robots';
import type { Account, ExplainedHarm } from '../harms/explain.ts';
import { crawlerFileSource, endingOfFile, fileSource } from '../harms/file-source.ts';
import { homePageOf } from '../harms/pages.ts';
import { isPublic, type Guard } from '../evidence/page.ts';
import { SOURCES } from '../evidence/status.ts';
import type { Assessment, Kind } from './kind.ts';

/** What the home page has lost, and how to get it back. */
function lostGuard({ source, text }: Guard): { cause: string; advice: string } {
  switch (source) {
    case 'meta':
    case 'header':
      return {
        cause: `The home page had ${SOURCES[source]} that said ${quote(text)}, and no longer does.`,
        advice: `Fix: put ${source === 'meta' ? 'the tag' : 'the header'} back.`,
      };
    case 'status':
      return {
        cause: `The home page used to answer HTTP ${text}, and is now open to anyone.`,
        advice: 'Fix: put the login or access rule back.',
      };
    case 'redirect':
      return {
        cause: `The home page used to redirect to ${quote(text)}, and is now served itself.`,
        advice: 'Fix: put the redirect back.',
      };
  }
}

function lostGuardCause({ situation, comparison }: Assessment, { crawlers }: ExplainedHarm): Account | null {
  const guard = homePageOf(situation)?.lastGuard;
  const fileOpened = comparison.earlier.some(({ file }) => accessOf(file, crawlers[0] ?? '') === 'closed');
  if (!guard || fileOpened) return null;
  const { cause, advice } = lostGuard(guard);
  return { cause: `${cause} robots.txt does not keep crawlers out either.`, quote: [], fix: null, advice };
}

export const exposed: Kind = {
  name: 'Exposed',
  plainly: 'A site that should be private could appear in search results',
  onManySites: 'search engines can get into',
  asAnswer: 'an answer that leaves the site open',
  when: { critical: 'Search engines can index a site that is meant to be closed.' },
  needs: 'file',
  canJudge({ situation }) {
    const home = homePageOf(situation);
    return situation.site.intent === 'open' || (home !== undefined && isPublic(home) !== null);
  },
  broadFrom: 'warning',
  launches: true,
  closes: 'nothing',
  sources: [
    fileSource({
      detect: ({ comparison }) => exposures(comparison),
      otherCause: lostGuardCause,
      findings: null,
    }),
    crawlerFileSource('exposed', false),
  ],
  ending(incident, assessment) {
    if (assessment.situation.site.intent === 'open') return 'no-longer-applies';
    return incident.report.seenThrough ? 'repaired' : endingOfFile(incident, assessment, 'repaired');
  },
  recovered: ({ site }) => `${site} is closed to search again`,
};
