// The answer to "is it fine, and if not, what do I do?", wherever no open incident gives it.
import { OVERRUN_MS } from '@robotswatch/incidents';
import type { ShownIncident, ShownSite } from '@robotswatch/operations';
import { counted, listOf } from '@robotswatch/robots';
import type { PageData } from '../../routes/(app)/sites/[id]/$types';
import { answerWords } from '../files/answer-words.ts';
import { absolute } from '../ui/time.ts';
import type { Tone } from '../ui/tone.ts';

export type Health = PageData['health'];

interface Verdict {
  /** Only a site that was seen lately, with nothing wrong, is `good`. */
  tone: Tone;
  headline: string;
  /** Text from the site is enclosed in backticks. */
  reason?: string;
  todo?: string;
  /** `path` follows the site's own address. */
  link?: { label: string; path: string };
}

/** Why nothing that is shown of the site can be relied on now. */
function unseen(site: ShownSite, isOffline: boolean): Verdict | null {
  const reason = site.checkedAt
    ? `What is shown is from its last check, on ${absolute(site.checkedAt, 'full')}.`
    : 'It has never been checked.';
  if (site.paused)
    return {
      tone: 'neutral',
      headline: 'This site is paused, so a block would go unnoticed',
      reason,
      todo: site.awaitsMove
        ? 'Nothing: it resumes when the move to it begins.'
        : 'Resume it to have it checked again.',
    };
  if (!isOffline && !site.stale) return null;
  return {
    tone: 'warning',
    headline: `It is not known whether this site is fine: ${isOffline ? 'it cannot be reached' : 'its check is overdue'}`,
    reason,
    todo: isOffline
      ? 'Open the site in your browser. If it loads, check the network of the machine that runs robotswatch.'
      : "Check that robotswatch's worker is running.",
  };
}

/** The last fetch gave no rules, and no incident says so yet. */
function unread(site: ShownSite, { latest }: Health): Verdict | null {
  if (site.maintenanceUntil && Number(site.checkedAt) > Number(site.maintenanceUntil) + OVERRUN_MS)
    return {
      tone: 'warning',
      headline: 'The site still answers 503, past the maintenance that it announced',
      todo: 'Open the site in your browser, and turn off its maintenance mode.',
    };
  if (site.maintenanceUntil)
    return {
      tone: 'neutral',
      headline: `The site has announced maintenance until ${absolute(site.maintenanceUntil, 'full')}`,
      reason: 'It answers HTTP 503 with a Retry-After, which asks crawlers to come back later.',
      todo: 'Nothing, unless it overruns. After five more minutes it is critical.',
    };
  if (site.latestVersion === null)
    return { tone: 'neutral', headline: 'Checking this site…', reason: 'That usually takes a few seconds.' };
  if (!latest) return null;
  const words = answerWords(latest);
  // A login is how many a closed site is kept out of search.
  const isMeant = site.intent === 'closed' && latest.outcome === 'challenge';
  return {
    tone: isMeant ? 'neutral' : 'warning',
    headline: words?.headline ?? 'robots.txt changed between two fetches',
    reason: words?.meaning ?? 'The next check shows which file is live.',
    todo: isMeant
      ? "To have it watched behind its login, give the user name and password in the site's settings."
      : 'Open its /robots.txt in your browser. If that fails too, ask your host.',
    link: { label: 'See the response', path: `/versions/${latest.id}` },
  };
}

/** What sends no alert, and still keeps the site from being called fine. */
function reservation(
  site: ShownSite,
  { findings, accepted, watched, hasDismissedProblem }: Health,
): Verdict | null {
  const grave = findings.filter(({ severity }) => severity !== 'notice').length;
  if (grave > 0)
    return {
      tone: 'warning',
      headline: `This site has ${counted(grave, 'problem')} to look at`,
      todo: 'Fix what is listed below, or dismiss the finding if it is intended.',
    };
  const waived = [accepted.length > 0 && 'accepted', hasDismissedProblem && 'dismissed'].filter(Boolean);
  if (waived.length > 0)
    return { tone: 'neutral', headline: `No problem, other than what you have ${waived.join(' or ')}` };
  if (watched.pending)
    return { tone: 'neutral', headline: 'robots.txt is read, and the pages are being checked…' };
  // Many sites use another host whose robots.txt is closed or cannot be read, and can do nothing about it.
  const [worst] = [
    ...watched.topics.filter(({ status, topic }) => status === 'fault' && topic !== 'hosts'),
    ...watched.topics.filter(
      ({ status, topic }) => status === 'gap' && ['file', 'sitemaps', 'pages'].includes(topic),
    ),
  ];
  if (worst)
    return {
      tone: 'neutral',
      headline:
        worst.status === 'fault'
          ? 'No new problem, but not all is well'
          : 'No problem found, but not everything could be checked',
      reason: worst.summary,
      todo:
        worst.topic === 'sitemaps' && watched.listed === 0
          ? 'Name a working sitemap in robots.txt, or upload a list of your pages under Pages.'
          : undefined,
      link: { label: 'See what is watched', path: '#watched' },
    };
  // The site is read a moment before its incidents and findings.
  return site.state === 'healthy' ? null : { tone: 'neutral', headline: 'Checking this site…' };
}

function fine({ intent, primary, moveBegunAt }: ShownSite): Verdict {
  const meant =
    intent === 'closed'
      ? 'this site is kept out of search, as intended'
      : moveBegunAt
        ? 'this site has moved'
        : `${listOf(primary)} can crawl and index this site`;
  return {
    tone: 'good',
    headline: `All is well: ${meant}`,
    reason: 'No incident is open, and the audit has no warning.',
  };
}

/** Null if the open incidents say all that there is to say. */
export function verdictOf(
  site: ShownSite,
  open: ShownIncident[],
  health: Health,
  isOffline: boolean,
): Verdict | null {
  const isTold = open.some(({ kind }) => kind === 'unreachable' || kind === 'blind');
  const doubt = unseen(site, isOffline) ?? (isTold ? null : unread(site, health));
  return doubt ?? (open.length > 0 ? null : (reservation(site, health) ?? fine(site)));
}
