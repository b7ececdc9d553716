import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import {
  alertOf,
  anyMessage,
  CRITICAL,
  entryFor,
  groupOf,
  PUBLIC_URL,
  RUNS,
  saying,
} from '../messages.fixture.ts';
import { renderMail } from './render-mail.ts';

const LINKS = { publicUrl: PUBLIC_URL, unsubscribeUrl: `${PUBLIC_URL}/unsubscribe/t` };

function parse(html) {
  const page = { text: '', tags: new Set(), links: [] };
  new Parser({
    ontext: (text) => (page.text += text),
    onopentag(name, { href }) {
      page.tags.add(name);
      if (href) page.links.push(href);
    },
  }).end(html);
  return page;
}

describe.each([
  ['text', (message) => renderMail(message, LINKS).text],
  ['HTML', (message) => parse(renderMail(message, LINKS).html.split('class="card')[1]).text],
])('the %s part', (_, wordsOf) => {
  it('gives the effect, the cause, the lines, the impact, the URLs, the fix and the link, in that order', () => {
    expect(wordsOf(CRITICAL)).toMatch(
      /blocked from all of www\.example\.com.*Line 5.*User-agent: GPTBot.*Affected: All 1,240.*oak-table.*1,236 more URLs.*Fix, checked.*See the change.*Unsubscribe/s,
    );
  });

  it('introduces a list of URLs that has no sentence of its own', () => {
    expect(wordsOf(alertOf(entryFor('a.test', { impact: null })))).toMatch(/Affected:\s*\//);
  });

  it('says when it is a reminder', () => {
    expect(wordsOf(alertOf(entryFor('a.test', { event: 'reminder' })))).toContain('still open');
  });

  it('names all of an agency’s 400 sites, and says their effect once', () => {
    const words = wordsOf(groupOf(400));
    expect(new Set(words.match(/shop-\d+\.example\.com/g)).size).toBe(400);
    expect(words.match(/blocked from all of/g)).toHaveLength(1);
  });

  it('says how many entries were left out', () => {
    expect(wordsOf({ ...groupOf(3), more: 1200 })).toContain('1,200 more');
  });

  it('shows markup from a site as it was written', () => {
    expect(wordsOf(saying('<b>&amp;"'))).toContain('<b>&amp;" and');
  });
});

it.each([
  ['Critical: crawlers are blocked from 4 sites', 'Crawlers are blocked from 4 sites'],
  ['Critical: robots.txt is unreachable on 4 sites', 'robots.txt is unreachable on 4 sites'],
  ['Critical: robotswatch is offline', 'robotswatch is offline'],
])('heads the mail %j with %j', (subject, heading) => {
  expect(renderMail({ ...groupOf(4), subject }, LINKS).html).toContain(`>${heading}</h1>`);
});

it('has only the lead and the link in a message about an account', () => {
  const message = {
    ...CRITICAL,
    type: 'account',
    entries: [],
    subject: 'Reset',
    lead: 'Somebody asked.',
    action: { label: 'Go', path: '/reset?token=a&b=c' },
  };
  const { text, html } = renderMail(message, { ...LINKS, unsubscribeUrl: null });
  expect(text.split('\n\n-- ')[0]).toBe(`Reset\n\nSomebody asked.\n\nGo: ${PUBLIC_URL}/reset?token=a&b=c`);
  expect(parse(html).links).toEqual([`${PUBLIC_URL}/reset?token=a&b=c`, `${PUBLIC_URL}/`]);
});

it('keeps any message short of Gmail’s clipping, with no tag or link but ours', () => {
  fc.assert(
    fc.property(anyMessage, (message) => {
      const { subject, html } = renderMail(message, LINKS);
      const { tags, links } = parse(html);
      expect(subject).not.toMatch(/[\r\n]/);
      expect(Buffer.byteLength(html)).toBeLessThan(100_000);
      expect(tags.has('script') || tags.has('img')).toBe(false);
      expect(links.filter((link) => !link.startsWith(PUBLIC_URL))).toEqual([]);
    }),
    { ...RUNS, numRuns: 40 },
  );
});
