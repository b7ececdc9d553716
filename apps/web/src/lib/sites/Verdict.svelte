<script lang="ts">
  import type { ShownIncident, ShownSite, SiteChannels } from '@robotswatch/operations';
  import { page } from '$app/state';
  import NobodyTold from '$lib/channels/NobodyTold.svelte';
  import SiteFindings from '$lib/findings/SiteFindings.svelte';
  import IncidentCard from '$lib/incidents/IncidentCard.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import { TONE_ICONS } from '$lib/ui/tone.ts';
  import { verdictOf, type Health } from './verdict.ts';

  interface Props {
    site: ShownSite;
    open: ShownIncident[];
    health: Health;
    mayEdit: boolean;
    channels: SiteChannels | null;
  }

  let { site, open, health, mayEdit, channels }: Props = $props();

  const verdict = $derived(verdictOf(site, open, health, Boolean(page.data.attention.offlineSince)));
  const incidents = $derived(open.toSorted((a, b) => a.severity.localeCompare(b.severity)));
  const hasWarning = $derived(open.some(({ severity }) => severity === 'warning'));
</script>

{#if verdict}
  {const { tone, headline, reason, todo, link } = $derived(verdict)}
  <section class="tone-{tone}" aria-label="Verdict">
    <span class="toned"><Icon name={tone === 'neutral' ? 'info' : TONE_ICONS[tone]} /></span>
    <div class="anywhere">
      <h2>{headline}</h2>
      {#if reason}<p><Prose text={reason} /></p>{/if}
      {#if todo}<p><strong>What to do:</strong> {todo}</p>{/if}
      {#if link}<a href="/sites/{site.id}{link.path}">{link.label}</a>{/if}
    </div>
  </section>
{/if}
{#each incidents as incident, place (incident.id)}
  <IncidentCard
    {incident}
    {mayEdit}
    story={health.stories[incident.id]}
    others={place === 0 ? incidents.slice(1) : []}
  />
{/each}
{#each health.accepted as { id, report } (id)}
  <Notice tone="neutral">
    Accepted as intended: <a href="/incidents/{id}"><Prose text={report.effect} /></a>
  </Notice>
{/each}
<SiteFindings
  siteId={site.id}
  findings={health.findings}
  total={health.findingCount}
  dismissed={health.dismissed}
  {mayEdit}
/>
{#if !site.paused}<NobodyTold site={channels} severity={hasWarning ? 'warning' : 'critical'} />{/if}

<style>
  section {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.6rem;
    padding: 1rem;
    border: 1px solid color-mix(in srgb, var(--tone) 28%, var(--line));
    border-radius: var(--radius);
    background: var(--wash);
  }

  h2,
  span {
    font-size: 1.1875rem;
    line-height: 1.3;
  }

  p {
    margin-top: 0.3rem;
  }
</style>
