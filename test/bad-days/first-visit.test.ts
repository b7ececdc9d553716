import { expect, it, onTestFinished } from 'vitest';
import { OWNER, startAnyService } from '../support/service.ts';
import { signedIn } from '../support/visitor.ts';

it('the first visit to a page loads no module, so a busy process answers it promptly', async () => {
  // Node then names each module that it imports, on standard error.
  const service = await startAnyService({ env: { NODE_DEBUG: 'esm' } });
  onTestFinished(service.stop);
  const loaded = () => new Set(service.process.stderr.match(/build\/server\/\S+\.js\b/g));
  const atStart = loaded();
  expect(atStart.size).toBeGreaterThan(0);

  const owner = await signedIn(service.url, OWNER);
  for (const path of ['/', '/inbox', '/channels']) expect((await owner.send(path)).status).toBe(200);
  await service.api('GET', '/sites');
  expect([...loaded()].filter((file) => !atStart.has(file))).toEqual([]);
});
