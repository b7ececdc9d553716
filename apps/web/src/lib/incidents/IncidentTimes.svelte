<script lang="ts">
  import type { ShownIncident } from '@robotswatch/operations';
  import { now } from '$lib/ui/clock.ts';
  import Time from '$lib/ui/Time.svelte';
  import { duration } from '$lib/ui/time.ts';

  let { incident }: { incident: ShownIncident } = $props();

  const { state: standing, openedAt, worsenedAt, endedAt, acknowledgedAt, site } = $derived(incident);
  const length = $derived(duration((endedAt?.getTime() ?? now()) - openedAt.getTime()));
</script>

{#if endedAt}
  Lasted {length}, until <Time at={endedAt} format="full" />
{:else}
  For {length}, since <Time at={openedAt} format="full" />
{/if}
{#if standing === 'open'}
  {#if worsenedAt && worsenedAt > openedAt}· worse since <Time at={worsenedAt} format="full" />{/if}
  {#if acknowledgedAt}· acknowledged{/if}
  {#if site.paused}· the site is paused{/if}
  {#if site.snoozedUntil && site.snoozedUntil.getTime() > now()}
    · snoozed until <Time at={site.snoozedUntil} format="full" />
  {/if}
{/if}
