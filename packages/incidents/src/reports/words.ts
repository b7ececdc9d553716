import { counted, groupBy, listOf } from '@robotswatch/robots';
import { BEHAVIOUR_NAMES, byBehaviour } from '../crawls/behaviour.ts';
import { MOST_ENTRIES, durationOf, type Message } from '../message.ts';
import { changeEntry } from '../policy/digest.ts';
import type { SiteReport } from './period-report.ts';
import type { Period } from './periods.ts';
import { plainIncident } from './plain-words.ts';
import { resultOf, RESULTS, verdictOf } from './verdict.ts';

/**
 * Rounded down, so that only an unbroken period is 100%. Null if no time was counted, or if 100% would stand
 * beside a critical incident that is still open, as a snoozed one may be.
 */
export function openPercent({
  openShare,
  ongoingCriticals,
}: Pick<SiteReport, 'openShare' | 'ongoingCriticals'>): string | null {
  if (openShare === null || (openShare === 1 && ongoingCriticals > 0)) return null;
  return `${Math.min(Math.floor(openShare * 1000 + 1e-9), openShare < 1 ? 999 : 1000) / 10}%`;
}

type Times = Pick<SiteReport, 'unseenSeconds' | 'meantSeconds' | 'countedSeconds'>;

/** "Not counted: 3 days meant to be closed and 2 hours not checked". Null if the percentage has it all. */
export function uncountedWords({ unseenSeconds, meantSeconds, countedSeconds }: Times): string | null {
  const parts = Object.entries({
    'not checked': unseenSeconds,
    'meant to be closed': meantSeconds.closed,
    'of intended downtime': meantSeconds.accepted,
    'of planned maintenance': meantSeconds.maintenance,
    'with alerts paused': meantSeconds.snoozed,
  }).flatMap(([why, seconds]) => (seconds >= 1 ? `${durationOf(seconds).replace(' and ', ' ')} ${why}` : []));
  return countedSeconds > 0 && parts.length > 0 ? `Not counted: ${listOf(parts, parts.length)}` : null;
}

const DAYS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

/** "2 – 8 March 2026" */
export function periodWords({ from, to }: Period): string {
  return DAYS.formatRange(from, Math.max(from, to - 1));
}

/** What a report covers. `subject` is the name of its site or workspace, or its tag. */
export function scopeWords({
  siteId,
  tag,
  subject,
}: {
  siteId: string | null;
  tag: string | null;
  subject: string;
}): string {
  if (siteId) return `the site ${subject}`;
  return tag ? `the sites tagged ${subject}` : `every site in the workspace ${subject}`;
}

const NAMED_PROBLEMS = 2;

function siteLine(report: SiteReport): string {
  const { site, incidents, findingCount } = report;
  const problems = [
    ...groupBy(
      incidents.filter(({ meant }) => !meant),
      plainIncident,
    ),
  ].map(([words, alike]) => {
    const lasting = alike.reduce(
      (sum, { seconds, maintenanceSeconds }) => sum + seconds - maintenanceSeconds,
      0,
    );
    return {
      line: `${words}, for ${durationOf(lasting)}`,
      isCritical: alike.some(({ severity }) => severity === 'critical'),
    };
  });
  const percent = openPercent(report);
  const unnamed = problems.length - NAMED_PROBLEMS;
  return [
    RESULTS[resultOf(report)].label,
    ...problems
      .sort((a, b) => Number(b.isCritical) - Number(a.isCritical))
      .slice(0, NAMED_PROBLEMS)
      .map(({ line }) => line),
    unnamed > 0 && counted(unnamed, 'more problem'),
    percent && `Open to search ${percent} of the time`,
    uncountedWords(report),
    findingCount > 0 && `${counted(findingCount, 'thing')} to improve`,
    site.breaches.length > 0 && 'Your AI policy is not followed',
    ...byBehaviour(report.aiCrawlers)
      .filter(({ behaviour }) => behaviour === 'still-fetching' || behaviour === 'obeying')
      .map(({ behaviour, names }) => `${BEHAVIOUR_NAMES[behaviour]}: ${names}`),
  ]
    .filter(Boolean)
    .join('. ');
}

interface Sent {
  subject: string;
  title: string | null;
  note: string | null;
  agency: string | null;
  /** Of the whole report: its read-only link, or else its page in the dashboard. */
  path: string;
  isPublic: boolean;
}

/** `sites` are worst first. */
export function reportMessage(
  { subject, title, note, agency, path, isPublic }: Sent,
  period: Period,
  sites: SiteReport[],
): Message {
  const verdict = verdictOf(sites);
  const head = {
    title: title ?? `Report for ${subject}`,
    period: periodWords(period),
    verdict,
    note,
    agency,
  };
  return {
    type: 'report',
    tone: 'notice',
    subject: `${head.title}, ${head.period}`,
    lead: [verdict.headline, ...verdict.others].join(' '),
    report: head,
    entries: sites.slice(0, MOST_ENTRIES).map((report) => {
      const { site } = report;
      const { tone } = RESULTS[resultOf(report)];
      return {
        ...changeEntry({ site, version: 0, seenAt: new Date(period.to), summary: siteLine(report) }),
        tone: tone === 'critical' || tone === 'warning' ? tone : 'notice',
        path: isPublic ? `${path}#site-${site.id}` : `/sites/${site.id}`,
      };
    }),
    brief: true,
    more: Math.max(0, sites.length - MOST_ENTRIES),
    action: { label: isPublic ? 'Read the report' : 'Sign in to read the report', path },
  };
}
