<script lang="ts">
  import type { RobotsFetch, ShownSite, Timeline } from '@robotswatch/operations';
  import { absolute, DAY_MS } from '$lib/ui/time.ts';
  import { fetchTracksOf, placeOf, tracksOf } from './tracks.ts';

  let { timeline, site, fetches }: { timeline: Timeline; site: ShownSite; fetches: RobotsFetch[] } = $props();

  /** A screen reader gets the latest of a row's bars. The list of versions has the rest. */
  const SPOKEN = 5;
  const tracks = $derived([...tracksOf(timeline, site), ...fetchTracksOf(timeline, site, fetches)]);
  const ticks = $derived.by(() => {
    const [from, length] = [timeline.from.getTime(), timeline.to.getTime() - timeline.from.getTime()];
    const format =
      length > 200 * DAY_MS ? 'date' : length > 4 * DAY_MS ? 'day' : length > DAY_MS ? 'hour' : 'clock';
    const labels = [0, 1, 2, 3].map((quarter) => absolute(from + (length * quarter) / 4, format));
    return labels.map((label, place) => (label === labels[place - 1] ? '' : label));
  });
</script>

<div class="chart">
  {#each tracks as { label, title, strong, bars }, row (row)}
    <span class={['name small', { strong }]} {title}>{label}</span>
    <span class="visually-hidden">
      {bars
        .slice(-SPOKEN)
        .map((bar) => bar.title)
        .join('; ')}
    </span>
    <div class="track" aria-hidden="true">
      {#each bars as { left, width, look, words, title, href }, place (place)}
        <a class="bar {look}" style:left="{left}%" style:width="{width}%" {href} {title} tabindex="-1">
          <span>{words}</span>
        </a>
      {/each}
      {#if timeline.watchedFrom && timeline.watchedFrom > timeline.from}
        <span class="watched" style:left="{placeOf(timeline, timeline.watchedFrom)}%"></span>
      {/if}
    </div>
  {/each}
  <div class="axis" aria-hidden="true">
    {#each timeline.changes as { version, at } (version)}
      <a
        class="change"
        style:left="{placeOf(timeline, at)}%"
        href="/sites/{site.id}/versions/{version}"
        title="Version {version}, {version < 0 ? 'first captured ' : ''}{absolute(at, 'full')}"
        tabindex="-1"
      ></a>
    {/each}
    {#each ticks as tick, place (place)}<span>{tick}</span>{/each}
    <span class="now">{site.paused || site.stale ? 'last check' : 'now'}</span>
  </div>
</div>

<style>
  .chart {
    display: grid;
    grid-template-columns: fit-content(min(13rem, 32%)) minmax(0, 1fr);
    align-items: center;
    gap: 0.3rem 1rem;
  }

  .name {
    color: var(--muted);
    line-height: 1.15;
  }

  .strong {
    color: var(--ink);
    font-weight: 600;
  }

  .track {
    position: relative;
    height: 1.375rem;
    margin-right: 4px;
    border-radius: 4px;
    background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat;
  }

  /* However short, a block or an outage keeps a width that can be seen, above its neighbours. */
  .bar {
    --hatch: repeating-linear-gradient(135deg, rgb(255 255 255 / 20%) 0 2px, transparent 2px 6px);

    position: absolute;
    z-index: 1;
    container-type: inline-size;
    min-width: 4px;
    height: 100%;
    border-radius: 3px;
    box-shadow: 0 0 0 1px var(--surface);
    color: #fff;
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 1.375rem;
    text-decoration: none;
    white-space: nowrap;
  }

  .watched {
    position: absolute;
    z-index: 3;
    inset-block: -0.15rem;
    border-left: 2px dashed var(--ink);
  }

  .bar:hover {
    filter: brightness(1.08);
  }

  .bar span {
    display: block;
    padding: 0 0.45rem;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  @container (width < 5.25rem) {
    .bar span {
      display: none;
    }
  }

  .open {
    z-index: 0;
    background: color-mix(in srgb, var(--accent) 86%, var(--surface));
    color: var(--on-accent);
  }

  .partial {
    z-index: 0;
    background: var(--chart-partial);
    color: var(--ink);
  }

  .closed,
  .missing {
    background: var(--hatch), #56616b;
  }

  .fetch {
    top: 50%;
    min-width: 9px;
    height: 9px;
    border-radius: 50%;
    background: var(--ink);
    translate: -50% -50%;
  }

  .planned {
    background: #56616b;
  }

  .blocked,
  .unreachable {
    background: var(--hatch), #b3261e;
  }

  .critical {
    z-index: 2;
    background: #b3261e;
  }

  .warning,
  .challenge {
    background: var(--chart-warning);
    color: #14202b;
  }

  .axis {
    position: relative;
    display: grid;
    grid-column: 2;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    margin: 0.5rem 4px 0 0;
    border-top: 1px solid var(--edge);
    color: var(--muted);
    font-size: 0.6875rem;
    white-space: nowrap;
  }

  .axis span {
    padding: 0.4rem 0 0 0.3rem;
    border-left: 1px solid var(--line);
  }

  .axis .now {
    position: absolute;
    right: 0;
    border: 0;
  }

  .change {
    position: absolute;
    top: -5px;
    width: 9px;
    height: 9px;
    border: 1px solid var(--surface);
    background: var(--ink);
    transform: translateX(-50%) rotate(45deg);
  }

  @media (width < 44rem) {
    .axis span:nth-of-type(even) {
      visibility: hidden;
    }
  }
</style>
