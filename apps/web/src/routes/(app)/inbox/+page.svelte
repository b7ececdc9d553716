<script lang="ts">
  import { INCIDENT_KINDS, KINDS } from '@robotswatch/incidents';
  import type { SelectableIncident } from '@robotswatch/operations';
  import { afterNavigate } from '$app/navigation';
  import { page } from '$app/state';
  import IncidentRow from '$lib/incidents/IncidentRow.svelte';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Filters from '$lib/ui/Filters.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Switch from '$lib/ui/Switch.svelte';
  import IncidentBulkBar from './IncidentBulkBar.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const STATES = [
    { value: '', label: 'Open' },
    { value: 'accepted', label: 'Accepted' },
    { value: 'resolved', label: 'Resolved' },
  ];
  const SEVERITIES = [
    { value: '', label: 'Any severity' },
    { value: 'critical', label: 'Critical' },
    { value: 'warning', label: 'Warning' },
  ];
  const WHEN_EMPTY: Record<string, string> = {
    open: 'When a change causes a problem, it shows here and goes to your channels.',
    accepted: 'Accept an incident when what it describes is intended. It then stays quiet unless it worsens.',
    resolved: 'An incident resolves automatically when the problem ends.',
  };
  const severity = $derived(page.url.searchParams.get('severity') ?? '');
  const narrowed = $derived(['search', 'tag', 'kind'].some((name) => page.url.searchParams.has(name)));
  const KINDS_BY_NAME = INCIDENT_KINDS.toSorted((a, b) => KINDS[a].name.localeCompare(KINDS[b].name));

  /** Each as it was when it was ticked, so that Accept leaves one that has got worse since. */
  let ticked = $state.raw<SelectableIncident[]>([]);
  const { items } = $derived(data.incidents);
  const selects = $derived(data.mayEdit && data.state === 'open' && items.length > 0);
  const listed = $derived(new Set([...items, ...(data.matching?.items ?? [])].map(({ id }) => id)));
  const chosen = $derived(ticked.filter(({ id }) => listed.has(id)));
  const chosenIds = $derived(new Set(chosen.map(({ id }) => id)));
  const hasPage = $derived(items.every(({ id }) => chosenIds.has(id)));
  const snoozed = $derived(
    chosen.length > items.length || items.some(({ id, site }) => chosenIds.has(id) && site.snoozedUntil),
  );

  function tick(incident: SelectableIncident, on: boolean): void {
    ticked = [...ticked.filter(({ id }) => id !== incident.id), ...(on ? [incident] : [])];
  }

  afterNavigate(() => (ticked = []));
</script>

<PageHeader title="Inbox">
  {#snippet actions()}
    <Switch label="State" name="state" choices={STATES} />
    <Switch label="Severity" name="severity" choices={SEVERITIES} />
  {/snippet}
</PageHeader>

<div class="card flush">
  <header>
    {#if selects}
      <input
        type="checkbox"
        aria-label="Select every incident on this page"
        checked={hasPage}
        indeterminate={chosen.length > 0 && !hasPage}
        onchange={() => (ticked = hasPage ? [] : items)}
      />
    {/if}
    {#if chosen.length > 0}
      <IncidentBulkBar {chosen} {snoozed} onclear={() => (ticked = [])} />
      {#if data.matching && hasPage && data.matching.items.some(({ id }) => !chosenIds.has(id))}
        {const { items: all, isCapped } = $derived(data.matching)}
        <button class="link small" onclick={() => (ticked = all)}>
          Select {isCapped ? 'the latest' : 'all'}
          {all.length.toLocaleString('en-GB')} that match
        </button>
      {/if}
    {:else}
      <Filters search={{ name: 'search', label: 'Search sites' }}>
        <TagFilter tags={data.tags} />
        <select name="kind" aria-label="Kind" value={page.url.searchParams.get('kind') ?? ''}>
          <option value="">Any kind</option>
          {#each KINDS_BY_NAME as kind (kind)}<option value={kind}>{KINDS[kind].name}</option>{/each}
        </select>
      </Filters>
    {/if}
  </header>
  {#if items.length > 0}
    <ul class="rows" aria-label="Incidents">
      {#each items as incident (incident.id)}
        <IncidentRow
          {incident}
          mayEdit={data.mayEdit}
          chosen={chosenIds.has(incident.id)}
          onchoose={selects ? (on) => tick(incident, on) : undefined}
        />
      {/each}
    </ul>
  {:else if narrowed}
    <Empty title="No incident matches">
      {#snippet actions()}<a class="button" href="/inbox">Show all open incidents</a>{/snippet}
    </Empty>
  {:else}
    <Empty title="No {data.state} {severity} incidents">
      {WHEN_EMPTY[data.state]}
      {#snippet actions()}
        {#if data.state === 'open' && data.mayEdit}<a class="button" href="/channels">
            Choose where alerts go
          </a>{/if}
      {/snippet}
    </Empty>
  {/if}
</div>
<Pager next={data.incidents.next} />

<style>
  div.card {
    overflow: visible;
  }

  div.card > header {
    justify-content: start;
  }

  select {
    max-width: 10rem;
  }
</style>
