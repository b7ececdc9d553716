import { expect, test } from 'vitest';
import { html, startSite } from '../support/site.ts';
import { describeDashboard, sees } from './dashboard.fixture.ts';

describeDashboard("the other hosts of a site's domain", ({ api, open }) => {
  test('are added with one press, and a staging host as closed', async ({ onTestFinished }) => {
    const server = await startSite();
    onTestFinished(server.close);
    const [shop, blog, staging] = ['', 'blog.', 'staging.'].map((name) =>
      server.originAs(`${name}shop.localhost`),
    );
    server.serve(html(`<a href="${blog}/"></a><a href="${staging}/"></a>`), '/');
    const { id } = await api('POST', '/sites', { url: shop, tags: ['shops'] });
    await api('POST', `/sites/${id}/check`);

    const page = await open(`/sites/${id}`);
    await page.getByText('2 other hosts to add').click();
    await sees(page, 'It looks like staging, and can be indexed');
    for (const name of [`Watch ${blog}`, `Watch as closed ${staging}`]) {
      await page.getByRole('button', { name }).click();
      await page.getByRole('button', { name }).waitFor({ state: 'detached' });
    }
    expect((await api('GET', '/sites')).items).toMatchObject([
      { origin: staging, intent: 'closed', tags: ['shops'] },
      { origin: blog, intent: 'open', tags: ['shops'] },
      { id },
    ]);
  });
});
