<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import Action from '$lib/ui/Action.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Time from '$lib/ui/Time.svelte';
  import { intervalName } from './choices.ts';
  import PauseButton from './PauseButton.svelte';
  import SnoozeMenu from './SnoozeMenu.svelte';
  import StateBadge from './StateBadge.svelte';
  import { stateOf, titleOf } from './states.ts';

  interface Props {
    site: ShownSite;
    mayEdit: boolean;
    /** False above the verdict, which says it in full. */
    showsState?: boolean;
  }

  let { site, mayEdit, showsState = false }: Props = $props();
</script>

<PageHeader title={titleOf(site)}>
  <div class="row">
    {#if showsState}<StateBadge state={stateOf(site)} />
      {#if site.stale && site.state !== 'stale'}<StateBadge state="stale" />{/if}{/if}
    {#if site.snoozedUntil}<Badge icon="moon">
        Snoozed until <Time at={site.snoozedUntil} format="full" />
      </Badge>{/if}
    <span class="small">
      {#if site.maintenanceUntil}Announced until <Time at={site.maintenanceUntil} format="full" /> ·{/if}
      {#if site.checkedAt}Checked <Time at={site.checkedAt} />{:else}Not checked yet{/if}
      {#if !site.paused}· every {intervalName(site.intervalSeconds)}{/if}
      {#if site.intent === 'closed'}
        · meant to be closed{#if site.opensAt}&nbsp;until <Time at={site.opensAt} format="date" />{/if}
      {/if}
      {#if site.nextWindow && !site.snoozedUntil}
        · <a href="/sites/{site.id}/settings#windows">
          maintenance on <Time at={site.nextWindow.from} format="full" />
        </a>
      {/if}
    </span>
    {#each site.tags as tag (tag)}<a class="tag" href="/?tag={encodeURIComponent(tag)}">{tag}</a>{/each}
  </div>
  {#snippet actions()}
    {#if mayEdit}
      <SnoozeMenu ids={[site.id]} snoozed={site.snoozedUntil !== null} />
      {#if site.paused}<PauseButton {site} />{/if}
      <Action action="/sites/{site.id}?/check" done="Checked.">
        {#snippet children(busy)}
          <button class="primary"><Icon name="refresh" />{busy ? 'Checking…' : 'Check now'}</button>
        {/snippet}
      </Action>
    {/if}
  {/snippet}
</PageHeader>
