// What a kind of harm must say about itself. table.ts lists the kinds.
import type { Comparison, EarlierBlocks, HarmKind, Past, Robots } from '@robotswatch/robots';
import type { Answer } from '../answer.ts';
import type { Found } from '../audit/finding.ts';
import type { ExplainedHarm } from '../harms/explain.ts';
import type { Snapshot } from '../harms/snapshots.ts';
import type { Incident, IncidentKind, IncidentSeverity, Report } from '../incident.ts';
import type { Situation } from '../situation.ts';

/** All that a detector goes by. */
export interface Context {
  situation: Situation;
  answer: Answer;
  /** The answer's file as `current`, with the engine's `site` and its cache of verdicts, `known`. */
  comparison: Comparison;
  now: Date;
  /** A setting or a source of URLs is new, so what the baseline had too is seen for the first time. */
  isFirstLook: boolean;
}

/** The smallest piece of a harm that is followed from check to check. */
export interface Fact<Detail = unknown> {
  /** Tells it from the kind's other facts, and is stored: a rule's pattern, a page. Empty if left out. */
  subject?: string;
  /** Left out if it is not about particular crawlers. */
  crawlers?: readonly string[];
  /** A `notice` is followed, but is no reason for an incident. */
  severity: 'notice' | IncidentSeverity;
  urls?: readonly string[];
  /** For the words of its own source. It is not stored. */
  detail?: Detail;
  /** It has been so since robotswatch first looked: a finding, unless a snapshot says otherwise. */
  isStanding?: boolean;
  /** It joins the open incident in silence if a fact of the same kind, crawler and group is alerted there. */
  group?: string;
  /** Other subjects under which it may have been alerted or accepted. */
  aliases?: readonly string[];
  /** The broader harm that causes it. A hidden fact opens no incident, and ends none. */
  hiddenBy?: HarmKind | null;
  /** For a rule that blocks URLs: as the engine's `RuleFact` has them. */
  earlier?: EarlierBlocks | null;
  earlierPatterns?: string[];
  mixed?: boolean;
}

/** A `finding` was there at the first look, `accepted` is intended, and `alerted` is in an open incident. */
export type Label = 'new' | 'alerted' | 'accepted' | 'finding';

/** A fact, with what people know of it. */
export interface Labelled<Detail = unknown> extends Fact<Detail> {
  kind: IncidentKind;
  source: Source;
  subject: string;
  crawlers: readonly string[];
  urls: readonly string[];
  detail: Detail;
  label: Label;
  hiddenBy: HarmKind | null;
  /** Where the label comes from, and the fact's subjects there, which differ if a rule was rewritten. */
  match: { snapshot: Snapshot; subjects: string[] } | null;
}

/** A site's present harms, if one answer is the truth. */
export interface Assessment extends Context {
  facts: Labelled[];
  /** The kinds that this answer says nothing of. They may neither open nor resolve. */
  unknown: IncidentKind[];
  snapshots: Snapshot[];
  /** The facts that another robots.txt would have, with the open incidents taken as repaired. */
  factsIn: (file: Robots) => Labelled[];
}

/** One way in which a kind shows, with words of its own. The lists that it is given are never empty. */
export interface Source<Detail = unknown> {
  /** `pastBlocks` is for the engine's `blockedUrls`, which compares URL by URL. */
  detect(context: Context, pastBlocks: (crawler: string) => Past<EarlierBlocks>): Fact<Detail>[];
  /**
   * Regrades or drops labelled facts, where that depends on what is intended, as a share of the site does.
   * `broader` are the facts of the kinds and sources before this one.
   */
  grade?(facts: Labelled<Detail>[], context: Context, broader: Labelled[]): Labelled<Detail>[];
  /** Facts of different causes are put into words apart. By default all have one cause. */
  causeOf?(fact: Labelled<Detail>): string;
  /** The alert, with its fix, for some facts of one cause. */
  report(facts: Labelled<Detail>[], assessment: Assessment): Report;
  /** What the audit lists for the findings of one cause. Null if it lists none. */
  findings: { of(facts: Labelled<Detail>[], assessment: Assessment): Found[] }['of'] | null;
  /** Only the site's own robots.txt has this: the harm as the editor and a version's page show it. */
  explain?(facts: Labelled<Detail>[], assessment: Assessment): ExplainedHarm;
}

