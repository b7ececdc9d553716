<script lang="ts">
  import { groupBy } from '@robotswatch/robots';
  import { page } from '$app/state';
  import DismissFindings from '$lib/findings/DismissFindings.svelte';
  import { nameOfFinding } from '$lib/findings/finding-names.ts';
  import FindingRows from '$lib/findings/FindingRows.svelte';
  import { capped } from '$lib/frame/frame.ts';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import { withQuery } from '$lib/ui/address.ts';
  import Empty from '$lib/ui/Empty.svelte';
  import { shownFilter } from '$lib/ui/filter.svelte.ts';
  import Filters from '$lib/ui/Filters.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import SeverityBadge from '$lib/ui/SeverityBadge.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { findings, groups, cut, mayEdit, countCap } = $derived(data);
  const asked = (name: string): string => page.url.searchParams.get(name) ?? '';
  const codes = $derived(groupBy(groups, ({ code }) => code));
  const shown = $derived(groupBy(findings.items, ({ severity, code }) => `${severity} ${code}`));
  function countOf(some: typeof groups): string {
    const count = some.reduce((sum, group) => sum + group.count, 0);
    return cut && count < countCap ? `${count}+` : capped(count, countCap);
  }
  const filter = $derived(shownFilter('site', 'search', 'tag', 'code', 'severity', 'dismissed'));
</script>

<PageHeader title="Findings">
  What is wrong with your sites today, worst first: by severity, then by the clicks and URLs affected.
  Findings send no alert.
  {#if asked('site')}This is one site's: <a href={withQuery(page.url, { site: null, cursor: null })}>
      show all sites
    </a>.{/if}
  {#snippet actions()}
    <a class="button" href="/api/v1/findings/export?{filter}" download>
      {filter ? 'Export this list as CSV' : 'Export all findings as CSV'}
    </a>
  {/snippet}
</PageHeader>

<Filters search={{ name: 'search', label: 'Search sites' }}>
  <TagFilter tags={data.tags} />
  <select name="code" aria-label="Finding" value={asked('code')}>
    <option value="">Any finding</option>
    {#each codes as [code, alike] (code)}<option value={code}>
        {nameOfFinding(code)} ({countOf(alike)})
      </option>{/each}
    {#if asked('code') && !codes.has(asked('code'))}<option value={asked('code')}>
        {nameOfFinding(asked('code'))} (0)
      </option>{/if}
  </select>
  <select name="severity" aria-label="Severity" value={asked('severity')}>
    <option value="">Any severity</option>
    <option value="warning">Warning or worse</option>
    <option value="critical">Critical</option>
  </select>
  <label class="choice">
    <input type="checkbox" name="dismissed" checked={asked('dismissed') !== ''} />Dismissed
  </label>
</Filters>

{#each shown as [key, alike] (key)}
  {const { code, severity } = $derived(alike[0])}
  <section class="card flush" aria-label="{nameOfFinding(code)}, {severity}">
    <header>
      <h2 class="row">
        <SeverityBadge {severity} />
        <a class="plain" href={withQuery(page.url, { code, cursor: null })}>{nameOfFinding(code)}</a>
        <span class="muted">
          {countOf(groups.filter((group) => group.code === code && group.severity === severity))}
        </span>
      </h2>
      {#if mayEdit && alike.length > 1}<DismissFindings findings={alike} />{/if}
    </header>
    <FindingRows findings={alike} lead="site" {mayEdit} />
  </section>
{:else}
  <section class="card flush">
    {#if filter}
      <Empty title="No finding matches">
        {#snippet actions()}<a class="button" href="/findings">Show all findings</a>{/snippet}
      </Empty>
    {:else}
      <Empty title="No findings">Each site is audited from its first check on.</Empty>
    {/if}
  </section>
{/each}
<Pager next={findings.next} />

<style>
  select {
    max-width: min(100%, 18rem);
  }
</style>
