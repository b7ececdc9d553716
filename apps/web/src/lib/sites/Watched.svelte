<script lang="ts">
  import type { WatchedItem } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import Paged from '$lib/files/Paged.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import type { IconName } from '$lib/ui/icons.ts';
  import Prose from '$lib/ui/Prose.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { Tone } from '$lib/ui/tone.ts';

  let { topics }: { topics: WatchedItem[] } = $props();

  const LABELS: Record<WatchedItem['topic'], string> = {
    twin: 'Address',
    file: 'robots.txt',
    sitemaps: 'Sitemaps',
    list: 'Your list',
    pages: 'Pages',
    sections: 'Sections',
    hosts: 'Other hosts',
    certificates: 'Certificate',
    headers: 'Headers',
    logs: 'Access logs',
  };
  const MARKS: Record<WatchedItem['status'], { tone: Tone; icon: IconName; word: string }> = {
    ok: { tone: 'good', icon: 'check', word: 'Watched' },
    note: { tone: 'neutral', icon: 'dash', word: 'Note' },
    gap: { tone: 'warning', icon: 'info', word: 'Not all seen' },
    fault: { tone: 'warning', icon: 'warning', word: 'Problem' },
  };
</script>

{#snippet mark(status: WatchedItem['status'])}
  <span class="toned tone-{MARKS[status].tone}" title={MARKS[status].word}>
    <Icon name={MARKS[status].icon} /><span class="visually-hidden">{MARKS[status].word}:</span>
  </span>
{/snippet}

{#snippet line({ topic, status, summary }: WatchedItem)}
  {@render mark(status)}
  <strong>{LABELS[topic]}</strong>
  <span class="words small anywhere"><Prose text={summary} /></span>
{/snippet}

<section class="card flush" aria-label="What is watched">
  {#each topics as each (each.topic)}
    {#if each.details.length === 0}
      <div class="topic line">{@render line(each)}</div>
    {:else}
      <details class="topic">
        <summary class="line">
          {@render line(each)}<span class="more muted"><Icon name="down" /></span>
        </summary>
        <Paged items={each.details} of={LABELS[each.topic].toLowerCase()} size={10}>
          {#snippet children(shown)}
            <ul class="small">
              {#each shown as { subject, status, text }, place (place)}
                <li>
                  {@render mark(status)}
                  <div class="anywhere">
                    <p class="mono">{subject}</p>
                    <p class="muted"><Prose {text} /></p>
                  </div>
                </li>
              {/each}
            </ul>
          {/snippet}
        </Paged>
        <p class="foot small muted">
          {#if each.readAt}Read <Time at={each.readAt} />.{/if}
          {#if each.omitted > 0}{counted(each.omitted, 'more is', 'more are')} not listed.{/if}
        </p>
      </details>
    {/if}
  {/each}
</section>

<style>
  section {
    container-type: inline-size;
  }

  .topic + .topic {
    border-top: 1px solid var(--line);
  }

  .line {
    position: relative;
    display: grid;
    grid-template-columns: 1rem 5.5rem minmax(0, 1fr) 1rem;
    align-items: baseline;
    gap: 0 0.5rem;
    padding: 0.45rem 1rem;
  }

  summary:hover {
    background: var(--sunken);
  }

  summary:focus-visible {
    outline-offset: -2px;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  [open] .more {
    rotate: 180deg;
  }

  ul {
    padding: 0 1rem 0.3rem 2.5rem;
    list-style: none;
  }

  li {
    position: relative;
    display: grid;
    grid-template-columns: 1rem minmax(0, 1fr);
    gap: 0.5rem;
    padding-block: 0.25rem;
  }

  .foot {
    padding: 0 1rem 0.5rem 2.5rem;
  }

  @container (width < 28rem) {
    .line {
      grid-template-columns: 1rem minmax(0, 1fr) 1rem;
    }

    .words {
      grid-area: 2 / 2 / auto / -1;
    }
  }
</style>
