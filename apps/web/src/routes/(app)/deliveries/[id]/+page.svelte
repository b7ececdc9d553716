<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Refused from '$lib/account/Refused.svelte';
  import DeliveryState from '$lib/channels/DeliveryState.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Time from '$lib/ui/Time.svelte';
  import MailFrame from './MailFrame.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  const { id, subject, state, channel, address, error, attempts, createdAt, dueAt, sentAt, text } = $derived(
    data.delivery,
  );
  const undelivered = $derived(state === 'pending' || state === 'failed');
  const stuck = $derived(state === 'unsent' ? data.mailConfigured : undelivered && error !== null);
</script>

<div class="stack narrow">
  <PageHeader title={subject} back={{ href: '/deliveries', label: 'Deliveries' }} />
  <Refused {form} />
  <section class="card stack" aria-label="Delivery">
    <dl class="facts">
      <dt>State</dt>
      <dd><DeliveryState {state} {error} /></dd>
      {#if state === 'withdrawn'}
        <dt>Why</dt>
        <dd>{error}</dd>
      {/if}
      {#if address}
        <dt>Address</dt>
        <dd class="anywhere">{address}</dd>
      {/if}
      <dt>Channel</dt>
      <dd>
        {#if channel.removed}{channel.name} ({channel.typeLabel}, removed){:else}<a
            href="/channels/{channel.id}"
          >
            {channel.name}
          </a>
          ({channel.typeLabel}){/if}
      </dd>
      <dt>Queued</dt>
      <dd><Time at={createdAt} format="full" /></dd>
      {#if sentAt}
        <dt>Sent</dt>
        <dd><Time at={sentAt} format="full" /></dd>
      {:else if state === 'pending'}
        <dt>Next attempt</dt>
        <dd><Time at={dueAt} format="full" /></dd>
      {/if}
      {#if error && undelivered}
        <dt>Attempts</dt>
        <dd>{attempts}</dd>
        <dt>Last error</dt>
        <dd>{error}</dd>
      {/if}
    </dl>
    {#if data.mayEdit && stuck && !channel.removed}<form method="POST" {@attach enhanced()}>
        <button class="primary">Retry now</button>
      </form>{/if}
  </section>

  {#if channel.type === 'email'}
    <MailFrame src="/api/v1/deliveries/{id}/mail" />
  {:else}
    <section class="card stack">
      <h2>The message, as plain text</h2>
      <pre>{text}</pre>
    </section>
  {/if}
</div>

<style>
  pre {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
