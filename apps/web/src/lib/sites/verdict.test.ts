import { expect, test } from 'vitest';
import { verdictOf } from './verdict.ts';

const SITE = {
  state: 'healthy',
  intent: 'open',
  primary: ['Googlebot'],
  latestVersion: 1,
  checkedAt: new Date(0),
};
const HEALTH = { latest: null, findings: [], accepted: [], watched: { topics: [], pending: false } };
const seen = (topic, status) => ({ watched: { topics: [{ topic, status, summary: 'Why.' }] } });
const OUTAGE = { latest: { id: 2, outcome: 'unreachable', status: 503, reason: null } };

const verdict = ({ site, health, open = [], isOffline = false }) =>
  verdictOf({ ...SITE, ...site }, open, { ...HEALTH, ...health }, isOffline);

test.each([
  [{}, 'Googlebot can crawl and index this site'],
  [{ health: { findings: [{ severity: 'notice' }], dismissed: 1 } }, 'All is well'],
  [{ health: seen('hosts', 'gap') }, 'All is well'],
  [{ health: seen('hosts', 'fault') }, 'All is well'],
  [{ site: { intent: 'closed' } }, 'kept out of search, as intended'],
  [{ site: { moveBegunAt: new Date(0) } }, 'has moved'],
])('%j is fine: %s', (state, words) => {
  expect(verdict(state)).toMatchObject({ tone: 'good', headline: expect.stringContaining(words) });
});

test.each([
  [{ site: { paused: true } }, 'paused'],
  [{ site: { stale: true } }, 'overdue'],
  [{ isOffline: true }, 'cannot be reached'],
  [{ site: { latestVersion: null } }, 'Checking'],
  [{ site: { state: 'critical' } }, 'Checking'],
  [{ site: { maintenanceUntil: new Date(0) }, health: OUTAGE }, 'announced maintenance'],
  [{ site: { maintenanceUntil: new Date(0), checkedAt: new Date(301_000) } }, 'still answers 503'],
  [{ health: OUTAGE }, 'server error (HTTP 503)'],
  [{ health: { latest: { id: 2, outcome: 'file' } } }, 'changed between two fetches'],
  [{ health: { findings: [{ severity: 'warning' }, { severity: 'notice' }] } }, '1 problem'],
  [{ health: { accepted: [{}] } }, 'accepted'],
  [{ health: { hasDismissedProblem: true } }, 'dismissed'],
  [{ health: { watched: { topics: [], pending: true } } }, 'being checked'],
  [{ health: seen('pages', 'gap') }, 'not everything could be checked'],
  [{ health: seen('sections', 'fault') }, 'not all is well'],
])('%j is not called fine: %s', (state, words) => {
  const { tone, headline } = verdict(state);
  expect(headline).toContain(words);
  expect(tone).not.toBe('good');
});

test('an open incident speaks for itself, unless it may be out of date', () => {
  expect(verdict({ open: [{ kind: 'unreachable' }], health: OUTAGE })).toBeNull();
  expect(verdict({ open: [{ kind: 'noindex' }], health: OUTAGE }).headline).toContain('503');
  expect(verdict({ open: [{ kind: 'noindex' }], site: { paused: true } }).headline).toContain('paused');
});
