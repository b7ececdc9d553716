<script lang="ts">
  import { afterNavigate } from '$app/navigation';
  import { page } from '$app/state';
  import { capped } from '$lib/frame/frame.ts';
  import AddSite from '$lib/sites/AddSite.svelte';
  import BulkBar from '$lib/sites/BulkBar.svelte';
  import SiteHeader from '$lib/sites/SiteHeader.svelte';
  import SiteTable from '$lib/sites/SiteTable.svelte';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import Tally from '$lib/sites/Tally.svelte';
  import Verdict from '$lib/sites/Verdict.svelte';
  import Welcome from '$lib/sites/Welcome.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import { shownFilter } from '$lib/ui/filter.svelte.ts';
  import Filters from '$lib/ui/Filters.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Switch from '$lib/ui/Switch.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  let ticked = $state<string[]>([]);
  let all = $state(false);

  const FILTERS = ['search', 'tag', 'state'];
  const SIZES = [
    { value: '', label: '50' },
    { value: '200', label: '200' },
    { value: '500', label: '500' },
  ];
  const { items, next, tally, filteredTally, total } = $derived(data.overview);
  const byTag = $derived(shownFilter('tag'));
  const exported = $derived(shownFilter(...FILTERS));
  const problem = $derived(form && 'problem' in form ? form.problem : undefined);
  const filter = $derived(
    String(
      new URLSearchParams(
        [...page.url.searchParams].filter(([name, value]) => value && FILTERS.includes(name)),
      ),
    ),
  );
  /** A site that has left the page is not changed unseen. */
  const chosen = $derived(all ? items : items.filter(({ id }) => ticked.includes(id)));
  const paged = $derived(next !== null || page.url.searchParams.has('cursor'));
  const more = $derived(
    paged && chosen.length === items.length
      ? { total: capped(total, data.countCap), query: `?${filter}` }
      : undefined,
  );

  function choose(ids: string[]): void {
    [ticked, all] = [ids, false];
  }

  // "All" meant the list as it was, and must not pass to another filter's sites or to those that come later.
  afterNavigate(() => (all = false));
  $effect(() => {
    if (!paged || items.length === 0) all = false;
  });
</script>

{#snippet adding()}
  <div class="row adding">
    <AddSite {problem} />
    <a class="button" href="/import">Import</a>
  </div>
{/snippet}

{#if items.length === 0 && Object.values(tally).every((count) => count === 0)}
  <Welcome mayEdit={data.mayEdit} {problem} />
{:else if data.single}
  <SiteHeader site={data.single.site} mayEdit={data.mayEdit} />
  <Verdict {...data.single} mayEdit={data.mayEdit} />
  <p class="row">
    <a class="button" href="/sites/{data.single.site.id}">See its pages, history and settings</a>
    <a class="button quiet" href="/reports">Report</a>
  </p>
  {#if data.mayEdit}
    <section class="stack tight another">
      <h2>Watch another site</h2>
      {@render adding()}
    </section>
  {/if}
{:else}
  <PageHeader title="Sites">
    {#snippet actions()}
      {#if data.mayEdit}{@render adding()}{/if}
    {/snippet}
  </PageHeader>

  <section class="card flush" aria-label="List of sites">
    <header class={{ choosing: chosen.length > 0 }}>
      {#if chosen.length > 0}
        <BulkBar sites={chosen} {more} {all} onall={() => (all = true)} onclear={() => choose([])} />
      {:else}
        <Tally tally={filteredTally} cap={data.countCap} />
        <div class="filters">
          <Filters search={{ name: 'search', label: 'Search sites' }}><TagFilter tags={data.tags} /></Filters>
        </div>
      {/if}
    </header>
    {#if items.length > 0}
      <SiteTable
        sites={items}
        chosen={chosen.map(({ id }) => id)}
        onchoose={data.mayEdit ? choose : undefined}
      />
    {:else}
      <Empty title="No site matches">
        Try fewer letters, or another state or tag.
        {#snippet actions()}<a class="button" href="/">Show all sites</a>{/snippet}
      </Empty>
    {/if}
  </section>

  <div class="row spread">
    <div class="row small muted">
      {#if next || page.url.searchParams.has('limit')}
        Sites on a page <Switch label="Sites on a page" name="limit" choices={SIZES} />
      {/if}
      <a class="button small quiet" href="/api/v1/sites/export?{exported}" download>
        {exported ? 'Export this list as CSV' : 'Export all sites as CSV'}
      </a>
      <a class="button small quiet" href="/reports{byTag && `?${byTag}`}">
        {byTag ? 'Report on this tag' : 'Report on all sites'}
      </a>
    </div>
    <Pager {next} />
  </div>
{/if}

<style>
  .adding {
    flex-wrap: nowrap;
    align-items: start;
    max-width: 100%;
  }

  .another {
    margin-top: 1.5rem;
  }

  section.card {
    overflow: visible;
  }

  header.choosing {
    position: sticky;
    z-index: 5;
    top: 0;
    border-radius: var(--radius) var(--radius) 0 0;
    background: var(--surface);
  }

  .filters {
    flex: 0 1 24rem;
  }

  .filters :global(form) {
    justify-content: end;
  }
</style>
