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

  it('are retried while the server is down, visibly, and tell a block that came and went once, as over', async () => {
    const channel = await rig.channel();
    const site = await rig.site();
    await rig.smtp.close();
    await site.check(CLOSED);
    await until(async () => (await channel.row()).lastError);
    expect(await channel.deliveries()).toMatchObject([{ state: 'pending', error: expect.any(String) }]);
    await site.check(OPEN);

    await rig.settle();
    await rig.smtp.reopen();
    await rig.advance(10 * MINUTE);
    await channel.reaches('withdrawn', 'sent');
    expect(subjects()).toEqual(['Already over']);
    expect(rig.smtp.mails[0].text).toMatch(/blocked from all of.*Disallow: \//s);
    expect((await channel.row()).lastError).toBeNull();
  });

  it('keep their id while they say the same, also when retried by hand after a day, and get a new one with more news', async () => {
    const { receiver, channel } = await webhook({ status: 500 });
    const site = await rig.site({ intervalSeconds: 86_400 * 7 });
    await site.check();
    await site.check(`${OPEN}\nUser-agent: Yandex\nDisallow: /`);
    await rig.pass(MINUTE);
    await site.check(CLOSED);
    await acknowledgeIncidents(rig.db, rig.workspaceId, [(await site.incidents())[0].id], rig.act());
    await rig.advance(25 * HOUR);
    await channel.reaches('withdrawn', 'failed');

    receiver.serve('ok', '/hook');
    const [first, second] = await channel.deliveries();
    expect(await retryDelivery(rig.db, rig.workspaceId, second.id, rig.now())).toBe('done');
    await channel.reaches('withdrawn', 'sent');
    const ids = receiver.requests.map(({ headers }) => headers['webhook-id']);
    expect([...new Set(ids)]).toEqual([first.id, second.id].map((id) => expect.stringContaining(id)));
    expect(ids.at(-1)).toBe(ids.at(-2));
    expect(second.message.entries).toMatchObject([{ event: 'opened', tone: 'critical' }]);
  });

  it('are not retried by hand once their recovery has arrived', async () => {
    const { receiver, channel } = await webhook({ status: 500 });
    const site = await rig.site({ intervalSeconds: 86_400 * 7 });
    await site.check('User-agent: Bingbot\nDisallow: /');
    await acknowledgeIncidents(rig.db, rig.workspaceId, [(await site.incidents())[0].id], rig.act());
    await rig.advance(25 * HOUR);
    await channel.reaches('failed');
    receiver.serve('ok', '/hook');
    await site.check(CLOSED);
    await channel.reaches('failed', 'sent');
    await site.check(OPEN);
    await channel.reaches('failed', 'sent', 'sent');

    const [alert] = await channel.deliveries();
    expect(await retryDelivery(rig.db, rig.workspaceId, alert.id, rig.now())).toBe('superseded');
  });

  it('on one channel are not delayed by another that hangs', async () => {
    const waiting = [];
    const { channel: hanging } = await webhook((_, response) => waiting.push(response));
    const mail = await rig.channel();
    await (await rig.site({}, CLOSED)).checkNow();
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

  it('can be tested by hand, which notes the error on the channel', async () => {
    const { receiver, channel } = await webhook([{ status: 403 }, 'ok']);
    const test = async () => (await rig.queue.ask('test-channel', { channelId: channel.id }, 60)).output;
    expect(await test()).toEqual({ outcome: 'failed', error: expect.stringContaining('403') });
    expect((await channel.row()).lastError).toContain('403');
    expect(await test()).toEqual({ outcome: 'sent' });
    expect([receiver.fetches('/hook'), (await channel.row()).lastError]).toEqual([2, null]);
  });
});
