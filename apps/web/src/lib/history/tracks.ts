import type { RobotsFetch, ShownSite, Stretch, Timeline } from '@robotswatch/operations';
import { byImportance, listOf } from '@robotswatch/robots';
import { KINDS } from '@robotswatch/incidents';
import { accessWords, isUnaddressed } from '../files/access.ts';
import { absolute } from '../ui/time.ts';

/** `left` and `width` are percentages of the chart. */
interface Bar {
  left: number;
  width: number;
  /** A class of the chart's, and the words that stand for it. */
  look: string;
  words: string;
  title: string;
  href: string;
}

interface Track {
  label: string;
  /** Every crawler in it. */
  title?: string;
  strong: boolean;
  bars: Bar[];
}

const ANSWERS = { missing: 'No file served', unreachable: 'Unreachable', challenge: 'Could not be read' };

export function placeOf({ from, to }: Timeline, at: Date): number {
  const share = (at.getTime() - from.getTime()) / Math.max(1, to.getTime() - from.getTime());
  return Math.round(Math.min(1, Math.max(0, share)) * 10_000) / 100;
}

function bar(
  timeline: Timeline,
  from: Date,
  end: Date | null,
  rest: Pick<Bar, 'look' | 'words' | 'href'>,
): Bar[] {
  const { watchedFrom, lastCapturedAt } = timeline;
  // What the first check found changed had ended at some time since the last capture.
  const isUnseen = end && lastCapturedAt && from < end && +end === watchedFrom?.getTime();
  const to = isUnseen ? lastCapturedAt : end;
  if (to && to <= timeline.from) return [];
  const left = placeOf(timeline, from);
  const title = `${rest.words} from ${absolute(from, 'full')}${to ? ` to ${isUnseen ? 'at least ' : ''}${absolute(to, 'full')}` : ''}`;
  return [{ left, width: placeOf(timeline, to ?? timeline.to) - left, title, ...rest }];
}

/** The rows of the chart: crawlers, then any maintenance windows, answers that were not a file, and incidents. */
export function tracksOf(timeline: Timeline, site: ShownSite): Track[] {
  const barsOf = <State>(
    stretches: Stretch<State>[],
    look: (state: State) => [string, string] | null,
  ): Bar[] =>
    stretches.flatMap(({ from, state, version }, place) => {
      const found = look(state);
      const href = `/sites/${site.id}/versions/${version}`;
      return found
        ? bar(timeline, from, stretches[place + 1]?.from ?? null, { look: found[0], words: found[1], href })
        : [];
    });

  const lanes = timeline.lanes.filter(
    ({ crawlers, primary, stretches }) =>
      primary || !stretches.every(({ state }) => isUnaddressed(state, crawlers)),
  );
  const crawlers = lanes.map(({ crawlers, primary, stretches }, place): Track => {
    const rest = !primary && place === lanes.length - 1 && crawlers.length > 2;
    const alarming = primary && site.intent === 'open';
    return {
      label: rest ? `${crawlers.length} other crawlers` : listOf(byImportance(crawlers, []), 2),
      title: crawlers.join(', '),
      strong: primary,
      bars: barsOf(stretches, (state) => [
        alarming && state === 'closed' ? 'blocked' : state,
        accessWords(state),
      ]),
    };
  });
  const answers = barsOf(timeline.answers, (state) => (state === 'file' ? null : [state, ANSWERS[state]]));
  const incidents = timeline.incidents.flatMap(({ id, kind, severity, from, to }) =>
    bar(timeline, from, to, { look: severity, words: KINDS[kind].name, href: `/incidents/${id}` }),
  );
  const windows = timeline.windows.flatMap(({ from, to }) =>
    bar(timeline, from, to, { look: 'planned', words: 'Maintenance', href: `/sites/${site.id}/log` }),
  );
  const marks = [
    { label: 'Maintenance', strong: false, bars: windows },
    { label: 'Outages', strong: false, bars: answers },
    { label: 'Incidents', strong: false, bars: incidents },
  ];
  return [...crawlers, ...marks.filter(({ bars }) => bars.length > 0)];
}

/** A row for each primary crawler in the access logs, with its first fetch of each version. */
export function fetchTracksOf(timeline: Timeline, site: ShownSite, fetches: RobotsFetch[]): Track[] {
  const shown = fetches.filter(({ first }) => timeline.from <= first && first <= timeline.to).reverse();
  return site.primary.flatMap((name) => {
    const bars = shown
      .filter(({ crawler }) => crawler === name)
      .map(({ first, versions: [version] }) => ({
        ...{ left: placeOf(timeline, first), width: 0, look: 'fetch', words: '' },
        title: `Version ${version}, ${absolute(first, 'full')}`,
        href: `/sites/${site.id}/versions/${version}`,
      }));
    return bars.length > 0 ? { label: `${name} fetched`, strong: false, bars } : [];
  });
}
