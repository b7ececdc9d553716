// What a check asks the observer for, and when.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasKnownRules, watchedPaths, type Reviewed } from '@robotswatch/incidents';
import type { FetchedAnswer } from '../observe/file.ts';
import { loadObservation, observe, type Wanted } from '../observe/observe.ts';
import type { Observation, Visit } from '../observe/visit.ts';
import { needsJudging, planSite } from './review.ts';

/** For how long past the confirming pause a changed file waits for the pages, so that one message can tell of both. */
const BRIEFLY_MS = 2000;

/** A site is visited between its checks too, when a round of its pages is due. */
export const isFileDue = ({ site, manual, at }: Visit): boolean => manual || Number(site.dueAt) <= at;

export const isRoundDue = ({ site, at }: Visit): boolean => Number(site.pagesDueAt) <= at;

/** The pages whose turn has come since the last check, each with the digest that is expected of it. */
export function duePages({ site, at }: Visit): [path: string, expected: string][] {
  return site.queue.flatMap(([dueAt, path, expected]) =>
    dueAt > Number(site.checkedAt) && dueAt <= at ? [[path, expected]] : [],
  );
}

function scheduled(visit: Visit, { plan }: Observation): Wanted & { pages: string[] } {
  const due = duePages(visit).map(([path]) => path);
  if (!isRoundDue(visit)) return { pages: due };
  // Twins can be slow to fail, and a first verdict does not wait for that.
  const twinFiles = visit.site.answerKey !== null;
  return {
    pages: [...watchedPaths(visit.site), ...(plan?.again ?? []), ...due],
    surroundings: true,
    doubts: true,
    twinFiles,
    stagingHosts: twinFiles,
  };
}

const pause = ({ context }: Visit): Promise<void> => sleep(context.settings.confirmDelaySeconds * 1000);

async function confirmed(
  visit: Visit,
  seen: Observation,
  paused?: Promise<void>,
  withinMs?: number,
): Promise<Observation> {
  await (paused ?? pause(visit));
  return observe(visit, seen, { file: true, doubts: true, withinMs });
}

/** The home page tells where the site is, its sitemaps what its pages are, and the plan which of them to read. */
async function observeAll(visit: Visit, stored: Observation, file: FetchedAnswer): Promise<Observation> {
  const seen = await observe(visit, stored, {
    file,
    pages: ['/'],
    surroundings: true,
    sitemaps: true,
    twinFiles: true,
  });
  const planned = await planSite(visit, seen);
  if (!planned) return seen;
  const { plan, sweep } = planned;
  const earlier = stored.surroundings.doubts.flatMap(({ source, name }) => (source === 'page' ? name : []));
  const pages = [...plan.stable, ...earlier, ...plan.again, ...sweep];
  return observe(visit, { ...seen, plan }, { pages, stagingHosts: true });
}

/** All that is due. A changed file is judged before any page is read, so that no page can hold up its alert. */
export async function observeFirst(
  visit: Visit,
  answer: FetchedAnswer | undefined,
): Promise<Observation | null> {
  const { site, manual } = visit;
  const stored = await loadObservation(visit);
  if (!stored) return null;
  const isNew =
    answer && answer.key !== site.answerKey && (site.answerKey !== null || !hasKnownRules(answer));
  if (isNew && !manual) return { ...(await observe(visit, stored, { file: answer })), owesPages: true };

  const file = answer ?? stored.surroundings.doubts.length > 0;
  const seen = await (manual
    ? observeAll(visit, stored, answer!)
    : observe(visit, stored, { ...scheduled(visit, stored), file }));
  if (seen.needsConfirming) return confirmed(visit, seen);
  return seen.answers.length === 0 && needsJudging(visit, seen) ? observe(visit, seen, { file: true }) : seen;
}

/** One deploy ships both the file and the pages, so one page of each section is read with a new file. */
async function withOwedPages(
  visit: Visit,
  seen: Observation,
  isNewFile: boolean,
  withinMs: number,
): Promise<Observation> {
  const wanted = scheduled(visit, seen);
  const firstSamples =
    seen.plan?.sections.flatMap(({ samples, leftAt }) => (leftAt ? [] : samples[0]!)) ?? [];
  const glimpse = isNewFile
    ? [...watchedPaths(visit.site), ...(visit.site.intent === 'open' ? firstSamples : [])]
    : [];
  const pages = [...glimpse, ...wanted.pages];
  const observing = observe(visit, seen, {
    ...wanted,
    pages,
    surroundings: wanted.surroundings || isNewFile,
    stagingHosts: wanted.stagingHosts && !isNewFile,
    withinMs,
  });
  void visit.context.tasks.run('reading pages', observing);
  return Promise.race([observing, sleep(withinMs, { ...seen, unread: pages }, { ref: false })]);
}

/** Null once there is nothing more to see before the decision is stored. */
export async function observeAgain(
  visit: Visit,
  seen: Observation,
  decision: Reviewed['decision'],
): Promise<Observation | null> {
  const isDoubtful = decision?.outcome === 'confirm';
  if (!seen.owesPages) return isDoubtful ? confirmed(visit, seen) : null;

  const paused = pause(visit);
  const withinMs = visit.context.settings.confirmDelaySeconds * 1000 + BRIEFLY_MS;
  const isNewFile =
    decision !== null && (decision.outcome === 'confirm' || decision.versions.some(({ folds }) => !folds));
  const next = await withOwedPages(visit, { ...seen, owesPages: false }, isNewFile, withinMs);
  return isDoubtful || next.needsConfirming ? confirmed(visit, next, paused, withinMs) : next;
}
