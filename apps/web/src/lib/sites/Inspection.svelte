<script lang="ts">
  import { STAGE_NAMES } from '@robotswatch/incidents';
  import type { LastVisits, ShownInspection } from '@robotswatch/operations';
  import LastVisit from '$lib/crawls/LastVisit.svelte';
  import { STANDINGS } from '$lib/indexing/standings.ts';
  import Badge from '$lib/ui/Badge.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import { TONE_ICONS, type Tone } from '$lib/ui/tone.ts';

  interface Props {
    inspection: ShownInspection;
    visits: LastVisits;
    site: { id: string; askAsCrawler: boolean };
  }

  let { inspection, visits, site }: Props = $props();
  const { crawler, indexable, reasons, steps } = $derived(inspection);

  const toneOf = (passed: boolean | null): Tone =>
    passed === null ? 'warning' : passed ? 'good' : 'critical';
  const either = (passed: boolean | null, yes: string, no: string, unknown: string): string =>
    passed === null ? unknown : passed ? yes : no;
</script>

<section class="card stack">
  <h2 class="toned tone-{toneOf(indexable)}">
    <Icon name={TONE_ICONS[toneOf(indexable)]} />
    {either(
      indexable,
      `${crawler} can index this URL`,
      `${crawler} cannot index this URL`,
      `It is not known whether ${crawler} can index this URL`,
    )}
  </h2>
  {#each reasons as reason (reason.code)}
    <p class="anywhere">
      <strong>{STANDINGS[reason.code].label}.</strong>
      <Prose text={reason.text} />
      {#if reason.code === 'redirects'}
        {either(
          reason.target.indexable,
          'That page can be indexed.',
          'That page cannot be indexed either.',
          'That page could not be judged.',
        )}
      {/if}
    </p>
  {/each}
  {#each inspection.notes as note (note)}<p class="anywhere">{note}</p>{/each}
  <LastVisit {visits} {crawler} siteId={site.id} />
  <p class="small muted anywhere">
    {#if inspection.asCrawler}
      Requested with the User-Agent of {crawler}: {inspection.userAgent}
    {:else}
      The User-Agent was {inspection.userAgent}, so a site that treats crawlers differently may answer them
      otherwise.
      {#if !site.askAsCrawler}
        To send the crawler's, turn on <a href="/sites/{site.id}/settings">Ask as a crawler</a>.
      {/if}
    {/if}
  </p>
</section>

{#each steps as step, place (place)}
  <section class="card flush">
    <header>
      <h3 class="grow anywhere">
        {#if place > 0}<span class="muted">Redirects to</span>{/if}
        {step.url}
      </h3>
      <Badge tone={toneOf(step.indexable)}>
        {either(step.indexable, 'Indexable', 'Not indexable', 'Not known')}
      </Badge>
    </header>
    <ul class="rows">
      {#each step.stages as { stage, passed, text } (stage)}
        <li class="stage">
          <strong>
            <span class="toned tone-{toneOf(passed)}"><Icon name={TONE_ICONS[toneOf(passed)]} /></span>
            {STAGE_NAMES[stage]}<span class="visually-hidden">
              : {either(passed, 'passed', 'failed', 'not known')}
            </span>
          </strong>
          <span class="anywhere"><Prose {text} /></span>
        </li>
      {/each}
      {#each step.notes as note (note)}
        <li class="muted anywhere"><Icon name="info" /> <Prose text={note} /></li>
      {/each}
    </ul>
  </section>
{/each}

<style>
  .stage {
    display: grid;
    grid-template-columns: 11rem minmax(0, 1fr);
    gap: 0.15rem 1rem;
  }

  @media (width < 44rem) {
    .stage {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
