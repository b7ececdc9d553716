<script lang="ts">
  import ArchiveImport from '$lib/history/ArchiveImport.svelte';
  import Chart from '$lib/history/Chart.svelte';
  import VersionList from '$lib/history/VersionList.svelte';
  import NoFileYet from '$lib/sites/NoFileYet.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Switch from '$lib/ui/Switch.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const RANGES = [
    { value: '1', label: '24 h' },
    { value: '7', label: '7 days' },
    { value: '', label: '30 days' },
    { value: '365', label: '1 year' },
    { value: '20000', label: 'All' },
  ];
  const { site, timeline, versions, fetches, mayEdit } = $derived(data);
  const hasHistory = $derived((site.latestVersion ?? 0) + data.archive.versions > 1);
</script>

{#if hasHistory}
  <section class="card flush">
    <header>
      <h2>
        Access over time
        <span class="key small muted wide-only">
          Hatching means closed or unreachable; ◆ marks a change{fetches.length > 0
            ? ', and ● its first fetch'
            : ''}
        </span>
      </h2>
      <Switch label="Period" name="days" choices={RANGES} />
    </header>
    <div class="padded stack tight">
      <Chart {timeline} {site} {fetches} />
      {#if timeline.watchedFrom && timeline.watchedFrom > timeline.from}
        <p class="small muted">
          Versions left of the dashed line are from the Wayback Machine, dated by their first capture. A blank
          before the line is time of which nothing is known.
        </p>
      {/if}
      {#if timeline.cut}<p class="small muted">
          The chart shows only the latest changes. The list has them all.
        </p>{/if}
    </div>
  </section>
{/if}

{#if versions.items.length > 0}
  <section class="card flush">
    <header><h2>Versions</h2></header>
    <VersionList versions={versions.items} {site} {fetches} />
    {#if !versions.next}<div class="past"><ArchiveImport {site} archive={data.archive} {mayEdit} /></div>{/if}
  </section>
  <Pager next={versions.next} />
{:else}
  <NoFileYet {site} />
{/if}

<style>
  .key {
    margin-left: 0.5rem;
    font-weight: 400;
  }

  .past {
    padding: 0.75rem 1rem;
    border-top: 1px solid var(--line);
  }
</style>
