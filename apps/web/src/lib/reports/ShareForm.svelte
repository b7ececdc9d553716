<script lang="ts">
  import { periodWords, scopeWords } from '@robotswatch/incidents';
  import type { ShownReport } from '@robotswatch/operations';
  import { counted, listOf } from '@robotswatch/robots';
  import { page } from '$app/state';
  import { withQuery } from '$lib/ui/address.ts';
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Field from '$lib/ui/Field.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  interface Props {
    /** The report that the page shows. */
    report: ShownReport;
    /** The channels to choose from, for a schedule. Null for a link. */
    channels: { id: string; name: string; tags: string[] }[] | null;
    problem?: string;
  }

  let { report, channels, problem }: Props = $props();

  const NAMED_SITES = 5;

  const { title, subject, note, from, to, totals, sites } = $derived(report);
  const siteId = $derived(page.url.searchParams.get('site') || null);
  const tag = $derived(page.url.searchParams.get('tag') || null);
  const covers = $derived(scopeWords({ siteId, tag, subject }));
  const names = $derived.by(() => {
    const rest = totals.sites - NAMED_SITES;
    const first = sites.slice(0, NAMED_SITES).map(({ site }) => site.name);
    return listOf([...first, ...(rest > 0 ? [`${rest.toLocaleString('en-GB')} more`] : [])], NAMED_SITES + 1);
  });
  const fields = $derived({
    site: siteId,
    tag,
    title: title === subject ? null : title,
    note,
    ...(!channels && { from: from.toISOString(), to: to.toISOString() }),
  });
</script>

<form
  class="card stack"
  method="POST"
  action={withQuery(page.url, { '/share': 'on' })}
  aria-labelledby="share-title"
  {@attach enhanced({ reset: false })}
>
  <h2 id="share-title">{channels ? 'Send this report regularly' : 'Make a read-only link'}</h2>
  {#each Object.entries(fields) as [name, value] (name)}
    {#if value}<input type="hidden" {name} {value} />{/if}
  {/each}
  <p class="anywhere">
    {channels
      ? 'The channel gets a summary and a read-only link, about'
      : 'Whoever has the link can read about'}
    <strong>{covers}</strong>{channels
      ? ''
      : `, for ${periodWords({ from: from.getTime(), to: to.getTime() })}`}.
    {#if !siteId}
      {totals.sites > 0
        ? `That is ${counted(totals.sites, 'site')} below: ${names}.`
        : 'No site is in it yet.'}
      {#if tag}A site that gains the tag later is shared too.{:else if channels}Sites that are added later are
        shared too.{/if}
    {/if}
  </p>
  {#if !siteId && !tag && totals.sites > 1}
    <Notice tone="warning">
      This is the whole workspace. For one client's sites, cancel and choose their tag.
    </Notice>
  {/if}
  {#if channels && note}<p>The note below goes out every time, until you change it.</p>{/if}
  {#if channels?.length === 0}
    <p>Add a <a href="/channels">channel</a> first.</p>
  {:else if channels}
    <div class="row bottom">
      <Field label="Every">
        <select name="every">
          <option value="week">Week, on Monday (UTC)</option>
          <option value="month">Month, on the 1st (UTC)</option>
        </select>
      </Field>
      <Field label="To">
        <select name="channel" required>
          <option value="">Choose a channel</option>
          {#each channels as { id, name, tags } (id)}
            <option value={id}>{name}{tags.length > 0 ? ` (${tags.join(', ')})` : ''}</option>
          {/each}
        </select>
      </Field>
    </div>
    <p class="small muted">For a client who wants no alerts, add a channel with a tag that no site has.</p>
  {/if}
  {#if problem}<Notice tone="critical">{problem}</Notice>{/if}
  <div class="row">
    {#if channels?.length !== 0}
      <button class="primary">{channels ? 'Send' : 'Share'} the report on {covers}</button>
    {/if}
    <a class="button" href={withQuery(page.url, { share: null, '/share': null })}>Cancel</a>
  </div>
</form>

<style>
  button {
    max-width: 100%;
    white-space: normal;
    overflow-wrap: anywhere;
  }
</style>
