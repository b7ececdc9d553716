// Nearly every check finds what the last one did. Those load nothing, and are stored many to a statement.
import { setTimeout as sleep } from 'node:timers/promises';
import { finishUnchanged, type Unchanged } from '@robotswatch/db/worker';
import { digestOfPage, hasKnownRules, namesNewHost } from '@robotswatch/incidents';
import type { Context } from '../context.ts';
import type { FetchedAnswer } from '../observe/file.ts';
import { PAGES_MS } from '../observe/observe.ts';
import { domainOriginsOf, requestPage, responseOf, urlOf } from '../observe/page-response.ts';
import type { Visit } from '../observe/visit.ts';
import { nextAt } from './store.ts';
import { duePages, isRoundDue } from './wanted.ts';

const GATHER_MS = 250;

/** Reads the pages that are due, and gives their paths. Null as soon as anything needs the site's evidence. */
export async function readAsExpected(
  visit: Visit,
  answer: FetchedAnswer | undefined,
): Promise<string[] | null> {
  const { context, site, manual, at } = visit;
  if (manual || !site.settled || answer?.key !== site.answerKey || site.askAsCrawler || isRoundDue(visit))
    return null;
  const due = new Map(hasKnownRules(answer) ? duePages(visit) : []);
  if (site.pace && due.size > 0) return null;
  const deadline = performance.now() + PAGES_MS;
  const read: string[] = [];
  for (const [path, expected] of due) {
    if (performance.now() > deadline || context.tasks.draining) break;
    const url = urlOf(site, path);
    const page = await requestPage(context.clients.pages, site, url);
    const response = responseOf(site, url, page, at);
    if (namesNewHost(site.domainOrigins, domainOriginsOf(page, response) ?? [])) return null;
    if (digestOfPage(path, response) !== expected) return null;
    read.push(path);
  }
  return read;
}

export interface UnchangedChecks {
  /** With no answer it was a round of pages between two checks. */
  add(visit: Visit, answer: FetchedAnswer | undefined, pages: string[]): { outcome: 'checked' };
}

export function createUnchangedChecks(context: Context): UnchangedChecks {
  let gathered: Unchanged[] = [];

  async function store(): Promise<void> {
    await sleep(GATHER_MS);
    const checks = gathered;
    gathered = [];
    await finishUnchanged(context.db, checks);
    context.metrics.checks.inc({ result: 'unchanged' }, checks.filter(({ check }) => check).length);
  }

  return {
    add(visit, answer, pages) {
      const at = context.now();
      const check = answer && {
        nextAt: nextAt(visit, answer, at, { recheckAt: null }),
        contact: !answer.noContact,
      };
      gathered.push({ lease: visit.site, at, check, pages });
      if (gathered.length === 1) void context.tasks.run('storing checks', store());
      return { outcome: 'checked' };
    },
  };
}
