import { expect, test } from 'vitest';
import { tracksOf } from './tracks.ts';

const day = (number) => new Date(number * 86_400_000);

test('a block that the first check found gone is drawn only up to its last capture', () => {
  const stretches = [
    { from: day(0), state: 'closed', version: -1 },
    { from: day(80), state: 'open', version: 1 },
  ];
  const timeline = {
    ...{ from: day(0), to: day(100), watchedFrom: day(80), lastCapturedAt: day(10) },
    ...{ lanes: [{ crawlers: ['Googlebot'], primary: true, stretches }], answers: [], incidents: [] },
    windows: [],
  };
  expect(tracksOf(timeline, { id: 'a', intent: 'open' })[0].bars).toMatchObject([
    { left: 0, width: 10, title: expect.stringContaining('to at least') },
    { left: 80, width: 20 },
  ]);
});

test('crawlers that ignore `*` get a row only once a rule has named them', () => {
  const lane = (crawlers, ...states) => ({
    crawlers,
    primary: false,
    stretches: states.map((state, place) => ({ from: day(place), state, version: place + 1 })),
  });
  const lanes = [
    lane(['YandexMobileBot', 'YandexDirect'], 'open'),
    lane(['AdsBot-Google'], 'open', 'closed'),
    lane(['GPTBot'], 'partial', 'closed'),
  ];
  const timeline = { from: day(0), to: day(2), lanes, answers: [], incidents: [], windows: [] };
  const tracks = tracksOf(timeline, { id: 'a', intent: 'open' });
  expect(tracks.map(({ label, bars }) => [label, ...bars.map(({ words }) => words)])).toEqual([
    ['AdsBot-Google', 'Open', 'Closed'],
    ['GPTBot', 'Open, except some paths', 'Closed'],
  ]);
});
