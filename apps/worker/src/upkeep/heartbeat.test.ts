import { setTimeout as sleep } from 'node:timers/promises';
import { createSender } from '@robotswatch/channels';
import { createClient } from '@robotswatch/net';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { CLOSED, describeWorker, MINUTE, until } from '../worker.fixture.ts';
import { createProgress } from './health.ts';
import { beat } from './heartbeat.ts';

describeWorker('the heartbeat', (rig) => {
  /** Whether a beat at that time from now would ping. */
  async function pingsIn(seconds) {
    const receiver = await rig.server();
    const hooks = createClient({ allowPrivate: ['127.0.0.0/8'], userAgent: 'test' });
    onTestFinished(() => hooks.close());
    const context = {
      db: rig.db,
      settings: { heartbeatUrl: `${receiver.origin}/` },
      clients: { hooks },
      sender: createSender({ smtpUrl: rig.smtp.url, mailFrom: 'a@example.com', publicUrl: receiver.origin }),
      log: pino({ level: 'silent' }),
      now: () => new Date(+rig.now() + seconds * 1000),
    };
    await beat(context, createProgress(context));
    return receiver.fetches('/') === 1;
  }

  it('is sent by a running worker', async () => {
    const receiver = await rig.server();
    await rig.start({ heartbeatUrl: `${receiver.origin}/ping` });
    expect(await until(() => receiver.fetches('/ping'))).toBeGreaterThan(0);
  });

  it('goes silent when a check is late', async () => {
    await (await rig.site()).check();
    expect([await pingsIn(6 * MINUTE), await pingsIn(8 * MINUTE)]).toEqual([true, false]);
  });

  it('goes silent when mail is late because the mail server is down', async () => {
    const channel = await rig.channel();
    await rig.smtp.close();
    await (await rig.site({ intervalSeconds: 3600 })).check(CLOSED);
    await until(async () => (await channel.deliveries())[0].attempts > 0);
    expect([await pingsIn(0), await pingsIn(3 * MINUTE)]).toEqual([true, false]);
  });

  it('goes on while one webhook refuses a critical alert', async () => {
    const gone = await rig.server();
    const channel = await rig.channel({
      destination: { type: 'webhook', url: `${gone.origin}/gone`, secret: 'whsec_c2VjcmV0' },
    });
    await (await rig.site({ intervalSeconds: 3600 })).check(CLOSED);
    await until(async () => (await channel.deliveries())[0].attempts > 0);
    await rig.advance(10 * MINUTE);
    await until(async () => (await channel.deliveries())[0].attempts > 1);
    expect(await pingsIn(0)).toBe(true);
  });

  it('knows of a stall only while a check is overdue and none is stored', async () => {
    const site = await rig.site();
    await site.check();
    let ahead = 0;
    const progress = createProgress({ db: rig.db, now: () => new Date(+rig.now() + ahead) }, 200);
    async function stallsAfter(step) {
      await sleep(250);
      await step?.();
      await progress.observe();
      return progress.isStalled();
    }
    expect(await stallsAfter()).toBe(false);
    ahead = 3_600_000;
    await progress.observe();
    expect(await stallsAfter()).toBe(true);
    expect(await stallsAfter(site.check)).toBe(false);
  });
});
