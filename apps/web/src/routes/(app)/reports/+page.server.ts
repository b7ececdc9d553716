import {
  editSharedReport,
  getBrand,
  getReport,
  listChannels,
  listSharedReports,
  listTags,
  removeSharedReport,
  shareReport,
} from '@robotswatch/operations';
import { redirect } from '@sveltejs/kit';
import { pageAt } from '$lib/server/page-of.ts';
import { act, ask, run, runUnlessLimited } from '$lib/server/run.ts';
import type { Actions, PageServerLoad } from './$types';

export const load: PageServerLoad = async ({ locals, url }) => {
  const [report, brand, tags, channels, shared] = await Promise.all([
    ask(locals, getReport, {}, url.searchParams),
    run(locals, getBrand),
    run(locals, listTags),
    runUnlessLimited(locals, listChannels),
    locals.caller?.role === 'viewer' ? null : run(locals, listSharedReports, pageAt(url)),
  ]);
  return {
    report,
    brand,
    shared,
    tags: tags.items,
    channels: channels?.items.filter(({ state, takesReports }) => state === 'active' && takesReports) ?? [],
  };
};

export const actions = {
  async share(event) {
    const outcome = await act(event, shareReport);
    if (!('result' in outcome)) return outcome;
    const filter = [...event.url.searchParams].filter(([name]) =>
      ['site', 'tag', 'from', 'to'].includes(name),
    );
    return redirect(303, `/reports?${new URLSearchParams([...filter, ['shared', outcome.result.id]])}`);
  },
  edit: (event) => act(event, editSharedReport),
  remove: (event) => act(event, removeSharedReport),
} satisfies Actions;
