<script lang="ts">
  import { BEHAVIOUR_NAMES, BEHAVIOURS } from '@robotswatch/incidents';
  import { page } from '$app/state';
  import BehaviourMark from '$lib/crawls/BehaviourMark.svelte';
  import AccessMark from '$lib/files/AccessMark.svelte';
  import PolicyZip from '$lib/policy/PolicyZip.svelte';
  import AiGrid from '$lib/sites/AiGrid.svelte';
  import { REFUSAL_CAVEAT } from '$lib/sites/crawler-answer-words.ts';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import { shownFilter } from '$lib/ui/filter.svelte.ts';
  import Filters from '$lib/ui/Filters.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  const breaching = $derived(page.url.searchParams.has('breaching'));
  const exported = $derived(shownFilter('search', 'tag', 'state', 'breaching'));
  const matching = $derived.by(() => {
    const filter = Object.fromEntries(new URLSearchParams(exported));
    return { ...filter, breaching: 'breaching' in filter };
  });
  const asked = $derived(data.grid.items.some(({ crawlerAnswers }) => crawlerAnswers.length > 0));
  const logged = $derived(data.grid.items.some(({ behaviour }) => behaviour.crawlers.length > 0));
</script>

<PageHeader title="AI crawlers">
  Which AI crawlers may crawl each site, compared with the site's AI policy. Set a policy in a site's
  settings, or for many at once by selecting them under <a href="/">Sites</a>.
  {#snippet actions()}
    <PolicyZip selection={{ matching }} them={exported ? 'this list' : 'all sites'} />
    <a class="button" href="/api/v1/ai-access/export?{exported}" download>
      {exported ? 'Export this list as CSV' : 'Export all sites as CSV'}
    </a>
  {/snippet}
</PageHeader>

<section class="card flush" aria-label="Sites by AI crawler">
  <header>
    <div class="grow">
      <Filters search={{ name: 'search', label: 'Search sites' }}>
        <TagFilter tags={data.tags} />
        <label class="choice">
          <input type="checkbox" name="breaching" checked={breaching} />Breaches only
        </label>
      </Filters>
    </div>
    <p class="key row small muted">
      <AccessMark access="open" />
      <AccessMark access="partial" />
      <span class="nowrap"><span class="access mostly"></span> Mostly blocked</span>
      <AccessMark access="closed" />
      <span class="nowrap"><span class="access unaddressed"></span> Ignores <code>*</code></span>
      <span class="toned tone-warning"><Icon name="warning" /> Against policy</span>
      {#if asked}
        <span class="toned tone-warning"><Icon name="close" /> Refused by the server</span>
        <span class="toned tone-warning"><Icon name="arrow" /> Served differently</span>
      {/if}
    </p>
    {#if logged}
      <p class="key row small muted">
        In the access logs:
        {#each BEHAVIOURS as behaviour (behaviour)}
          <span class="nowrap"><BehaviourMark {behaviour} /> {BEHAVIOUR_NAMES[behaviour]}</span>
        {/each}
      </p>
    {/if}
  </header>
  {#if data.grid.items.length > 0}
    <AiGrid sites={data.grid.items} totals={data.totals} />
  {:else if page.url.search}
    <Empty title={breaching ? 'No breaches here' : 'No site matches'}>
      {#snippet actions()}<a class="button" href="/ai">Show all sites</a>{/snippet}
    </Empty>
  {:else}
    <Empty title="No sites yet">
      Each site that you watch gets a row here.
      {#snippet actions()}<a class="button" href="/">Add a site</a>{/snippet}
    </Empty>
  {/if}
</section>
<div class="row spread">
  <p class="small muted">
    * Not known to obey robots.txt, or crawls only at the site owner's request. Never counted as a breach.
    <br />Minor crawlers are counted, not named. A site's own page lists them.
    <br />Mostly blocked means that at least half of a site's sitemap URLs or traffic is blocked. A signal is
    what the file's Content-Signal and Content-Usage lines state for all crawlers.
    {#if logged}<br />Marks from access logs are of the last 30 days, and have no colour if no request is
      verified. No mark means that the crawler is in no log, not that it obeys.{/if}
    {#if asked}<br />{REFUSAL_CAVEAT}{/if}
  </p>
  <Pager next={data.grid.next} />
</div>

<style>
  .key {
    gap: 0.25rem 1rem;
  }

  .grow {
    flex-basis: 26rem;
  }
</style>
