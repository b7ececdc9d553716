// Why some moves cannot be. It needs no database, so that a list can be checked by itself.
import { areTwins, groupBy } from '@robotswatch/robots';

export interface Mover {
  origin: string;
  twin?: string | null;
  movedTo?: string | null;
}

/** As many redirects as Google's crawlers follow. */
const LONGEST_CHAIN = 10;

const domainOf = (origin: string): string => new URL(origin).hostname.replace(/^www\./, '');
const twins = (a: string, b: string): boolean => areTwins(new URL(a), new URL(b));

/** Whether a move takes the URLs of an origin along. One to another domain takes its www and https forms too. */
function takesAlong({ origin, twin, movedTo }: Mover, other: string): boolean {
  if (other === origin) return true;
  return twins(origin, movedTo!) ? other === twin && twin !== movedTo : twins(origin, other);
}

export function ownMoveProblem({ origin, twin, movedTo }: Mover): string | null {
  if (movedTo !== origin) return null;
  const instead = twin
    ? `It redirects to ${twin} today. To reverse that, import ${twin} as a site whose moved_to is ${origin}.`
    : 'Give the new address. For a move to https or www, write that in.';
  return `${origin} cannot move to itself. ${instead}`;
}

/** The first reason against some `wanted` moves. Each takes the place of what is `stored` for its origin. */
export function movesProblem(wanted: Mover[], stored: Mover[] = []): string | null {
  const all = new Map([...stored, ...wanted].map((move) => [move.origin, move]));
  const byDomain = groupBy(
    [...all.values()].filter(({ movedTo }) => movedTo),
    ({ origin }) => domainOf(origin),
  );

  function problemAfter(chain: Mover[]): string | null {
    const to = chain.at(-1)!.movedTo!;
    for (const next of byDomain.get(domainOf(to))?.filter((move) => takesAlong(move, to)) ?? []) {
      if (next === chain[0]) {
        const steps = chain.map(({ origin, movedTo }) => `${origin} to ${movedTo}`).join(', and ');
        const hasTwin = chain.some(({ movedTo }) => !chain.some(({ origin }) => origin === movedTo));
        const same = hasTwin ? " A site's www and https addresses move with it." : '';
        return `These moves would go in a circle: ${steps}.${same} Clear one of them first.`;
      }
      if (chain.includes(next)) continue;
      if (chain.length === LONGEST_CHAIN)
        return `${chain[0]!.origin} would move more than ${LONGEST_CHAIN} times in a row, and crawlers follow no more redirects than that.`;
      const problem = problemAfter([...chain, next]);
      if (problem) return problem;
    }
    return null;
  }

  for (const move of wanted.filter(({ movedTo }) => movedTo)) {
    const problem = ownMoveProblem(move) ?? problemAfter([move]);
    if (problem) return problem;
  }
  return null;
}
