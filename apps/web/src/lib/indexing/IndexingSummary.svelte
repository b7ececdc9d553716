<script lang="ts">
  import { TALLIED_DAYS } from '@robotswatch/incidents';
  import type { Indexing, ShownSite } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import { now } from '$lib/ui/clock.ts';
  import { daysOf } from './days.ts';
  import ReadingNotes from './ReadingNotes.svelte';
  import Standings from './Standings.svelte';
  import { notIndexable, number, sectionName, sizeOf, tallyWords } from './standings.ts';
  import TallyBar from './TallyBar.svelte';

  let { site, indexing }: { site: ShownSite; indexing: Omit<Indexing, 'urls'> } = $props();

  const SHOWN_SECTIONS = 5;
  const { crawler, pages, history, sectionCount } = $derived(indexing);
  const list = $derived(`/sites/${site.id}/urls`);
  const sections = $derived(
    indexing.sections
      .filter((each) => sizeOf(each.pages) > 0)
      .sort((a, b) => notIndexable(b.pages) - notIndexable(a.pages))
      .slice(0, SHOWN_SECTIONS),
  );
  const today = $derived(new Date(now()).toISOString().slice(0, 10));
  const days = $derived(daysOf([...history, { day: today, tally: pages }], TALLIED_DAYS, Date.parse(today)));
  const most = $derived(Math.max(1, ...days.map(({ tally = {} }) => sizeOf(tally))));
  const first = $derived(days.find(({ tally }) => tally)!);
</script>

<header>
  <h2 class="anywhere">
    Page indexing <span class="small muted">{counted(sizeOf(pages), 'page')}, for {crawler}</span>
  </h2>
  <a class="small" href={list}>See the pages</a>
</header>
<div class="padded stack tight">
  <Standings tally={pages} link={(standing) => `${list}?standing=${standing}#urls`} />
  <div class="parts small">
    <div>
      <ul aria-label="Pages by section">
        {#each sections as { section, pages } (section)}
          {const against = $derived(notIndexable(pages))}
          <li title={tallyWords(pages)}>
            <a class="plain mono" href="{list}?{new URLSearchParams({ section })}#urls">
              {sectionName(section)}
            </a>
            <TallyBar tally={pages} />
            <span class={['nowrap', against > 0 ? 'toned tone-warning' : 'muted']}>
              {number(against || (pages.indexable ?? 0))} of {number(sizeOf(pages))}
              {against > 0 ? 'not indexable' : pages.unread ? 'read' : 'indexable'}
            </span>
          </li>
        {/each}
      </ul>
      {#if sections.length === SHOWN_SECTIONS && sectionCount > SHOWN_SECTIONS}
        <a href={list}>All {number(sectionCount)} sections</a>
      {/if}
    </div>
    {#if first.day !== today}<figure>
        <div
          class="days"
          role="img"
          aria-label="Pages by status, day by day. On {first.day}: {tallyWords(
            first.tally!,
          )}. Today: {tallyWords(pages)}."
        >
          {#each days as { day, tally } (day)}
            <span
              title="{day}: {tally ? tallyWords(tally) : 'not watched yet'}"
              style:height="{(100 * sizeOf(tally ?? {})) / most}%"
            >
              {#if tally}<TallyBar {tally} upright />{/if}
            </span>
          {/each}
        </div>
        <figcaption class="row spread muted">
          <span>{TALLIED_DAYS} days ago</span><span>Grey is not read yet</span><span>Today</span>
        </figcaption>
      </figure>{/if}
  </div>
  <ReadingNotes {site} {indexing} />
</div>

<style>
  h2 span {
    margin-left: 0.4rem;
    font-weight: 400;
  }

  .parts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
    align-items: start;
    gap: 0.75rem 2rem;
    padding-block: 0.25rem;
  }

  ul {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(2rem, 1fr) auto;
    gap: 0.3rem 0.75rem;
    padding: 0;
    list-style: none;
  }

  li {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }

  li a {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  figure {
    margin: 0;
  }

  .days {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    align-items: end;
    height: 5rem;
    border-bottom: 1px solid var(--edge);
  }
</style>
