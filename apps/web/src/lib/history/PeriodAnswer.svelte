<script lang="ts">
  import type { BlockedUrls, ShownSite } from '@robotswatch/operations';
  import { counted, percent } from '@robotswatch/robots';
  import Paged from '$lib/files/Paged.svelte';
  import { KINDS } from '@robotswatch/incidents';
  import Badge from '$lib/ui/Badge.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Time from '$lib/ui/Time.svelte';
  import Window from '$lib/ui/Window.svelte';
  import SpanDates from './SpanDates.svelte';

  let { answer, site, size }: { answer: BlockedUrls; site: ShownSite; size: number } = $props();

  const { knownFrom, gap, known, traffic, blocks, blockOffset, moreBlocks, outages } = $derived(answer);
  const base = $derived(`/sites/${site.id}`);
  const changes = $derived(blocks.filter(({ standing }) => !standing));
  const standing = $derived(blocks.filter((block) => block.standing));
  const isAllClosed = $derived(answer.closures.length > 0 && answer.standing === answer.blocked);
  /** The blocks and outages say the rest. */
  const incidents = $derived(
    answer.incidents.filter(({ kind }) => KINDS[kind].needs === 'pages' || kind === 'blind'),
  );

  const brings = (weight: number): string =>
    traffic && weight > 0
      ? `, with ${Math.round(weight).toLocaleString('en-GB')} ${traffic.unit} (${percent(weight / traffic.total)})`
      : '';
</script>

{#snippet row(block: BlockedUrls['blocks'][number])}
  <li>
    <Badge tone={block.standing && !isAllClosed ? 'neutral' : 'critical'}>Blocked</Badge>
    <div class="anywhere">
      <p>
        Line {block.rule.line}, <code>{block.rule.text}</code>, blocked
        <strong>{counted(block.urls, 'URL')}{brings(block.weight)}</strong>{block.standing &&
        changes.length > 0
          ? ` that ${block.urls > 1 ? 'were' : 'was'} blocked throughout`
          : ''}{block.urls > 1 ? ', such as' : ':'}
        <code>{block.example}</code>.
      </p>
      <p class="small muted">
        <SpanDates span={block} end={answer.to} />
        <a href="{base}/versions/{block.version}">See the change</a>
        {#if block.endVersion}· <a href="{base}/versions/{block.endVersion}">See what ended it</a>{/if}
      </p>
    </div>
  </li>
{/snippet}

<p class="verdict" role="status">{answer.summary}</p>
{#if knownFrom && knownFrom > answer.from}
  <Notice tone="warning">Nothing is known of the time before <Time at={knownFrom} format="full" />.</Notice>
{/if}
{#if gap}
  <Notice tone="warning">
    The rules changed at an unknown time between the archive's last capture, on
    <Time at={gap.from} format="full" />, and the first check, on <Time at={gap.to} format="full" />.
  </Notice>
{/if}
{#if outages.length > 0}
  <Paged items={outages.toReversed()} of="outages" size={5}>
    {#snippet children(shown)}
      <ul aria-label="Outages">
        {#each shown as outage (outage.version)}
          <li>
            <Badge tone="critical">Outage</Badge>
            <div>
              <p>robots.txt was unreachable, which makes Google stop crawling.</p>
              <p class="small muted">
                <SpanDates span={outage} end={answer.to} />
                <a href="{base}/versions/{outage.version}">See the response</a>
              </p>
            </div>
          </li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
{/if}
{#if blocks.length + incidents.length > 0}
  <ul aria-label="What happened">
    {#each changes as block, place (place)}{@render row(block)}{/each}
    {#each incidents as incident, place (place)}
      <li>
        <Badge tone={incident.severity}>Incident</Badge>
        <div>
          <p><a href="/incidents/{incident.id}">{KINDS[incident.kind].name}</a></p>
          <p class="small muted"><SpanDates span={incident} end={answer.to} /></p>
        </div>
      </li>
    {/each}
    {#each standing as block, place (place)}{@render row(block)}{/each}
  </ul>
{/if}
<Window
  of="blocks"
  name="blockOffset"
  offset={blockOffset}
  {size}
  total={blockOffset + blocks.length + moreBlocks}
/>
{#if knownFrom}
  <p class="small muted">
    This is based on the {counted(known, 'URL')} known today{answer.isSample
      ? ', with a sample of the sitemap'
      : ''}.
    {#if answer.isArchived}
      The Wayback Machine captured the file only occasionally, so a block may have begun earlier, and a short
      one may be missing.
    {/if}
    {#if traffic}
      The {traffic.unit} are those of your uploaded list, not those lost in this period.
    {:else}
      <a href="{base}/urls#list">Upload a list with clicks</a> to see how much traffic a block put at risk.
    {/if}
  </p>
{/if}

<style>
  .verdict {
    font-size: 1.0625rem;
    font-weight: 580;
  }

  ul {
    display: grid;
    gap: 0.75rem;
    padding: 0;
    list-style: none;
  }

  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2rem 0.75rem;
  }

  li div {
    flex: 1 1 18rem;
    min-width: 0;
  }
</style>
