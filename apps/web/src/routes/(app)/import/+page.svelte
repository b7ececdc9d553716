<script lang="ts">
  import type { ImportProgress, ImportReport } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import ChangedSites from '$lib/import/ChangedSites.svelte';
  import NewSites from '$lib/import/NewSites.svelte';
  import { previewImport, RequestFailed, runImport, runUpdate } from '$lib/import/requests.ts';
  import RowNotes from '$lib/import/RowNotes.svelte';
  import { announceFailure } from '$lib/ui/enhanced.ts';
  import Field from '$lib/ui/Field.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import { inView } from '$lib/ui/in-view.ts';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import { dismiss } from '$lib/ui/toast.svelte.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const EXAMPLE = 'example.com\nhttps://shop.example.org/any/page';
  let pasted = $state('');
  /** `pasted` is what the box held at the time, even if `list` came from a file. */
  let latest = $state.raw<{ pasted: string; list: Blob | string; report: ImportReport } | null>(null);
  let progress = $state.raw<ImportProgress | null>(null);
  let updated = $state<number | null>(null);
  let problem = $state<string | null>(null);
  let busy = $state(false);

  /** Only what has been previewed can be added, so an edit withdraws the preview. */
  const previewed = $derived(latest?.pasted === pasted ? latest : null);

  async function attempt(work: () => Promise<void>): Promise<void> {
    if (busy) return;
    [busy, problem, progress, updated] = [true, null, null, null];
    dismiss();
    await work().catch((error: Error) => {
      progress = null;
      if (error instanceof RequestFailed) announceFailure(() => attempt(work), error.status, error.message);
      else problem = error.message;
    });
    busy = false;
  }

  const preview = (file?: File): Promise<void> =>
    attempt(async () => {
      const asked = pasted;
      latest = null;
      const report = await previewImport(file ?? asked);
      // A copy, so that what is added is what was previewed.
      latest = { pasted: asked, list: file ? new Blob([await file.arrayBuffer()]) : asked, report };
    });

  const add = (update: boolean): Promise<void> =>
    attempt(async () => {
      if (!previewed) return;
      const { list } = previewed;
      await runImport(list, (step) => (progress = step));
      if (update) updated = await runUpdate(list);
    });

  const addsAndUpdates = (added: number, changed: number): string =>
    added > 0
      ? `Add ${counted(added, 'site')} and update ${changed.toLocaleString('en-GB')}`
      : `Update ${counted(changed, 'site')}`;

  async function choose(input: HTMLInputElement): Promise<void> {
    if (input.files?.[0]) await preview(input.files[0]);
    // So that the same file can be chosen again once it is mended.
    input.value = '';
  }
</script>

<PageHeader title="Import sites" back={{ href: '/', label: 'Sites' }}>
  Add sites, or update them from a corrected export. Nothing changes until you have seen the preview.
  {#snippet actions()}
    <a class="button" href="/import/urls">Import URLs and clicks</a>
    <a class="button" href="/api/v1/sites/export" download><Icon name="download" />Export all as CSV</a>
  {/snippet}
</PageHeader>

{#if !data.mayEdit}
  <Notice>An editor or an owner can import sites.</Notice>
{:else}
  <div class="columns">
    <form
      class="card stack"
      onsubmit={(event) => {
        event.preventDefault();
        void preview();
      }}
    >
      <Field label="Paste a list" hint="One domain or URL a line, or rows copied from a spreadsheet.">
        <textarea
          class="mono"
          rows="9"
          spellcheck="false"
          placeholder={EXAMPLE}
          required
          readonly={busy && previewed !== null}
          bind:value={pasted}></textarea>
      </Field>
      <p><button class="primary" disabled={busy}>Preview</button></p>
      <Field label="Or choose a file" hint="CSV or text, of up to 100,000 rows and 20 MB.">
        <input
          type="file"
          accept=".csv,.tsv,.txt,text/*"
          disabled={busy}
          onchange={(event) => choose(event.currentTarget)}
        />
      </Field>
      <p class="small muted">
        With a header, the columns of the export are read, in any order, such as url, tags, intent and pinned.
      </p>
    </form>

    <div class="stack">
      {#if problem}<Notice tone="critical">{problem}</Notice>{/if}
      {#if previewed}
        {const { report } = $derived(previewed)}
        {const changes = $derived(report.plan.filter(({ action }) => action === 'change'))}
        {#if progress && !busy}
          <Notice tone="good">
            {#if progress.added > 0 || updated === null}Added {counted(progress.added, 'site')}.{/if}
            {#if updated !== null}Updated {counted(updated, 'site')}.{/if}
            <a href="/">{progress.added > 0 ? 'Watch their first checks' : 'See the sites'}</a>
          </Notice>
        {:else}
          <section class="card stack" {@attach inView}>
            <h2>Preview</h2>
            <p role="status">
              {counted(report.added, 'new site')}, {report.existing.toLocaleString('en-GB')} watched already,
              {counted(report.duplicates, 'duplicate')} and {counted(report.rejected.length, 'bad row')}.
              {#if report.ignoredColumns.length > 0}<span class="muted anywhere">
                  Columns not read: {report.ignoredColumns.join(', ')}.
                </span>{/if}
            </p>
            {#each report.notes as note (note)}<p class="small muted">{note}</p>{/each}
            {#if busy}
              <progress aria-label="Adding sites" value={progress?.done ?? 0} max={progress?.total ?? 1}
              ></progress>
            {:else if report.added + changes.length > 0}
              <p class="row">
                {#if changes.length > 0}
                  <button class="primary" onclick={() => add(true)}>
                    {addsAndUpdates(report.added, changes.length)}
                  </button>
                {/if}
                {#if report.added > 0}
                  <button class={{ primary: changes.length === 0 }} onclick={() => add(false)}>
                    {changes.length > 0 ? 'Only add' : 'Add'}
                    {counted(report.added, 'site')}
                  </button>
                {/if}
              </p>
            {/if}
          </section>
        {/if}
        {#if report.rejected.length > 0}
          <RowNotes title="{counted(report.rejected.length, 'bad row')}, left out" rows={report.rejected} />
        {/if}
        {#if report.warnings.length > 0}
          <RowNotes
            title="{counted(report.warnings.length, 'row')} to check, imported as written"
            rows={report.warnings}
          />
        {/if}
        {#if changes.length > 0 && (!progress || busy || updated !== null)}<ChangedSites {changes} />{/if}
        {#if report.added > 0}<NewSites {report} />{/if}
      {:else if busy}
        <progress aria-label="Reading the list"></progress>
      {:else if latest && !progress}
        <Notice>The list has changed. Preview it again to add it.</Notice>
      {/if}
    </div>
  </div>
{/if}
