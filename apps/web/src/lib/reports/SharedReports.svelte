<script lang="ts">
  import type { SharedReport } from '@robotswatch/operations';
  import { page } from '$app/state';
  import Action from '$lib/ui/Action.svelte';
  import { withQuery } from '$lib/ui/address.ts';
  import Badge from '$lib/ui/Badge.svelte';
  import CopyButton from '$lib/ui/CopyButton.svelte';
  import EditShared from './EditShared.svelte';
  import { sendingWords, subjectOf } from './share-words.ts';

  let { reports, tags }: { reports: SharedReport[]; tags: string[] } = $props();

  /** Without scripts, the page that follows is the action's own, so it keeps the filter. */
  const actionAt = (name: string): string =>
    withQuery(page.url, { shared: null, '/edit': null, '/remove': null, [`/${name}`]: 'on' });

  function stateOf({ stopped, channelName, every, madeBy, url }: SharedReport): string {
    if (!stopped) return url ? 'Whoever has its link can read it.' : 'Its link has ended.';
    const why =
      stopped === 'maker-left'
        ? `${madeBy ?? 'A member who could have made it'} has left.`
        : "The channel's tags no longer cover it.";
    return `${why} Its link has ended${channelName ? `, and ${channelName} no longer gets it every ${every}` : ''}.`;
  }

  function makersOf({ madeBy, linkMadeBy, url, stopped }: SharedReport): string {
    const renewed = url && linkMadeBy !== madeBy ? ` Link renewed by ${linkMadeBy}.` : '';
    if (madeBy) return `Made by ${madeBy}.${renewed}`;
    const end = stopped ? '' : ', so it ends when any member who could have made it leaves';
    return `Its maker was not recorded${end}.${renewed}`;
  }
</script>

<section class="card flush" id="shared">
  <header><h2>Shared reports</h2></header>
  <ul class="rows">
    {#each reports as report (report.id)}
      {const { id, every, channelName, channelProblem, empty, url, stopped } = $derived(report)}
      {const subject = $derived(subjectOf(report))}
      <li class="row spread">
        <div class="grow anywhere">
          <p>
            {#if stopped}<Badge tone="warning">Stopped</Badge>{:else if empty}<Badge tone="warning">
                No sites
              </Badge>{:else if channelProblem}<Badge tone="warning">
                {channelProblem === 'failing' ? 'Failing' : 'Not sent'}
              </Badge>{/if}
            {#if url}<a href={url} data-sveltekit-reload>Report on {subject}</a>{:else}Report on {subject}{/if}
          </p>
          <p class="small muted">
            {sendingWords(report)}
            {stateOf(report)}
            {makersOf(report)}
          </p>
          <EditShared {report} {tags} action={actionAt('edit')} />
        </div>
        <div class="row">
          {#if url}<CopyButton text={url} label="Copy the link" />{/if}
          <Action
            action={actionAt('edit')}
            fields={{ id, link: String(!url) }}
            done={url
              ? `The link to ${subject} no longer works.`
              : `Made a new link to ${subject}.${channelName && !channelProblem && !empty ? ` ${channelName} gets it every ${every}.` : ''}`}
          >
            <button class="small">
              {url ? 'Revoke the link' : stopped && channelName ? 'Send it again' : 'Make a new link'}
            </button>
          </Action>
          <Action
            action={actionAt('remove')}
            fields={{ id }}
            done="The report on {subject} is no longer shared."
          >
            <button class="small danger">Stop sharing</button>
          </Action>
        </div>
      </li>
    {/each}
  </ul>
</section>
