<script lang="ts">
  import type { Standing, Tally } from '@robotswatch/incidents';
  import Icon from '$lib/ui/Icon.svelte';
  import { countsIn, number, STANDINGS } from './standings.ts';
  import TallyBar from './TallyBar.svelte';

  interface Props {
    tally: Tally;
    link: (standing: Standing | null) => string;
    chosen?: string | null;
  }

  let { tally, link, chosen }: Props = $props();
</script>

<div class="stack tight">
  <TallyBar {tally} />
  <nav class="small" aria-label="Pages by status">
    {#if chosen}<a href={link(null)}>All URLs</a>{/if}
    {#each countsIn(tally) as { standing, count } (standing)}
      {const { tone, icon, label } = $derived(STANDINGS[standing])}
      <a class="plain tone-{tone}" href={link(standing)} aria-current={standing === chosen}>
        <span class="toned"><Icon name={icon} /> <strong>{number(count)}</strong></span>
        {label}
      </a>
    {/each}
  </nav>
</div>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem;
  }

  a {
    padding: 0.2rem 0.55rem;
    border-radius: 6px;
    background: var(--sunken);
  }

  a[aria-current='true'] {
    box-shadow: inset 0 0 0 1px var(--accent);
  }
</style>
