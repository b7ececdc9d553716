import { describe, expect, it } from 'vitest';
import { BLOCKED, GOOD, watching } from '../timeline.fixture.ts';

const HOUR = 3600;
const NO_YANDEX = `${GOOD}\nUser-agent: Yandex\nDisallow: /`;
const labels = (site) => site.subjects().map((subject) => subject.split(':')[0]);

function blocked(server = 'up') {
  const site = watching();
  site.channel.server = server;
  site.check(BLOCKED);
  return site;
}

describe('reminders', () => {
  it('come every four hours for a critical until it is acknowledged, and never for a warning', () => {
    const site = blocked();
    for (const hours of [3, 1, 4]) site.wait(hours * HOUR);
    site.acknowledge('site-blocked');
    site.wait(24 * HOUR);
    expect(labels(site)).toEqual(['Critical', 'Still critical', 'Still critical']);

    const warned = watching();
    warned.check(NO_YANDEX);
    expect(warned.wait(24 * HOUR)).toEqual([]);
  });

  it('come daily once the incident is a day old', () => {
    const site = blocked();
    for (let n = 0; n < 6 * 4; n++) site.wait(4 * HOUR);
    expect(labels(site)).toHaveLength(1 + 6 + 3);
  });

  it('do not pile up behind a mail server that is down', () => {
    const site = blocked('down');
    for (let n = 0; n < 5; n++) site.wait(4 * HOUR);
    expect(site.channel.deliveries).toHaveLength(1);
  });
});

describe('a message that waited', () => {
  /** The entries that go once the mail server is back, if these steps were taken while it was down. */
  function afterOutage(site, ...steps) {
    const before = site.channel.mails.length;
    site.channel.server = 'down';
    for (const step of steps) void (typeof step === 'number' ? site.wait(step) : site.check(step));
    site.channel.server = 'up';
    site.wait(1);
    return site.channel.mails.slice(before).flatMap(({ entries }) => entries);
  }

  it('tells once, as over, of a block that came and went', () => {
    const site = watching();
    expect(afterOutage(site, BLOCKED, GOOD, BLOCKED, GOOD)).toMatchObject([
      {
        event: 'resolved',
        missed: 'Googlebot and Bingbot are blocked from all of www.example.com',
        note: expect.stringContaining('`Disallow: /`'),
      },
    ]);
    expect(site.subjects()).toEqual(['Already over: Site blocked on www.example.com']);
  });

  it('does so too if the alert failed for good', () => {
    const site = blocked('refusing');
    site.channel.server = 'up';
    site.check(GOOD);
    expect([labels(site), site.channel.retry(site.channel.deliveries[0])]).toEqual([
      ['Already over'],
      'superseded',
    ]);
  });

  it('does not announce a known critical again for lesser harms that join it', () => {
    const sitemapPaths = ['/a', '/b', ...Array.from({ length: 20 }, (_, n) => `/shop/${n}`)];
    const site = watching(GOOD, {}, { sitemapPaths });
    const without = (...paths) => GOOD + paths.map((path) => `\nDisallow: ${path}`).join('');
    site.check(without('/shop/'));
    expect(labels(site)).toEqual(['Critical']);
    const entries = afterOutage(site, without('/shop/', '/a'), without('/shop/', '/a', '/b'));
    expect(entries).toMatchObject([{ event: 'worsened', tone: 'warning' }]);
  });

  it('goes as critical if the warning has turned critical', () => {
    expect(afterOutage(watching(), NO_YANDEX, BLOCKED)).toMatchObject([
      { event: 'opened', tone: 'critical' },
    ]);
  });

  it('is no reminder and no "again" after the repair', () => {
    const site = blocked();
    afterOutage(site, 4 * HOUR, GOOD, BLOCKED, GOOD);
    expect(labels(site)).toEqual(['Critical', 'Resolved']);
  });

  it('says that a known warning was a block for a while', () => {
    const site = watching();
    site.check(NO_YANDEX);
    afterOutage(site, BLOCKED, GOOD);
    expect(labels(site)).toEqual(['Warning', 'Already over']);
  });

  it('says that a block is back, since its recovery may have arrived', () => {
    expect(afterOutage(blocked(), GOOD, BLOCKED)).toMatchObject([{ event: 'reopened', tone: 'critical' }]);
  });

  it('quotes the live file, and recalls a harm that has gone meanwhile', () => {
    const only = (name) => `\nUser-agent: ${name}\nDisallow: /\n`;
    const files = [GOOD + only('Bingbot') + only('Googlebot'), `# moved\n${GOOD}${only('Googlebot')}`];
    expect(afterOutage(watching(), ...files)).toMatchObject([
      {
        effect: 'Googlebot is blocked from all of www.example.com',
        cause: expect.stringContaining('Line 6'),
        note: expect.stringContaining('Googlebot and Bingbot are blocked'),
      },
    ]);
  });

  it('does not say that something is still open once it is not', () => {
    const site = watching();
    site.check(`${NO_YANDEX}\nUser-agent: Googlebot\nDisallow: /`);
    expect(afterOutage(site, NO_YANDEX, GOOD).map(({ stillOpen }) => stillOpen)).toEqual([[], []]);
  });
});

