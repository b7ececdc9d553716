import { expect, onTestFinished, test } from 'vitest';
import { OWNER, startAnyService } from '../support/service.ts';
import { startSite } from '../support/site.ts';
import { signedIn } from '../support/visitor.ts';

test('Check now fails, in the API and on the page, while nothing can be reached', async () => {
  const [service, site] = await Promise.all([startAnyService(), startSite()]);
  onTestFinished(() => Promise.all([service.stop(), site.close()]));
  const owner = await signedIn(service.url, OWNER);
  const path = `/sites/${(await service.api('POST', '/sites', { url: site.origin })).id}`;
  const { checkedAt } = await service.api('POST', `${path}/check`);

  await site.close();
  for (const response of [
    await service.request('POST', `${path}/check`),
    await owner.post(`${path}?/check`, {}),
  ]) {
    expect(response.status).toBe(503);
    expect(await response.text()).toContain(
      `Not checked: the site is down, or robotswatch is offline. ${site.name} refused the connection.`,
    );
  }
  expect(await service.api('GET', path)).toMatchObject({ checkedAt, latestVersion: 1 });

  await site.reopen();
  expect(await service.api('POST', `${path}/check`)).toMatchObject({ state: 'healthy', latestVersion: 1 });
});

test('a first site that cannot be reached says so on its page', async () => {
  const [service, site] = await Promise.all([startAnyService(), startSite()]);
  onTestFinished(service.stop);
  await site.close();
  const owner = await signedIn(service.url, OWNER);
  const path = `/sites/${(await service.api('POST', '/sites', { url: site.origin })).id}`;
  expect((await service.request('POST', `${path}/check`)).status).toBe(503);
  expect(await (await owner.send(path)).text()).toContain('whether this site is fine: it cannot be reached');
});
