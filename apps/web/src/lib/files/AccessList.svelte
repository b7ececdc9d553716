<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import { byImportance, counted, type AccessGroup } from '@robotswatch/robots';
  import { isUnaddressed } from './access.ts';
  import AccessMark from './AccessMark.svelte';
  import Crawlers from './Crawlers.svelte';
  import Paged from './Paged.svelte';
  import Unaddressed from './Unaddressed.svelte';

  let { groups, site }: { groups: AccessGroup[]; site: ShownSite } = $props();

  const SHOWN_RULES = 4;
  const unaddressed = $derived(
    groups.find(({ access, crawlers, agents }) => agents.length === 0 && isUnaddressed(access, crawlers)),
  );
  const matters = (crawlers: string[]): boolean =>
    site.intent === 'open' && crawlers.some((name) => site.primary.includes(name));
</script>

<Paged items={groups.filter((group) => group !== unaddressed)} of="groups" size={15}>
  {#snippet children(shown)}
    <ul class="rows">
      {#each shown as { crawlers, others, access, rules, allows, disallows }, place (place)}
        <li>
          <strong><AccessMark {access} paths={disallows} alarming={matters(crawlers)} /></strong>
          <div class="grow">
            <Crawlers names={byImportance(crawlers, site.primary)} {others} primary={site.primary} />
            <p class="rules small muted">
              {#if access === 'open'}
                May fetch every URL.
              {:else}
                {#each rules.slice(0, SHOWN_RULES) as { line, text } (line)}<code title="Line {line}">
                    {text}
                  </code>{/each}
                {#if allows + disallows > SHOWN_RULES}and {counted(
                    allows + disallows - SHOWN_RULES,
                    'more rule',
                  )}{/if}
              {/if}
            </p>
          </div>
        </li>
      {/each}
    </ul>
  {/snippet}
</Paged>
<Unaddressed crawlers={unaddressed?.crawlers ?? []} />

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    gap: 0.15rem 0.75rem;
  }

  strong {
    flex: 0 0 11rem;
  }

  .rules {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.25rem;
    margin-top: 0.25rem;
  }
</style>
