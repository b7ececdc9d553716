<script lang="ts">
  import { listOf } from '@robotswatch/robots';
  import DeliveryState from '$lib/channels/DeliveryState.svelte';
  import NobodyTold from '$lib/channels/NobodyTold.svelte';
  import IncidentCard from '$lib/incidents/IncidentCard.svelte';
  import { KINDS } from '@robotswatch/incidents';
  import Log from '$lib/incidents/Log.svelte';
  import { titleOf } from '$lib/sites/states.ts';
  import Action from '$lib/ui/Action.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const EVENTS = {
    opened: 'Alert',
    reopened: 'Alert',
    worsened: 'Further alert',
    reminder: 'Reminder',
    acknowledged: 'Acknowledgement',
    resolved: 'Recovery',
    changed: 'Change',
    launched: 'Launch',
  };
  const { kind, site, siteId, report, deliveries } = $derived(data.incident);
</script>

<PageHeader title="{KINDS[kind].name}: {titleOf(site)}" back={{ href: '/inbox', label: 'Inbox' }}>
  {#if report.crawlers.length > 0}Concerns {listOf(report.crawlers, 12)}.{/if}
  {#snippet actions()}<a class="button" href="/sites/{siteId}">Open the site</a>{/snippet}
</PageHeader>

{#if data.incident.state === 'open'}
  <NobodyTold site={data.siteChannels} severity={data.incident.severity} />
{/if}
<IncidentCard incident={data.incident} mayEdit={data.mayEdit} story={data.incident.crawls?.lines} />
{#if data.offersPolicy && data.mayEdit}
  <section class="card">
    <Action action="?/policy" done="The site's policy now blocks AI search." class="row spread">
      <p>If this is deliberate, robotswatch can expect every AI search crawler to be blocked on this site.</p>
      <button class="small">Make it the policy</button>
    </Action>
  </section>
{/if}

<div class="columns">
  <section class="card flush">
    <header><h2>What happened</h2></header>
    <Log entries={data.log.items} />
  </section>
  {#if !data.limitedTo}<section class="card flush">
      <header><h2>Who was notified</h2></header>
      <ul class="rows">
        {#each deliveries as { id, event, channel, channelRemoved, address, state, error, createdAt, sentAt }, place (place)}
          <li class="row spread">
            <a class="anywhere" href="/deliveries/{id}">
              {EVENTS[event]} to {address ?? channel}{channelRemoved ? ' (removed)' : ''}
            </a>
            <span class="small muted">
              <DeliveryState {state} {error} />
              <Time at={sentAt ?? createdAt} format="full" />
            </span>
            {#if error && state !== 'sent'}<p class="error small muted anywhere">{error}</p>{/if}
          </li>
        {:else}
          <li class="muted">
            Nobody yet. The site may be snoozed, a <a href="/channels">channel</a> may be waiting to escalate, or
            none covers its tags and severity.
          </li>
        {/each}
        {#if deliveries.length === data.limits.deliveriesPerIncident}
          <li class="muted">
            These are the latest {deliveries.length}.
            <a href="/deliveries?incident={data.incident.id}">See them all</a>
          </li>
        {/if}
      </ul>
    </section>{/if}
</div>
<Pager next={data.log.next} />

<style>
  .error {
    width: 100%;
  }
</style>
