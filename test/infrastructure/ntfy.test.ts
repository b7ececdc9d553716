import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CRITICAL, PUBLIC_URL, saying } from '../../packages/channels/src/messages.fixture.ts';
import { DELIVERY, sender } from '../../packages/channels/src/receivers.fixture.ts';
import { freePort } from '../support/process.ts';
import { findProgram, serverFolder, startServer } from './programs.fixture.ts';

const ntfy = findProgram('ntfy');

describe.skipIf(!ntfy)('a real ntfy server', () => {
  const LOGIN = { username: 'watch', password: 'pässword: 1' };
  let origin, stop, token;

  beforeAll(async () => {
    const [folder, port] = [serverFolder(), await freePort()];
    const config = folder.write(
      'server.yml',
      `listen-http: 127.0.0.1:${port}\nauth-file: ${folder.file('users.db')}\nauth-default-access: deny-all\n`,
    );
    stop = await startServer(ntfy, ['serve', '--config', config], folder, port, { dropsRootItself: true });
    origin = `http://127.0.0.1:${port}`;
    const env = { ...process.env, NTFY_PASSWORD: LOGIN.password };
    const run = (command, ...rest) =>
      execFileSync(ntfy, [command, '--config', config, ...rest], { env, stdio: 'pipe' }).toString();
    run('user', 'add', LOGIN.username);
    run('access', 'everyone', 'open*', 'read-write');
    run('access', LOGIN.username, 'private', 'write');
    token = /tk_\w+/.exec(run('token', 'add', LOGIN.username))[0];
  });
  afterAll(() => stop());

  const send = (topic, login = {}, message = CRITICAL) =>
    sender().send({ type: 'ntfy', url: `${origin}/${topic}`, ...login }, message, DELIVERY);
  const received = (topic) => expect.poll(async () => (await fetch(`${origin}/${topic}/json?poll=1`)).json());

  test('shows a critical at the highest priority, with its line and its link', async () => {
    expect(await send('open')).toEqual({ outcome: 'sent' });
    await received('open').toMatchObject({
      title: `🔴 ${CRITICAL.subject}`,
      message: expect.stringContaining('5 | Disallow: /'),
      priority: 5,
      click: PUBLIC_URL + CRITICAL.action.path,
    });
  });

  test.each(['語', '"'])('takes a message that is far too long with %s, shortened', async (character) => {
    const topic = `open${character.codePointAt(0)}`;
    expect(await send(topic, {}, saying(character.repeat(5000)))).toEqual({ outcome: 'sent' });
    await received(topic).toMatchObject({ message: expect.stringContaining('shortened') });
  });

  test('takes a token, or a user and password', async () => {
    expect([await send('private', { token }), await send('private', LOGIN)]).toEqual(
      Array(2).fill({ outcome: 'sent' }),
    );
  });

  test.each([
    ['private', {}, 'needs an access token'],
    ['private', { token: `tk_${'a'.repeat(29)}` }, 'does not accept the access token'],
    ['private', { ...LOGIN, password: 'wrong' }, 'or the user name and password'],
    ['docs', {}, 'does not allow this topic'],
  ])('refuses %s with %j, and the error says why', async (topic, login, cause) => {
    expect(await send(topic, login)).toMatchObject({
      permanent: true,
      error: expect.stringContaining(cause),
    });
  });
});
