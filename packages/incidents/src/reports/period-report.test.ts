import { describe, expect, it } from 'vitest';
import { siteReport } from './period-report.ts';
import { lastWhole } from './schedule.ts';
import { resultOf, verdictOf } from './verdict.ts';
import { openPercent, reportMessage } from './words.ts';

const HOUR = 3_600_000;
const hours = (from, to) => ({ from: from * HOUR, to: to * HOUR });
const PERIOD = hours(0, 100);
const SITE = { name: 'example.com', intent: 'open', breaches: [] };

const logged = (action, hour, rest) => ({ action, at: hour * HOUR, detail: null, intent: null, ...rest });
const snoozed = (from, to) => logged('snoozed', from, { detail: new Date(to * HOUR).toISOString() });

/** Each turn is an action, its hour and perhaps its words. */
function incident(turns, { kind = 'site-blocked', severity = 'critical', endedAt = null } = {}) {
  return {
    id: String(turns),
    kind,
    endedAt: endedAt && endedAt * HOUR,
    turns: turns.map(([action, hour, detail = null]) => ({ action, at: hour * HOUR, severity, detail })),
  };
}
const lasting = (from, to, options) =>
  incident(
    [
      ['opened', from],
      ['resolved', to],
    ],
    { endedAt: to, ...options },
  );

function reportOf(record) {
  const lists = { gaps: [], log: [], answers: [], incidents: [], changes: [], findings: [] };
  return siteReport({ site: SITE, watched: hours(-50, 500), changeCount: 0, ...lists, ...record }, PERIOD);
}

function textOf(report) {
  const { lead, entries } = reportMessage({ subject: 'Client', path: '/' }, PERIOD, [report]);
  return `${lead} ${entries[0].effect}`;
}

it('counts overlapping criticals once, and a warning not at all', () => {
  const report = reportOf({
    incidents: [
      lasting(10, 30),
      lasting(20, 25, { kind: 'unreachable' }),
      lasting(40, 60, { severity: 'warning' }),
      incident([['opened', 95]]),
    ],
  });
  expect(report).toMatchObject({ openShare: 0.75, incidentCount: 4, ongoingCriticals: 1 });
  expect(report.incidents.map(({ seconds, ongoing }) => [seconds / 3600, ongoing])).toEqual([
    [20, false],
    [5, false],
    [20, false],
    [5, true],
  ]);
});

describe('time that was not seen', () => {
  it.each([
    ['a pause', { log: [logged('paused', 60), logged('resumed', 80)] }],
    ['a stop of the monitor', { gaps: [hours(60, 80)] }],
    [
      'a bot challenge',
      {
        answers: [
          { at: 60 * HOUR, hidden: true },
          { at: 80 * HOUR, hidden: false },
        ],
      },
    ],
  ])('is neither open nor down: %s', (_, unseen) => {
    const report = reportOf({ watched: hours(50, 90), incidents: [lasting(55, 85)], ...unseen });
    expect(report).toMatchObject({ watchedSeconds: 20 * 3600, openShare: 0.5 });
    expect(textOf(report)).toContain('Not counted: 3 days 8 hours not checked');
  });

  it('gives no percentage, and no clean record, if that is all of it', () => {
    const report = reportOf({ watched: hours(200, 300) });
    expect(report).toMatchObject({ watchedSeconds: 0, openShare: null });
    expect(textOf(report)).toMatch(/^We could not check example.com in this period/);
  });
});

