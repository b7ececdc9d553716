<script lang="ts">
  import { invalidate } from '$app/navigation';
  import { page } from '$app/state';
  import MoveLinks from '$lib/move/MoveLinks.svelte';
  import SiteHeader from '$lib/sites/SiteHeader.svelte';
  import SiteTabs from '$lib/sites/SiteTabs.svelte';
  import { arrived } from '$lib/ui/arrived.ts';
  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();

  const id = $derived(data.site.id);
  const path = $derived(page.url.pathname.split('/')[3] ?? '');

  // Reading a file can be costly, so the pages below load again only after a check or an import.
  const stamp = $derived(
    [data.site.checkedAt?.getTime(), data.site.latestVersion, data.site.state, data.archive.state].join(),
  );
  let loaded: { id: string; stamp: string } | undefined;
  $effect(() => {
    if (loaded?.id === id && loaded.stamp !== stamp) void arrived().then(() => invalidate('app:checked'));
    loaded = { id, stamp };
  });

  const latest = $derived(data.site.latestVersion);
  $effect(() => {
    if (latest === null) return;
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ids: [id] }),
    };
    // If this is lost, the changes stay marked as unseen.
    fetch('/api/v1/sites/seen', request).catch(() => null);
  });
</script>

<SiteHeader site={data.site} mayEdit={data.mayEdit} showsState={path !== ''} />
<SiteTabs site={data.site} {path} />
{#if path !== ''}<MoveLinks site={data.site} moves={data.moves} />{/if}
{#key id}{@render children()}{/key}
