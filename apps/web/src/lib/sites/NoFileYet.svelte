<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import { page } from '$app/state';
  import Empty from '$lib/ui/Empty.svelte';

  let { site }: { site: ShownSite } = $props();
</script>

<div class="card" role="status">
  {#if site.latestVersion !== null}
    <Empty title="robots.txt has not been fetched yet">
      robots.txt has not been fetched successfully so far. <a
        href="/sites/{site.id}/versions/{site.latestVersion}"
      >
        See the latest response
      </a>
    </Empty>
  {:else if site.paused}
    <Empty title="Not checked yet">Resume the site to have its robots.txt fetched.</Empty>
  {:else if page.data.attention.offlineSince}
    <Empty title="{site.name} could not be reached">
      Is the address spelt correctly? <strong>Check now</strong> tries again, and shows the error.
    </Empty>
  {:else}
    <Empty title="Fetching robots.txt…">This page updates automatically, usually within seconds.</Empty>
  {/if}
</div>
