import { randomUUID } from 'node:crypto';
import { listFindings, schema } from '@robotswatch/db';
import { storeFindings } from '@robotswatch/db/worker';
import { expect, it } from 'vitest';
import { migrate } from '../../packages/db/src/connection/migrate.ts';
import { DATABASE_KINDS, MIGRATIONS } from '../../packages/db/src/database.fixture.ts';
import { grouped } from '../../packages/incidents/src/audit/grouping.ts';
import { emptyFormat2 } from './format-2.ts';

it.each(DATABASE_KINDS)('merges findings by code, and keeps their dismissals, on %s', async (kind) => {
  const { db, insert } = await emptyFormat2(kind);
  const [workspace_id, site_id, name] = ['w', randomUUID(), 'shop.test'];
  await insert('workspaces', { id: workspace_id, name: 'Example' });
  await insert('sites', { id: site_id, workspace_id, origin: `https://${name}`, name });
  for (const [code, rank, line, dismissed, message = code] of [
    ['noindex', 1, 3, true],
    ['noindex', 1, 4, true],
    ['urls-blocked', 1, 5, true, 'meant'],
    ['urls-blocked', 1, 6, false, 'not meant'],
    ['star-rules-dropped', 2, 7, true],
    ['redundant-rule', 2, 8, false],
    ['dialects-differ', 1, 9, false],
    ['no-sitemap', 2, null, false],
  ])
    await insert('findings', {
      ...{ site_id, workspace_id, site_name: name, key: `${code} ${line}`, found_at: new Date() },
      ...{ code, rank, line, dismissed, message },
    });
  await migrate(db, MIGRATIONS);

  const listed = (dismissed) => listFindings(db, workspace_id, { upToRank: 2, dismissed, limit: 9 });
  expect(await listed(false)).toMatchObject([
    { message: 'not meant', count: 2, lines: [5, 6], others: [{ line: 5, message: 'meant' }] },
    { code: 'no-sitemap', count: 1, lines: [], others: [] },
  ]);
  expect(await listed(true)).toMatchObject([
    { code: 'noindex', count: 2, lines: [3, 4], others: [] },
    { code: 'star-rules-dropped' },
  ]);

  // The release listed ten lines at most, and took the second for a notice.
  const [site] = await db.select().from(schema.sites);
  async function dismissedWith(lines) {
    const cases = ['star-rules-dropped', ...Array(lines).fill('noindex')];
    const found = cases.map((code, line) => ({ code, severity: 'warning', subject: `${line}`, message: '' }));
    await storeFindings(db, site, { findings: grouped(found), keepsDismissed: false }, new Date());
    return (await listed(true)).map(({ code }) => code);
  }
  expect(await dismissedWith(30)).toEqual(['noindex', 'star-rules-dropped']);
  expect(await dismissedWith(60)).toEqual(['star-rules-dropped']);
});
