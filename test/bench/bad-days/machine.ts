// Days on which the machine is the trouble.
import { setTimeout as sleep } from 'node:timers/promises';
import { createFakeClock, createSmallDisk, LIBFAKETIME, withEnv } from '../../bad-days/machine.fixture.ts';
import { until } from '../../support/process.ts';
import { HOUR, round, timed, withRig, serve, watch } from './day.ts';

const health = (rig) =>
  fetch(`${rig.url}/healthz`).then(
    ({ status }) => status,
    () => 'no answer',
  );

export async function clockJumps({ embedded, sites = 300 }) {
  if (!LIBFAKETIME) return { skipped: 'faketime is not installed' };
  const fake = createFakeClock();
  const options = { embedded, sites, intervalSeconds: 60, env: fake.env, postgresEnv: fake.env };
  return withRig(options, async (rig) => {
    const service = await serve(rig);
    async function jumpTo(offset) {
      await sleep(5000);
      fake.setOffset(offset);
      await sleep(1000);
      const { checks } = await service.metrics();
      return watch(
        rig,
        service,
        (samples) => samples.at(-1).checks >= checks + sites || samples.length > 120,
      );
    }
    const [forward, back] = [await jumpTo(8 * HOUR), await jumpTo(7 * HOUR)];
    return {
      sites,
      forward,
      back,
      holds: [forward, back].every((each) => each.seconds < 65 && each.slowestHealthSeconds <= 2),
    };
  }).finally(fake.remove);
}

export async function fullDisk({ embedded, sites = 300 }) {
  const disk = createSmallDisk();
  if (!disk) return { skipped: 'this user may not mount a file system' };
  const run = async (rig) => {
    const service = await serve(rig);
    await sleep(5000);
    const healthWhenFull = () => (disk.fill(), health(rig));
    const failsAfterSeconds = await timed(() =>
      until(async () => (await healthWhenFull()) !== 200, '/healthz to fail'),
    );
    // Long enough for the work that is done once a minute.
    await sleep(65_000);
    const whileFull = await healthWhenFull();
    disk.free();
    // As a supervisor would.
    const restarted = { postgres: await rig.postgres?.restartIfStopped(), service: service.ended };
    if (restarted.service) await rig.start('serve');
    await rig.farm.tell({ serving: [[0, 0, 'blocked']] });
    await until(async () => (await health(rig)) === 200 && rig.smtp.mails.length > 0, 'an alert', 180);
    return { failsAfterSeconds: round(failsAfterSeconds), whileFull, restarted, holds: whileFull !== 200 };
  };
  return withEnv(disk.env, () => withRig({ embedded, sites, intervalSeconds: 60 }, run)).finally(disk.remove);
}
