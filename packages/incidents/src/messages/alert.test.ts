import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { entryOf, reportOf } from '../incident.ts';
import { changeMessage, entryOfChange } from '../policy/every-change.ts';
import { alertMessage } from './alert.ts';
import { editBetween } from './diff-lines.ts';

const NOW = new Date('2026-03-02T09:00:00Z');
const WARNING = { kind: 'sitemap-lost', severity: 'warning' };
const siteOf = (n, tags) => ({
  id: `s${n}`,
  name: `s${n}.example.com`,
  origin: `https://s${n}.example.com`,
  tags,
});
const editOf = (key) => ({
  version: 2,
  severity: 'notice',
  summary: 'GPTBot is blocked.',
  diff: [`+${key}`],
  key,
});
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n + 1));

function entry(n, { event = 'opened', kind = 'site-blocked', severity = 'critical', tags, ...more } = {}) {
  const report = reportOf({
    effect: `${kind === 'site-blocked' ? 'Googlebot is blocked from all of' : 'No sitemap is usable on'} s${n}.example.com`,
    cause: `Line ${n}, \`Disallow: /\`, blocks every URL.`,
  });
  const made = entryOf(siteOf(n), { id: `${kind}${n}`, kind, severity, report }, event, NOW);
  return { ...made, site: siteOf(n, tags), ...more };
}

const subject = (...entries) => alertMessage(entries.flat()).subject;

it('leads with the worst effect, counts the rest, and links to the incident', () => {
  expect(alertMessage([entry(1, WARNING), entry(1)])).toMatchObject({
    subject: 'Critical: Googlebot is blocked from all of s1.example.com (+1 warning)',
    tone: 'critical',
    lead: null,
    brief: false,
    action: { path: '/incidents/site-blocked1' },
  });
});

it('sorts sites by severity, then by name, and keeps them all', () => {
  const given = [entry(1, { event: 'resolved' }), entry(3, WARNING), entry(10), entry(2, WARNING), entry(9)];
  expect(alertMessage(given).entries.map(({ site }) => site.id)).toEqual(['s9', 's10', 's2', 's3', 's1']);
  expect(alertMessage(many(700, entry)).entries).toHaveLength(700);
});

describe('a subject', () => {
  it.each([
    ['reminder', 'Still critical: '],
    ['reopened', 'Critical again: '],
    ['worsened', 'Critical: '],
    ['resolved', 'Resolved: '],
  ])('says that it is a %s', (event, start) => {
    expect(subject(entry(1, { event })).slice(0, start.length)).toBe(start);
  });

  it('never begins with "Resolved" when anything new is inside', () => {
    const recoveries = many(4, (n) => entry(100 + n, { event: 'resolved' }));
    expect(
      subject(
        recoveries,
        many(50, (n) => entry(n, WARNING)),
      ),
    ).toBe('Warning: the sitemap is lost on 50 sites (+4 resolved)');
    expect(subject(recoveries, entry(1, { event: 'resolved', missed: 'Blocked' }))).toBe(
      'Already over: Site blocked on s1.example.com (+4 resolved)',
    );
  });

  it('puts news before a reminder, and counts only the new as new', () => {
    expect(subject(entry(1, { event: 'reminder' }), entry(2))).toBe(
      'Critical: Googlebot is blocked from all of s2.example.com (+1 critical)',
    );
  });

  it('names a tag only if every site has it', () => {
    const acme = [entry(1, { tags: ['shop', 'Acme'] }), entry(2, { tags: ['acme'] })];
    expect(subject(acme)).toBe('Critical: crawlers are blocked from 2 sites [Acme]');
    expect(subject(acme, entry(3, { tags: ['shop'] }))).toBe('Critical: crawlers are blocked from 3 sites');
  });

  it('gives up detail before it gives up the site', () => {
    const effect =
      'Googlebot and Bingbot are blocked from 1,240 known URLs (most in `/products/`) on s1.example.com';
    expect(subject(entry(1, { effect }))).toBe(
      'Critical: Googlebot and Bingbot are blocked from 1,240 known URLs on s1.example.com',
    );
    expect(subject(entry(1, { effect: effect.repeat(2) }))).toBe(
      'Critical: crawlers are blocked from s1.example.com',
    );
  });

  it('has at most 100 characters', () => {
    const text = fc.string({ maxLength: 250, size: 'max' });
    const one = fc.record({
      event: fc.constantFrom('opened', 'reopened', 'reminder', 'resolved'),
      severity: fc.constantFrom('critical', 'warning'),
      effect: text,
      name: text,
    });
    const property = fc.property(fc.array(one, { minLength: 1 }), text, (all, tag) => {
      const entries = all.map(({ name, ...rest }, n) =>
        entry(n, { ...rest, site: { id: `${n}`, name, tags: [tag] } }),
      );
      for (const write of [alertMessage, changeMessage])
        expect(write(entries).subject.length).toBeLessThanOrEqual(100);
    });
    fc.assert(property, { seed: 3 });
  });
});

