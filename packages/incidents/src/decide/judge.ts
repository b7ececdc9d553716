import { aiPolicyBreaches, aiStanceOf, policyAccess, type AiStance } from '@robotswatch/robots';
import { rulesOf, hasKnownRules, type Answer } from '../answer.ts';
import { auditOf } from '../audit/audit.ts';
import type { Audit } from '../audit/finding.ts';
import { digestOf } from '../audit/grouping.ts';
import { moveBegunAt } from '../evidence/move.ts';
import { assess } from '../harms/assess.ts';
import { fileOf, hasMoved, scopesOf, meetsTwin, policyScopes, sitemapLinesOf } from '../harms/context.ts';
import { diffWithLive } from '../harms/effect.ts';
import { storedSnapshots } from '../harms/snapshots.ts';
import type { Update } from '../incident.ts';
import { approvalUsed, deployedBy } from '../kinds/drift.ts';
import { isActive, type Assessment } from '../kinds/kind.ts';
import { isAboutFile, isAboutPages, isBroad, type IncidentKind } from '../kinds/table.ts';
import type { Entry, FileChange } from '../message.ts';
import { launchEntry } from '../messages/launch.ts';
import { editBetween } from '../messages/diff-lines.ts';
import { isAnnounced } from '../kinds/unreachable.ts';
import { isSnoozed } from '../policy/reminders.ts';
import type { Memory, FetchSample, Situation } from '../situation.ts';
import { DEFAULT_VERSIONS_PER_DAY, withinAllowance } from './folding.ts';
import { endOfLaunch, launchIn, nextLaunchTime } from './launch.ts';
import { versionAlike, withRecent } from './recent.ts';
import { effectKey, sampleOf, stabilise, unstableIncident, withoutSwings } from './stability.ts';
import { needsConfirming, raisesAlarm, transitionsOf, type Transition } from './transitions.ts';
import { openAfter, updatesFor, type CheckReason } from './updates.ts';
import { draftVersions, type VersionDraft } from './version.ts';

/** How long a scheduled check waits before it believes an outage, and before it looks again at a doubt. */
export const PATIENCE_MS = 60_000;

export interface Check {
  situation: Situation;
  /** The first fetch, and the second if one was asked for. */
  answers: Answer[];
  now: Date;
  /** False for check-now, and for a server that says it will be away for longer than we would wait. */
  patient: boolean;
  /** Whether someone asked for this check. */
  manual?: boolean;
  versionsPerDay?: number;
  /** An unused id for each kind, in case an incident of it opens. */
  newIds: Record<IncidentKind, string>;
}

/**
 * `believed`: the last answer counts. `disputed`: two fetches disagree on something that matters.
 * `too-soon`: an outage has not lasted long enough to be an incident. `maintenance`: it was announced.
 */
type Belief = 'believed' | 'disputed' | 'too-soon' | 'maintenance';

export interface Decision {
  outcome: 'decided';
  reason: Belief;
  versions: (VersionDraft & { confirmed: boolean; forDigest: boolean })[];
  /** A stored version that an earlier check doubted, and this one believes. */
  confirms: { id: number; forDigest: boolean } | null;
  updates: Update<CheckReason>[];
  site: {
    latestVersion: number;
    currentVersion: number | null;
    baselineVersion: number | null;
    moveBegunAt?: Date;
    breaches: string[];
    /** Left as it is unless the answer becomes current. */
    aiStance?: AiStance;
    memory: Memory;
  };
  /** The site's standing findings, if they are not those that are stored. */
  audit: Audit | null;
  /** For the channels that want every change, and to know one edit on many sites. */
  change: FileChange | null;
  /** `begins` if the site is meant to be open from now on, and `ends` once it is, with what to tell, if anything. */
  launch: { begins: boolean; ends: boolean; entry: Entry | null };
  /** The Sitemap lines of the file, if it becomes current. */
  sitemaps: string[] | null;
  /** When to look again, if sooner than usual. */
  recheckAt: Date | null;
  /** The same answer again would change nothing, until `judgeAt`, when something that is planned falls due. */
  settled: boolean;
  judgeAt: Date | null;
}

/** The answer must be fetched again before it is believed. */
interface Confirm {
  outcome: 'confirm';
  /** What holds if the second fetch has the first's `key`, and the situation has not changed meanwhile. */
  ifRepeated: Decision;
}

