import { createFairQueue } from '@robotswatch/db';
import type { Lease } from '@robotswatch/db/worker';

/** A check that has run this long is waiting for its site or its turn, and not using our processor. */
const YOUNG_MS = 1000;
const MOST_YOUNG = 200;
/**
 * Checks that begin in one turn of the event loop have their handshakes in one turn too. A page of the dashboard
 * needs a turn for each query, so long turns would hold it for seconds.
 */
const STARTS_PER_TURN = 8;
/** Of all the checks under way, one workspace may have this share. */
const WORKSPACE_SHARE = 3 / 4;
/** A first check costs as much as fifty others. */
export const MOST_FIRST_CHECKS = 100;
/** A change to a site with more URLs is slow to judge. If many change, fetching them all at once only costs memory. */
const LARGE_SITE_URLS = 10_000;
const MOST_LARGE_CHECKS = 100;

const [FIRST, LARGE] = ['first ', 'large '];

/** Checks take turns by lane. A workspace has one for new sites and one for large ones, so neither delays the rest. */
export const laneOf = ({
  workspaceId,
  answerKey,
  urls,
}: Pick<Lease, 'workspaceId' | 'answerKey' | 'urls'>): string =>
  (answerKey === null ? FIRST : urls > LARGE_SITE_URLS ? LARGE : '') + workspaceId;

export interface Admission {
  /** Runs a check when its turn comes. */
  run(lane: string, check: () => Promise<void>): Promise<void>;
  /** The workspaces that have more checks than they have room for, of new sites or of the others. */
  fullWorkspaces(first: boolean): string[];
}

/**
 * Lets checks begin as fast as earlier ones finish. A backlog then drains without a stampede, in which sites
 * would time out through our own load, while sites that hang take up only the larger, overall limit.
 */
export function createAdmission(mostAtOnce: number): Admission {
  const share = Math.ceil(mostAtOnce * WORKSPACE_SHARE);
  // Large sites are claimed together with the others, so more of them may wait here than may run.
  const roomOf = (lane: string): number =>
    Math.min(share, lane.startsWith(FIRST) ? MOST_FIRST_CHECKS : Infinity);
  const slotsOf = (lane: string): number =>
    Math.min(roomOf(lane), lane.startsWith(LARGE) ? MOST_LARGE_CHECKS : Infinity);
  const underWay = createFairQueue(mostAtOnce, slotsOf);
  const young = createFairQueue(MOST_YOUNG);
  const starting = createFairQueue(STARTS_PER_TURN);

  return {
    run: (lane, check) =>
      underWay.run(lane, async () => {
        let checking!: Promise<void>;
        await young.run(lane, async () => {
          await starting.run(lane, () => new Promise((nextTurn) => setImmediate(nextTurn)));
          await new Promise<void>((leave) => {
            const aging = setTimeout(leave, YOUNG_MS);
            checking = check().finally(() => (clearTimeout(aging), leave()));
          });
        });
        await checking;
      }),
    fullWorkspaces: (first) =>
      underWay
        .keys()
        .filter((lane) => lane.startsWith(FIRST) === first && underWay.size(lane) > roomOf(lane))
        .map((lane) => lane.split(' ').at(-1)!),
  };
}
