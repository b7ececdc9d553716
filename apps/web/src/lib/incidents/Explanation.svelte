<script lang="ts">
  import { withClock, type Report } from '@robotswatch/incidents';
  import type { Snippet } from 'svelte';
  import Prose from '$lib/ui/Prose.svelte';

  interface Props {
    report: Pick<Report, 'cause' | 'quote' | 'impact' | 'urls' | 'urlCount' | 'fix' | 'diff'> & {
      note?: string | null;
    };
    /** It is about a file or an answer that has since been replaced, so its fix is no longer one to apply. */
    past?: boolean;
    /** Where all of its URLs can be downloaded. */
    allUrls?: string;
    /** What the access logs show of the real crawlers. */
    story?: string[];
    /** Stands beside the fix. */
    children?: Snippet;
  }

  let { report, past = false, allUrls, story, children }: Props = $props();

  const { cause, quote, impact, urls, urlCount, fix, note, diff } = $derived(report);
  const sentence = (text: string): string => text.replace(/\.?$/, '.');
</script>

<dl>
  {#if cause}
    <dt>Cause</dt>
    <dd class="stack tight">
      <p><Prose text={cause} /></p>
      {#if quote.length > 0}
        <div class="quote mono">
          {#each quote as { line, text, deciding } (line)}
            <span class={['number', { deciding }]}>{line}</span>
            {#if deciding}<mark>{text}</mark>{:else}<span>{text}</span>{/if}
          {/each}
        </div>
      {/if}
    </dd>
  {/if}
  {#if fix}
    <dt>{past ? 'Fix at the time' : 'What to do'}</dt>
    <dd class="fix"><span><Prose text={fix} /></span>{@render children?.()}</dd>
  {/if}
  {#if diff?.length}
    <dt>Difference</dt>
    <dd class="quote mono">
      {#each diff as line, place (place)}
        {const sign = $derived(line.charAt(0))}
        {#if sign === '+' || sign === '-'}
          <span class="number deciding">{sign === '+' ? '+' : '−'}</span><mark>{line.slice(1)}</mark>
        {:else}
          <span class="number"></span><span class={{ muted: sign === '@' }}>
            {line.replace(/^ |^@@ | @@$/g, '')}
          </span>
        {/if}
      {/each}
    </dd>
  {/if}
  {#if impact || urls.length > 1}
    <dt>Affected</dt>
    <dd class="stack tight">
      {#if impact}<p><Prose text={sentence(impact)} /></p>{/if}
      {#if urls.length > 0}
        <p class="urls small">
          {#each urls as url (url)}<code>{url}</code>{/each}
          {#if urlCount > urls.length}
            <span class="muted">and {(urlCount - urls.length).toLocaleString('en-GB')} more</span>
          {/if}
          {#if allUrls && urlCount > 1}<a href={allUrls} download>Download the URLs</a>{/if}
        </p>
      {/if}
    </dd>
  {/if}
  {#if story}
    <dt>In the logs</dt>
    <dd>
      {#each story as line (line)}<p>{withClock(line)}</p>{/each}
    </dd>
  {/if}
  {#if note && !past}
    <dt>What next</dt>
    <dd class="muted"><Prose text={note} /></dd>
  {/if}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 5.25rem minmax(0, 1fr);
    align-items: baseline;
    gap: 0.65rem 0.75rem;
    max-width: 58rem;
  }

  dt {
    color: var(--muted);
    font-size: 0.8125rem;
  }

  .quote {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    padding: 0.35rem 0;
    border-radius: 6px;
    background: var(--sunken);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .number {
    min-width: 2.5rem;
    padding: 0 0.85rem 0 0.6rem;
    color: var(--muted);
    text-align: right;
  }

  mark,
  .deciding {
    background: var(--wash);
    color: var(--tone);
    font-weight: 650;
  }

  .deciding {
    box-shadow: inset 3px 0 var(--tone);
  }

  .urls,
  .fix {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.3rem;
  }

  .fix {
    column-gap: 0.75rem;
    font-weight: 540;
  }

  @container (width < 34rem) {
    dl {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.1rem;
    }

    dd + dt {
      margin-top: 0.55rem;
    }
  }
</style>
