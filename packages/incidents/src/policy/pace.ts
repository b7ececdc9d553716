// How often a channel gets a message while news keeps coming.
import type { Tone } from '../message.ts';

/** Each pause is so many grouping windows, so that a shorter window makes all of them shorter. */
const PAUSES = {
  busy: { windows: 6, longestMs: 60_000 },
  repairs: { windows: 30, longestMs: 300_000 },
};

interface Pacing {
  /** The channel's latest messages of the same type, oldest first. */
  sent: { at: Date; tone: Tone }[];
  /** The message has only recoveries, and others of the incidents that began with them are still open. */
  awaitsRepairs: boolean;
  groupSeconds: number;
}

/**
 * Until when a message waits, taking in all that comes meanwhile; null if it goes now. Two may follow each other
 * closely, as a block and its repair do. After that each waits a minute. Of many repairs, the first and the last
 * are told at once, and those between them every five minutes.
 */
export function heldUntil({ sent, awaitsRepairs, groupSeconds }: Pacing, now: Date): Date | null {
  const pauseFor = ({ windows, longestMs }: typeof PAUSES.busy): number =>
    Math.min(windows * groupSeconds * 1000, longestMs);
  // A time that is ahead is from before the clock was set back.
  const [last, earlier] = sent.filter(({ at }) => at <= now).reverse();
  if (!last) return null;
  const busy = pauseFor(PAUSES.busy);
  const pause =
    awaitsRepairs && last.tone === 'resolved'
      ? pauseFor(PAUSES.repairs)
      : earlier && +now - +earlier.at < 2 * busy
        ? busy
        : 0;
  return +last.at + pause > +now ? new Date(+last.at + pause) : null;
}
