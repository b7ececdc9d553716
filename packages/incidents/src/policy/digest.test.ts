import { expect, it } from 'vitest';
import { digest } from './digest.ts';

const at = (hours) => new Date(Date.UTC(2026, 2, 2, hours));
const channel = { tags: [], leastSeverity: 'notice', state: 'active', digestFrom: at(0), digestOwed: {} };

function change(name, version, weight, snoozedUntil = null) {
  const site = { id: name, name, origin: `https://${name}`, tags: [], snoozedUntil };
  return {
    site,
    version,
    weight,
    seenAt: at(1),
    severity: 'notice',
    summary: `Change ${version} of ${name}.`,
  };
}
const effects = ({ message }) => message.entries.map(({ effect }) => effect);

it('says nothing of a day without changes', () => {
  expect(digest(channel, [], at(25))).toMatchObject({ reason: 'nothing-to-say', message: null });
});

it('has each change of a site, the most harmful first', () => {
  const changes = [change('a', 2, 5), change('z', 2, 10), change('z', 3, 120), change('z', 4, 1)];
  expect(effects(digest(channel, changes, at(25)))).toEqual([
    'Change 3 of z',
    'Change 2 of z',
    'Change 2 of a',
    'Change 4 of z',
  ]);
});

it('does not let one busy site crowd out another', () => {
  const busy = Array.from({ length: 150 }, (_, n) => change('busy', n, 50));
  const decided = digest(channel, [...busy, change('calm', 2, 1)], at(25));
  expect([effects(decided).at(-1), decided.message.more]).toEqual(['Change 2 of calm', 51]);
});

it("keeps a snoozed site's changes for the first digest after the snooze, and tells them once", () => {
  const changes = [change('a', 2, 5, at(60))];
  let state = channel;
  const told = [25, 49, 73, 97].map((hour) => {
    const { message, edit } = digest(state, changes, at(hour));
    state = { ...state, ...edit };
    return message?.entries.length ?? 0;
  });
  expect(told).toEqual([0, 0, 1, 0]);
});

it('gives each line its own severity, and says if that file has been replaced', () => {
  const block = { ...change('a', 2, 3000), severity: 'critical' };
  const repair = change('a', 3, 1);
  for (const { site } of [block, repair]) site.currentVersion = 3;
  expect(digest(channel, [block, repair], at(25)).message.entries).toMatchObject([
    { tone: 'critical', note: 'the file has changed again since' },
    { tone: 'notice', note: null },
  ]);
});
