<script lang="ts">
  import { byImportance, listOf } from '@robotswatch/robots';

  /** Those that ignore `User-agent: *`, and are open for that reason. */
  let { crawlers }: { crawlers: string[] } = $props();
</script>

{#if crawlers.length > 0}
  <p class="small muted" title={crawlers.join(', ')}>
    {listOf(byImportance(crawlers, []), 2)}
    {crawlers.length === 1 ? 'ignores' : 'ignore'} <code>User-agent: *</code>, so its rules do not apply to {crawlers.length ===
    1
      ? 'it'
      : 'them'}.
  </p>
{/if}

<style>
  p {
    padding: 0.6rem 1rem;
    border-top: 1px solid var(--line);
  }
</style>
