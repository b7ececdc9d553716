<script lang="ts">
  import { openPercent, periodWords, RESULTS, uncountedWords } from '@robotswatch/incidents';
  import type { ShownBrand, ShownReport } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import Icon from '$lib/ui/Icon.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { TONE_ICONS } from '$lib/ui/tone.ts';
  import SiteSection from './SiteSection.svelte';

  interface Props {
    report: ShownReport;
    brand: ShownBrand;
    /** True on a page that has no heading of its own. */
    alone?: boolean;
  }

  /** It links nowhere, as its reader may have no account. */
  let { report, brand, alone = false }: Props = $props();

  type Row = ShownReport['sites'][number];

  const FEW_SITES = 10;

  const { title, subject, note, verdict, from, to, totals, sites, cut } = $derived(report);
  const hasStory = ({ incidents, findingCount, site, aiCrawlers }: Row): boolean =>
    incidents.length + findingCount + site.breaches.length + aiCrawlers.length > 0;
  const eventful = $derived(sites.filter(hasStory));
  /** In a long report, the sites with nothing to tell are only named, at its end. */
  const isQuiet = (row: Row): boolean => sites.length > FEW_SITES && row.result === 'fine' && !hasStory(row);
  const quiet = $derived(sites.filter(isQuiet));
  const tabled = $derived(sites.filter((row) => !isQuiet(row)));

  function policyWords({ site }: Row): string | null {
    if (!Object.values(site.aiPolicy ?? {}).some(Boolean)) return null;
    if (!site.fileRead) return 'Not known';
    return site.breaches.length > 0 ? 'Not followed' : 'Followed';
  }
</script>

<article class="report">
  <header>
    {#if brand.logo || brand.name}
      <p class="brand">
        {#if brand.logo}<img src={brand.logo} alt={brand.name ? '' : 'Logo'} />{/if}
        {#if brand.name}<span class="anywhere">{brand.name}</span>{/if}
      </p>
    {/if}
    <svelte:element this={alone ? 'h1' : 'h2'} class="title anywhere">
      {title === subject ? `Report for ${subject}` : title}
    </svelte:element>
    <p class="muted">
      Search engine access, {periodWords({ from: from.getTime(), to: to.getTime() })} (UTC)
    </p>
  </header>

  <div class="verdict tone-{verdict.tone}">
    <p class="headline anywhere">
      <span class="toned"><Icon name={TONE_ICONS[verdict.tone]} /></span>
      {verdict.headline}
    </p>
    {#each verdict.others as sentence (sentence)}<p class="anywhere">{sentence}</p>{/each}
  </div>
  {#if note}<p class="note anywhere">{note}</p>{/if}

  {#if cut}<p>Only the worst {counted(sites.length, 'site')} are listed.</p>{/if}
  {#if tabled.length > 0}
    <Table label="Sites in the report">
      <thead>
        <tr>
          <th>Site</th><th>Result</th><th>Open to search</th>
        </tr>
      </thead>
      <tbody>
        {#each tabled as row (row.site.id)}
          {const { tone, label } = $derived(RESULTS[row.result])}
          {const policy = $derived(policyWords(row))}
          {const uncounted = $derived(uncountedWords(row))}
          <tr id={hasStory(row) ? undefined : `site-${row.site.id}`}>
            <th scope="row" class="anywhere">{row.site.name}</th>
            <td class="result tone-{tone}">
              <span class="toned"><Icon name={TONE_ICONS[tone]} /></span>
              {label}{#if policy}<p class="small muted">AI policy today: {policy}</p>{/if}
            </td>
            <td>
              {openPercent(row) ?? '–'}
              {#if uncounted}<p class="small muted">{uncounted}</p>{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </Table>
    <p class="small muted">
      Search engines such as Google can show only pages that they may read. “Open to search” is the share of
      the time in which no serious problem kept them out.
      {#if totals.changes > 0}
        We also saw and checked {counted(totals.changes, 'change')} to the instructions that search engines are
        given.
      {/if}
    </p>
  {/if}

  {#each eventful as row (row.site.id)}<SiteSection {row} />{/each}
  {#if quiet.length > 0}
    <section class="quiet">
      <h2>{counted(quiet.length, 'site')} with no problem</h2>
      <ul>
        {#each quiet as { site } (site.id)}<li id="site-{site.id}" class="anywhere">{site.name}</li>{/each}
      </ul>
    </section>
  {/if}
</article>

<style>
  /* Blocks, since browsers break a grid across pages badly. */
  article {
    width: 100%;
    max-width: 54rem;
    padding: clamp(1rem, 4vw, 2.5rem);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
  }

  article > :global(* + *) {
    margin-top: 1.25rem;
  }

  .brand {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem 0.85rem;
    margin-bottom: 1.5rem;
    font-size: 1.05rem;
    font-weight: 620;
  }

  /* Most logos are drawn for white. */
  img {
    max-width: 13rem;
    max-height: 3.25rem;
    border-radius: 3px;
    background: #fff;
  }

  .title {
    font-size: 1.625rem;
    line-height: 1.25;
    letter-spacing: -0.02em;
  }

  .verdict {
    padding: 0.9rem 1.1rem;
    border: 1px solid var(--tone);
    border-left-width: 5px;
    border-radius: 4px;
    background: var(--wash);
  }

  .verdict p + p {
    margin-top: 0.3rem;
  }

  .headline {
    font-size: 1.15rem;
    font-weight: 620;
    line-height: 1.35;
  }

  .note {
    white-space: pre-line;
  }

  :is(th, td) {
    padding-block: 0.4rem;
    vertical-align: baseline;
  }

  :is(th, td):first-child {
    padding-left: 0;
  }

  :is(th, td):last-child {
    padding-right: 0;
  }

  tbody th {
    min-width: 6.5rem;
  }

  thead th {
    white-space: normal;
  }

  .quiet h2 {
    padding-block: 0.9rem 0.5rem;
    border-top: 1px solid var(--line);
    break-after: avoid;
  }

  ul {
    padding: 0;
    list-style: none;
    columns: 18rem;
  }

  @media (width >= 36rem) {
    .result {
      white-space: nowrap;
    }
  }

  li,
  tr,
  .verdict {
    break-inside: avoid;
  }

  /* The empty box at the top keeps the browser from printing the page's address, which is the link's secret. */
  @page {
    margin: 16mm 17mm 18mm;

    @top-left {
      content: '';
    }

    @bottom-right {
      content: counter(page) ' / ' counter(pages);
      font: 8pt sans-serif;
    }
  }

  @media print {
    :global(body:has(.report)) {
      background: none;
    }

    :global(body:has(.report) main) {
      display: block;
      max-width: none;
      padding: 0;
    }

    :global(body:has(.report) :not(.report, .report *, :has(.report))) {
      display: none;
    }

    article {
      --line: #b5b5b5;
      max-width: none;
      padding: 0;
      border: 0;
      background: none;
      font-size: 10pt;
    }

    article > :global([role='group']) {
      overflow: visible;
    }
  }
</style>
