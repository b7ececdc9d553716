<script lang="ts">
  import type { ShownIncident } from '@robotswatch/operations';
  import { STANDINGS } from '$lib/indexing/standings.ts';
  import Icon from '$lib/ui/Icon.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import Alarm from './Alarm.svelte';
  import Explanation from './Explanation.svelte';
  import IncidentActions from './IncidentActions.svelte';
  import IncidentTimes from './IncidentTimes.svelte';
  import { standingOf } from './standing.ts';

  interface Props {
    incident: ShownIncident;
    mayEdit: boolean;
    story?: string[];
    /** The site's other open incidents, whose own cards may be out of view. */
    others?: ShownIncident[];
  }

  let { incident, mayEdit, story, others = [] }: Props = $props();

  /** The kinds that Search Console has a name for. */
  const REASONS: Partial<Record<ShownIncident['kind'], string>> = {
    'site-blocked': STANDINGS.blocked.label,
    'urls-blocked': STANDINGS.blocked.label,
    noindex: STANDINGS.noindex.label,
  };
  const { tone, icon, label } = $derived(standingOf(incident));
  const { id, siteId, version, report } = $derived(incident);
</script>

<Alarm {tone}>
  {#snippet head()}
    <div class="grow" id="incident-{id}">
      <h2 class="anywhere"><a class="plain" href="/incidents/{id}"><Prose text={report.effect} /></a></h2>
      <p class="small muted">
        <strong class="toned"><Icon name={icon} /> {label}</strong> ·
        {#if REASONS[incident.kind]}{REASONS[incident.kind]} ·{/if}
        <IncidentTimes {incident} />
      </p>
      {#if others[0]}
        <p class="small anywhere">
          <strong>Also:</strong>
          <a href="#incident-{others[0].id}"><Prose text={others[0].report.effect} /></a>{others.length > 1
            ? `, and ${others.length - 1} more below`
            : ''}
        </p>
      {/if}
    </div>
  {/snippet}
  <Explanation {report} {story} past={incident.endedAt !== null} allUrls="/api/v1/incidents/{id}/urls">
    {#if report.rollback}<a class="small" href="/sites/{siteId}/file?version={report.rollback}">
        Open version {report.rollback}
      </a>{/if}
    {#if incident.kind === 'drift' && !incident.endedAt}
      <a class="small" href="/sites/{siteId}/approved">Compare, or approve the live file</a>
    {/if}
    {#if incident.kind === 'ai-policy' && incident.endedAt === null}
      <a class="small" href="/sites/{siteId}/policy">Get the file that follows the policy</a>
    {/if}
    {#if incident.kind === 'move-broken'}
      <a class="small" href="/sites/{siteId}/move">See the old URLs</a>
    {:else if version}<a class="small" href="/sites/{siteId}/versions/{version}">See the change</a>{/if}
  </Explanation>
  {#if mayEdit}<IncidentActions {incident} />{/if}
</Alarm>
