import { periodWords } from '@robotswatch/incidents';
import type { SharedReport } from '@robotswatch/operations';

/** "the sites tagged shop, 2 – 8 March 2026" */
export function subjectOf({ covers, from, to, every }: SharedReport): string {
  const period =
    from && to ? periodWords({ from: from.getTime(), to: to.getTime() }) : `the last whole ${every}`;
  return `${covers}, ${period}`;
}

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

const CHANNEL_PROBLEMS: Record<NonNullable<SharedReport['channelProblem']>, (name: string) => string> = {
  off: (name) => `Not sent, because the channel ${name} is off.`,
  unsubscribed: (name) => `Not sent, because ${name} has unsubscribed.`,
  gone: (name) => `Not sent, because the address of ${name} no longer exists.`,
  removed: (name) => `Not sent, because the channel ${name} was removed.`,
  failing: (name) => `Messages to ${name} are failing, so it may not arrive.`,
  'no-mail-server': (name) => `Not sent to ${name}, because no SMTP server is set.`,
};

/** Whether it goes out and when, or else why not. Empty for a link that is in order. */
export function sendingWords({
  empty,
  tag,
  channelName,
  channelProblem,
  every,
  dueAt,
}: SharedReport): string {
  const problems = [
    empty &&
      `No site has the tag ${tag}, so its link shows nothing${channelName ? ' and it is not sent' : ''}.`,
    channelProblem && CHANNEL_PROBLEMS[channelProblem](channelName!),
  ].filter(Boolean);
  if (problems.length > 0 || !dueAt) return problems.join(' ');
  return `Sent to ${channelName} every ${every}, next on ${DAY.format(dueAt)} (UTC).`;
}
