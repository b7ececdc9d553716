import { expect, it } from 'vitest';
import { GOOD, watch } from '../timeline.fixture.ts';

const REFUSED = { refusal: 'HTTP 403', wasServed: false };
const refused = (crawler) => ({
  crawler,
  file: { ...REFUSED, rules: null },
  home: { ...REFUSED, noindex: null },
});

it('lists a refusal that was always there as such, and as a warning if the AI policy allows the crawler', () => {
  const settings = { askAsCrawler: true, aiPolicy: { 'ai-search': 'allow' } };
  const site = watch(settings, { crawlerViews: ['Googlebot', 'OAI-SearchBot'].map(refused) });
  expect(site.check(GOOD)).toEqual([]);
  const findings = site.decision.audit.findings.filter(({ code }) => code === 'crawler-served-differently');
  expect(findings).toMatchObject([
    {
      severity: 'warning',
      message: expect.stringContaining("OAI-SearchBot, which the site's AI policy allows"),
      others: [{ message: expect.stringContaining('Googlebot. It has done so since') }],
    },
  ]);
  expect(JSON.stringify(findings)).not.toMatch(/begun|used to/);
});
