import postgres from 'postgres';
import { expect, onTestFinished, test } from 'vitest';
import { ownedDatabase, POSTGRES_URL } from '../../packages/db/src/database.fixture.ts';
import { seed } from '../bench/dashboard-data.ts';
import { describeInBrowser, launchBrowser, openPage } from '../support/browser.ts';
import { startRole } from '../support/process.ts';
import { serviceEnv } from '../support/service.ts';
import { sees, signIn } from './dashboard.fixture.ts';

describeInBrowser('a dashboard whose worker has stopped', () => {
  // Only on PostgreSQL can the dashboard run without a worker.
  test.skipIf(!POSTGRES_URL)(
    'shows its sites as stale, never as healthy, and says what else is wrong',
    async () => {
      const database = await ownedDatabase('postgres');
      onTestFinished(database.remove);
      const env = { ...(await serviceEnv()), ...database.env };
      const siteId = await seed(env.DATABASE_URL, { sites: 4, versions: 3 });
      const [web, browser] = await Promise.all([startRole('web', env), launchBrowser()]);
      onTestFinished(() => Promise.all([browser.close(), web.kill()]));
      const page = await openPage(browser, `http://127.0.0.1:${env.PORT}`);
      await signIn(page);
      await sees(page, '4 healthy');

      const sql = postgres(env.DATABASE_URL);
      await sql`update schedule set due_at = now() - interval '1 hour'`;
      await sql`update deliveries set state = 'failed', queued_at = now()`;
      await sql`insert into outage (since) values (now())`;
      await sql.end();
      await sees(page, '4 sites have not been checked on time');
      await sees(page, 'or robotswatch is offline');
      await sees(page, '4 messages could not be delivered');
      await sees(page, '0 healthy');
      expect(await page.locator('tbody').innerText()).not.toContain('Healthy');
      await page.locator(`a[href="/sites/${siteId}"]`).first().click();
      await sees(page, 'It is not known whether this site is fine');
      await page.getByRole('link', { name: 'History' }).click();
      await sees(page, /^last check$/);
      expect(await page.locator('main').innerText()).not.toContain('Healthy');
    },
  );
});
