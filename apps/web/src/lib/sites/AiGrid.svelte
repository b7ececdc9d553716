<script lang="ts">
  import type { AiRow, AiTotals } from '@robotswatch/operations';
  import {
    AI_POLICY_CRAWLERS,
    counted,
    findCrawler,
    MAJOR_CRAWLERS,
    listOf,
    TRAINING_PREFERENCE,
    type Purpose,
  } from '@robotswatch/robots';
  import Icon from '$lib/ui/Icon.svelte';
  import Table from '$lib/ui/Table.svelte';
  import AiCell from './AiCell.svelte';
  import { AI_PURPOSES } from './choices.ts';
  import SiteName from './SiteName.svelte';

  let { sites, totals }: { sites: AiRow[]; totals: AiTotals } = $props();

  const SIGNALS: Record<string, string> = {
    'ai-training': 'ai-train',
    'ai-search': 'search',
    'ai-user': 'ai-input',
  };
  const EXTENTS = {
    open: 'Open',
    partial: 'Open, except some paths',
    'mostly-blocked': 'Mostly blocked',
    closed: 'Closed',
  } as const;
  const hasSignals = $derived(
    sites.some(({ signals, pathSignalCount }) => Object.keys(signals).length + pathSignalCount > 0),
  );

  const AI_CRAWLERS = MAJOR_CRAWLERS.filter(({ obsolete }) => !obsolete).map((crawler) => ({
    ...crawler,
    counts: AI_POLICY_CRAWLERS.includes(crawler),
  }));
  /** A group that states a preference and names no crawler. It gets a column only where a file has it. */
  const PREFERENCE = {
    name: TRAINING_PREFERENCE,
    operator: 'A stated preference, not a crawler',
    purpose: 'ai-training',
    counts: true,
  };

  const subjects = $derived(
    sites.some(({ access }) => access?.[PREFERENCE.name]) ? [...AI_CRAWLERS, PREFERENCE] : AI_CRAWLERS,
  );
  const columns = $derived(
    AI_PURPOSES.map((column) => ({
      ...column,
      crawlers: subjects.filter(({ purpose }) => purpose === column.purpose),
    })),
  );
  const width = $derived(columns.reduce((sum, { crawlers }) => sum + crawlers.length + 2, 0));

  /** "Closed to 3 of 22 minor crawlers. In breach: FacebookBot and omgili" */
  function minorOf({ minor, breaches }: AiRow, purpose: Purpose): { breached: boolean; words: string } {
    const own = breaches.filter((name) => findCrawler(name)?.minor && findCrawler(name)?.purpose === purpose);
    const counts = minor?.[purpose];
    const words = counts
      ? `Closed to ${counts.closed} of ${counts.total} minor crawlers`
      : 'Minor crawlers have not been counted yet';
    return {
      breached: own.length > 0,
      words: own.length > 0 ? `${words}. In breach: ${listOf(own, 6)}` : words,
    };
  }

  /** The paths for which a signal is not what the whole site has. */
  const exceptionsTo = ({ signals, pathSignals }: AiRow, name: string): AiRow['pathSignals'] =>
    pathSignals.filter((own) => own.signals[name] && own.signals[name] !== signals[name]);

  const fetchingOn = ({ behaviour }: AiRow): number =>
    behaviour.crawlers.filter((each) => each.behaviour === 'still-fetching').length;

  const refusedOn = ({ crawlerAnswers, access }: AiRow): number =>
    crawlerAnswers.filter(({ crawler, outcome }) => outcome === 'refused' && access?.[crawler]).length;
</script>

