<script lang="ts">
  import { counted } from '@robotswatch/robots';
  import { page } from '$app/state';
  import AccessList from '$lib/files/AccessList.svelte';
  import AnswerNotice from '$lib/files/AnswerNotice.svelte';
  import IndexingCard from '$lib/indexing/IndexingCard.svelte';
  import MoveCard from '$lib/move/MoveCard.svelte';
  import MoveLinks from '$lib/move/MoveLinks.svelte';
  import LaunchCard from '$lib/plan/LaunchCard.svelte';
  import CrawlerAnswers from '$lib/sites/CrawlerAnswers.svelte';
  import Siblings from '$lib/sites/Siblings.svelte';
  import Verdict from '$lib/sites/Verdict.svelte';
  import Watched from '$lib/sites/Watched.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { site, open, health, current, access, siblings, mayEdit } = $derived(data);
  const { topics, crawlerAnswers } = $derived(health.watched);
  const gaps = $derived(
    topics.filter((topic) => [topic, ...topic.details].some(({ status }) => status === 'gap')).length,
  );
  const offered = $derived(siblings.filter(({ namedIn, siteId }) => namedIn !== null && !siteId).length);
  let isUnfolded = $state(false);

  $effect(() => {
    if (page.url.hash === '#watched') isUnfolded = true;
  });
</script>

<Verdict {site} {open} {health} {mayEdit} channels={data.siteChannels} />
<MoveLinks {site} moves={data.moves} />
{#if data.launch && site.opensAt}
  <LaunchCard siteId={site.id} opensAt={site.opensAt} obstacles={data.launch.obstacles} />
{/if}

<div class="columns">
  {#if data.hasMoved}
    <MoveCard {site} move={data.move} />
  {:else if current}
    <IndexingCard {site} counted={data.indexing} />
  {/if}
  {#if access}
    <section class="card flush">
      <header>
        <h2>Who may crawl</h2>
        {#if access.hasFile}<a class="small" href="/sites/{site.id}/file">Read robots.txt</a>{/if}
      </header>
      {#if current && !access.hasFile}<div class="padded"><AnswerNotice version={current} /></div>{/if}
      <AccessList groups={access.groups} {site} />
    </section>
  {/if}
</div>
{#if site.askAsCrawler}
  <CrawlerAnswers
    answers={crawlerAnswers}
    groups={access?.groups ?? []}
    isFresh={!site.paused && !site.stale}
  />
{/if}

<details id="watched" bind:open={isUnfolded}>
  <summary>
    <strong>What is watched</strong>
    {#if gaps > 0}<span class="small toned tone-warning">{counted(gaps, 'gap')}</span>{/if}
    {#if offered > 0}<span class="small muted">{counted(offered, 'other host')} to add</span>{/if}
  </summary>
  <div class="columns">
    <Watched {topics} />
    <div class="stack"><Siblings {site} {siblings} {mayEdit} /></div>
  </div>
</details>

<style>
  summary {
    padding-block: 0.75rem;
  }
</style>
