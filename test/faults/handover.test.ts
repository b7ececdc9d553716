import postgres from 'postgres';
import { describe, expect, it, onTestFinished } from 'vitest';
import { DATABASE_KINDS, ownedDatabase, POSTGRES_URL } from '../../packages/db/src/database.fixture.ts';
import { startRole, until } from '../support/process.ts';
import { apiClient, serviceEnv, startService } from '../support/service.ts';
import { CLOSED, OPEN, startSite } from '../support/site.ts';
import { startSmtp } from '../support/smtp.ts';

async function open(starting, close) {
  const thing = await starting;
  onTestFinished(() => thing[close]());
  return thing;
}

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  it('a kill between send and record sends the mail again, under the same id', async () => {
    const smtp = await open(startSmtp(), 'close');
    const site = await open(startSite(CLOSED), 'close');
    const service = await open(startService({ kind, smtp, env: { LEASE_SECONDS: '2' } }), 'stop');
    smtp.onMail = () => ((smtp.onMail = null), service.process.kill());
    await service.api('POST', '/sites', { url: site.origin });
    await until(() => smtp.mails.length === 1);

    // Only the dead process's lease is to run out.
    service.env.LEASE_SECONDS = '30';
    await service.restart();
    const deliveries = async () => (await service.api('GET', '/deliveries')).items;
    await until(async () => (await deliveries())[0].state === 'sent');
    expect(await deliveries()).toMatchObject([{ attempts: 2 }]);
    expect(smtp.mails.map(({ messageId }) => messageId)).toEqual(Array(2).fill(smtp.mails[0].messageId));
  });

  it('SIGTERM lets a running check finish, and its alert goes after the restart', async () => {
    const smtp = await open(startSmtp(), 'close');
    const waiting = [];
    const site = await open(startSite([(_, response) => waiting.push(response), CLOSED]), 'close');
    const service = await open(startService({ kind, smtp }), 'stop');
    const { id } = await service.api('POST', '/sites', { url: site.origin });
    await until(() => waiting.length);

    const exited = service.process.kill('SIGTERM');
    await until(() => service.process.stdout.includes('stopping'));
    waiting[0].end(CLOSED);
    expect(await exited).toBe(0);
    expect(service.process.stdout).not.toContain('"error"');

    await site.close();
    await service.restart();
    expect((await service.api('GET', `/incidents?site=${id}`)).items).toMatchObject([
      { kind: 'site-blocked' },
    ]);
    expect(await until(() => smtp.about(site).length)).toBe(1);
  });
});

it.skipIf(!POSTGRES_URL)(
  'a worker that stalls past its lease does not overwrite the newer result',
  async () => {
    const database = await open(ownedDatabase('postgres'), 'remove');
    const env = { ...(await serviceEnv()), ...database.env, LEASE_SECONDS: '2' };
    const { api } = apiClient(`http://127.0.0.1:${env.PORT}`, database.key);
    const [, late] = await Promise.all(['web', 'worker'].map((role) => open(startRole(role, env), 'kill')));
    const waiting = [];
    const site = await open(
      startSite((_, response) => waiting.push(response)),
      'close',
    );
    const { id } = await api('POST', '/sites', { url: site.origin });
    await until(() => waiting.length);

    late.signal('SIGSTOP');
    site.serve(CLOSED);
    const other = await open(startRole('worker', env), 'kill');
    await until(async () => (await api('GET', `/sites/${id}`)).state === 'critical');

    // A later check would rightly resolve the incident, so none may be due or queued.
    await other.kill('SIGTERM');
    const sql = await open(postgres(env.DATABASE_URL), 'end');
    await sql`update schedule set due_at = now() + interval '4 minutes', ticket = null`;
    await sql`update evidence set sitemaps_due_at = null`;
    const fetches = site.fetches();

    // Were its lease good, the late worker would now see the block gone, confirm that, and resolve it.
    site.serve(OPEN);
    waiting[0].end(OPEN);
    late.signal('SIGCONT');
    await until(() => site.fetches() > fetches);
    expect(await late.kill('SIGTERM')).toBe(0);
    expect(await api('GET', `/sites/${id}`)).toMatchObject({ state: 'critical', latestVersion: 1 });
  },
);