describe('what was meant', () => {
  it('is left out before a launch, and after the site is closed again', () => {
    const launch = { log: [logged('edited', 50, { intent: 'open' })] };
    const incidents = [lasting(49, 51, { kind: 'exposed' }), lasting(60, 65)];
    expect(reportOf({ ...launch, incidents })).toMatchObject({
      openShare: 0.9,
      meantSeconds: { closed: 50 * 3600 },
    });
    const closedLater = {
      site: { ...SITE, intent: 'closed' },
      log: [logged('edited', 200, { intent: 'closed' })],
    };
    expect(reportOf({ ...closedLater, incidents: [lasting(60, 70)] }).openShare).toBe(0.9);
    expect(textOf(reportOf({ log: [logged('edited', 200, { intent: 'open' })] }))).toContain(
      'Out of search on purpose',
    );
  });

  it('is left out during a snooze, but not before it or after it', () => {
    const maintenance = reportOf({ log: [snoozed(10, 40)], incidents: [lasting(20, 30)] });
    expect(maintenance).toMatchObject({ openShare: 1, incidentCount: 0, incidents: [{ meant: 'snoozed' }] });
    expect(textOf(maintenance)).toContain('Not counted: 10 hours with alerts paused');
    const overrun = reportOf({
      log: [snoozed(10, 90), logged('unsnoozed', 30)],
      incidents: [lasting(5, 45)],
    });
    expect(overrun).toMatchObject({
      openShare: 0.75,
      incidentCount: 1,
      meantSeconds: { snoozed: 20 * 3600 },
    });
  });

  it('is left out from the opening of an accepted block, which excuses no other incident', () => {
    const accepted = incident(
      [
        ['opened', 10],
        ['accepted', 20],
      ],
      { endedAt: 40 },
    );
    expect(reportOf({ incidents: [accepted] })).toMatchObject({
      openShare: 1,
      incidentCount: 0,
      meantSeconds: { accepted: 30 * 3600 },
      incidents: [{ meant: 'accepted', ongoing: false }],
    });
    const outage = lasting(20, 30, { kind: 'unreachable' });
    expect(reportOf({ incidents: [accepted, outage] }).openShare).toBe(70 / 80);
  });

  it('leaves a site open that has accepted a block of some of its URLs', () => {
    const accepted = incident(
      [
        ['opened', -20],
        ['accepted', -10],
      ],
      { kind: 'urls-blocked' },
    );
    expect(reportOf({ incidents: [accepted] })).toMatchObject({
      openShare: 1,
      countedSeconds: 100 * 3600,
      incidents: [],
    });
  });

  it('counts again once an acceptance is taken back', () => {
    const reopened = incident([
      ['opened', 10],
      ['accepted', 20],
      ['reopened', 40],
      ['resolved', 50],
    ]);
    expect(reportOf({ incidents: [reopened] })).toMatchObject({ openShare: 0.75, incidentCount: 1 });
  });
});

it('words an incident as it stood in the period', () => {
  const turns = [
    ['opened', -30, '40 URLs are blocked'],
    ['eased', -20, '30 URLs are blocked'],
    ['worsened', 10, '5 more are blocked'],
    ['eased', 20, '2 URLs are blocked'],
  ];
  expect(reportOf({ incidents: [incident(turns)] }).incidents[0].effect).toBe(
    '30 URLs are blocked. Later: 5 more are blocked',
  );
});

it.each([
  ['that has just opened', { incidents: [incident([['opened', 100 - 1 / HOUR]])] }],
  ['that is snoozed', { log: [snoozed(90, 110)], incidents: [incident([['opened', 95]])] }],
  ['that opened as the monitor stopped', { watched: hours(0, 95), incidents: [incident([['opened', 95]])] }],
])('never says 100%% beside a running critical %s', (_, record) => {
  const text = textOf(reportOf(record));
  expect(text).not.toContain('100%');
  expect(text).toContain('a serious problem that was not fixed');
});

it('rounds no outage away', () =>
  expect([1 - 1e-14, 1, 0.57].map((openShare) => openPercent({ openShare, ongoingCriticals: 0 }))).toEqual([
    '99.9%',
    '100%',
    '57%',
  ]));

it.each([
  ['week', '2026-03-08T23:59Z', '2026-02-23', '2026-03-02', '2026-03-09'],
  ['week', '2026-03-09T00:00Z', '2026-03-02', '2026-03-09', '2026-03-16'],
  ['month', '2026-01-31T12:00Z', '2025-12-01', '2026-01-01', '2026-02-01'],
])('the last whole %s at %s starts on %s', (every, now, ...days) => {
  expect(Object.values(lastWhole(every, new Date(now)))).toEqual(days.map(Date.parse));
});

it('counts an outage that outlasts a maintenance window only from its end, and says how much was planned', () => {
  const report = reportOf({
    log: [logged('maintenance', 12, { detail: new Date(10 * HOUR).toISOString() })],
    window: hours(97, 105),
    incidents: [lasting(10, 17), incident([['opened', 98]])],
  });
  expect(report).toMatchObject({
    openShare: 91 / 96,
    incidentCount: 1,
    meantSeconds: { maintenance: 4 * 3600, snoozed: 0 },
    incidents: [{ meant: null, maintenanceSeconds: 2 * 3600 }, { meant: 'maintenance' }],
  });
  expect(textOf(report)).toContain('stay away from the whole site, for 5 hours.');
  expect(textOf(report)).toContain('Not counted: 4 hours of planned maintenance');
});

