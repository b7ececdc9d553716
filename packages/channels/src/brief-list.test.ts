import { expect, it } from 'vitest';
import { briefList } from './brief-list.ts';
import { entryFor } from './messages.fixture.ts';

const summary = (entries) =>
  briefList({ entries }).map(
    ({ title, cluster }) => title ?? [cluster.effect, ...cluster.entries.map(({ site }) => site.name)],
  );

it('says a shared effect once, and leaves a lone one as it is', () => {
  const down = (name) => entryFor(name, { effect: `${name} does not answer` });
  expect(summary([entryFor('a.test'), down('b.test'), entryFor('c.test')])).toEqual([
    ['Googlebot and Bingbot are blocked from all of each site below', 'a.test', 'c.test'],
    ['b.test does not answer', 'b.test'],
  ]);
  expect(summary([down('a.test'), down('b.test')])).toEqual([
    ['Each site below does not answer', 'a.test', 'b.test'],
  ]);
});

it('keeps apart entries of different tones, and never rewrites a quote', () => {
  expect(summary([entryFor('a.test'), entryFor('b.test', { tone: 'warning' })])).toHaveLength(2);
  expect(
    summary(['a.test', 'b.test'].map((name) => entryFor(name, { effect: `Added \`Host: ${name}\`` }))),
  ).toHaveLength(2);
});

it('groups sites under their tags, the worst first, and leaves out a tag that all have', () => {
  const tagged = (name, tone, ...tags) =>
    entryFor(name, { tone, effect: 'Down', site: { name, tags: ['live', ...tags] } });
  expect(
    summary([
      tagged('a.test', 'critical'),
      tagged('b.test', 'critical', 'Zed'),
      tagged('c.test', 'warning', 'acme'),
      tagged('d.test', 'warning', 'zed'),
    ]),
  ).toEqual([
    'Zed',
    ['Down', 'b.test'],
    ['Down', 'd.test'],
    'Other sites',
    ['Down', 'a.test'],
    'acme',
    ['Down', 'c.test'],
  ]);
});

it('gives a cause once, and only for sites that all have it', () => {
  const details = (...causes) =>
    briefList({ entries: causes.map((cause, n) => entryFor(`${n}.test`, { cause, fix: null })) })[0].cluster
      .details;
  expect(details('Line 1 blocks it.', 'Line 7 blocks it.')).toEqual(['On 0.test: Line 1 blocks it.']);
  expect(details('Line 1 blocks it.', 'It gives a 500.')).toEqual([]);
});

it('does not repeat the cause of a shared edit, though each site words it with its own URLs', () => {
  const entries = ['a', 'b'].map((name) =>
    entryFor(`${name}.test`, { effect: name, cause: `It blocks /${name}.`, edit: { key: 'one' } }),
  );
  const [, ...rows] = briefList({ entries, edits: [{ siteCount: 2, cause: entries[0].cause }] });
  expect(rows.map(({ cluster }) => cluster.details)).toEqual([[], []]);
});
