import { expect, it } from 'vitest';
import { entryOf } from '../incident.ts';
import { launchMessage } from '../messages/launch.ts';
import { BLOCKED, watching } from '../timeline.fixture.ts';
import { dispatch, dispatchChanges } from './dispatch.ts';

const ALL = { tags: [] };
const at = (day) => new Date(Date.UTC(2030, 0, day));

function blockedAndRepaired() {
  const site = watching();
  site.check(BLOCKED);
  const [{ kind, severity, ...report }] = site.channel.mails[0].entries;
  const incident = { id: 'own', kind, severity, report, state: 'resolved', endedAt: at(11) };
  const entry = (id, event, day) => entryOf({ id, name: id, origin: id }, incident, event, at(day));
  const queued = [entry('www', 'opened', 10), entry('www', 'resolved', 11)].map((entry, id) => ({
    id,
    entry,
  }));
  const history = queued.map(({ id, entry }) => ({ id, event: entry.event, state: 'pending' }));
  const own = { id: 'www', name: 'www', tags: [], judgedOrigin: 'www', snoozedUntil: null, windowFrom: null };
  return { entry, item: { incident, site: own, queued, history, stillOpen: [] } };
}

it("tells of a block that came and went, unless its twin's recovery was of that time", () => {
  const { entry, item } = blockedAndRepaired();
  const after = (day) => ({
    ...item,
    lastOfTwins: { entry: entry('apex', 'resolved', day), incidentEnded: true },
  });
  expect([1, 11].map((day) => dispatch([after(day)], ALL, at(12)).reason)).toEqual(['send', 'withdraw']);
});

it('sends the recovery of an alert that was sent, whatever was said of the twin', () => {
  const { entry, item } = blockedAndRepaired();
  item.history[0].state = 'sent';
  const lastOfTwins = { entry: entry('apex', 'resolved', 11), incidentEnded: true };
  expect(dispatch([{ ...item, queued: item.queued.slice(1), lastOfTwins }], ALL, at(12)).reason).toBe('send');
});

it('does not say that a site has launched once it is critical', () => {
  const { entry } = blockedAndRepaired();
  const message = launchMessage([{ ...entry('www', 'resolved', 1), event: 'launched' }]);
  const when = (state) => dispatchChanges(message, ALL, new Map([['www', { tags: [], state }]])).reason;
  expect(['healthy', 'critical'].map(when)).toEqual(['send', 'withdraw']);
});
