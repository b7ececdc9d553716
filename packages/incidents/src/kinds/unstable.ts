import { counted } from '@robotswatch/robots';
import { reportOn } from '../harms/report.ts';
import { reportOf, type Incident, type IncidentSeverity, type Report } from '../incident.ts';
import type { FetchSample, WatchedSite } from '../situation.ts';
import { activeFacts, type Assessment, type Kind, type Source } from './kind.ts';

export interface Swinging {
  /** Every fetch of the last ten checks. */
  samples: FetchSample[];
  /** The answers of this check. */
  seen: Assessment[];
  severity: IncidentSeverity;
  /** No risky file is among them, only failed fetches. */
  onlyFails: boolean;
  incident: Incident | undefined;
}

function shares(samples: FetchSample[]): string {
  const counts = new Map<string, number>();
  for (const { label } of samples) counts.set(label, (counts.get(label) ?? 0) + 1);
  const parts = [...counts]
    .toSorted(([, a], [, b]) => b - a)
    .map(([label, count]) => `${label}, ${count} (${Math.round((100 * count) / samples.length)}%)`);
  return `Of the last ${counted(samples.length, 'fetch', 'fetches')}: ${parts.join('; ')}.`;
}

function worstReport({ seen, severity, onlyFails }: Swinging): Report | undefined {
  for (const assessment of seen) {
    const facts = activeFacts(assessment);
    const worst = facts.find((fact) =>
      onlyFails ? fact.kind === 'unreachable' : fact.severity === severity,
    );
    if (worst)
      return reportOn(
        assessment,
        facts.filter(({ kind }) => kind === worst.kind),
      );
  }
  return undefined;
}

function unstableReport(site: WatchedSite, swinging: Swinging): Report {
  const { samples, severity, onlyFails, incident } = swinging;
  if (incident?.severity === severity) {
    const mixed = new Set(samples.map(({ effect }) => effect)).size > 1;
    return mixed ? { ...incident.report, impact: shares(samples) } : incident.report;
  }
  const worst = worstReport(swinging);
  const label = samples.findLast((sample) => sample.severity === severity)?.label;
  const lead = onlyFails ? 'When it fails:' : `On some checks: ${worst?.effect}.`;
  return reportOf({
    ...worst,
    effect: onlyFails
      ? `Fetching the robots.txt of ${site.name} fails now and then`
      : `${site.name} keeps switching between answers${label ? `, one of them ${label}` : ''}`,
    cause: worst ? `${lead} ${worst.cause}` : null,
    impact: shares(samples),
    fix: 'Fix: look for a server, cache or CDN node that answers differently from the rest.',
    rollback: null,
    note: 'A crawler may keep whichever answer it gets for a day. Further swings between these answers send nothing, and ten steady checks resolve this.',
  });
}

/** No single answer shows it: decide/stability.ts finds its facts. */
export const swings: Source<Swinging> = {
  detect: () => [],
  report: ([fact], { situation }) => unstableReport(situation.site, fact!.detail),
  findings: null,
};

export const unstable: Kind = {
  name: 'Unstable',
  plainly: 'The site kept changing its answer to search engines',
  onManySites: 'answers keep switching on',
  asAnswer: 'alternating answers',
  when: {
    critical: 'The site keeps switching to a file with a critical problem.',
    warning: 'It does so with a lesser one, or four of ten checks fail.',
  },
  needs: 'checks',
  broadFrom: 'warning',
  closes: 'pages',
  sources: [swings],
  ending: () => 'repaired',
  recovered: ({ site }) => `${site} has answered steadily for ten checks`,
};
