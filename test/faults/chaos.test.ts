// FAULT_ROUNDS makes the longer run: see `npm run test:soak`.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { emptyDatabase, MIGRATIONS } from '../../packages/db/src/database.fixture.ts';
import { POSTGRES_BIN, startPostgres } from '../support/postgres.ts';
import { startRole } from '../support/process.ts';
import { addOwner, apiClient, serviceEnv } from '../support/service.ts';
import { startSmtp } from '../support/smtp.ts';
import { addBusySites, changeDuring, expectNothingLost } from './changing-sites.ts';

const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 2);
const SITES = 8 * ROUNDS;
const TIMEOUT = { timeout: (5 + 2 * ROUNDS) * 60_000 };
const LEASE_SECONDS = 3;

const dice = fc.sample(fc.nat(999), { seed: 6, numRuns: 10_000, unbiased: true });
const roll = (sides) => dice.pop() % sides;
const pause = () => sleep(500 + roll(1000));
const rounds = (faults) =>
  Array.from({ length: ROUNDS }, () => faults.flatMap((fault) => [pause, fault])).flat();

async function stage(databaseEnv, databaseOptions) {
  const smtp = await startSmtp();
  const env = {
    ...(await serviceEnv(smtp)),
    ...databaseEnv,
    LEASE_SECONDS: String(LEASE_SECONDS),
    VERSIONS_PER_DAY: '10000',
  };
  const { api } = apiClient(`http://127.0.0.1:${env.PORT}`, await addOwner(env));
  const sites = await addBusySites(databaseOptions, SITES);
  onTestFinished(() => Promise.all([smtp.close(), ...sites.map((site) => site.close())]));
  return { smtp, env, api, sites };
}

/** Runs `kill` when the next mail has arrived and its sender has not yet been told so, or soon if none comes. */
async function duringNextMail(smtp, kill) {
  let killed;
  const arrived = new Promise(
    (resolve) => (smtp.onMail = () => ((smtp.onMail = null), resolve(), (killed = kill()))),
  );
  await Promise.race([arrived, sleep(4000)]);
  smtp.onMail = null;
  await (killed ?? kill());
}

it.skipIf(!POSTGRES_BIN)(
  'three workers on one Postgres lose and repeat no change, whatever fails',
  TIMEOUT,
  async ({ annotate }) => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const options = { url: postgres.url, migrationsFolder: MIGRATIONS };
    const { smtp, env, api, sites } = await stage({ DATABASE_URL: postgres.url }, options);
    const [web, ...workers] = await Promise.all(
      ['web', 'worker', 'worker', 'worker'].map((role) => startRole(role, env)),
    );
    onTestFinished(() => Promise.all([web, ...workers].map((running) => running.kill())));

    const replace = async (index) => {
      expect(workers[index].ended, workers[index].stderr).toBe(false);
      await workers[index].kill();
      workers[index] = await startRole('worker', env);
    };
    const faults = rounds([
      () => replace(roll(3)),
      async () => {
        await duringNextMail(smtp, () => workers.forEach((worker) => worker.signal('SIGSTOP')));
        await Promise.all([0, 1, 2].map(replace));
      },
      () => postgres.crash().then(pause).then(postgres.start),
      () =>
        smtp
          .close()
          .then(() => sleep(3000))
          .then(smtp.reopen),
      async () => {
        const worker = workers[roll(3)];
        worker.signal('SIGSTOP');
        await sleep(2 * LEASE_SECONDS * 1000);
        // No lease can stop a mail that is on its way, so this one might otherwise arrive after a later one.
        await smtp.close();
        worker.signal('SIGCONT');
        await sleep(1000);
        await smtp.reopen();
      },
    ]);

    await changeDuring(faults, sites, api);
    await annotate(`${faults.length / 2} faults: ${await expectNothingLost(sites, api, smtp)}`);
    expect([web, ...workers].map(({ ended }) => ended)).toEqual([false, false, false, false]);
  },
);

it('the embedded database loses and repeats no change through kill -9', TIMEOUT, async ({ annotate }) => {
  const database = await emptyDatabase('embedded');
  onTestFinished(database.remove);
  const { smtp, env, api, sites } = await stage(database.env, database.options);
  let service = await startRole('serve', env);
  onTestFinished(() => service.kill());

  const restart = async () => void (service = await startRole('serve', env));
  const faults = rounds([
    () => service.kill().then(restart),
    () => duringNextMail(smtp, () => service.kill()).then(restart),
  ]);

  await changeDuring(faults, sites, api);
  await annotate(`${faults.length / 2} faults: ${await expectNothingLost(sites, api, smtp)}`);
});
