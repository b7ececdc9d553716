// Plays random timelines through the real decisions, and holds what one reader gets against the four promises.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DOWN, watching } from './timeline.fixture.ts';

const section = (name, count) => Array.from({ length: count }, (_, n) => `/${name}/${n}`);
const SITEMAP = [
  ...section('news', 40),
  ...section('products', 10),
  ...section('blog', 10),
  ...section('help', 40),
];

/** All that can be wrong with the site, and the words that tell a reader of it. */
const HARMS = {
  all: {
    kind: 'site-blocked',
    critical: true,
    rule: '/',
    words: 'Googlebot and Bingbot are blocked from all',
  },
  news: { kind: 'urls-blocked', critical: true, rule: '/news/', urls: 40, words: '/news/' },
  products: { kind: 'urls-blocked', rule: '/products/', urls: 10, words: '/products/' },
  post: { kind: 'urls-blocked', rule: '/blog/7', urls: 1, words: '/blog/' },
  baidu: { kind: 'site-blocked', crawler: 'Baiduspider', words: 'Baiduspider' },
  yandex: { kind: 'site-blocked', crawler: 'YandexBot', words: 'YandexBot' },
};

/** Odd editions have the same rules in another order and spelling, on other lines. */
function fileWith(present, edition) {
  const harms = [...present].sort().map((name) => HARMS[name]);
  const odd = edition % 2 === 1;
  const rules = ['/basket/', ...harms.flatMap(({ rule }) => rule ?? [])].map(
    (rule) => `Disallow: ${rule}${odd ? '*' : ''}`,
  );
  const groups = harms.flatMap(({ crawler }) => (crawler ? `\nUser-agent: ${crawler}\nDisallow: /` : []));
  return [
    ...(odd ? ['# edited'] : []),
    'User-agent: *',
    ...(odd ? rules.reverse() : rules),
    ...groups,
    '',
  ].join('\n');
}

const kind = fc.constantFrom('site-blocked', 'urls-blocked', 'unreachable');
const step = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({ flip: fc.subarray(Object.keys(HARMS), { minLength: 1, maxLength: 2 }) }),
  },
  { weight: 2, arbitrary: fc.constantFrom({ respell: true }, { outage: true }, { mended: true }) },
  { weight: 2, arbitrary: fc.record({ accept: kind }) },
  { weight: 1, arbitrary: fc.record({ acknowledge: kind }) },
  { weight: 1, arbitrary: fc.record({ snooze: fc.constantFrom(0, 3, 12) }) },
  { weight: 2, arbitrary: fc.record({ server: fc.constantFrom('up', 'down', 'refusing') }) },
);

const HOUR = 3600;

/** The model is `present` and `accepted`. Steps are two hours apart, so that none is taken for flapping. */
function play(steps, afterCheck) {
  const site = watching(fileWith([], 0), {}, { sitemapPaths: SITEMAP });
  const [present, accepted] = [new Set(), new Set()];
  let edition = 0;
  const visible = () => [...present].filter((name) => !present.has('all') || name === 'all');
  const world = {
    site,
    present,
    accepted,
    unaccepted: () => visible().filter((name) => !accepted.has(name)),
  };

  for (const step of [...steps, { snooze: 0, server: 'up' }, {}]) {
    if (step.server) site.channel.server = step.server;
    if (step.server === 'up')
      for (const each of site.channel.deliveries.filter(({ state }) => state === 'failed'))
        site.channel.retry(each);
    if (step.snooze !== undefined && (step.snooze > 0 || site.situation.site.snoozedUntil))
      site.snooze(step.snooze * HOUR);
    if (site.incident(step.acknowledge)) site.acknowledge(step.acknowledge);
    if (site.incident(step.accept)) {
      const closed = step.accept === 'site-blocked' && present.has('all');
      for (const name in HARMS)
        if (closed || (present.has(name) && HARMS[name].kind === step.accept)) accepted.add(name);
      site.accept(step.accept);
    }
    site.wait(2 * HOUR);

    for (const name of step.flip ?? []) if (!present.delete(name)) present.add(name);
    if (step.respell) edition++;
    const file = fileWith(present, edition);
    const mailsBefore = site.channel.mails.length;
    if (step.mended) site.channel.server = 'up';
    const news = site.check(step.outage ? DOWN : file);
    // An accepted harm that goes is forgotten, though a repair may bring it back while an incident is open.
    if (!step.outage && !present.has('all') && site.open().length === 0)
      for (const name of accepted) if (!present.has(name)) accepted.delete(name);
    afterCheck({ ...world, step, file, news, mailsBefore });
  }
  return world;
}

