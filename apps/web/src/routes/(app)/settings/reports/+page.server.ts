import { getBrand, removeLogo, setBrandName, setLogo } from '@robotswatch/operations';
import { act, run } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals }) => ({ brand: await run(locals, getBrand) });

export const actions = {
  name: (event) => act(event, setBrandName),
  logo: (event) =>
    act(event, setLogo, async (form) => {
      const file = form.get('file');
      return { file: file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : '' };
    }),
  removeLogo: (event) => act(event, removeLogo),
} satisfies Actions;