it('names in its mail the blocked AI crawlers that obey and those that do not, if there are logs', () => {
  const aiCrawlers = [
    { crawler: 'GPTBot', behaviour: 'obeying', verified: 3 },
    { crawler: 'ClaudeBot', behaviour: 'allowed', verified: 3 },
    { crawler: 'CCBot', behaviour: 'undecided', verified: 3 },
    { crawler: 'Bytespider', behaviour: 'still-fetching', verified: 0 },
  ];
  expect(textOf(reportOf({ aiCrawlers }))).toMatch(
    /of the time\. Blocked and still fetching: Bytespider \(not verified\)\. Blocked and obeying: GPTBot$/,
  );
  expect(textOf(reportOf({}))).toMatch(/No problem. Open to search 100% of the time$/);
});

describe('the verdict', () => {
  const finding = (severity, urls) => ({ findings: [{ severity, urls }] });
  const warning = { severity: 'warning' };
  const accepted = (hour, options) =>
    incident(
      [
        ['opened', hour],
        ['accepted', hour + 1],
      ],
      options,
    );
  const CASES = [
    ['serious', { incidents: [incident([['opened', 95]])] }],
    ['serious', { log: [snoozed(90, 110)], incidents: [incident([['opened', 95]])] }],
    [
      'serious',
      { site: { ...SITE, intent: 'closed' }, incidents: [incident([['opened', 5]], { kind: 'exposed' })] },
    ],
    ['serious-today', finding('critical', 0)],
    ['was-serious', { incidents: [lasting(10, 10.001)] }],
    ['unseen', { watched: null }],
    ['unseen', { answers: [{ at: -HOUR, hidden: true }] }],
    ['unseen', { log: [logged('paused', -1)] }],
    ['lesser', { incidents: [incident([['opened', 95]], warning)] }],
    ['lesser-today', finding('warning', 40)],
    ['lesser-today', { site: { ...SITE, breaches: ['GPTBot'] } }],
    ['was-lesser', { incidents: [lasting(10, 20, warning)] }],
    ['partly-seen', { watched: hours(90, 500) }],
    ['partly-seen', { gaps: [hours(10, 12)] }],
    ['partly-seen', { incidents: [accepted(-9, { kind: 'blind', ...warning })] }],
    ['closed', { site: { ...SITE, intent: 'closed' } }],
    ['closed', { incidents: [accepted(-9)] }],
    ['planned', { log: [snoozed(5, 25)], incidents: [lasting(10, 20)] }],
    ['planned', { incidents: [accepted(-9, { kind: 'noindex' })] }],
    ['improvable', finding('warning', 0)],
    ['fine', { gaps: [hours(10, 10.1)] }],
  ];

  it.each(CASES)('is %s in case %#', (result, record) => {
    const report = reportOf(record);
    expect(resultOf(report)).toBe(result);
    expect(verdictOf([reportOf({}), report]).tone === 'good').toBe(result === 'fine');
  });

  it('leads with the worst sites, and accounts for all', () => {
    const sites = (names, record) =>
      [...names].map((name) => reportOf({ ...record, site: { ...SITE, name } }));
    const hurt = sites('ab', { incidents: [incident([['opened', 95]])] });
    expect(verdictOf([...sites('defg'), ...sites('c', { watched: null }), ...hurt])).toEqual({
      tone: 'critical',
      headline: '2 of 7 sites had a serious problem that was not fixed by the end of the period.',
      others: [
        'We could not check c in this period.',
        '4 sites stayed open to search engines, with no problem.',
      ],
    });
    expect(verdictOf([hurt[0]]).others).toEqual([
      'Search engines were told to stay away from the whole site.',
    ]);
    expect(verdictOf(sites('abc')).headline).toBe(
      'All 3 sites stayed open to search engines, with no problem.',
    );
  });

  it('is no all-clear for no sites', () => expect(verdictOf([]).tone).toBe('warning'));
});

it('excuses downtime in a window that outlasts the period, but not the exposure of a private site', () => {
  const window = hours(90, 110);
  expect(resultOf(reportOf({ window, incidents: [incident([['opened', 95]])] }))).toBe('planned');
  const exposed = { site: { ...SITE, intent: 'closed' }, incidents: [lasting(92, 94, { kind: 'exposed' })] };
  expect(resultOf(reportOf({ window, ...exposed }))).toBe('was-serious');
});