/** Decides what a check changes, or that its answer must first be fetched again. */
export function judge(given: Check): Decision | Confirm {
  const { answers, now } = given;
  const launch = launchIn(given.situation, answers, now);
  const situation: Situation = launch
    ? { ...given.situation, site: { ...given.situation.site, intent: 'open' } }
    : given.situation;
  // A second fetch nearly always repeats the first, and judging a large site once is enough.
  const repeats = answers.length === 2 && answers[0]!.key === answers[1]!.key;
  const fetches = answers.slice(Number(repeats)).map((answer) => propose(assess(situation, answer, now)));
  const decision = decide(fetches, { ...given, situation }, launch !== null);
  const mustConfirm =
    answers.length === 1 && (launch === 'opened' || fetches[0]!.transitions.some(needsConfirming));
  return mustConfirm ? { outcome: 'confirm', ifRepeated: decision } : decision;
}

function decide(fetches: Proposal[], check: Check, launches: boolean): Decision {
  const { situation, now, newIds, versionsPerDay = DEFAULT_VERSIONS_PER_DAY } = check;
  const last = fetches.at(-1)!;
  const belief = believe(fetches, check);
  const stability = stabilise(situation, belief.transitions, { ...belief, now });
  const { transitions } = stability;

  const { drafts, allowance } = withinAllowance(
    draftVersions(situation, belief.seen, now),
    situation.memory.allowance,
    {
      latest: situation.latest,
      changesIncident:
        belief.reason !== 'believed' || transitions.some(({ type }) => type !== 'hold' && type !== 'keep'),
      scheduled: !check.manual,
      versionsPerDay,
      now,
    },
  );
  const counts = (answer: Answer): boolean =>
    belief.reason !== 'disputed' && answer === last.assessment.answer;
  const latest = drafts.at(-1)?.id ?? situation.latest?.id ?? 0;
  const becomesCurrent = counts(last.assessment.answer) && hasKnownRules(last.assessment.answer);
  const versions = {
    latest,
    current: becomesCurrent ? latest : situation.site.currentVersion,
    doubted: drafts.find(({ answer }) => !counts(answer))?.id ?? null,
  };

  const { assessment } = last;
  const updates = updatesFor({ assessment, transitions, versions, newIds, now });
  const open = openAfter(situation.incidents, updates);
  // While answers alternate, only a file that has not been seen is a change.
  const isSwing =
    transitions.some(({ kind }) => kind === 'unstable') && versionAlike(assessment) !== undefined;
  const snoozed = isSnoozed(situation.site, now);
  const launched = belief.reason === 'believed' ? endOfLaunch(assessment, open) : null;
  const alerted = launched === 'announce' || (!snoozed && (isSwing || transitions.some(announcesChange)));
  const steady =
    belief.seen.length === 1 && belief.reason === 'believed' && stability.memory.checks.length === 1;
  const audit = becomesCurrent ? { findings: auditOf(assessment), keepsDismissed: open.some(isBroad) } : null;
  const auditKey = audit ? digestOf(JSON.stringify(audit)) : situation.memory.auditKey;
  return {
    outcome: 'decided',
    reason: belief.reason,
    versions: drafts.map((draft) => ({
      ...draft,
      confirmed: counts(draft.answer),
      forDigest: counts(draft.answer) && draft.effect !== null && !alerted,
    })),
    confirms:
      belief.reason !== 'disputed' && situation.latest?.id === latest && !situation.latest.confirmed
        ? { id: latest, forDigest: situation.latest.changesRules && !alerted }
        : null,
    updates,
    site: {
      latestVersion: latest,
      currentVersion: versions.current,
      baselineVersion:
        open.some(isBroad) && !meetsTwin(situation)
          ? (situation.site.baselineVersion ?? versions.current)
          : versions.current,
      ...(hasMoved(situation) && { moveBegunAt: new Date(moveBegunAt(situation.site, situation.evidence)!) }),
      breaches: breachesOf(assessment, becomesCurrent),
      ...(becomesCurrent && {
        aiStance: aiStanceOf(assessment.comparison.current, assessment.comparison.site),
      }),
      memory: {
        ...situation.memory,
        ...stability.memory,
        ...(becomesCurrent && {
          ...findingsOf(assessment, latest),
          recent: withRecent(assessment, latest),
          approvedAt: approvalUsed(assessment),
        }),
        failingSince: belief.failingSince,
        auditKey,
        allowance,
      },
    },
    audit: auditKey === situation.memory.auditKey ? null : audit,
    change: becomesCurrent && !snoozed && !isSwing ? changeOf(assessment, latest, drafts.at(-1)) : null,
    launch: {
      begins: launches,
      ends: launched !== null,
      entry: launched === 'announce' ? launchEntry(situation.site, latest, now) : null,
    },
    sitemaps: becomesCurrent ? sitemapLinesOf(assessment.answer) : null,
    recheckAt: belief.recheckAt,
    settled:
      steady &&
      transitions.every((each) => each.kind !== 'unstable' && !needsConfirming(each) && !raisesAlarm(each)),
    judgeAt: nextDeadline(situation, now),
  };
}

