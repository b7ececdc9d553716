<script lang="ts">
  import { counted } from '@robotswatch/robots';
  import { page } from '$app/state';
  import IncidentRow from '$lib/incidents/IncidentRow.svelte';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import Action from '$lib/ui/Action.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Filters from '$lib/ui/Filters.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Switch from '$lib/ui/Switch.svelte';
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
  const narrowed = $derived(['search', 'tag'].some((name) => page.url.searchParams.has(name)));
  const unacknowledged = $derived(
    data.incidents.items.filter(({ state, acknowledgedAt }) => state === 'open' && !acknowledgedAt),
  );
</script>

<PageHeader title="Inbox">
  {#snippet actions()}
    <Switch label="State" name="state" choices={STATES} />
    <Switch label="Severity" name="severity" choices={SEVERITIES} />
  {/snippet}
</PageHeader>

<div class="card flush">
  <header>
    <Filters search={{ name: 'search', label: 'Search sites' }}><TagFilter tags={data.tags} /></Filters>
    {#if data.mayEdit && unacknowledged.length > 1}
      <Action
        action="/inbox?/acknowledge"
        fields={{ ids: unacknowledged.map(({ id }) => id) }}
        done={({ ids }: { ids: string[] }) =>
          ids.length > 0
            ? `Acknowledged ${counted(ids.length, 'incident')}: no more reminders unless they worsen.`
            : { tone: 'notice', text: 'Nothing was changed: none of them is still open.' }}
      >
        <button>Acknowledge these {unacknowledged.length}</button>
      </Action>
    {/if}
  </header>
  {#if data.incidents.items.length > 0}
    <ul class="rows" aria-label="Incidents">
      {#each data.incidents.items as incident (incident.id)}
        <IncidentRow {incident} mayEdit={data.mayEdit} />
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
</style>
