<script lang="ts">
  import type { Indexing, ShownSite } from '@robotswatch/operations';
  import IndexingSummary from './IndexingSummary.svelte';

  /** `counted` is null for a large site, whose page does not wait for the counts. */
  let { site, counted }: { site: ShownSite; counted: Indexing | null } = $props();
  let fetched = $state.raw<Omit<Indexing, 'urls'> | 'failed' | null>(null);

  // `site` is replaced every few seconds, and these change only with a check.
  const [id, checkedAt, isCounted] = $derived([site.id, site.checkedAt?.getTime(), counted !== null]);
  const indexing = $derived(counted ?? fetched);

  $effect(() => {
    if (isCounted || !checkedAt) return;
    const asking = new AbortController();
    fetch(`/api/v1/sites/${id}/coverage`, { signal: asking.signal })
      .then(async (response) => (fetched = response.ok ? await response.json() : 'failed'))
      .catch(() => asking.signal.aborted || (fetched = 'failed'));
    return () => asking.abort();
  });
</script>

<section class="card flush" id="indexing" aria-label="Indexable pages">
  {#if indexing && indexing !== 'failed'}
    <IndexingSummary {site} {indexing} />
  {:else}
    <p class="padded muted">
      {indexing ? 'The indexable pages could not be counted.' : 'Counting the indexable pages…'}
      <a href="/sites/{site.id}/urls">See the pages</a>
    </p>
  {/if}
</section>

<style>
  p {
    min-height: 18rem;
  }
</style>
