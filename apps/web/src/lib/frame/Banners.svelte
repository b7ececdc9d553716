<script lang="ts">
  import { listOf } from '@robotswatch/robots';
  import { page } from '$app/state';
  import CoverageGaps from '$lib/channels/CoverageGaps.svelte';
  import FailingChannels from '$lib/channels/FailingChannels.svelte';
  import Icon from '$lib/ui/Icon.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Time from '$lib/ui/Time.svelte';
  import { capped, type Frame } from './frame.ts';

  let { data, lostAt }: { data: Frame; lostAt: number | null } = $props();

  const { offlineSince, staleSites, failedDeliveries, failingChannels } = $derived(data.attention);
  /** The home page of a single site says this itself, after its verdict. */
  const coverage = $derived(page.data.single ? null : data.channelCoverage);
</script>

{#if lostAt}
  <Notice tone="critical">
    <strong>robotswatch does not answer.</strong> This page was last updated at <Time
      at={lostAt}
      format="full"
    />, and will refresh automatically.
  </Notice>
{/if}
{#if offlineSince}
  <Notice tone="critical">
    <strong>Every site is down, or robotswatch is offline.</strong>
    It has reached nothing outside its own network since <Time at={offlineSince} format="full" />, so it opens
    no incidents, and what you see here may be out of date.
  </Notice>
{/if}
{#if staleSites > 0}
  <Notice tone="warning">
    <strong>
      {capped(staleSites, data.countCap)}
      {staleSites === 1 ? 'site has' : 'sites have'} not been checked on time.
    </strong>
    {#if !offlineSince}The worker may be stopped or behind.{/if} <a href="/?state=stale">See which</a>
  </Notice>
{/if}
<FailingChannels channels={failingChannels} />
{#if failedDeliveries > 0}
  <Notice tone="warning">
    <strong>
      {capped(failedDeliveries, data.countCap)}
      {failedDeliveries === 1 ? 'message' : 'messages'} could not be delivered.
    </strong>
    <a href="/deliveries?state=failed">See why, and retry</a>
  </Notice>
{/if}
{#if data.lostTags.length > 0}
  <Notice tone="warning">
    <span class="anywhere">
      <strong>A scheduled report is not being sent:</strong> no site is tagged {listOf(data.lostTags)}.
      <a href="/reports#shared">Choose the new tag, or stop sharing it</a>
    </span>
  </Notice>
{/if}
{#if coverage}<CoverageGaps {coverage} />{/if}
{#if !data.mailConfigured && coverage}
  <p class="small muted">
    <Icon name="info" /> No SMTP server is set, so mail is <a href="/deliveries">kept here</a> and not sent.
    Set
    <code>SMTP_URL</code> and <code>MAIL_FROM</code> to send it.
  </p>
{/if}

<style>
  p {
    margin-bottom: 0.35rem;
    padding: 0.4rem 0.85rem;
    border: 1px dashed var(--edge);
    border-radius: var(--radius);
  }
</style>
