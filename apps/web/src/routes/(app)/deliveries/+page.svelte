<script lang="ts">
  import { page } from '$app/state';
  import Refused from '$lib/account/Refused.svelte';
  import RowAction from '$lib/account/RowAction.svelte';
  import AlertTabs from '$lib/channels/AlertTabs.svelte';
  import { DELIVERY_STATES } from '$lib/channels/channel-words.ts';
  import DeliveryState from '$lib/channels/DeliveryState.svelte';
  import { withQuery } from '$lib/ui/address.ts';
  import Empty from '$lib/ui/Empty.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  const FILTERS = [[null, { label: 'All' }] as const, ...Object.entries(DELIVERY_STATES)];
  const chosen = $derived(page.url.searchParams.get('state'));
</script>

<PageHeader title="Deliveries">Each message to a channel, and whether it was delivered.</PageHeader>
<AlertTabs />
<Refused {form} />

<section class="card flush" aria-label="Deliveries">
  <header>
    <nav class="row" aria-label="State">
      {#each FILTERS as [state, { label }] (state)}
        <a
          class={['button small', state !== chosen && 'quiet']}
          aria-current={state === chosen}
          href={withQuery(page.url, { state, cursor: null })}
        >
          {label}
        </a>
      {/each}
    </nav>
    {#if page.url.searchParams.has('channel')}
      <a class="small" href={withQuery(page.url, { channel: null, cursor: null })}>Show every channel</a>
    {/if}
    {#if page.url.searchParams.has('incident')}
      <a class="small" href={withQuery(page.url, { incident: null, cursor: null })}>Show every incident</a>
    {/if}
  </header>
  {#if data.deliveries.items.length === 0}
    <Empty title="No deliveries{page.url.search ? ' match' : ' yet'}">
      Messages appear here when an incident opens or resolves. To try a channel, <a href="/channels">
        send it a test
      </a>.
    </Empty>
  {/if}
  <ul class="rows">
    {#each data.deliveries.items as { id, state, subject, channel, address, error, createdAt, sentAt } (id)}
      <li class="row">
        <span class="state"><DeliveryState {state} {error} /></span>
        <div class="grow anywhere">
          <a class="plain" href="/deliveries/{id}">{subject}</a>
          <p class="small muted">
            {channel.typeLabel} to {address ?? channel.name}{channel.removed ? ' (removed)' : ''}, <Time
              at={sentAt ?? createdAt}
            />
          </p>
          {#if error && (state === 'failed' || state === 'pending')}<p class="small toned tone-critical">
              {error}
            </p>{/if}
          {#if state === 'withdrawn'}<p class="small">Not sent. {error}</p>{/if}
        </div>
        {#if data.mayEdit && !channel.removed && (state === 'failed' || (state === 'unsent' && data.mailConfigured))}
          <RowAction action={page.url.search} {id} label="Retry" of={subject} />
        {/if}
      </li>
    {/each}
  </ul>
</section>
<Pager next={data.deliveries.next} />

<style>
  .state {
    flex: 0 0 6rem;
  }

  .grow {
    flex-basis: 18rem;
  }
</style>