function nextDeadline({ site, approved }: Situation, now: Date): Date | null {
  const times = [nextLaunchTime(site, now), approved && deployedBy(approved)];
  const [soonest] = times
    .flatMap((time) => (time && time > now ? time : []))
    .sort((a, b) => Number(a) - Number(b));
  return soonest ?? null;
}

interface Proposal {
  assessment: Assessment;
  /** What it would do, if it were believed. */
  transitions: Transition[];
}

function propose(assessment: Assessment): Proposal {
  return { assessment, transitions: withoutSwings(assessment, transitionsOf(assessment)) };
}

interface Believing {
  reason: Belief;
  transitions: Transition[];
  /** The last answer, and the first too if it differs in effect. */
  seen: Assessment[];
  samples: FetchSample[];
  failingSince: number | null;
  recheckAt: Date | null;
}

function believe(fetches: Proposal[], { situation, answers, patient, now }: Check): Believing {
  const last = fetches.at(-1)!;
  const agreed = new Set(fetches.map(({ assessment }) => effectKey(assessment))).size === 1;
  const seen = agreed ? [last] : fetches;
  const disputed = !agreed && last.transitions.some(needsConfirming);

  const failing = answers.every(({ outcome }) => outcome === 'unreachable');
  // The clock may have been set back since.
  const failingSince = failing ? Math.min(situation.memory.failingSince ?? Infinity, now.getTime()) : null;
  // Announced maintenance is waited out even if someone asks.
  const announced = isAnnounced(last.assessment);
  const lookAgainAt = new Date((announced ? now.getTime() : (failingSince ?? now.getTime())) + PATIENCE_MS);
  const isTooSoon = ({ type, kind }: Transition): boolean =>
    type === 'open' && kind === 'unreachable' && (announced || (patient && now < lookAgainAt));
  const waiting = announced ? 'maintenance' : 'too-soon';
  const reason = disputed ? 'disputed' : last.transitions.some(isTooSoon) ? waiting : 'believed';

  const isDoubted = (fetch: Proposal): boolean =>
    (disputed || fetch !== last) &&
    fetch.transitions.some((each) => raisesAlarm(each) && isAboutFile(each.kind));
  return {
    reason,
    transitions: last.transitions.filter((each) => (disputed ? isAboutPages(each.kind) : !isTooSoon(each))),
    seen: seen.map(({ assessment }) => assessment),
    samples: seen.map((fetch) => sampleOf(fetch.assessment, isDoubted(fetch))),
    failingSince,
    recheckAt: reason === 'believed' ? null : lookAgainAt,
  };
}

/** What the answer that becomes current changes. With no `draft`, an earlier check stored it and doubted it. */
function changeOf(
  assessment: Assessment,
  version: number,
  draft: VersionDraft | undefined,
): FileChange | null {
  const { situation, answer } = assessment;
  const before = situation.files[situation.site.currentVersion ?? 0];
  const wasDoubted = !draft && situation.latest?.confirmed === false && situation.latest.changesRules;
  if (!before || !(draft?.effect || wasDoubted)) return null;
  const { severity, summary } = draft ?? diffWithLive(assessment);
  const { diff, changed } = editBetween(before.rules, rulesOf(answer), situation.site.name);
  return { version, severity, summary, diff, key: digestOf(changed) };
}

/** A change that an alert or a recovery tells of is left out of the digest. */
function announcesChange({ type, kind }: Transition): boolean {
  return isAboutFile(kind) && ['open', 'worsen', 'resolve'].includes(type);
}

/** While answers alternate, one that lacks a finding must not make the next one news. */
function findingsOf(
  { situation, facts }: Assessment,
  current: number,
): Pick<Memory, 'findings' | 'lookedAt'> {
  const { findings, lookedAt } = situation.memory;
  if (unstableIncident(situation) && lookedAt) return { findings, lookedAt };
  const found = facts.filter(({ label }) => label === 'finding');
  // A file that closes the site by accident says nothing of a new policy, whose first look is at the repaired one.
  const isClosed = facts.some(
    (fact) => fact.kind === 'site-blocked' && fact.severity === 'critical' && isActive(fact),
  );
  const unseen =
    isClosed && lookedAt ? policyScopes(situation).filter((scope) => !lookedAt.includes(scope)) : [];
  return {
    findings: storedSnapshots(found, current),
    lookedAt: scopesOf(situation).filter((scope) => !unseen.includes(scope)),
  };
}

function breachesOf({ situation, comparison }: Assessment, becomesCurrent: boolean): string[] {
  const { site } = situation;
  if (!site.aiPolicy || hasMoved(situation) || (!becomesCurrent && site.currentVersion === null)) return [];
  const access = policyAccess(becomesCurrent ? comparison.current : fileOf(situation, site.currentVersion));
  return aiPolicyBreaches((name) => access[name], site);
}
