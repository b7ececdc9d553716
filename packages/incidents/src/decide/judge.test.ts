import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BLOCKED, CHALLENGE, DOWN, GOOD, watch, watching } from '../timeline.fixture.ts';

const only = (crawler) => `\nUser-agent: ${crawler}\nDisallow: /\n`;

describe('confirming', () => {
  it('fetches again only if an incident would open or resolve', () => {
    const site = watching();
    const fetches = [GOOD, `${GOOD}Disallow: /tmp/`, BLOCKED, BLOCKED, GOOD].map(
      (file) => (site.check(file), site.fetches),
    );
    expect(fetches).toEqual([1, 1, 2, 1, 2]);
  });

  it('records an answer that the second fetch contradicts, and opens nothing', () => {
    const site = watching();
    expect(site.check(BLOCKED, GOOD)).toEqual([]);
    expect(site.decision.versions).toMatchObject([
      { severity: 'critical', confirmed: false },
      { severity: 'notice', confirmed: true, forDigest: false },
    ]);
  });

  it('takes other bytes with the same effect as confirmation, and keeps one version', () => {
    const site = watching();
    expect(site.check(`# 1\n${BLOCKED}`, `# 2\n${BLOCKED}`)).toEqual(['opened site-blocked critical']);
    expect(site.decision.versions).toHaveLength(1);
  });

  it('resolves nothing on one good answer', () => {
    const site = watch();
    site.check(BLOCKED);
    expect(site.check(GOOD, BLOCKED)).toEqual([]);
    expect(site.open()).toEqual(['site-blocked']);
  });

  it('believes neither of two different bad answers, and looks again in a minute', () => {
    const site = watching();
    expect(site.check(DOWN, BLOCKED)).toEqual([]);
    expect(site.decision).toMatchObject({
      reason: 'disputed',
      site: { currentVersion: 1 },
      recheckAt: new Date(site.now.getTime() + 60_000),
    });
    expect(site.check(BLOCKED)).toEqual(['opened site-blocked critical']);
  });
});

describe('versions', () => {
  it('drafts none for the same answer, and an inert one for a change of no effect', () => {
    const site = watching();
    site.check(GOOD);
    expect(site.decision.versions).toEqual([]);
    site.check(`# built today\n${GOOD}`);
    expect(site.decision.versions).toMatchObject([{ severity: 'none', inert: true, forDigest: false }]);
  });

  it("keeps each crawler's access", () => {
    const site = watching(GOOD + only('GPTBot'));
    expect(site.decision.versions[0].access).toMatchObject({ most: 'partial', except: { GPTBot: 'closed' } });
  });

  it('leaves out of the digest what an alert tells', () => {
    const site = watching();
    site.check(BLOCKED);
    expect(site.decision.versions).toMatchObject([{ severity: 'critical', forDigest: false }]);
    site.check(GOOD);
    expect(site.decision.versions).toMatchObject([{ severity: 'notice', forDigest: false }]);
  });
});

describe('the life of an incident', () => {
  it('is told again at each new harm, and not when it improves but stays critical', () => {
    const site = watching();
    expect(site.check(GOOD + only('Yandex'))).toEqual(['opened site-blocked warning']);
    expect(site.check(GOOD + only('Yandex') + only('Bingbot'))).toEqual(['worsened site-blocked critical']);
    expect(site.check(GOOD + only('Yandex') + only('Bingbot') + only('Googlebot'))).toEqual([
      'worsened site-blocked critical',
    ]);
    expect(site.check(GOOD + only('Yandex') + only('Googlebot'))).toEqual([]);
    expect(site.decision.updates).toMatchObject([{ reason: 'eased' }]);
  });

  it('gets its all-clear once nothing critical is left, in one message with what stays', () => {
    const site = watching();
    site.check(GOOD + only('Baiduspider') + only('Googlebot'));
    site.check(GOOD + only('Baiduspider'), undefined, { after: 7500 });
    expect(site.subjects().at(-1)).toBe(
      'Warning: Baiduspider is blocked from all of www.example.com (+1 resolved)',
    );
    expect(site.report('site-blocked')).toMatchObject({
      lastedSeconds: 7500,
      cause: expect.stringContaining('2 hours and 5 minutes'),
    });
  });

  it('names in its all-clear every crawler of the alert, though some were let in earlier', () => {
    const site = watching();
    for (const file of [GOOD + only('Googlebot') + only('Bingbot'), GOOD + only('Bingbot'), GOOD])
      site.check(file);
    expect(site.subjects().slice(1)).toEqual([
      'Resolved: Googlebot and Bingbot may crawl www.example.com again',
    ]);
  });

  it('is not "back again" when another crawler is blocked within the hour', () => {
    const site = watching();
    site.check(GOOD + only('Googlebot'));
    site.check(GOOD);
    expect(site.check(GOOD + only('Yandex'))).toEqual(['opened site-blocked warning']);
  });

  it('reopens within an hour, and is a new incident after that', () => {
    const site = watching();
    site.check(BLOCKED);
    site.check(GOOD);
    expect(site.check(BLOCKED)).toEqual(['reopened site-blocked critical']);
    site.check(GOOD);
    expect(site.check(BLOCKED, BLOCKED, { after: 3601 })).toEqual(['opened site-blocked critical']);
  });
});

