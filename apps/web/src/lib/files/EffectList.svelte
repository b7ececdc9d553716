<script lang="ts">
  import type { Effect, ShownSite } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import Icon from '$lib/ui/Icon.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import { isUnaddressed } from './access.ts';
  import AccessMark from './AccessMark.svelte';
  import Crawlers from './Crawlers.svelte';
  import Flips from './Flips.svelte';
  import Unaddressed from './Unaddressed.svelte';

  let {
    effect: told,
    site,
  }: { effect: Pick<Effect, 'groups' | 'moreGroups' | 'directives'>; site: ShownSite } = $props();

  const unaddressed = $derived(
    told.groups.find(({ changed, after, crawlers }) => !changed && isUnaddressed(after, crawlers)),
  );
  const matters = (crawlers: string[]): boolean =>
    site.intent === 'open' && crawlers.some((name) => site.primary.includes(name));
</script>

<section class="card flush">
  <header><h2>Effect per crawler</h2></header>
  <ul class="rows">
    {#each told.groups.filter((group) => group !== unaddressed) as group, place (place)}
      {const { crawlers, names, others, known } = $derived(group)}
      <li>
        <p class="transition">
          {#if group.before !== group.after}
            <span class="muted"><AccessMark access={group.before} /> <Icon name="arrow" /></span>
            <span class="visually-hidden">becomes</span>
          {/if}
          <strong><AccessMark access={group.after} alarming={matters(crawlers)} /></strong>
          {#if !group.changed}<span class="muted small">as before</span>{/if}
        </p>
        <div class="stack tight">
          <Crawlers {names} {others} primary={site.primary} />
          {#if group.changed}
            <Flips
              way="blocked"
              alarming={matters(crawlers)}
              examples={group.blocked}
              more={group.moreBlocked}
              known={known.blocked}
              total={known.total}
            />
            <Flips
              way="opened"
              examples={group.opened}
              more={group.moreOpened}
              known={known.opened}
              total={known.total}
            />
            {#if !group.sameLines}<p class="small muted">
                The lines are those for {crawlers[0]}. The others have similar lines.
              </p>{/if}
            {#if !group.exact}
              <p class="small muted">
                These rules are too complex to compare in full, so other URLs may have changed too.
              </p>
            {/if}
            {#if known.judged < known.total}
              <p class="small muted">Counted over a sample of {counted(known.judged, 'URL')}.</p>
            {/if}
          {/if}
        </div>
      </li>
    {/each}
    {#if told.moreGroups > 0}
      <li class="muted"><p>And {counted(told.moreGroups, 'more group')}.</p></li>
    {/if}
    {#each told.directives as { directive, text }, place (place)}
      <li>
        <strong class="anywhere">{directive}</strong>
        <p class="anywhere"><Prose {text} />.</p>
      </li>
    {/each}
  </ul>
  <Unaddressed crawlers={unaddressed?.crawlers ?? []} />
</section>

<style>
  section {
    container-type: inline-size;
  }

  li {
    display: grid;
    grid-template-columns: 12.5rem minmax(0, 1fr);
    gap: 0.25rem 0.75rem;
  }

  @container (width < 42rem) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