describe('a shared edit', () => {
  it('that does harm is shown once, with its cause', () => {
    expect(alertMessage(many(20, (n) => entry(n, { edit: editOf('a') })))).toMatchObject({
      lead: 'The same edit to robots.txt was made on all 20 sites.',
      brief: true,
      edits: [{ siteCount: 20, diff: ['+a'], cause: 'Line 1, `Disallow: /`, blocks every URL.' }],
    });
  });

  it('is not claimed of sites that only have the same trouble', () => {
    expect(alertMessage(many(5, entry))).toMatchObject({ lead: null, edits: [] });
    expect(alertMessage(many(5, (n) => entry(n, { edit: editOf(n) })))).toMatchObject({
      lead: null,
      edits: [],
    });
  });

  it('names its sites if it was not made on all, and every diff that is wanted is kept', () => {
    const edits = ['a', 'b', 'a', 'c'].map(editOf);
    expect(alertMessage(edits.map((edit, n) => entry(n, { edit, diff: edit.diff })))).toMatchObject({
      lead: 'The same edit to robots.txt was made on 2 of these 4 sites.',
      edits: [
        { title: 'The edit on s0.example.com and s2.example.com, as it is on s0.example.com', diff: ['+a'] },
        { title: 'The edit on s1.example.com', diff: ['+b'] },
        { title: 'The edit on s3.example.com', diff: ['+c'] },
      ],
    });
  });

  it('that is harmless is one change', () => {
    expect(changeMessage(many(20, (n) => entryOfChange(siteOf(n), editOf('a'), NOW)))).toMatchObject({
      subject: 'One change on 20 sites: GPTBot is blocked',
      edits: [{ siteCount: 20, diff: ['+a'] }],
    });
  });

  it("is the same changed lines, wherever they are, with each site's own host", () => {
    const changed = (name, before, added) =>
      editBetween(...[before, before + added].map((text) => new TextEncoder().encode(text)), name).changed;
    const sitemap = (host) => `Sitemap: https://${host}/new.xml\n`;
    const first = changed('a.test', 'User-agent: *\n', sitemap('www.a.test'));
    expect(changed('www.b.test', '# B\r\nUser-agent: *\r\n', `\n${sitemap('www.b.test')}`)).toBe(first);
    expect(changed('www.b.test', 'User-agent: *\n', sitemap('c.test'))).not.toBe(first);

    const under = (agent) =>
      changed('a.test', `User-agent: ${agent}\n${'Allow: /a\n'.repeat(5)}`, 'Disallow: /\n');
    expect([under('gptbot'), under('CCBot')].map((each) => each === under('GPTBot'))).toEqual([true, false]);

    const long = 'Disallow: /x\n'.repeat(60);
    expect(changed('a.test', '', `${long}Allow: /a`)).not.toBe(changed('b.test', '', `${long}Allow: /b`));
  });
});