describe('accepting', () => {
  it('keeps the harm quiet while it stays, and makes its return news once it has gone', () => {
    const site = watching();
    site.check(BLOCKED);
    site.accept('site-blocked');
    expect([site.repeat(3, BLOCKED), site.check(DOWN, BLOCKED)].flat()).toEqual([]);
    expect(site.check(GOOD)).toEqual(['resolved site-blocked']);
    expect(site.check(BLOCKED)).toEqual(['opened site-blocked critical']);
  });

  it('still tells of what is new, at the severity of that part alone', () => {
    const site = watching();
    const bingOut = GOOD + only('Bingbot');
    site.check(bingOut);
    site.accept('site-blocked');
    expect(site.check(bingOut + only('Yandex'))).toEqual(['opened site-blocked warning']);
    expect(site.repeat(2, bingOut + only('Yandex'))).toEqual([]);
    expect(site.check(bingOut)).toEqual(['resolved site-blocked']);
    expect(site.report('site-blocked').note).toContain('What was accepted earlier is still in place.');
  });

  it('leaves another open incident open', () => {
    const site = watching(`${GOOD}Sitemap: https://www.example.com/map.xml\n`);
    const both = GOOD + only('Yandex');
    expect(site.check(both)).toEqual(['opened site-blocked warning', 'opened sitemap-lost warning']);
    site.accept('site-blocked');
    expect(site.repeat(2, both)).toEqual([]);
    expect(site.open()).toEqual(['sitemap-lost']);
  });
});

describe('any history', () => {
  const answer = fc.constantFrom(
    GOOD,
    BLOCKED,
    DOWN,
    CHALLENGE,
    { status: 404 },
    GOOD + only('Yandex'),
    `# x\n${GOOD}`,
  );
  const history = fc.array(fc.tuple(answer, answer, fc.boolean()), { maxLength: 25 });
  const holds = (property) => fc.assert(fc.property(history, property), { seed: 4, numRuns: 80 });

  function play(steps, each = () => {}) {
    const site = watching();
    for (const [first, second, patient] of steps)
      each(site, site.check(first, second, { patient }), first, second);
    return site;
  }

  it('ends with the block open if the site stays blocked, and with nothing open if it stays well', () => {
    holds((steps) => {
      const blocked = play(steps);
      blocked.repeat(11, BLOCKED);
      expect(blocked.open()).toContain('site-blocked');
      expect(blocked.open()).not.toContain('unstable');
      blocked.repeat(21, GOOD);
      expect(blocked.open()).toEqual([]);
      expect(blocked.decision.settled).toBe(true);
    });
  });

  it('has a critical incident open whenever two fetches agree on a block', () => {
    holds((steps) => {
      play(steps, (site, _, first, second) => {
        if (first !== BLOCKED || second !== BLOCKED) return;
        expect(site.situation.incidents).toContainEqual(
          expect.objectContaining({ state: 'open', severity: 'critical' }),
        );
      });
    });
  });

  it('is settled only when the same answer again would change nothing', () => {
    holds((steps) => {
      play(steps, (site, _, first, second) => {
        if (!site.decision.settled) return;
        const open = site.open();
        expect(site.check(site.fetches === 1 ? first : second)).toEqual([]);
        expect([site.open(), site.decision.settled, site.fetches]).toEqual([open, true, 1]);
      });
    });
  });
});
