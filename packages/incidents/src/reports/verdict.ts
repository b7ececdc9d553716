// What a report says first, for a reader who knows no jargon. "Fine" is what is left when nothing else holds.
import { counted, groupBy } from '@robotswatch/robots';
import type { ReportHead } from '../message.ts';
import { worstFirst, type SiteReport } from './period-report.ts';
import { plainIncident } from './plain-words.ts';

/** A restart or an upgrade leaves a gap, and less than this share of a period is not worth a caveat. */
const MOST_UNSEEN = 0.01;

interface Rule {
  tone: ReportHead['verdict']['tone'];
  /** Beside a site's name. */
  label: string;
  holds(report: SiteReport): boolean;
  says(who: string, has: 'has' | 'have'): string;
}

const UNFIXED = 'that was not fixed by the end of the period';

type Reported = SiteReport['incidents'][number];

/** A window or a snooze excuses downtime. It does not undo what search engines saw of a private site. */
const wasMeant = ({ meant, kind }: Reported): boolean =>
  meant === 'accepted' || (meant !== null && kind !== 'exposed');

/** A snooze that outlasts the period only hid the problem. */
const isUnfixed = (incident: Reported): boolean =>
  incident.ongoing && (!wasMeant(incident) || incident.meant === 'snoozed');

/** A site has the first that holds. */
export const RESULTS = {
  serious: {
    tone: 'critical',
    label: 'Serious problem, not fixed',
    holds: ({ ongoingCriticals, incidents }) =>
      ongoingCriticals > 0 && incidents.some((each) => each.severity === 'critical' && isUnfixed(each)),
    says: (who) => `${who} had a serious problem ${UNFIXED}`,
  },
  'serious-today': {
    tone: 'critical',
    label: 'Serious problem today',
    holds: ({ findings }) => findings.some(({ severity }) => severity === 'critical'),
    says: (who, has) => `${who} ${has} a serious problem today`,
  },
  'was-serious': {
    tone: 'warning',
    label: 'Had a serious problem',
    holds: ({ incidents }) => incidents.some((each) => each.severity === 'critical' && !wasMeant(each)),
    says: (who) => `${who} had a serious problem for part of the period`,
  },
  unseen: {
    tone: 'warning',
    label: 'Could not be checked',
    holds: ({ watchedSeconds }) => watchedSeconds === 0,
    says: (who) => `We could not check ${who} in this period`,
  },
  lesser: {
    tone: 'warning',
    label: 'Smaller problem, not fixed',
    holds: ({ incidents }) => incidents.some((each) => isUnfixed(each) && each.kind !== 'blind'),
    says: (who) => `${who} had a smaller problem ${UNFIXED}`,
  },
  'lesser-today': {
    tone: 'warning',
    label: 'Smaller problem today',
    holds: ({ findings, site }) => findings.some(({ urls }) => urls > 0) || site.breaches.length > 0,
    says: (who, has) => `${who} ${has} a smaller problem today`,
  },
  'was-lesser': {
    tone: 'neutral',
    label: 'Had a smaller problem',
    holds: ({ incidents }) => incidents.some((each) => !wasMeant(each) && each.kind !== 'blind'),
    says: (who) => `${who} had a smaller problem, which ended`,
  },
  'partly-seen': {
    tone: 'neutral',
    label: 'Only partly checked',
    holds: ({ watchedSeconds, unseenSeconds, wasBlind }) =>
      wasBlind || unseenSeconds > (watchedSeconds + unseenSeconds) * MOST_UNSEEN,
    says: (who) => `We could check ${who} only in part, and saw nothing go wrong`,
  },
  closed: {
    tone: 'neutral',
    label: 'Out of search on purpose',
    holds: ({ countedSeconds }) => countedSeconds === 0,
    says: (who) => `${who} stayed out of search on purpose`,
  },
  planned: {
    tone: 'neutral',
    label: 'Only intended limits',
    holds: ({ incidents, hasAccepted, countedSeconds, watchedSeconds }) =>
      incidents.length > 0 || hasAccepted || countedSeconds < watchedSeconds,
    says: (who) => `${who} had no problem, apart from intended limits or downtime`,
  },
  improvable: {
    tone: 'neutral',
    label: 'Open, could be improved',
    holds: ({ findingCount }) => findingCount > 0,
    says: (who, has) => `${who} stayed open to search engines, and ${has} something to improve`,
  },
  fine: {
    tone: 'good',
    label: 'No problem',
    holds: () => true,
    says: (who) => `${who} stayed open to search engines, with no problem`,
  },
} satisfies Record<string, Rule>;

export type SiteResult = keyof typeof RESULTS;

export const RESULT_NAMES = Object.keys(RESULTS) as [SiteResult, ...SiteResult[]];

export const resultOf = (report: SiteReport): SiteResult =>
  RESULT_NAMES.find((name) => RESULTS[name].holds(report))!;

export function byResult(a: SiteReport, b: SiteReport): number {
  return RESULT_NAMES.indexOf(resultOf(a)) - RESULT_NAMES.indexOf(resultOf(b)) || worstFirst(a, b);
}

/** What went wrong on a site, if it was serious. */
function seriousWords({ incidents }: SiteReport): string[] {
  const serious = incidents.filter(
    (each) => each.severity === 'critical' && (isUnfixed(each) || !wasMeant(each)),
  );
  const chief = serious.find(({ ongoing }) => ongoing) ?? serious[0];
  return chief ? [`${plainIncident(chief)}.`] : [];
}

/** Its headline is about the sites that fared worst, and each other group has a sentence. */
export function verdictOf(sites: SiteReport[]): ReportHead['verdict'] {
  const groups = [...groupBy(sites.toSorted(byResult), resultOf)];
  if (!groups[0])
    return {
      tone: 'warning',
      headline: 'This report covers no site, so it says nothing about any.',
      others: [],
    };

  const [headline, ...others] = groups.map(([result, alike], place) => {
    if (alike.length === 1) return `${RESULTS[result].says(alike[0].site.name, 'has')}.`;
    const count = counted(alike.length, 'site');
    const all = alike.length === 2 ? 'both sites' : `all ${count}`;
    const some =
      place === 0 ? `${alike.length.toLocaleString('en-GB')} of ${counted(sites.length, 'site')}` : count;
    return `${RESULTS[result].says(groups.length === 1 ? all : some, 'have').replace(/^./, (first) => first.toUpperCase())}.`;
  });
  const [worst, alike] = groups[0];
  const why = alike.length === 1 && worst !== 'serious-today' ? seriousWords(alike[0]) : [];
  return { tone: RESULTS[worst].tone, headline: headline!, others: [...why, ...others] };
}
