<script lang="ts">
  import { SIZE_LIMIT } from '@robotswatch/robots';
  import { page } from '$app/state';
  import AnswerNotice from '$lib/files/AnswerNotice.svelte';
  import FileLines from '$lib/files/FileLines.svelte';
  import LintFindings from '$lib/files/LintFindings.svelte';
  import Response from '$lib/files/Response.svelte';
  import NoFileYet from '$lib/sites/NoFileYet.svelte';
  import { withQuery } from '$lib/ui/address.ts';
  import Filters from '$lib/ui/Filters.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Window from '$lib/ui/Window.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { site, listing } = $derived(data);
  const addressOf = (line: number): string =>
    `${withQuery(page.url, { find: null, offset: Math.floor((line - 1) / data.limits.linesPerPage) * data.limits.linesPerPage || null })}#line-${line}`;
</script>

<form class="row small muted" data-sveltekit-keepfocus>
  <label>
    As it stood at the end of <input type="date" name="at" min="1996-01-01" value={data.at ?? ''} /> (UTC)
  </label>
  <button class="small">Show</button>
</form>

{#if listing}
  {const { version, lines, findings, offset, total, size } = $derived(listing)}
  {const current = $derived(version.id === site.currentVersion)}
  {#if version.outcome !== 'file'}
    <AnswerNotice {version}>No rules are read from the body below.</AnswerNotice>
  {:else if size > SIZE_LIMIT}
    <Notice tone="warning">
      Only the first 500 KiB are read as rules, and shown here. The download has the rest.
    </Notice>
  {/if}
  <div class="parts">
    <section class="card flush">
      <header>
        <h2>
          {current ? `Current ${version.outcome === 'file' ? 'file' : 'response'}` : `Version ${version.id}`}
          {#if version.source === 'archive'}<span class="tag">archived</span>{/if}
          <a
            class="small"
            href={current ? `/sites/${site.id}/versions/${version.id}` : `/sites/${site.id}/file`}
          >
            {current ? `version ${version.id}` : 'go to the current file'}
          </a>
        </h2>
        <div><Filters search={{ name: 'find', label: 'Find in the file' }} /></div>
      </header>
      {#if lines.length > 0}
        <FileLines {lines} siteId={site.id} />
      {:else}
        <p class="padded muted">{size === 0 ? 'It is empty.' : 'No line matches.'}</p>
      {/if}
      <Window of="lines" {offset} size={data.limits.linesPerPage} {total} />
    </section>
    <div class="stack">
      {#if version.outcome === 'file'}
        <LintFindings {findings}>
          {#snippet link(line)}<a href={addressOf(line)}>Line {line}</a>{/snippet}
        </LintFindings>
      {/if}
      <Response {version} siteId={site.id} latestSize={size} />
    </div>
  </div>
{:else if data.at}
  <Notice tone="neutral">
    There is no stored file from that far back. <a href="/sites/{site.id}/history">History</a> says where the record
    starts, and can import more.
  </Notice>
{:else}
  <NoFileYet {site} />
{/if}

<style>
  .parts {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 1rem;
  }

  @media (width > 62rem) {
    .parts {
      grid-template-columns: minmax(0, 1fr) 25rem;
    }
  }

  form input {
    width: auto;
    margin-left: 0.3rem;
    color: var(--ink);
  }

  h2 a {
    margin-left: 0.4rem;
    font-weight: 400;
  }
</style>
