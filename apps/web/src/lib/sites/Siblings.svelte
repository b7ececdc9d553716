<script lang="ts">
  import { MOST_DOMAIN_HOSTS } from '@robotswatch/incidents';
  import type { Sibling, SiblingAnswer } from '@robotswatch/operations';
  import Action from '$lib/ui/Action.svelte';
  import Icon from '$lib/ui/Icon.svelte';

  type Probe = { answers: SiblingAnswer[] };

  interface Props {
    site: { id: string; twin: string | null };
    siblings: Sibling[];
    mayEdit: boolean;
  }

  let { site, siblings, mayEdit }: Props = $props();
  let answers = $state<SiblingAnswer[]>([]);
  const named = $derived(siblings.filter(({ namedIn }) => namedIn !== null));
  const addresses = $derived(siblings.filter(({ namedIn }) => namedIn === null));

  function describe({ origin, outcome, status, finalUrl }: SiblingAnswer): string {
    if (status === null)
      return outcome === 'challenge' ? 'Gives a reply that could not be read' : 'Does not answer';
    if (outcome === 'challenge') return `Refuses robotswatch (HTTP ${status})`;
    const target = URL.parse(finalUrl)?.origin ?? origin;
    if (target !== origin) return `Redirects to ${target}`;
    return outcome === 'file' ? 'Serves a robots.txt of its own' : `Answers HTTP ${status}`;
  }

  function whyNamed({ namedIn, staging, indexable }: Sibling): string {
    const where = namedIn === 'sitemap' ? 'the sitemap' : namedIn === '/' ? 'the home page' : namedIn;
    const what = indexable ? ' It looks like staging, and can be indexed.' : ' It looks like staging.';
    return `Named in ${where}.${staging ? what : ''}`;
  }
</script>

{#snippet row(sibling: Sibling, note: string | undefined)}
  {const { origin, siteId } = $derived(sibling)}
  {const isStaging = $derived(sibling.staging && sibling.namedIn !== null)}
  <li class="row spread">
    <div class="grow anywhere">
      {origin}
      <p class="small muted" aria-live="polite">{note}</p>
    </div>
    {#if siteId}
      <a class="small" href="/sites/{siteId}">Watched</a>
    {:else if origin === site.twin}
      <span class="small muted">Watched as this site</span>
    {:else if mayEdit}
      {const label = $derived(isStaging ? 'Watch as closed' : 'Watch')}
      <Action
        action="/sites/{site.id}?/addSibling"
        fields={{ url: origin, ...(sibling.namedIn !== null && { intent: isStaging ? 'closed' : 'open' }) }}
        done="Watching {origin}."
      >
        <button class="small" aria-label="{label} {origin}"><Icon name="plus" />{label}</button>
      </Action>
    {/if}
  </li>
{/snippet}

{#if named.length > 0}
  <section class="card flush">
    <header><h2>Other hosts on this domain</h2></header>
    <ul class="rows">
      <li class="small muted">Each has a robots.txt of its own, which this site's checks do not cover.</li>
      {#each named as sibling (sibling.origin)}{@render row(sibling, whyNamed(sibling))}{/each}
      {#if named.length >= MOST_DOMAIN_HOSTS}
        <li class="small muted">Only the first {MOST_DOMAIN_HOSTS} are listed.</li>
      {/if}
    </ul>
  </section>
{/if}

{#if addresses.length > 0}
  <section class="card flush">
    <header>
      <h2>Other addresses</h2>
      {#if mayEdit}
        <Action action="/sites/{site.id}?/probe" ondone={(result) => (answers = (result as Probe).answers)}>
          {#snippet children(busy)}<button class="small">
              {busy ? 'Testing…' : 'Test them'}
            </button>{/snippet}
        </Action>
      {/if}
    </header>
    <ul class="rows">
      <li class="small muted">Crawlers read a separate robots.txt for each of these.</li>
      {#each addresses as sibling (sibling.origin)}
        {const answer = $derived(answers.find(({ origin }) => origin === sibling.origin))}
        {@render row(sibling, answer && describe(answer))}
      {/each}
    </ul>
  </section>
{/if}
