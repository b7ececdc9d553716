/** A server cannot put off the watch for longer than this. */
const LONGEST_RETRY_AFTER_SECONDS = 3600;
const LONGEST_SLOT_MS = 5000;
const FEWEST_SLOTS = 10;

export interface Pace {
  siteId: string;
  intervalSeconds: number;
  /** After check-now a whole interval passes. */
  manual: boolean;
  retryAfterSeconds: number | null;
  recheckAt: Date | null;
}

/**
 * Each site has its own offset in the interval, taken from its random id, so checks stay spread out. Offsets are
 * whole slots: the sites of one slot are claimed and stored together, which costs far less than one by one.
 */
function nextTurn({ siteId, intervalSeconds }: Pace, now: number): number {
  const interval = intervalSeconds * 1000;
  const slot = Math.min(LONGEST_SLOT_MS, interval / FEWEST_SLOTS);
  const phase = Math.floor((Number.parseInt(siteId.slice(0, 8), 16) % interval) / slot) * slot;
  return now + interval - ((now - phase) % interval);
}

export function nextCheckAt(pace: Pace, now: Date): Date {
  const time = now.getTime();
  const usual = pace.manual ? time + pace.intervalSeconds * 1000 : nextTurn(pace, time);
  const wanted = pace.recheckAt?.getTime() ?? usual;
  const allowed = time + Math.min(pace.retryAfterSeconds ?? 0, LONGEST_RETRY_AFTER_SECONDS) * 1000;
  return new Date(Math.max(wanted, allowed));
}
