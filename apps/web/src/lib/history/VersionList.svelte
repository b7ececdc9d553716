<script lang="ts">
  import type { RobotsFetch, ShownSite, ShownVersion } from '@robotswatch/operations';
  import { counted, listOf } from '@robotswatch/robots';
  import Badge from '$lib/ui/Badge.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import SeverityBadge from '$lib/ui/SeverityBadge.svelte';
  import Time from '$lib/ui/Time.svelte';
  import { absolute } from '$lib/ui/time.ts';
  import { runsOf } from './runs.ts';

  let { versions, site, fetches }: { versions: ShownVersion[]; site: ShownSite; fetches: RobotsFetch[] } =
    $props();

  const fetchersOf = (id: number): string[] =>
    fetches
      .filter((fetch) => fetch.versions[0] === id)
      .map(({ crawler, first }) => `${crawler} (${absolute(first, 'hour')})`)
      .reverse();
  const changesIn = (run: ShownVersion[]): number => run.reduce((sum, { folded }) => sum + 1 + folded, 0);
</script>

{#snippet row({ id, source, seenAt, outcome, severity, summary, confirmed, folded }: ShownVersion)}
  <a href="/sites/{site.id}/versions/{id}">
    <span class="when small muted">
      <span class="mono">v{id}</span>
      <Time at={seenAt} format="full" />{#if source === 'archive'}<br />first captured{/if}
    </span>
    <span class="badge">
      {#if id === 1 && severity === 'none'}<Badge icon="plus">First</Badge>{:else}<SeverityBadge
          {severity}
        />{/if}
    </span>
    <span class="words anywhere">
      <Prose text={summary} />
      {#if folded > 0}<span class="muted">{counted(folded, 'more change')} like it followed.</span>{/if}
      {#if source === 'archive'}<span class="tag">archived</span>{/if}
      {#if !confirmed}<span class="tag" title="A second fetch disagreed, so it opened no incident">
          unconfirmed
        </span>{/if}
      {#if id === site.currentVersion}<span class="tag">
          current {outcome === 'file' ? 'file' : 'response'}
        </span>{/if}
      {#if fetchersOf(id).length > 0}<span class="fetched small muted">
          First fetched by {listOf(fetchersOf(id))}
        </span>{/if}
    </span>
  </a>
{/snippet}

<ol aria-label="Versions">
  {#each runsOf(versions) as run (run.at(-1)?.id)}
    <li>
      {#if run[0]?.inert}
        <details>
          <summary class="small muted">
            {counted(changesIn(run), 'change')} with no effect, the latest <Time
              at={run[0].foldedAt ?? run[0].seenAt}
            />
          </summary>
          {#each run as version (version.id)}{@render row(version)}{/each}
        </details>
      {:else if run[0]}
        {@render row(run[0])}
      {/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    container-type: inline-size;
    padding: 0;
    list-style: none;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  a {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2rem 0.75rem;
    padding: 0.6rem 1rem;
    color: inherit;
    text-decoration: none;
  }

  a,
  summary {
    outline-offset: -2px;
  }

  :is(a, summary):hover {
    background: color-mix(in srgb, var(--sunken) 55%, transparent);
  }

  .when {
    min-width: 9.75rem;
    font-variant-numeric: tabular-nums;
  }

  .when .mono {
    display: inline-block;
    min-width: 1.75rem;
  }

  .badge {
    width: 5.5rem;
  }

  .words {
    flex: 1 1 18rem;
    min-width: 0;
  }

  .fetched {
    display: block;
  }

  summary {
    padding: 0.4rem 1rem;
  }
</style>
