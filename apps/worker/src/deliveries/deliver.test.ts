import { acknowledgeIncidents, retryDelivery } from '@robotswatch/db';
import { expect, it } from 'vitest';
import { CLOSED, describeWorker, HOUR, MINUTE, OPEN, until } from '../worker.fixture.ts';

const SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

describeWorker('deliveries', (rig) => {
  const subjects = () => rig.smtp.mails.map(({ subject }) => subject.split(':')[0]);

  async function webhook(answer) {
    const receiver = await rig.server();
    receiver.serve(answer, '/hook');
    const channel = await rig.channel({
      destination: { type: 'webhook', url: `${receiver.origin}/hook`, secret: SECRET },
    });
    return { receiver, channel };
  }

  it('lead with the effect, quote the line, link to the incident, and thread the recovery', async () => {
    const channel = await rig.channel();
    const site = await rig.site();
    for (const file of [OPEN, CLOSED, OPEN]) await site.check(file);
    await channel.reaches('sent', 'sent');

    const [alert, recovery] = rig.smtp.mails;
    expect(alert.subject).toBe(`Critical: Googlebot and Bingbot are blocked from all of ${site.name}`);
    for (const part of [alert.text, alert.html]) {
      expect(part).toContain('Disallow: /');
      expect(part).toContain(`https://robots.example.com/incidents/${(await site.incidents())[0].id}`);
    }
    expect(alert.headers.get('list').unsubscribe.url).toContain((await channel.row()).unsubscribeToken);
    expect(recovery.references).toEqual(alert.references);
    expect(recovery.references).toBeTruthy();
  });

  it('go by tag and least severity, and a recovery only to those who got the alert', async () => {
    const routes = [
      {},
      { tags: ['retail'] },
      { tags: ['media'] },
      { leastSeverity: 'critical' },
      { state: 'unsubscribed' },
    ];
    const channels = await Promise.all(routes.map((route) => rig.channel(route)));
    const site = await rig.site({ tags: ['retail'] });
    await site.check();
    await site.check({ status: 404 });
    channels.push(await rig.channel());
    await site.check(OPEN);
    const both = ['Warning', 'Resolved'];
    expect(await Promise.all(channels.map((channel) => channel.told()))).toEqual([
      both,
      both,
      [],
      [],
      [],
      [],
    ]);
  });

  it('are retried while the server is down, visibly, and a recovery does not overtake its alert', async () => {
    const channel = await rig.channel();
    const site = await rig.site();
    await rig.smtp.close();
    await site.check(CLOSED);
    await until(async () => (await channel.row()).lastError);
    await site.check(OPEN);
    expect(await channel.deliveries()).toMatchObject([
      { state: 'pending', error: expect.any(String) },
      { state: 'pending', attempts: 0 },
    ]);

    await rig.smtp.reopen();
    await rig.advance(10 * MINUTE);
    await channel.reaches('sent', 'sent');
    expect(subjects()).toEqual(['Critical', 'Resolved']);
    expect((await channel.row()).lastError).toBeNull();
  });

  it('fail visibly after a day, and a retry by hand sends them in order under the same id', async () => {
    const { receiver, channel } = await webhook({ status: 500 });
    const site = await rig.site({ intervalSeconds: 86_400 * 7 });
    await site.check(CLOSED);
    await site.check(OPEN);
    await rig.advance(25 * HOUR);
    await channel.reaches('failed', 'failed');

    receiver.serve('ok', '/hook');
    const [alert, recovery] = await channel.deliveries();
    expect(recovery.error).toContain('the alert before it never arrived');
    expect(await retryDelivery(rig.db, rig.workspaceId, recovery.id, rig.now())).toBe('done');
    await channel.reaches('sent', 'sent');
    const ids = receiver.requests.map(({ headers }) => headers['webhook-id']);
    expect(ids.length).toBeGreaterThan(2);
    expect(ids).toEqual(
      ids.map((_, n) => expect.stringContaining(n === ids.length - 1 ? recovery.id : alert.id)),
    );
  });

  it('are not retried by hand once their recovery has arrived', async () => {
    const { receiver, channel } = await webhook({ status: 500 });
    const site = await rig.site({ intervalSeconds: 86_400 * 7 });
    await site.check('User-agent: Bingbot\nDisallow: /');
    await acknowledgeIncidents(rig.db, rig.workspaceId, [(await site.incidents())[0].id], rig.act());
    await rig.advance(25 * HOUR);
    await channel.reaches('failed');
    receiver.serve('ok', '/hook');
    for (const file of [CLOSED, OPEN]) await site.check(file);
    await channel.reaches('failed', 'sent', 'sent');

    const [alert] = await channel.deliveries();
    expect(await retryDelivery(rig.db, rig.workspaceId, alert.id, rig.now())).toBe('superseded');
  });

  it('on one channel are not delayed by another that hangs', async () => {
    const waiting = [];
    const { channel: hanging } = await webhook((_, response) => waiting.push(response));
    const mail = await rig.channel();
    await (await rig.site()).check(CLOSED);
    await mail.reaches('sent');
    await until(() => waiting.length);
    expect(await hanging.deliveries()).toMatchObject([{ state: 'pending', attempts: 1, error: null }]);
    waiting[0].end();
    await hanging.reaches('sent');
  });

  it('stop for a webhook that answers 410', async () => {
    const { channel } = await webhook({ status: 410 });
    await (await rig.site()).check(CLOSED);
    await channel.reaches('failed');
    expect((await channel.row()).state).toBe('gone');
  });

  it('are kept, and marked as not sent, with no SMTP server', async () => {
    await rig.start({ smtpUrl: null });
    const channel = await rig.channel();
    const site = await rig.site();
    await site.check(CLOSED);
    await site.check(OPEN);
    await channel.reaches('unsent', 'unsent');
    expect((await channel.deliveries()).map(({ error }) => error)).toEqual(
      Array(2).fill('Not sent, because SMTP_URL is not set.'),
    );
  });

  it('are grouped, but never an alert with its own recovery', async () => {
    await rig.start({ alertGroupSeconds: 600 });
    const channel = await rig.channel();
    const [a, b] = [await rig.site(), await rig.site()];
    await a.check(CLOSED);
    await b.check(CLOSED);
    await a.check(OPEN);
    await rig.advance(600);
    await channel.reaches('sent', 'sent');
    expect(rig.smtp.mails.map(({ subject }) => subject)).toEqual([
      'Critical: crawlers are blocked from 2 sites',
      `Resolved: Googlebot and Bingbot may crawl ${a.name} again`,
    ]);
  });

  it('can be tested by hand, which notes the error on the channel', async () => {
    const { receiver, channel } = await webhook([{ status: 403 }, 'ok']);
    const test = async () => (await rig.queue.ask('test-channel', { channelId: channel.id }, 60)).output;
    expect(await test()).toEqual({ outcome: 'failed', error: expect.stringContaining('403') });
    expect((await channel.row()).lastError).toContain('403');
    expect(await test()).toEqual({ outcome: 'sent' });
    expect([receiver.fetches('/hook'), (await channel.row()).lastError]).toEqual([2, null]);
  });
});
