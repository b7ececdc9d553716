<script lang="ts">
  import { counted, type Citation, type Example, type KnownList } from '@robotswatch/robots';

  interface Props {
    way: 'blocked' | 'opened';
    examples: Example[];
    more: boolean;
    known: KnownList;
    total: number;
    /** A block is often intended, so it is red only if it hits known URLs for these crawlers. */
    alarming?: boolean;
  }

  let { way, examples, more, known, total, alarming = false }: Props = $props();

  const SHOWN_SECTIONS = 6;
  const FEW = 4;
  const sections = $derived(known.sections.slice(0, SHOWN_SECTIONS));
  const elsewhere = $derived(sections.reduce((rest, { count }) => rest - count, known.count));
  const largest = $derived(known.sections[0]?.count ?? 1);
</script>

{#snippet rule(citation: Citation | null)}
  {#if citation}<code>{citation.text}</code> (line {citation.line}){:else}no rule{/if}
{/snippet}

{#snippet list(some: Example[])}
  <ul class="examples small">
    {#each some as { url, before, after }, place (place)}
      <li class="anywhere">
        <p>Now {@render rule(after)}, was {@render rule(before)}</p>
        <p class="muted">
          {url === '/' ? 'The home page' : 'Made-up example'}: <span class="mono">{url}</span>
        </p>
      </li>
    {/each}
  </ul>
{/snippet}

{#if examples.length > 0 || known.count > 0}
  <div
    class="stack tight tone-{way === 'opened'
      ? 'notice'
      : alarming && known.count > 0
        ? 'critical'
        : 'neutral'}"
  >
    <p>
      <strong class="toned">Newly {way}:</strong>
      {#if known.count === 0}some URLs, but{/if}
      {known.count > 0 ? known.count.toLocaleString('en-GB') : 'none'} of {counted(total, 'URL')}
    </p>
    {#if known.count > 0}
      <dl class="small">
        {#each sections as { section, count } (section)}
          <dt class="mono anywhere">{section === '/' ? 'top level' : section}</dt>
          <dd><span style:width="{(count / largest) * 80}%"></span>{count.toLocaleString('en-GB')}</dd>
        {/each}
        {#if elsewhere > 0}<dt>elsewhere</dt>
          <dd>{elsewhere.toLocaleString('en-GB')}</dd>{/if}
      </dl>
      <details class="small">
        <summary>
          {known.count > known.urls.length ? `List the first ${known.urls.length}` : 'List them'}
        </summary>
        <pre>{known.urls.join('\n')}</pre>
      </details>
    {/if}
    {#if examples.length > 0}
      <p class="label">Deciding rules</p>
      {@render list(examples.slice(0, FEW))}
    {/if}
    {#if examples.length > FEW}
      <details class="small">
        <summary>{counted(examples.length - FEW, 'more rule')}{more ? ', among others' : ''}</summary>
        {@render list(examples.slice(FEW))}
      </details>
    {/if}
  </div>
{/if}

<style>
  div.stack {
    gap: 0.3rem;
  }

  dl {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 18rem);
    align-items: center;
    gap: 0.1rem 0.75rem;
  }

  dd {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }

  dd span {
    min-width: 2px;
    height: 0.5rem;
    border-radius: 2px;
    background: color-mix(in srgb, var(--tone) 65%, transparent);
  }

  summary {
    width: fit-content;
    padding: 0.15rem 0;
    color: var(--accent);
  }

  .examples {
    display: grid;
    gap: 0.3rem;
    padding: 0;
    list-style: none;
  }
</style>
