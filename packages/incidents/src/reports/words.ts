import { counted, listOf } from '@robotswatch/robots';
import { BEHAVIOUR_NAMES, byBehaviour } from '../crawls/behaviour.ts';
import { MOST_ENTRIES, durationOf, type Message } from '../message.ts';
import { changeEntry } from '../policy/digest.ts';
import { totalsOf, type SiteReport } from './period-report.ts';
import type { Period } from './periods.ts';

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

type Times = Pick<SiteReport, 'watchedSeconds' | 'meantSeconds' | 'countedSeconds' | 'ongoingCriticals'>;

/** What stands for a site that has no percentage. */
export function whyNoPercent({ watchedSeconds, meantSeconds, ongoingCriticals }: Times): string {
  if (ongoingCriticals > 0) return 'Critical incident open';
  if (watchedSeconds === 0) return 'Not seen in this period';
  return meantSeconds.closed === watchedSeconds ? 'Meant to be closed' : 'Out of search on purpose';
}

/** "Not counted: 3 days meant to be closed and 2 hours of snoozed downtime". Null if the percentage has it all. */
export function uncountedWords(
  { watchedSeconds, meantSeconds, countedSeconds }: Times,
  period: Period,
): string | null {
  const parts = Object.entries({
    'not seen': (period.to - period.from) / 1000 - watchedSeconds,
    'meant to be closed': meantSeconds.closed,
    'of accepted downtime': meantSeconds.accepted,
    'of planned maintenance': meantSeconds.maintenance,
    'of snoozed downtime': meantSeconds.snoozed,
  }).flatMap(([why, seconds]) => (seconds >= 1 ? `${durationOf(seconds).replace(' and ', ' ')} ${why}` : []));
  return countedSeconds > 0 && parts.length > 0 ? `Not counted: ${listOf(parts, parts.length)}` : null;
}

export function ongoingWords(count: number): string {
  return `${counted(count, 'critical incident was', 'critical incidents were')} still open at the end of the period.`;
}

const DAYS = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

/** "2 – 8 March 2026" */
export function periodWords({ from, to }: Period): string {
  return DAYS.formatRange(from, Math.max(from, to - 1));
}

/** What a report covers. `title` is the name of its site or workspace, or its tag. */
export function scopeWords({
  siteId,
  tag,
  title,
}: {
  siteId: string | null;
  tag: string | null;
  title: string;
}): string {
  if (siteId) return `the site ${title}`;
  return tag ? `the sites tagged ${title}` : `every site in the workspace ${title}`;
}

function siteLine(report: SiteReport, period: Period): string {
  const { site, incidents, incidentCount, ongoingCriticals, changeCount, findingCount } = report;
  const lasting = durationOf(
    incidents.reduce(
      (sum, { seconds, maintenanceSeconds, meant }) => sum + (meant ? 0 : seconds - maintenanceSeconds),
      0,
    ),
  );
  const percent = openPercent(report);
  const planned = incidents.filter(({ meant }) => meant === 'maintenance').length;
  const facts = [
    percent ? `Open to search ${percent} of the time` : whyNoPercent(report),
    incidentCount > 0 && `${counted(incidentCount, 'incident')}, lasting ${lasting}`,
    incidents.length === 0 && report.watchedSeconds > 0 && 'no incident',
    planned > 0 && `${counted(planned, 'incident')} in planned maintenance`,
    incidents.length > incidentCount + planned &&
      counted(incidents.length - incidentCount - planned, 'accepted or snoozed incident'),
    percent && ongoingCriticals > 0 && 'still critical at the end',
    changeCount > 0 && counted(changeCount, 'change'),
    findingCount > 0 && counted(findingCount, 'finding'),
    site.breaches.length > 0 && 'AI policy broken',
  ];
  const blocked = byBehaviour(report.aiCrawlers)
    .filter(({ behaviour }) => behaviour === 'still-fetching' || behaviour === 'obeying')
    .map(({ behaviour, names }) => `${BEHAVIOUR_NAMES[behaviour]}: ${names}`);
  return [facts.filter(Boolean).join('; '), uncountedWords(report, period), ...blocked]
    .filter(Boolean)
    .join('. ');
}

/** `sites` are worst first. `path` leads to the whole report. */
export function reportMessage(title: string, period: Period, sites: SiteReport[], path: string): Message {
  const totals = totalsOf(sites);
  const { incidents, ongoingCriticals, changes, findings } = totals;
  const percent = openPercent(totals);
  const open = percent ? `, open to search ${percent} of the time` : '';
  const ongoing = ongoingCriticals > 0 ? ` ${ongoingWords(ongoingCriticals)}` : '';
  return {
    type: 'report',
    tone: 'notice',
    subject: `Report for ${title}, ${periodWords(period)}`,
    lead: `${counted(sites.length, 'site')}${open}, with ${counted(incidents, 'incident')} and ${counted(changes, 'change')} affecting crawlers.${ongoing} ${counted(findings, 'finding is', 'findings are')} open today.`,
    entries: sites.slice(0, MOST_ENTRIES).map((report) => ({
      ...changeEntry({
        site: report.site,
        version: 0,
        seenAt: new Date(period.to),
        summary: siteLine(report, period),
      }),
      path,
    })),
    brief: true,
    more: Math.max(0, sites.length - MOST_ENTRIES),
    action: { label: 'Read the report', path },
  };
}
