<script lang="ts">
  import { KINDS } from '@robotswatch/incidents';
  import type { SelectableIncident } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import SnoozeMenu from '$lib/sites/SnoozeMenu.svelte';
  import Action from '$lib/ui/Action.svelte';
  import Menu from '$lib/ui/Menu.svelte';
  import type { Announcement } from '$lib/ui/toast.svelte.ts';

  interface Props {
    chosen: SelectableIncident[];
    /** Whether any of their sites may be snoozed. */
    snoozed: boolean;
    onclear: () => void;
  }

  let { chosen, snoozed, onclear }: Props = $props();

  const them = $derived(counted(chosen.length, 'incident'));
  const launching = $derived(chosen.filter(({ kind }) => KINDS[kind].launches).length);

  const seen = $derived(chosen.map(({ id, alerts }) => `${id} ${alerts}`));

  function acknowledged({ ids }: { ids: string[] }): Announcement {
    const left = chosen.length - ids.length;
    const done = `Acknowledged ${counted(ids.length, 'incident')}: no more reminders unless they worsen.`;
    return left > 0
      ? { tone: 'warning', text: `${done} Left, because they have ended or worsened since: ${left}.` }
      : { tone: 'good', text: done };
  }

  const LEFT = {
    'has-news': 'Left open, because more has gone wrong since you selected them',
    launches: 'Left open, because their sites are meant to be closed',
    'not-open': 'No longer open',
  };

  function accepted({ ids, skipped }: { ids: string[]; skipped: { reason: string }[] }): Announcement {
    const left = Object.entries(LEFT).flatMap(([why, words]) => {
      const count = skipped.filter(({ reason }) => reason === why).length;
      return count > 0 ? `${words}: ${count}.` : [];
    });
    const text = [`Accepted ${counted(ids.length, 'incident')} as intended.`, ...left].join(' ');
    return { tone: left.length > 0 ? 'warning' : 'good', text };
  }
</script>

<div class="row" role="group" aria-label="Act on the selected incidents">
  <strong>{them} selected</strong>
  <Action action="/inbox?/acknowledge" fields={{ seen }} done={acknowledged}>
    <button class="small">Acknowledge</button>
  </Action>
  <Menu label="Accept" look="small">
    <Action action="/inbox?/accept" fields={{ seen }} done={accepted} ondone={onclear} class="stack tight">
      <p>Mark what they show as intended. Any that has got worse since you selected it stays open.</p>
      {#if launching > 0}
        <label class="choice padded">
          <input type="checkbox" name="launch" />
          Also treat {counted(launching, 'exposed site')} as launched, and meant to be open from now on
        </label>
      {/if}
      <button class="primary">Accept {them}</button>
    </Action>
  </Menu>
  <SnoozeMenu ids={[...new Set(chosen.map(({ siteId }) => siteId))]} {snoozed} look="small" />
  <button class="small quiet" onclick={onclear}>Clear</button>
</div>

<style>
  .row {
    min-height: 2.125rem;
  }

  strong {
    margin-right: 0.5rem;
  }
</style>