/** Why an incident is over. Crawlers may keep a bad file for a while after it is `file-repaired`. */
export type Ending = 'repaired' | 'file-repaired' | 'no-longer-applies';

export interface Recovery {
  /** The site's name, and the crawlers that people were alerted about, in words. */
  site: string;
  crawlers: string;
  incident: Incident;
  /** Other harms of its kind stay, or arrive. */
  isOutlasted: boolean;
  assessment: Assessment;
}

export interface Kind {
  /** In the dashboard. */
  name: string;
  /** What happened, in a report for a client who knows no jargon. */
  plainly: string | Record<IncidentSeverity, string>;
  /** Before "12 sites" in a subject. */
  onManySites: string;
  /** An answer with this harm, as `unstable` lists it. */
  asAnswer: string;
  /** When it has each severity, as `npm run docs` writes it into docs/incidents.md. */
  when: Partial<Record<IncidentSeverity, string>>;
  /**
   * `file`: the rules, so it is not judged while those are unknown. `answer`: how the fetch of robots.txt went.
   * `pages`: evidence that was read twice before it was stored, so robots.txt is not fetched again to confirm it.
   * `checks`: a run of checks, which no single answer decides.
   */
  needs: 'file' | 'answer' | 'pages' | 'checks';
  /** False while there is no telling. Its incidents then neither open nor end. */
  canJudge?(context: Context, facts: Labelled[]): boolean;
  /** From which severity it hides other harms, and so keeps the site's baseline at the file from before it. */
  broadFrom?: IncidentSeverity;
  /** To accept it is to say that the site has launched. */
  launches?: boolean;
  /** Whether `move-broken` takes its place once the site's move has begun. By default it does if it needs the `file`. */
  yieldsToMove?: boolean;
  /** It is the lack of something that an earlier file had. */
  isLoss?: boolean;
  /** What a critical incident takes out of search, for reports. Once accepted, only the `site` counts. */
  closes: 'site' | 'pages' | 'nothing';
  sources: Source[];
  ending(incident: Incident, assessment: Assessment): Ending;
  /** The all-clear's headline, unless the incident's report has one. */
  recovered(recovery: Recovery): string;
  /** The headline if some of the harm stays, or null if it does not. By default: if it is outlasted. */
  partlyRecovered?(recovery: Recovery): string | null;
  /** What is left that is in no open incident, and so would go unmentioned. */
  recoveryNote?(recovery: Recovery): string | null;
}

/** Whether it is the robots.txt that the site serves to robotswatch. */
export const isOwnFile = (source: Source): boolean => source.explain !== undefined;

/** Whether a fact keeps an incident open, or would open one. */
export function isActive({ severity, label, hiddenBy }: Labelled): boolean {
  return severity !== 'notice' && (label === 'alerted' || (label === 'new' && hiddenBy === null));
}

export function activeFacts({ facts, unknown }: Assessment): Labelled[] {
  return facts.filter((fact) => isActive(fact) && !unknown.includes(fact.kind));
}

export function crawlersOf(facts: Pick<Labelled, 'crawlers'>[]): string[] {
  return [...new Set(facts.flatMap(({ crawlers }) => crawlers))];
}

/** An incident is over when nothing that was alerted is left at its severity, whatever else of its kind there is. */
export function isOver({ kind, severity }: Incident, facts: Labelled[]): boolean {
  return !facts.some(
    (fact) =>
      fact.kind === kind && fact.label === 'alerted' && [severity, 'critical'].includes(fact.severity),
  );
}