<div class="grid">
  <Table label="Access for AI crawlers">
    <thead>
      <tr>
        <th rowspan="2" class="site">Site</th>
        {#each columns as { label, crawlers } (label)}
          <th class="purpose first" scope="colgroup" colspan={crawlers.length + 2}>{label}</th>
        {/each}
      </tr>
      <tr>
        {#each columns as { label, crawlers } (label)}
          <th class="first" scope="col">
            Policy{#if hasSignals}<span class="signal">and signal</span>{/if}
          </th>
          {#each crawlers as crawler (crawler.name)}
            <th class="crawler" scope="col" title={crawler.operator}>
              <span>{crawler.name}{crawler.counts ? '' : ' *'}</span>
            </th>
          {/each}
          <th class="crawler" scope="col"><span>Minor ones closed</span></th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each sites as site (site.id)}
        <tr>
          <th scope="row" class="site">
            <a class="plain" href="/sites/{site.id}"><SiteName {site} /></a>
            {#if site.breaches.length > 0}
              <a class="small toned tone-warning nowrap" href="/sites/{site.id}/policy" title="Get the file">
                {counted(site.breaches.length, 'breach', 'breaches')}
              </a>
            {/if}
            {#if refusedOn(site) > 0}
              <span class="small toned tone-warning nowrap">{refusedOn(site)} refused</span>
            {/if}
            {#if fetchingOn(site) > 0}
              <a class="small toned tone-warning nowrap" href="/sites/{site.id}/crawlers">
                {fetchingOn(site)} still fetching
              </a>
            {/if}
            {#if site.behaviour.logs === 'stopped'}<span class="tag">logs stopped</span>{/if}
            {#if site.pathSignalCount > site.pathSignals.length}
              <span class="signal muted">
                Signals of {site.pathSignals.length} of {counted(site.pathSignalCount, 'path')}
              </span>
            {/if}
            {#if site.paused || site.stale}<span class="tag">{site.paused ? 'paused' : 'stale'}</span>{/if}
          </th>
          {#if site.access}
            {#each columns as { purpose, crawlers } (purpose)}
              {const signal = $derived(SIGNALS[purpose]!)}
              <td class="first small muted">
                {site.aiPolicy?.[purpose] ?? '–'}
                {#if site.signals[signal]}
                  <span class="signal nowrap">{signal}={site.signals[signal]}</span>
                {/if}
                {#each exceptionsTo(site, signal) as { path, signals }, place (place)}
                  <span class="signal path anywhere">
                    {path} <span class="nowrap">{signal}={signals[signal]}</span>
                  </span>
                {/each}
              </td>
              {#each crawlers as { name } (name)}<AiCell {site} crawler={name} />{/each}
              {const { breached, words } = $derived(minorOf(site, purpose))}
              <td class={['cell small', breached ? 'breach tone-warning' : 'muted']} title={words}>
                {#if breached}<Icon name="warning" />{:else}<span aria-hidden="true">
                    {site.minor?.[purpose]?.closed ?? '–'}
                  </span>{/if}
                <span class="visually-hidden">{words}</span>
              </td>
            {/each}
          {:else}
            <td class="first small muted" colspan={width}>robots.txt has not been fetched yet</td>
          {/if}
        </tr>
      {/each}
    </tbody>
    <tfoot class="small">
      {#each Object.entries(EXTENTS) as [extent, label] (extent)}
        <tr>
          <th scope="row" class="site">
            {label}
            <span class="muted">
              (of {totals.sites.toLocaleString('en-GB')})
            </span>
          </th>
          {#each columns as { purpose, crawlers } (purpose)}
            <td class="first"></td>
            {#each crawlers as { name } (name)}
              {const count = $derived(totals.crawlers[name]?.[extent as keyof typeof EXTENTS])}
              <td class={['cell', { muted: !count }]}>{count}</td>
            {/each}
            <td></td>
          {/each}
        </tr>
      {/each}
    </tfoot>
  </Table>
</div>

<style>
  thead th {
    vertical-align: bottom;
  }

  tbody tr:hover > :global(*) {
    background: var(--sunken);
  }

  tbody :global(:is(th, td)) {
    padding-block: 0.35rem;
  }

  tfoot {
    border-top: 2px solid var(--line);
  }

  tfoot :is(th, td) {
    padding-block: 0.2rem;
  }

  .signal {
    display: block;
    font-size: 0.6875rem;
  }

  .path {
    min-width: 5rem;
    max-width: 9rem;
  }

  .site {
    position: sticky;
    z-index: 1;
    left: 0;
    min-width: 10.5rem;
    background: var(--surface);
    overflow-wrap: anywhere;
  }

  .purpose {
    color: var(--ink);
    font-size: 0.8125rem;
    font-weight: 620;
  }

  .first {
    padding-left: 0.65rem;
    border-left: 1px solid var(--line);
  }

  .grid :global(tr > :is(.crawler, .cell)) {
    width: 1.75rem;
    min-width: 1.75rem;
    padding-inline: 0;
    text-align: center;
  }

  .grid :global(.breach) {
    background: var(--wash);
    color: var(--tone);
  }

  .crawler span {
    display: inline-block;
    writing-mode: vertical-rl;
    rotate: 180deg;
  }

  /* Where the grid fits, the names of the crawlers stay in view. */
  @media (width > 79.5rem) {
    .grid > :global(div[role='group']) {
      overflow: visible;
    }

    thead {
      position: sticky;
      z-index: 2;
      top: 0;
      background: var(--surface);
      box-shadow: 0 1px var(--line);
    }
  }

  @media (width < 44rem) {
    tbody .site {
      padding-left: 0.6rem;
      font-size: 0.75rem;
    }
  }
</style>
