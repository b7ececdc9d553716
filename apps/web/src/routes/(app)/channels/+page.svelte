<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import { lastSecret } from '$lib/account/last-secret.svelte.ts';
  import Refused from '$lib/account/Refused.svelte';
  import ShownOnce from '$lib/account/ShownOnce.svelte';
  import AlertTabs from '$lib/channels/AlertTabs.svelte';
  import { whatItGets } from '$lib/channels/channel-words.ts';
  import ChannelFields from '$lib/channels/ChannelFields.svelte';
  import ChannelState from '$lib/channels/ChannelState.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { ActionData, PageProps } from './$types';

  let { data, form }: PageProps = $props();
  let chosen = $state('email');
  const type = $derived(data.types.find(({ type }) => type === chosen)!);

  const webhook = lastSecret(() => (form?.added?.secret ? form.added : null));

  /** The test that was started last. An earlier one's answer, however late it comes, is not shown. */
  let latest = $state<{ id: string; running: boolean; answer?: NonNullable<ActionData>['tested'] }>();
  const tested = $derived(latest ? latest.answer : form?.tested);

  function testForm(id: string): ReturnType<typeof enhanced> {
    return enhanced({
      onbusy(running) {
        if (running || latest?.id === id) latest = { id, running };
      },
      after() {
        if (latest?.id === id) latest.answer = form?.tested;
      },
    });
  }
</script>

<PageHeader title="Channels">Where this workspace's alerts go.</PageHeader>
<AlertTabs />
<Refused {form} />
{#if webhook.current?.secret}
  <ShownOnce secret={webhook.current.secret}>
    <span class="anywhere">
      Copy the signing secret of {webhook.current.name} now: it is never shown again.
    </span>
  </ShownOnce>
{/if}

<div class="sides">
  <div class="stack list">
    <section class="card flush" aria-label="Channels">
      {#if data.channels.items.length === 0}
        <Empty title="Nobody will be alerted">Add a channel to be notified when a site is blocked.</Empty>
      {/if}
      <ul class="rows">
        {#each data.channels.items as channel (channel.id)}
          {const { id, name, target, tags, lastSentAt, lastError, lastErrorAt } = $derived(channel)}
          <li class="row">
            <div class="grow anywhere">
              <p class="row">
                <strong>{name}</strong><ChannelState {channel} />
              </p>
              <p class="small muted">
                {channel.typeLabel}{name === target ? '' : `, ${target}`}.
                {whatItGets(channel)}, for {tags.length > 0
                  ? `sites tagged ${tags.join(' or ')}`
                  : 'every site'}.
                {#if lastSentAt && channel.lastSentIsListed}
                  <a href="/deliveries?channel={id}&state=sent">Last sent <Time at={lastSentAt} /></a>.
                {:else if lastSentAt}
                  Last sent <Time at={lastSentAt} />.
                {/if}
              </p>
              {#if lastError && lastErrorAt}
                <p class="small toned tone-critical">Last error, <Time at={lastErrorAt} />: {lastError}</p>
              {/if}
            </div>
            {#if data.mayEdit}
              <form method="POST" action="?/test" {@attach testForm(id)}>
                <input type="hidden" name="id" value={id} />
                <button class="small" aria-label="Test {name}">Test</button>
              </form>
              <a class="button small" href="/channels/{id}" aria-label="Edit {name}">Edit</a>
            {/if}
            <div class="test anywhere">
              {#if latest?.id === id && latest.running}
                <Notice>Sending a test message to {name}…</Notice>
              {:else if tested?.id === id && tested.outcome === 'sent'}
                <Notice tone="good">The test message was sent to {name}.</Notice>
              {:else if tested?.id === id}
                <Notice tone="critical">
                  The test of {name} failed. {tested.error ?? 'No SMTP server is set.'}
                </Notice>
              {/if}
            </div>
          </li>
        {/each}
      </ul>
    </section>
    <Pager next={data.channels.next} />
  </div>

  {#if data.mayEdit}
    <form
      method="POST"
      action="?/add"
      class="card stack"
      onreset={() => (chosen = 'email')}
      {@attach enhanced({ done: 'The channel is added.' })}
    >
      <h2>Add a channel</h2>
      <fieldset class="row">
        <legend class="visually-hidden">Type</legend>
        {#each data.types as { type: value, label } (value)}
          <label class="choice">
            <input
              type="radio"
              name="type"
              {value}
              defaultChecked={value === 'email'}
              onchange={() => (chosen = value)}
            />{label}
          </label>
        {/each}
      </fieldset>
      <ChannelFields {type} />
      <p><button class="primary">Add the channel</button></p>
    </form>
  {/if}
</div>

<style>
  .sides {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 1rem;
  }

  .list {
    flex: 100 1 28rem;
    min-width: 0;
  }

  .test {
    flex-basis: 100%;
  }

  .test:not(:has(:global(*))) {
    display: none;
  }

  form.card {
    flex: 1 1 28rem;
    min-width: 0;
  }

  fieldset {
    column-gap: 0.9rem;
  }
</style>
