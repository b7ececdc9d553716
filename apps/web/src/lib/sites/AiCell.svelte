<script lang="ts">
  import { BEHAVIOUR_NAMES, caveatsOn, disobeyed, type AiCrawler } from '@robotswatch/incidents';
  import type { AiRow } from '@robotswatch/operations';
  import { counted, listOf, percent, type Access } from '@robotswatch/robots';
  import BehaviourMark from '$lib/crawls/BehaviourMark.svelte';
  import { accessWords, ignoresStar } from '$lib/files/access.ts';
  import Icon from '$lib/ui/Icon.svelte';

  /** One crawler on one site: what robots.txt allows, what the server answers, and what the logs show. */
  let { site, crawler }: { site: AiRow; crawler: string } = $props();

  const access = $derived(site.access?.[crawler]);
  const answer = $derived(site.crawlerAnswers.find((each) => each.crawler === crawler));
  const logged = $derived(site.behaviour.crawlers.find((each) => each.crawler === crawler));
  const isBreach = $derived(site.breaches.includes(crawler));
  const isAloneOpen = $derived(
    Object.entries(site.access ?? {}).every(([name, state]) => state !== 'open' || ignoresStar(name)),
  );

  /** "Open, except 1 path (Disallow: /cart), which is 2% of the site" */
  function extentOf(access: Access): { look: string; words: string } {
    if (access === 'open' && ignoresStar(crawler) && isAloneOpen)
      return { look: 'unaddressed', words: 'Not blocked, as it ignores User-agent: *' };
    const group = access === 'partial' && site.partial.find(({ crawlers }) => crawlers.includes(crawler));
    if (!group) return { look: access, words: accessWords(access) };
    const { share, mostly, rules, ruleCount } = group;
    const lines = listOf([
      ...rules,
      ...(ruleCount > rules.length ? [`${ruleCount - rules.length} more`] : []),
    ]);
    return {
      look: mostly ? 'mostly' : access,
      words: `${mostly ? 'Mostly blocked' : accessWords(access, ruleCount)} (${lines})${share ? `: ${percent(share)} of the site is blocked` : ''}`,
    };
  }

  /** "Blocked and still fetching: 40 requests, 12 disallowed" */
  function loggedWords(logged: AiCrawler): string {
    const disallowed =
      disobeyed(logged) > 0 ? `, ${disobeyed(logged).toLocaleString('en-GB')} disallowed` : '';
    return `${BEHAVIOUR_NAMES[logged.behaviour]}${caveatsOn(logged)}: ${counted(logged.requests, 'request')}${disallowed}`;
  }
</script>

{#if access}
  {const { look, words } = $derived(extentOf(access))}
  {const told = $derived(
    [
      isBreach ? `${words}, against policy` : words,
      logged && loggedWords(logged),
      answer?.text.replaceAll('`', ''),
    ]
      .filter(Boolean)
      .join('. '),
  )}
  <td class={['cell', isBreach && 'breach tone-warning']} title="{crawler}: {told}">
    {#if isBreach}<Icon name="warning" />{:else}<span class="access {look}"></span>{/if}
    <span class="visually-hidden">{told}</span>
    {#if logged}
      <span class="answer">
        <BehaviourMark behaviour={logged.behaviour} isVerified={logged.verified > 0} />
      </span>
    {/if}
    {#if answer?.outcome === 'refused' || answer?.outcome === 'different'}
      <span class="answer toned tone-warning">
        <Icon name={answer.outcome === 'refused' ? 'close' : 'arrow'} />
      </span>
    {/if}
  </td>
{:else}
  <td class="cell muted" title="{crawler}: not stated">–</td>
{/if}

<style>
  .answer {
    display: block;
    line-height: 1;
  }
</style>
