<script lang="ts">
  import type { CrawlerAnswer } from '@robotswatch/operations';
  import type { AccessGroup } from '@robotswatch/robots';
  import AccessMark from '$lib/files/AccessMark.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import { REFUSAL_CAVEAT } from './crawler-answer-words.ts';

  interface Props {
    answers: CrawlerAnswer[];
    groups: AccessGroup[];
    /** False while the site is paused or its check is overdue. */
    isFresh: boolean;
  }

  let { answers, groups, isFresh }: Props = $props();

  const BADGES = {
    served: { tone: 'good', word: 'Served' },
    refused: { tone: 'warning', word: 'Refused' },
    different: { tone: 'warning', word: 'Differs' },
    unknown: { tone: 'neutral', word: 'Not known' },
  } as const;

  function groupOf(crawler: string): AccessGroup | undefined {
    const named = groups.find(({ crawlers }) =>
      crawlers.some((name) => name.toLowerCase() === crawler.toLowerCase()),
    );
    return named ?? groups.find(({ others }) => others);
  }

  /** Crawlers with the same verdict and the same answer share a row. Those that are served come last. */
  const rows = $derived.by(() => {
    const judged = answers.map((answer) => {
      const group = groupOf(answer.crawler);
      return { ...answer, access: group?.access, paths: group?.access === 'partial' ? group.disallows : 0 };
    });
    const keyOf = ({ access, paths, text }: (typeof judged)[number]): string => `${access} ${paths} ${text}`;
    return [...new Set(judged.map(keyOf))]
      .map((key) => judged.filter((each) => keyOf(each) === key))
      .map((alike) => ({ ...alike[0]!, names: alike.map(({ crawler }) => crawler).join(', ') }))
      .sort((a, b) => Number(a.outcome === 'served') - Number(b.outcome === 'served'));
  });
</script>

<section class="card flush" aria-labelledby="asked-title">
  <header><h2 id="asked-title">Asked as a crawler</h2></header>
  {#if rows.length > 0}
    <table>
      <thead><tr><th>Crawler</th><th class="nowrap">robots.txt</th><th>The server</th></tr></thead>
      <tbody>
        {#each rows as { names, access, paths, otherRules, outcome, text } (names)}
          <tr>
            <td>
              {names}
              {#if outcome !== 'served'}<p class="small muted anywhere"><Prose {text} /></p>{/if}
            </td>
            <td>
              {#if otherRules}Its own{:else if access}<AccessMark {access} {paths} />{:else}<span
                  class="muted"
                >
                  Not read
                </span>{/if}
            </td>
            <td><Badge tone={isFresh ? BADGES[outcome].tone : 'neutral'}>{BADGES[outcome].word}</Badge></td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  <p class="note small muted">
    {rows.length > 0
      ? REFUSAL_CAVEAT
      : 'No results yet. Crawlers are compared once an ordinary request to the site has succeeded.'}
  </p>
</section>

<style>
  td {
    vertical-align: baseline;
  }

  .note {
    padding: 0.6rem 1rem;
  }

  table + .note {
    border-top: 1px solid var(--line);
  }
</style>
