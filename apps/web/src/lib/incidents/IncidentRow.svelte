<script lang="ts">
  import { KINDS } from '@robotswatch/incidents';
  import type { ShownIncident } from '@robotswatch/operations';
  import { hasFailed } from '$lib/channels/channel-words.ts';
  import DeliveryState from '$lib/channels/DeliveryState.svelte';
  import SiteName from '$lib/sites/SiteName.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import IncidentActions from './IncidentActions.svelte';
  import IncidentTimes from './IncidentTimes.svelte';
  import { standingOf } from './standing.ts';

  interface Props {
    incident: ShownIncident;
    mayEdit: boolean;
    chosen?: boolean;
    /** Set if it can be selected. */
    onchoose?: (chosen: boolean) => void;
  }

  let { incident, mayEdit, chosen = false, onchoose }: Props = $props();

  const { tone, icon, label } = $derived(standingOf(incident));
  const { id, siteId, site, report, deliveries } = $derived(incident);
  const open = $derived(incident.state === 'open');
  /** Of each channel's latest delivery, those that did not get through. */
  const failed = $derived(
    deliveries
      .filter(
        (each, place) => deliveries.findIndex(({ channelId }) => channelId === each.channelId) === place,
      )
      .filter(hasFailed),
  );
</script>

<li>
  {#if onchoose}
    <input
      type="checkbox"
      aria-label="Select {KINDS[incident.kind].name} on {site.name}"
      checked={chosen}
      onchange={({ currentTarget }) => onchoose(currentTarget.checked)}
    />
  {/if}
  <div class="badge"><Badge {tone} {icon}>{label}</Badge></div>
  <div class="words anywhere">
    <h2 class={{ read: !open || incident.acknowledgedAt }}>
      <a class="plain" href="/incidents/{id}"><Prose text={report.effect} /></a>
    </h2>
    {#if open && report.fix}<p><Prose text={report.fix} /></p>{/if}
    <p class="small muted">
      <a href="/sites/{siteId}"><SiteName {site} /></a> · <IncidentTimes {incident} />
      {#each failed as { id, channel, address, state, error } (id)}
        <span class="told">
          · <a class="plain" href="/deliveries/{id}">
            {address ?? channel}
            <DeliveryState {state} {error} />
          </a>
        </span>
      {/each}
    </p>
  </div>
  {#if mayEdit}<IncidentActions {incident} />{/if}
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 0.4rem 0.75rem;
    padding-block: 0.8rem;
  }

  input {
    margin-top: 0.2rem;
  }

  .badge {
    width: 5.5rem;
  }

  .words {
    display: grid;
    flex: 1 1 24rem;
    gap: 0.2rem;
    min-width: 0;
  }

  h2 {
    font-size: 0.9375rem;
  }

  /* A badge stays with the name that it is about. */
  .told {
    display: inline-block;
    margin-right: 0.25em;
  }

  .read {
    font-weight: 440;
  }
</style>
