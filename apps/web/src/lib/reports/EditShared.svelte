<script lang="ts">
  import type { SharedReport } from '@robotswatch/operations';
  import Action from '$lib/ui/Action.svelte';
  import Field from '$lib/ui/Field.svelte';
  import ShownValues from '$lib/ui/ShownValues.svelte';
  import WordingFields from './WordingFields.svelte';

  let { report, tags, action }: { report: SharedReport; tags: string[]; action: string } = $props();

  const { id, empty } = $derived(report);
  const wording = $derived({ title: report.title, note: report.note ?? '' });
</script>

{#if empty && tags.length > 0}
  <Action
    {action}
    fields={{ id }}
    class="row bottom"
    done={({ covers }: SharedReport) => `The report now covers ${covers}.`}
  >
    <Field label="If it was renamed, its new name">
      <select name="tag" required>
        <option value="">Choose a tag</option>
        {#each tags as tag (tag)}<option value={tag}>{tag}</option>{/each}
      </select>
    </Field>
    <button>Use this tag</button>
  </Action>
{/if}
<details>
  <summary class="small muted">Change its title or note</summary>
  {#key JSON.stringify(wording)}
    <Action {action} fields={{ id }} class="stack tight narrow" done="Saved the title and note.">
      <ShownValues values={wording} />
      <WordingFields {...wording} />
      <div><button>Save</button></div>
    </Action>
  {/key}
</details>

<style>
  summary {
    padding-block: 0.25rem;
  }
</style>
