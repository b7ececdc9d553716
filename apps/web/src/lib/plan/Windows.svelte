<script lang="ts">
  import type { ShownSite, SiteWindow } from '@robotswatch/operations';
  import Action from '$lib/ui/Action.svelte';
  import PlanItem from './PlanItem.svelte';
  import WindowForm from './WindowForm.svelte';
  import WindowTimes from './WindowTimes.svelte';

  let { site, mayEdit, windows }: { site: ShownSite; mayEdit: boolean; windows: SiteWindow[] } = $props();
</script>

<PlanItem id="windows" title="Maintenance">
  {#snippet state()}
    {#if site.nextWindow}<WindowTimes {...site.nextWindow} />{:else}None booked{/if}
  {/snippet}
  <p class="muted">
    During a window, alerts are held and downtime does not count in reports. Whatever is still wrong at its
    end is sent then.
    {#if mayEdit}For many sites, <a href="/settings/maintenance">book one for a tag</a>.{/if}
  </p>
  {#each windows as { words, tag, from, until } (`${tag} ${words}`)}
    <div class="row">
      <div class="grow anywhere">
        <p>{words}</p>
        <p class="small muted"><WindowTimes {from} {until} />, your time</p>
      </div>
      {#if tag && !mayEdit}
        <span class="small muted anywhere">For the tag {tag}</span>
      {:else if tag}
        <a class="small anywhere" href="/settings/maintenance">For the tag {tag}</a>
      {:else if mayEdit}
        <Action action="/?/edit" fields={{ ids: [site.id], removeWindows: words }} done="Removed the window.">
          <button class="small" aria-label="Remove {words}">Remove</button>
        </Action>
      {/if}
    </div>
  {/each}
  {#if mayEdit}<WindowForm selection={{ ids: [site.id] }} />{/if}
</PlanItem>