describe('a snooze', () => {
  it('ends with what is still open, though it was told before', () => {
    const site = blocked();
    site.snooze(9 * HOUR);
    site.wait(5 * HOUR);
    expect(labels(site)).toEqual(['Critical']);
    site.wait(4 * HOUR);
    expect(labels(site)).toEqual(['Critical', 'Still critical']);
  });

  it('holds an alert that was queued, and sends it at its end as the site is then', () => {
    const site = blocked('down');
    site.snooze(HOUR);
    site.channel.server = 'up';
    site.check(`# moved\n${BLOCKED}`);
    expect(labels(site)).toEqual([]);
    site.wait(HOUR);
    expect(site.channel.mails).toMatchObject([
      { entries: [{ event: 'opened', cause: expect.stringContaining('Line 3') }] },
    ]);
  });

  it('says nothing of what came and went in it, and leaves both changes to the digest', () => {
    const site = watching();
    site.snooze(HOUR);
    const forDigest = [BLOCKED, GOOD].map((file) => (site.check(file), site.decision.versions[0].forDigest));
    site.wait(HOUR);
    expect([labels(site), forDigest]).toEqual([[], [true, true]]);
  });

  it('lets through the recovery of an alert that was sent before it', () => {
    const site = blocked();
    site.snooze(HOUR);
    site.check(GOOD);
    expect(labels(site)).toEqual(['Critical', 'Resolved']);
  });
});

describe('accept', () => {
  it('withdraws an alert that is still queued', () => {
    const site = blocked('down');
    site.accept('site-blocked');
    site.channel.server = 'up';
    site.wait(HOUR);
    expect([labels(site), site.channel.deliveries[0].state]).toEqual([[], 'withdrawn']);
  });

  it('is refused if the incident has had news since the person saw it', () => {
    const site = watching();
    site.check(NO_YANDEX);
    const seen = site.incident('site-blocked').alerts;
    site.check(BLOCKED);
    expect(site.accept('site-blocked', seen)).toBe('has-news');
  });
});

describe('reopen', () => {
  it('sends an incident that opened and was accepted during a snooze', () => {
    const site = watching();
    site.snooze(HOUR);
    site.check(BLOCKED);
    site.accept('site-blocked');
    site.wait(HOUR);
    site.reopen('site-blocked');
    expect(labels(site)).toEqual(['Critical']);
  });

  it('does not repeat an alert that was sent', () => {
    const site = blocked();
    site.accept('site-blocked');
    site.reopen('site-blocked');
    site.check(BLOCKED);
    expect([labels(site), site.open()]).toEqual([['Critical'], ['site-blocked']]);
  });

  it('gives a true account if the file was repaired meanwhile', () => {
    const site = blocked();
    site.accept('site-blocked');
    site.check(GOOD, GOOD, { after: HOUR });
    site.wait(5 * HOUR);
    site.reopen('site-blocked');
    site.check(GOOD);
    expect(site.report('site-blocked')).toMatchObject({
      effect: 'Googlebot and Bingbot may crawl www.example.com again',
      lastedSeconds: HOUR,
    });
  });
});

describe('a retry', () => {
  it('of a failed alert brings its recovery along', () => {
    const site = blocked('refusing');
    site.check(GOOD);
    site.channel.server = 'up';
    site.channel.retry(site.channel.deliveries[0]);
    site.wait(1);
    expect(labels(site)).toEqual(['Already over']);
  });

  it('sends no critical if the site recovered while the channel was off', () => {
    const site = blocked('refusing');
    site.channel.route.state = 'off';
    site.check(GOOD);
    Object.assign(site.channel, { server: 'up' }).route.state = 'active';
    site.channel.retry(site.channel.deliveries[0]);
    site.wait(1);
    expect(labels(site)).toEqual([]);
  });
});
