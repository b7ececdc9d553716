// The sources that the kinds about robots.txt share: the site's own file, and one that a crawler alone is served.
import {
  compare,
  coverOf,
  memo,
  mergeFacts,
  obtain,
  type FileFact,
  explain,
  findHarms,
  listOf,
  parseRobots,
  type Comparison,
  type HarmKind,
  type Robots,
  type WeighedFact,
} from '@robotswatch/robots';
import { reportOf, type Incident, type Report } from '../incident.ts';
import {
  isOver,
  type Assessment,
  type Context,
  type Ending,
  type Fact,
  isOwnFile,
  type Source,
} from '../kinds/kind.ts';
import type { Situation } from '../situation.ts';
import { viewsOf, type CrawlerView } from '../evidence/crawler-view.ts';
import { fileOf, crawlerScope } from './context.ts';
import { explainFacts, weighed, type OtherCause } from './explain.ts';
import { endingOfPages } from './pages.ts';

interface FileSource extends Pick<Source, 'findings'> {
  /** One of the engine's detectors. */
  detect(...given: Parameters<Source['detect']>): (FileFact & Fact)[];
  /** Whether it is a finding, if no snapshot has it. By default it is news. */
  isStanding?: (fact: FileFact, context: Context) => boolean;
  /** Whether a broader harm of the file may explain it. */
  mayBeCovered?: boolean;
  otherCause?: OtherCause;
}

/** The site's own robots.txt. The engine finds its words and its fix. */
export function fileSource({ isStanding, mayBeCovered, otherCause, ...own }: FileSource): Source<FileFact> {
  return {
    findings: own.findings,
    detect(context, pastBlocks) {
      // It says nothing of a crawler that is served another file.
      const elsewhere = withOwnFile(context.situation).map(({ crawler }) => crawler);
      return own.detect(context, pastBlocks).flatMap((fact) => {
        const crawlers = fact.crawlers.filter((name) => !elsewhere.includes(name));
        if (crawlers.length === 0 && fact.crawlers.length > 0) return [];
        return { ...fact, crawlers, detail: fact, isStanding: isStanding?.(fact, context) };
      });
    },
    grade(facts, { comparison }, broader) {
      if (!mayBeCovered) return facts;
      const broad = broader
        .filter(({ source, label }) => isOwnFile(source) && label !== 'finding')
        .map(weighed);
      return facts.map((fact) => ({ ...fact, hiddenBy: coverOf(fact.detail, comparison, broad) }));
    },
    explain: (facts, assessment) => explainFacts(facts, assessment, otherCause),
    report(facts, assessment) {
      const { effect, cause, quote, impact, urls, urlCount, crawlers, fix, advice } = explainFacts(
        facts,
        assessment,
        otherCause,
      );
      return reportOf({
        ...{ effect, cause, quote, urls, urlCount, crawlers },
        impact: impact && `${impact}.`,
        fix: fix?.text ?? advice,
        rollback: fix?.version ?? null,
      });
    },
  };
}

/** Lacking something is news only if one of these had it. */
export const previousFiles = ({ baseline, earlier }: Comparison): Robots[] => [
  baseline,
  earlier[0]?.file ?? baseline,
];

export const wasSoBefore = (fact: FileFact, { comparison }: Context): boolean =>
  previousFiles(comparison).every((file) => fact.isIn(file));

/** The file was repaired if the one that was alerted on would still do the harm. If not, it ended `otherwise`. */
export function endingOfFile(
  incident: Incident,
  assessment: Assessment,
  otherwise: Ending = 'no-longer-applies',
): Ending {
  if (incident.report.seenThrough) return endingOfPages(incident, assessment);
  const facts = assessment.factsIn(fileOf(assessment.situation, incident.version));
  const isHarmless =
    incident.state === 'open'
      ? isOver(incident, facts)
      : !facts.some(
          ({ kind, label, severity }) =>
            kind === incident.kind && label !== 'finding' && severity === incident.severity,
        );
  return isHarmless ? otherwise : 'file-repaired';
}

export const userAgents = (crawlers: string[]): string =>
  `A request with the User-Agent of ${listOf(crawlers)}`;

const withOwnFile = (situation: Situation): CrawlerView[] =>
  viewsOf(situation).filter(({ file }) => file.rules !== null);

const NO_RULES = parseRobots('');

/** Each such file is judged once, for all kinds. */
const judged = memo<Comparison, Map<string, { comparison: Comparison; facts: WeighedFact[] }>>(
  () => new Map(),
);

function judgeOwnFile(
  ordinary: Comparison,
  base64: string,
): { comparison: Comparison; facts: WeighedFact[] } {
  return obtain(judged(ordinary), base64, () => {
    const file = parseRobots(Uint8Array.from(atob(base64), (octet) => octet.charCodeAt(0)));
    const comparison = compare(NO_RULES, file, ordinary.site);
    return { comparison, facts: findHarms(comparison) };
  });
}

/** A file that only some crawlers are served. No earlier one is kept, so it cannot show a loss. */
export function crawlerFileSource(kind: HarmKind, mayStand: boolean): Source<Comparison> {
  const report: Source<Comparison>['report'] = (facts, assessment) => {
    const { current: baseline, site } = assessment.comparison;
    const harm = mergeFacts(facts, site)[0]!;
    // Its fix is no edit of the file, so there is no other file to try.
    const { effect, cause, quote, impact } = explain(
      harm,
      { ...facts[0]!.detail, baseline, earlier: [] },
      () => [],
    );
    return reportOf({
      effect,
      cause: `${userAgents(harm.crawlers)} is served a different robots.txt from other clients. In that file: ${cause}`,
      quote,
      impact: impact && `${impact}.`,
      urls: harm.urls.slice(0, 10),
      urlCount: harm.urls.length,
      fix: 'Fix: serve every client the same robots.txt. Look for a rule on the User-Agent in the server, the CDN or a plugin.',
      crawlers: harm.crawlers,
      seenThrough: harm.crawlers,
    });
  };
  return {
    detect: ({ situation, comparison }) =>
      withOwnFile(situation).flatMap(({ crawler, file: { rules } }) => {
        const { comparison: detail, facts } = judgeOwnFile(comparison, rules!);
        const isFirstLook = mayStand && !situation.memory.lookedAt?.includes(crawlerScope(crawler));
        return facts
          .filter((fact) => fact.kind === kind && fact.crawlers.includes(crawler))
          .map(({ subject, severity, urls, hiddenBy }) => ({
            ...{ subject, severity, urls, hiddenBy, detail, crawlers: [crawler] },
            isStanding: isFirstLook && severity !== 'critical',
          }));
      }),
    causeOf: ({ detail }) => detail.current.octets,
    report,
    findings(facts, assessment) {
      if (facts.every(({ severity }) => severity === 'notice')) return [];
      const { effect, cause, urlCount } = report(facts, assessment);
      return [
        {
          code: 'crawler-served-differently',
          severity: 'warning',
          subject: kind,
          urls: urlCount,
          message: `${effect}. ${cause}`,
        },
      ];
    },
  };
}

export const decidingLine = ({ quote }: Pick<Report, 'quote'>): number | undefined =>
  quote.find(({ deciding }) => deciding)?.line;
