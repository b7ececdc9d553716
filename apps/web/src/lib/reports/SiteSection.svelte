<script lang="ts">
  import {
    BEHAVIOUR_NAMES,
    byBehaviour,
    durationOf,
    plainFinding,
    plainIncident,
  } from '@robotswatch/incidents';
  import type { ShownReport } from '@robotswatch/operations';
  import { counted, groupBy, listOf } from '@robotswatch/robots';
  import Prose from '$lib/ui/Prose.svelte';

  type Row = ShownReport['sites'][number];

  let { row }: { row: Row } = $props();

  const MOMENT = new Intl.DateTimeFormat('en-GB', {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone: 'UTC',
  });
  const MEANT = { accepted: 'Intended', maintenance: 'Planned maintenance', snoozed: 'With alerts paused' };
  const LISTED_LINES = 8;

  const { site, incidents, findings, findingCount, aiCrawlers } = $derived(row);

  function timeWords({
    from,
    seconds,
    maintenanceSeconds,
    ongoing,
    meant,
  }: Row['incidents'][number]): string {
    const end = ongoing ? ', and not fixed by the end of the period' : '';
    const planned =
      !meant && maintenanceSeconds > 0
        ? ` Planned maintenance accounts for ${durationOf(maintenanceSeconds)} of that.`
        : '';
    return `From ${MOMENT.format(from)} UTC, for ${durationOf(seconds)}${end}.${planned}`;
  }

  const linesWords = (lines: number[]): string =>
    `robots.txt, ${lines.length > 1 ? 'lines' : 'line'} ${lines.slice(0, LISTED_LINES).join(', ')}${lines.length > LISTED_LINES ? '…' : ''}`;
</script>

<section id="site-{site.id}">
  <h2 class="anywhere">{site.name}</h2>
  {#each incidents as incident (incident.id)}
    {const { meant, severity, effect } = $derived(incident)}
    <div class="item anywhere">
      <p>
        <strong>{meant ? MEANT[meant] : severity === 'critical' ? 'Serious' : 'Smaller problem'}:</strong>
        {plainIncident(incident)}. {timeWords(incident)}
      </p>
      <p class="small muted">In detail: <Prose text={effect} />.</p>
    </div>
  {/each}
  {#each groupBy(findings, plainFinding) as [words, alike] (words)}
    {const urls = $derived(Math.max(...alike.map((finding) => finding.urls)))}
    <div class="item anywhere">
      <p>
        <strong>
          {alike[0].severity === 'critical'
            ? 'Serious, today'
            : urls > 0
              ? 'Smaller problem, today'
              : 'To improve'}:
        </strong>
        {words}.
      </p>
      {#each alike as { code, message, lines } (code)}
        <p class="small muted">
          For your developer{#if lines.length > 0}&nbsp;({linesWords(lines)}){/if}: <Prose text={message} />
        </p>
      {/each}
    </div>
  {/each}
  {#if findingCount > findings.length}
    <p class="item">And {counted(findingCount - findings.length, 'smaller thing')} to improve.</p>
  {/if}
  {#if site.breaches.length > 0 && !findings.some(({ code }) => code === 'ai-policy-unmet')}
    <p class="item">
      <strong>AI policy, today:</strong> The site's instructions differ from it for {listOf(
        site.breaches,
        8,
      )}.
    </p>
  {/if}
  {#if aiCrawlers.length > 0}
    <div class="item">
      <p><strong>AI crawlers in the access logs</strong></p>
      {#each byBehaviour(aiCrawlers) as { behaviour, names } (behaviour)}
        <p>{BEHAVIOUR_NAMES[behaviour]}: {names}.</p>
      {/each}
    </div>
  {/if}
</section>

<style>
  h2 {
    padding-top: 0.9rem;
    border-top: 1px solid var(--line);
    break-after: avoid;
    break-inside: avoid;
  }

  .item {
    margin-top: 0.5rem;
    break-inside: avoid;
  }
</style>
