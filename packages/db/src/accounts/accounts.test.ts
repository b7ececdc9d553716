import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { addWorkspace, DATABASE_KINDS, testDatabase } from '../database.fixture.ts';
import { apiKeys, invitations } from '../schema/index.ts';
import { countAttempt } from './attempts.ts';
import { acceptInvitation, addInvitation, findInvitation } from './invitations.ts';
import { addKey, callerWithKey } from './keys.ts';
import { changeMember, listMembers } from './members.ts';
import { addFirstOwner, addUser, findUser } from './users.ts';

const NOW = new Date();
const later = (seconds) => new Date(NOW.getTime() + seconds * 1000);
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));

describe.each(DATABASE_KINDS)('on the %s database', (kind) => {
  let database, db;
  beforeAll(async () => ({ db } = database = await testDatabase(kind)));
  afterAll(() => database.close());

  async function team(owners = 1) {
    const workspaceId = await addWorkspace(db);
    const owner = (n) => ({
      email: `${n}@${workspaceId}.example`,
      passwordHash: 'hash',
      role: 'owner',
      emailVerified: true,
    });
    const ids = await times(owners, (n) => addUser(db, workspaceId, owner(n)));
    const invite = async (email, expiresAt = later(600)) =>
      (await addInvitation(db, workspaceId, { inviterId: ids[0], email, role: 'viewer', expiresAt })).token;
    return { workspaceId, ids, invite };
  }

  test('of several who set up at once, one becomes the owner', async () => {
    const results = await times(5, (n) =>
      addFirstOwner(db, { email: `${n}@example.com`, passwordHash: 'hash' }),
    );
    expect(results.filter(Boolean)).toHaveLength(1);
  });

  test('two owners who demote each other at once leave one', async () => {
    const { workspaceId, ids } = await team(2);
    const results = await times(2, (n) =>
      changeMember(db, workspaceId, ids[n], { role: 'viewer', tags: null }),
    );
    expect(results.sort()).toEqual(['done', 'last-owner']);
  });

  test('an invitation that is accepted twice at once admits one', async () => {
    const { workspaceId, invite } = await team();
    const token = await invite('twice@example.com');
    expect((await times(2, () => acceptInvitation(db, token, { passwordHash: 'hash' }))).sort()).toEqual([
      false,
      true,
    ]);
    expect(await listMembers(db, workspaceId)).toHaveLength(2);
  });

  test('an invitation never sets the password of an account that exists', async () => {
    const [ours, theirs] = [await team(), await team()];
    const email = `0@${theirs.workspaceId}.example`;
    expect(await acceptInvitation(db, await ours.invite(email), { passwordHash: 'other' })).toBe(false);
    expect((await findUser(db, email)).passwordHash).toBe('hash');
  });

  test('an invitation ends when it runs out, is replaced, or its inviter is no longer an owner', async () => {
    const { workspaceId, ids, invite } = await team(2);
    const tokens = [
      await invite('a@example.com', later(-1)),
      await invite('b@example.com'),
      await invite('b@example.com'),
    ];
    const live = async () =>
      (await Promise.all(tokens.map((token) => findInvitation(db, token)))).map(Boolean);
    expect(await live()).toEqual([false, false, true]);
    await changeMember(db, workspaceId, ids[0], { role: 'editor', tags: null });
    expect(await live()).toEqual([false, false, false]);
  });

  test('neither a key nor an invitation is stored as it is', async () => {
    const { workspaceId, ids, invite } = await team();
    const { key } = await addKey(db, workspaceId, { userId: ids[0], name: 'Key', role: 'owner' });
    const token = await invite('c@example.com');
    const stored = JSON.stringify([await db.select().from(apiKeys), await db.select().from(invitations)]);
    expect([stored.includes(key), stored.includes(token)]).toEqual([false, false]);
    expect((await callerWithKey(db, key, NOW)).caller).toMatchObject({ workspaceId, role: 'owner' });
  });

  test('attempts made at once are counted exactly', async () => {
    const waits = await times(31, () => countAttempt(db, { key: 'burst', most: 20, seconds: 60 }, NOW));
    expect(waits.filter((wait) => wait === 0)).toHaveLength(20);
  });

  test('a window ends on time, even for a caller who never pauses', async () => {
    const waits = [];
    for (const second of [0, 20, 40, 59, 60])
      waits.push(await countAttempt(db, { key: 'steady', most: 2, seconds: 60 }, later(second)));
    expect(waits).toEqual([0, 0, 20, 1, 0]);
  });
});
