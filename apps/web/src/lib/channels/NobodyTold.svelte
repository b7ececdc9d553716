<script lang="ts">
  import { durationOf } from '@robotswatch/incidents';
  import type { SiteChannels } from '@robotswatch/operations';
  import { listOf } from '@robotswatch/robots';
  import Notice from '$lib/ui/Notice.svelte';
  import { CHANNEL_HEALTH } from './channel-words.ts';

  /** `severity` is the least that somebody should hear of. `site` is null for a viewer who may not know of channels. */
  let { site, severity }: { site: SiteChannels | null; severity: 'critical' | 'warning' } = $props();

  const reasons = $derived(
    (site?.channels ?? []).map(({ name, health, escalateAfterMinutes }) =>
      health === 'working'
        ? `${name} gets ${escalateAfterMinutes ? 'only critical incidents that nobody acknowledges' : 'critical incidents only'}`
        : `${name} ${CHANNEL_HEALTH[health].clause}`,
    ),
  );
</script>

{#if site && (!site.covered[severity] || site.delayMinutes > 0)}
  <Notice tone="warning">
    <span class="anywhere">
      <strong>
        {#if site.covered[severity]}
          Nobody would be alerted about this site for the first {durationOf(site.delayMinutes * 60)}.
        {:else}
          Nobody would be alerted about {site.covered.critical ? 'a warning on this site' : 'this site'}.
        {/if}
      </strong>
      {reasons.length > 0 ? `${listOf(reasons)}.` : 'No channel covers it.'}
      <a href="/channels">See the channels</a>
    </span>
  </Notice>
{/if}
