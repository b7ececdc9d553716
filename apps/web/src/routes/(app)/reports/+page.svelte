<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import Report from '$lib/reports/Report.svelte';
  import { sendingWords, subjectOf } from '$lib/reports/share-words.ts';
  import SharedReports from '$lib/reports/SharedReports.svelte';
  import ShareForm from '$lib/reports/ShareForm.svelte';
  import WordingFields from '$lib/reports/WordingFields.svelte';
  import TagFilter from '$lib/sites/TagFilter.svelte';
  import Kept from '$lib/ui/Kept.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import PeriodFields from '$lib/ui/PeriodFields.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();

  const { answer: report, problem } = $derived(data.report);
  const site = $derived(page.url.searchParams.get('site'));
  const sharing = $derived(page.url.searchParams.get('share'));
  const asked = (name: string): string => page.url.searchParams.get(name) ?? '';
  const refusal = $derived(form && 'problem' in form ? form.problem : undefined);
  const shared = $derived(data.shared?.items.find(({ id }) => id === page.url.searchParams.get('shared')));

  /** It shows what the fields say first, whether or not Show was pressed. */
  async function printReport(filter: HTMLFormElement): Promise<void> {
    const query = new URLSearchParams(
      [...new FormData(filter)].map(([name, value]) => [name, String(value)]),
    );
    await goto(`/reports?${query}`, { keepFocus: true, replaceState: true });
    if (report) print();
  }
</script>

<div class="stack screen-only">
  <PageHeader
    title="Report"
    back={site
      ? { href: `/sites/${site}`, label: report?.subject ?? 'The site' }
      : { href: '/', label: 'Sites' }}
  />
  <!-- Sharing submits the filter and then replaces it, so the two can never disagree. -->
  {#if report && sharing && data.mayEdit}
    <ShareForm {report} channels={sharing === 'schedule' ? data.channels : null} problem={refusal} />
  {:else}
    {#if refusal}<Notice tone="critical">{refusal}</Notice>{/if}
    {#if shared?.url}
      {const isHeld = $derived(shared.empty || shared.channelProblem !== null)}
      <Notice tone={isHeld ? 'warning' : 'good'}>
        <span class="anywhere">
          {#if isHeld}
            Shared the report on <strong>{shared.covers}</strong>. {sendingWords(shared)}
          {:else if shared.channelName}
            {shared.channelName} will get the report on <strong>{shared.covers}</strong> every {shared.every}.
          {:else}
            Made a link to the report on <strong>{subjectOf(shared)}</strong>. It is under Shared reports.
          {/if}
        </span>
      </Notice>
    {/if}
    <form class="row bottom spread" data-sveltekit-keepfocus>
      <div class="row bottom">
        <PeriodFields period={report} />
        {#if !site}<TagFilter tags={data.tags} />{/if}
        <Kept names={['site']} />
        <button>Show</button>
      </div>
      <div class="row">
        {#if data.mayEdit}
          <button name="share" value="link">Make a read-only link</button>
          <button name="share" value="schedule">Send it regularly</button>
        {/if}
        <button
          type="button"
          class="primary"
          onclick={({ currentTarget }) => printReport(currentTarget.form!)}
        >
          Print
        </button>
      </div>
      <details class="wording" open={Boolean(asked('title') || asked('note'))}>
        <summary class="small">Add a title or a note</summary>
        <div class="stack tight narrow">
          <WordingFields title={asked('title')} note={asked('note')} />
          {#if data.role === 'owner'}<p class="small muted">
              Your agency's name and logo are in <a href="/settings/reports">Settings</a>.
            </p>{/if}
        </div>
      </details>
    </form>
    {#if data.shared && data.shared.items.length > 0}
      <SharedReports reports={data.shared.items} tags={data.tags} />
      <Pager next={data.shared.next} />
    {/if}
  {/if}
</div>

{#if report}<Report {report} brand={data.brand} />{:else}<Notice tone="critical">{problem}</Notice>{/if}

<style>
  .wording {
    flex-basis: 100%;
  }

  summary {
    padding-block: 0.25rem;
  }
</style>
