<script lang="ts">
  import { REASON_CODES } from '@robotswatch/incidents';
  import { counted } from '@robotswatch/robots';
  import { page } from '$app/state';
  import Paged from '$lib/files/Paged.svelte';
  import UrlUpload from '$lib/import/UrlUpload.svelte';
  import ReadingNotes from '$lib/indexing/ReadingNotes.svelte';
  import Standings from '$lib/indexing/Standings.svelte';
  import { notIndexable, number, sectionName, sizeOf, STANDINGS } from '$lib/indexing/standings.ts';
  import UrlRow from '$lib/indexing/UrlRow.svelte';
  import CrawlerSelect from '$lib/sites/CrawlerSelect.svelte';
  import NoFileYet from '$lib/sites/NoFileYet.svelte';
  import Action from '$lib/ui/Action.svelte';
  import { withQuery } from '$lib/ui/address.ts';
  import Filters from '$lib/ui/Filters.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import Table from '$lib/ui/Table.svelte';
  import Time from '$lib/ui/Time.svelte';
  import Window from '$lib/ui/Window.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { site, indexing, list } = $derived(data);
  const filter = $derived(page.url.searchParams);
  const chosen = $derived(filter.get('section'));
  const reason = $derived(filter.get('reason') ?? (filter.has('blockedOnly') ? 'blocked' : ''));
  const exported = $derived(new URLSearchParams([...filter].filter(([name]) => name !== 'offset')));
</script>

{#if indexing}
  {const { crawler, known, pages, sections, sectionCount, elsewhere, urls, offset, total } =
    $derived(indexing)}
  {const others = $derived(known - sizeOf(pages))}
  <section class="card flush" id="urls">
    <header>
      <h2 class="anywhere">
        {counted(sizeOf(pages), 'page')}{others > 0 ? ` and ${counted(others, 'other URL')}` : ''}, for {crawler}
      </h2>
      <a class="button small" href="/api/v1/sites/{site.id}/coverage/export?{exported}" download>
        <Icon name="download" />Export {counted(total, 'URL')} as CSV
      </a>
    </header>
    <div class="padded stack tight">
      <div data-sveltekit-noscroll>
        <Standings
          tally={pages}
          chosen={filter.get('standing')}
          link={(standing) =>
            withQuery(page.url, { standing, reason: null, blockedOnly: null, offset: null })}
        />
      </div>
      <ReadingNotes {site} {indexing} />
      <div>
        <Filters search={{ name: 'find', label: 'Find a URL' }}>
          <CrawlerSelect primary={site.primary} value={crawler} />
          <select name="reason" aria-label="Reason" value={reason}>
            <option value="">Any reason, or none</option>
            {#each REASON_CODES as code (code)}<option value={code}>{STANDINGS[code].label}</option>{/each}
          </select>
          <!-- The reason takes the place of this, which links may still have. -->
          <input type="hidden" name="blockedOnly" value="" />
        </Filters>
      </div>
    </div>
    {#if sections.length > 1 || chosen}
      <Paged items={sections} of={sectionCount > sections.length ? 'largest sections' : 'sections'} size={12}>
        {#snippet children(shown)}
          <ul class="sections small" aria-label="Sections" data-sveltekit-noscroll>
            {#if chosen}<li>
                <a href={withQuery(page.url, { section: null, offset: null })}>All sections</a>
              </li>{/if}
            {#each shown as { section, count, blocked, pages } (section)}
              {const against = $derived(Math.max(blocked, notIndexable(pages)))}
              <li class={{ chosen: section === chosen }}>
                <a
                  class="plain mono anywhere"
                  aria-current={section === chosen}
                  href={withQuery(page.url, { section, find: null, offset: null })}
                >
                  {sectionName(section)}
                </a>
                {#if against > 0}
                  <span class="toned tone-{blocked > 0 ? 'critical' : 'warning'}">
                    {number(against)} of {number(count)}
                    {against === blocked ? 'blocked' : 'not indexable'}
                  </span>
                {:else}
                  <span class="muted">{number(count)}</span>
                {/if}
              </li>
            {/each}
          </ul>
        {/snippet}
      </Paged>
    {/if}
    <Table label="URLs">
      <thead>
        <tr>
          <th>URL</th>
          {#if list?.unit}<th class="end unit wide-only">{list.unit}</th>{/if}
          <th class="wide-only">Found in</th>
          <th>Status</th>
          <th class="wide-only"><span class="visually-hidden">History</span></th>
        </tr>
      </thead><tbody>
        {#each urls as url (url.path)}
          <UrlRow siteId={site.id} {crawler} {url} hasWeights={Boolean(list?.unit)} />
        {:else}
          <tr>
            <td colspan={list?.unit ? 5 : 4} class="muted anywhere">
              {#if elsewhere}That URL is on {elsewhere}, and this site is {site.twin ?? site.origin}.{:else}No
                URL{chosen ? ' in this section' : ''} matches.{/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </Table>
    <Window of="URLs" {offset} size={data.limits.urlsPerPage} {total} />
  </section>
{:else}
  <NoFileYet {site} />
{/if}

<section class="card stack tight" id="list" aria-labelledby="list-title">
  <div class="row spread">
    <h2 id="list-title">URLs that matter</h2>
    {#if list && data.mayEdit}
      <Action action="?/remove" question="Remove this site's uploaded list?" done="Removed the list.">
        <button class="small quiet">Remove the list</button>
      </Action>
    {/if}
  </div>
  <p class="small">
    {#if list}
      Your list has {counted(list.urls, 'URL')}{list.unit
        ? `, with ${Math.round(list.total).toLocaleString('en-GB')} ${list.unit}`
        : ''}. It was uploaded <Time at={list.uploadedAt} />.
    {:else}
      With a list of this site's pages and their clicks, a block's severity depends on the traffic that it
      affects.
    {/if}
  </p>
  {#if data.mayEdit}<UrlUpload siteId={site.id} />{/if}
</section>

<p class="small muted">
  The overview says <a href="/sites/{site.id}#watched">which pages and sitemaps are read</a>. A block or a
  noindex on a <a href="/sites/{site.id}/settings">pinned page</a> is critical.
</p>

<style>
  .sections {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem;
    padding: 0 1rem 0.6rem;
    list-style: none;
  }

  .sections li {
    display: flex;
    align-items: baseline;
    gap: 0.5rem;
    padding: 0.2rem 0.55rem;
    border-radius: 6px;
    background: var(--sunken);
  }

  .sections .chosen {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  .unit {
    text-transform: capitalize;
  }
</style>
