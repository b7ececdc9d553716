import { counted, plainSentence } from '@robotswatch/robots';
import { statusPhrase, type Answer } from '../answer.ts';
import { isInMaintenance, overrunWords } from '../evidence/pace.ts';
import { reportOf, type Report } from '../incident.ts';
import { UTC } from '../message.ts';
import type { Context, Kind } from './kind.ts';

/** Google's robots.txt specification: crawling stops for 12 hours, then the last good copy serves for 30 days. */
const GOOGLE_PAUSE_MS = 12 * 3_600_000;

/** Whether the answer is part of maintenance that the site has announced, and that has not overrun. */
export function isAnnounced({ situation, answer, now }: Context): boolean {
  return answer.outcome === 'unreachable' && isInMaintenance(situation.evidence, now.getTime());
}

function causeOfOutage(answer: Answer): string {
  if (answer.status === null) return plainSentence(answer.reason ?? 'No answer came');
  const taken =
    answer.status === 429
      ? 'Google treats that as a server error. If only robotswatch is being rate limited, allow its IP address.'
      : 'Google treats a server error for robots.txt as a block on the whole site.';
  const retry =
    answer.retryAfterSeconds == null
      ? ''
      : `, with a Retry-After of ${counted(answer.retryAfterSeconds, 'second')}`;
  return `robots.txt answers ${statusPhrase(answer)}${retry}. ${taken}`;
}

function outageReport({ situation: { site, memory, evidence }, answer, now }: Context): Report {
  const resumes = UTC.format((memory.failingSince ?? now.getTime()) + GOOGLE_PAUSE_MS);
  return reportOf({
    effect: `robots.txt is unreachable on ${site.name}, which stops Google crawling it`,
    cause: [overrunWords(evidence, now), causeOfOutage(answer)].join(' ').trim(),
    fix: 'Fix: have robots.txt answer 200, or 404 if the site needs no rules.',
    note: `Estimate: Google pauses for 12 hours, until about ${resumes}, then uses its last good copy of the file for up to 30 days.`,
  });
}

export const unreachable: Kind = {
  name: 'Unreachable',
  plainly: 'Search engines could not reach the site',
  onManySites: 'robots.txt is unreachable on',
  asAnswer: 'a failed fetch',
  when: { critical: 'robots.txt gives a 5xx, a 429 or no answer, so Google stops crawling.' },
  needs: 'answer',
  canJudge: ({ answer }) => answer.outcome !== 'challenge',
  closes: 'site',
  sources: [
    {
      detect: ({ answer }) => (answer.outcome === 'unreachable' ? [{ severity: 'critical' }] : []),
      report: (_, assessment) => outageReport(assessment),
      findings: null,
    },
  ],
  ending: () => 'repaired',
  recovered: ({ site }) => `robots.txt answers again on ${site}`,
};