/** By incident, the alerts that the reader has had no recovery for. */
function outstanding({ channel }) {
  const alerts = new Map();
  for (const entry of channel.mails.flatMap(({ entries }) => entries))
    if (entry.event === 'resolved') alerts.delete(entry.incidentId);
    else alerts.set(entry.incidentId, [...(alerts.get(entry.incidentId) ?? []), entry]);
  return alerts;
}

const textOf = ({ effect, cause, impact, note }) => [effect, cause, impact, note].join(' ');

const promises = [];
const outcomes = new Map();

/** The promises that a timeline breaks, each with its first error. Playing is slow, so all share one play. */
function brokenBy(steps) {
  const key = JSON.stringify(steps);
  if (outcomes.has(key)) return outcomes.get(key);
  const broken = new Map();
  const check = (moment) => (world) => {
    for (const each of promises)
      try {
        if (!broken.has(each)) each[moment]?.(world);
      } catch (error) {
        broken.set(each, error);
      }
  };
  check('atEnd')(play(steps, check('afterCheck')));
  outcomes.set(key, broken);
  return broken;
}

function promise(name, checks) {
  promises.push(checks);
  it(name, () => {
    const property = fc.property(fc.array(step, { maxLength: 14, size: 'max' }), (steps) => {
      const error = brokenBy(steps).get(checks);
      if (error) throw error;
    });
    fc.assert(property, { seed: 9, numRuns: 100 });
  });
}

promise('tells news: the reader ends up with an alert for every harm that nobody accepted', {
  atEnd({ site, unaccepted }) {
    const heard = [...outstanding(site).values()].flat().map(textOf).join('\n');
    for (const name of unaccepted()) expect(heard).toContain(HARMS[name].words);
  },
});

promise('tells no old news: only a change of the harms raises an alert', {
  afterCheck({ step, news }) {
    if (!step.flip) expect(news.filter((item) => !item.includes('unreachable'))).toEqual([]);
  },
});

promise(
  'gives every critical its all-clear, with how long it lasted, and none without an alert unless it says so',
  {
    atEnd({ site, present }) {
      for (const [id, alerts] of outstanding(site)) {
        const { state, kind } = site.situation.incidents.find((incident) => incident.id === id);
        const isCritical = [...present].some(
          (name) => HARMS[name].critical && (HARMS[name].kind === kind || name === 'all'),
        );
        if (state !== 'accepted' && alerts.some(({ tone }) => tone === 'critical'))
          expect([id, isCritical]).toEqual([id, true]);
        expect(state).not.toBe('resolved');
      }
      const alerted = new Set();
      for (const entry of site.channel.mails.flatMap(({ entries }) => entries))
        if (entry.event !== 'resolved') alerted.add(entry.incidentId);
        else
          expect([alerted.delete(entry.incidentId) || 'missed' in entry, entry.cause]).toEqual([
            true,
            expect.stringContaining('It lasted'),
          ]);
    },
  },
);

promise('says what is true when it is sent', {
  afterCheck({ site, mailsBefore }) {
    for (const { entries } of site.channel.mails.slice(mailsBefore)) {
      expect(new Set(entries.map(({ incidentId }) => incidentId)).size).toBe(entries.length);
      for (const { incidentId, event, severity } of entries)
        expect(site.situation.incidents.find(({ id }) => id === incidentId)).toMatchObject({
          severity,
          endedAt: event === 'resolved' ? expect.any(Date) : null,
        });
    }
  },
});

promise('never lets "Resolved" stand alone while a harm is left', {
  afterCheck({ site, news, unaccepted }) {
    const mail = site.channel.mails.at(-1);
    const isOfThisCheck = mail?.entries.some(
      ({ event, at }) => event === 'resolved' && at === site.now.toISOString(),
    );
    if (news.length > 0 && isOfThisCheck && unaccepted().length > 0)
      expect(mail.subject).toMatch(/Critical|Warning|still open/);
  },
});

promise(
  'shows the live site: every harm has an open incident, with the lines and counts of the current file',
  {
    afterCheck({ site, step, file, present, accepted, unaccepted }) {
      if (step.outage) return;
      for (const name of unaccepted()) {
        const { kind, critical } = HARMS[name];
        expect(site.incident(kind)).toMatchObject(critical ? { severity: 'critical' } : {});
      }
      if (present.size === 0) expect(site.open()).toEqual([]);
      for (const { line, text } of site.open().flatMap((kind) => site.incident(kind).report.quote))
        expect(file.split('\n')[line - 1]).toBe(text);
      const blocked = unaccepted().reduce((sum, name) => sum + (HARMS[name].urls ?? 0), 0);
      if (accepted.size === 0 && blocked > 0)
        expect(site.incident('urls-blocked').report.urlCount).toBe(blocked);
    },
  },
);
