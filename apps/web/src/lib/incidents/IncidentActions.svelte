<script lang="ts">
  import { KINDS } from '@robotswatch/incidents';
  import type { ShownIncident } from '@robotswatch/operations';
  import LaunchForm from '$lib/plan/LaunchForm.svelte';
  import WindowForm from '$lib/plan/WindowForm.svelte';
  import SnoozeMenu from '$lib/sites/SnoozeMenu.svelte';
  import Action from '$lib/ui/Action.svelte';
  import { now } from '$lib/ui/clock.ts';
  import Menu from '$lib/ui/Menu.svelte';

  let { incident }: { incident: ShownIncident } = $props();
  const snoozed = $derived((incident.site.snoozedUntil?.getTime() ?? 0) > now());
  const seen = $derived({ alerts: String(incident.alerts) });
  const { launches } = $derived(KINDS[incident.kind]);
  /** A site that was shut when it was added, or that has missed its launch, may not be meant to be open yet. */
  const mayBeEarly = $derived(
    incident.severity === 'critical' &&
      !launches &&
      (incident.site.opensAt !== null ||
        (incident.isFirstLook && ['site-blocked', 'noindex'].includes(incident.kind))),
  );
</script>

{#if incident.mayReopen}
  <Action action="/incidents/{incident.id}?/reopen" done="Reopened: it no longer counts as intended.">
    <button class="small">Reopen</button>
  </Action>
{:else if incident.state === 'accepted' && !incident.endedAt}
  <p class="small muted">It can be reopened once the site's open incident of this kind is over.</p>
{:else if incident.state === 'open'}
  <div class="row">
    {#if incident.report.movedTo}
      {const movedTo = $derived(incident.report.movedTo)}
      <Action
        action="/sites/{incident.siteId}/settings?/save"
        fields={{ movedTo }}
        done="Watching the move to {movedTo}."
      >
        <button class="small primary" title="Watch its move to {movedTo}">This site has moved</button>
      </Action>
    {/if}
    {#if !incident.acknowledgedAt}
      <Action
        action="/incidents/{incident.id}?/acknowledge"
        fields={seen}
        done="Acknowledged: no more reminders until something new goes wrong."
      >
        <button class="small">Acknowledge</button>
      </Action>
    {/if}
    <Menu label="Accept" look="small">
      <Action
        action="/incidents/{incident.id}?/accept"
        fields={seen}
        done={launches ? 'The site is now meant to be open.' : 'Accepted as intended.'}
        class="stack tight"
      >
        {#if launches}
          <p>The site has launched. From now on it is meant to be open, and a block sends an alert.</p>
        {:else}
          <p>Mark what is shown here as intended. Any other problem still sends an alert.</p>
        {/if}
        <button class="primary">Accept as intended</button>
      </Action>
      {#if mayBeEarly}
        <hr />
        <Action
          action="/?/edit"
          fields={{ ids: [incident.siteId], intent: 'closed', opensAt: '' }}
          done="The site is now meant to be closed."
          class="stack tight"
        >
          <p>Or, as for staging, get an alert if it ever opens.</p>
          <button>It is meant to be closed</button>
        </Action>
        <hr />
        <div class="padded"><LaunchForm siteId={incident.siteId} opensAt={incident.site.opensAt} /></div>
      {/if}
    </Menu>
    {#if incident.kind === 'unreachable' && !snoozed}
      <Menu label="Planned maintenance" look="small">
        <p>Book this or the next one. A window holds alerts, and its downtime does not count in reports.</p>
        <div class="padded"><WindowForm selection={{ ids: [incident.siteId] }} /></div>
      </Menu>
    {/if}
    <SnoozeMenu ids={[incident.siteId]} {snoozed} look="small" />
  </div>
{/if}
