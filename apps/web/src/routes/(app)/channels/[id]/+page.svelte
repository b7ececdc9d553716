<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import { lastSecret } from '$lib/account/last-secret.svelte.ts';
  import Refused from '$lib/account/Refused.svelte';
  import RowAction from '$lib/account/RowAction.svelte';
  import ShownOnce from '$lib/account/ShownOnce.svelte';
  import ChannelFields from '$lib/channels/ChannelFields.svelte';
  import ChannelState from '$lib/channels/ChannelState.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  const { channel, type } = $derived(data);
  const { id, name } = $derived(channel);
  const on = $derived(channel.state === 'active');
  const secret = lastSecret(() => form?.secret);
</script>

<div class="stack narrow">
  <PageHeader title={name} back={{ href: '/channels', label: 'Channels' }}>
    <span class="row">
      <ChannelState {channel} />
      {type.label}
      <a href="/deliveries?channel={id}">Deliveries</a>
    </span>
  </PageHeader>
  <Refused {form} />
  {#if secret.current}<ShownOnce secret={secret.current}>
      Copy the new signing secret now: it is never shown again.
    </ShownOnce>{/if}
  {#if channel.state === 'unsubscribed'}
    <Notice tone="warning">The recipient unsubscribed. Turn this on again only if they ask.</Notice>
  {:else if channel.lastError}
    <Notice tone="warning">
      Last error: {channel.lastError} It counts as failing until a message or a test gets through.
    </Notice>
  {/if}

  <form method="POST" action="?/save" class="card" {@attach enhanced()}>
    <fieldset class="stack" disabled={!data.mayEdit}>
      <ChannelFields {type} {channel} mayEdit={data.mayEdit} />
      {#if data.mayEdit}<p><button class="primary">Save</button></p>{/if}
    </fieldset>
  </form>

  {#if data.mayEdit}
    <div class="row">
      <form method="POST" action="?/turn" {@attach enhanced()}>
        <button class="small" name="state" value={on ? 'off' : 'active'}>Turn {on ? 'off' : 'on'}</button>
      </form>
      {#if type.isSigned}
        <RowAction
          action="?/secret"
          {id}
          label="Replace the secret"
          of="of {name}"
          question="Replace the signing secret? The old one is no longer used from now."
        />
      {/if}
      <RowAction
        action="?/remove"
        {id}
        label="Remove"
        of={name}
        question="Remove {name}? Its deliveries stay in the history."
      />
    </div>
  {/if}
</div>
