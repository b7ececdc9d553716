<script lang="ts">
  import type { ImportReport } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import Prose from '$lib/ui/Prose.svelte';

  let { changes }: { changes: ImportReport['plan'] } = $props();

  const STEP = 100;
  let shown = $state(STEP);
</script>

<section class="card flush">
  <header><h2>Changes to {counted(changes.length, 'watched site')}</h2></header>
  <ul class="rows" aria-label="Changes to watched sites">
    <li class="small muted">Only the list's columns change. An empty cell brings back the default.</li>
    {#each changes.slice(0, shown) as { origin, detail } (origin)}
      <li class="anywhere">
        {origin}
        <p class="small muted"><Prose text={detail} /></p>
      </li>
    {/each}
  </ul>
  {#if changes.length > shown}<p class="padded">
      <button class="small" onclick={() => (shown += 5 * STEP)}>Show more</button>
    </p>{/if}
</section>
