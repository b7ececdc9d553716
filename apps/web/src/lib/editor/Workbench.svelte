<script lang="ts">
  import type { Candidate, ShownIncident, ShownSite, Trial } from '@robotswatch/operations';
  import type { Fix } from '@robotswatch/robots';
  import { onMount, untrack } from 'svelte';
  import LintFindings from '$lib/files/LintFindings.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { TONE_ICONS } from '$lib/ui/tone.ts';
  import DraftActions from './DraftActions.svelte';
  import { Drafts } from './drafts.svelte.ts';
  import Editor from './Editor.svelte';
  import { asTyped, decodeFile, encodeFile, fixAsTyped, undoneBy } from './file-text.ts';
  import { judgementOf } from './judgement.ts';
  import LiveChange from './LiveChange.svelte';
  import Outlook from './Outlook.svelte';
  import Presets from './Presets.svelte';
  import { startTrials, type Trials } from './trials.ts';
  import Verdicts from './Verdicts.svelte';

  interface Props {
    site: ShownSite;
    live: Uint8Array;
    situation: Candidate['situation'];
    /** The site's open incidents. */
    open: ShownIncident[];
  }

  let { site, live, situation, open }: Props = $props();

  const words = (text: string, separator: RegExp, most: number): string[] =>
    text
      .split(separator)
      .map((word) => word.trim())
      .filter(Boolean)
      .slice(0, most);

  const liveFile = $derived(decodeFile(live));
  const drafts = new Drafts(
    untrack(() => site.id),
    () => liveFile,
  );
  let urls = $state('/');
  let crawlers = $state('');
  let editor: Editor;
  let trials = $state.raw<Trials>();
  let trial = $state.raw<Trial | null>();
  let outdated = $state(true);

  const judgement = $derived(trial && judgementOf(trial, drafts.edited));

  function applyFix({ body, version }: Fix): void {
    const rollback = version === null ? undefined : situation.files[version];
    if (rollback) return drafts.replace(asTyped(decodeFile(rollback.rules)));
    // A fix may bring back lines of an earlier file.
    const earlier = Object.values(situation.files).map(({ rules }) => decodeFile(rules));
    drafts.replace(fixAsTyped(body, [drafts.text, ...earlier.reverse()]));
  }

  const keyOf = (field: string): string => `test ${field} of ${site.id}`;

  /** As the draft does, it outlives a reload. */
  function kept(field: string, text: string): string {
    try {
      sessionStorage.setItem(keyOf(field), text);
    } catch {
      // The browser has no room, which the draft's own warning tells of.
    }
    return text;
  }

  onMount(() => {
    drafts.load();
    urls =
      sessionStorage.getItem(keyOf('urls')) ?? [...new Set(['/', ...site.pinned])].slice(0, 3).join('\n');
    crawlers = sessionStorage.getItem(keyOf('crawlers')) ?? site.primary.join(', ');
    trials = startTrials((answer, more) => ([trial, outdated] = [answer, more]));
    return trials.stop;
  });

  $effect(() => {
    outdated = true;
    trials?.ask({
      situation,
      file: encodeFile(drafts.file),
      urls: words(urls, /\n/, 20),
      crawlers: words(crawlers, /[\s,;]/, 10),
    });
  });
</script>

<div class="bench">
  <section class="card flush">
    <header class="tone-{judgement?.tone ?? 'neutral'}" aria-busy={outdated}>
      <h2>Draft</h2>
      <strong class="toned small" role="status" aria-label="Verdict on the draft">
        {#if judgement}<Icon name={TONE_ICONS[judgement.tone]} /> {judgement.words}{/if}
      </strong>
    </header>
    {#if live.length === 0}<Presets {site} onchoose={(text) => drafts.replace(text)} />{/if}
    <Editor
      bind:this={editor}
      bind:text={() => drafts.text, (text) => drafts.type(text)}
      findings={trial?.findings.items ?? []}
    />
    <DraftActions {drafts} />
  </section>
  <div class="results stack" aria-busy={outdated}>
    {#if drafts.base !== liveFile}
      <LiveChange {site} undone={undoneBy(drafts.text, asTyped(drafts.base), asTyped(liveFile))} />
    {/if}
    {#if trial}
      <Outlook {trial} {site} edited={drafts.edited} {open} onfix={outdated ? undefined : applyFix} />
    {:else if trial === null}
      <Notice tone="critical">The draft could not be tested. Reload the page: the draft is kept.</Notice>
    {/if}
  </div>
  <div class="stack">
    {#if trial && trial.findings.total > 0}
      <LintFindings findings={trial.findings}>
        {#snippet link(line)}<button class="link" onclick={() => editor.goTo(line)}>
            Line {line}
          </button>{/snippet}
      </LintFindings>
    {/if}
    <Verdicts
      bind:urls={() => urls, (text) => (urls = kept('urls', text))}
      bind:crawlers={() => crawlers, (text) => (crawlers = kept('crawlers', text))}
      verdicts={trial?.verdicts ?? []}
      elsewhere={trial?.elsewhere ?? []}
      ongo={(line) => editor.goTo(line)}
    />
  </div>
</div>

<style>
  .bench {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 1rem;
  }

  /* On a phone the results come straight after the draft. */
  @media (width > 48rem) {
    .bench {
      grid-template: auto 1fr / repeat(2, minmax(0, 1fr));
    }

    .results {
      grid-area: 1 / 2 / span 2;
    }
  }

  header {
    position: sticky;
    z-index: 1;
    top: 0;
    background: var(--wash);
  }

  /* Dimmed only if the engine takes long enough to notice. */
  [aria-busy='true'] {
    opacity: 0.5;
    transition: opacity 0.1s 0.4s;
  }
</style>
