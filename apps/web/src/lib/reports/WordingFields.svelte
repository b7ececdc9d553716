<script lang="ts">
  import Field from '$lib/ui/Field.svelte';
  import { limits } from '$lib/ui/limits.ts';

  let { title, note }: { title: string; note: string } = $props();

  const { longestTitle, longestNote } = $derived(limits());
</script>

<Field label="Title"><input name="title" value={title} /></Field>
<Field
  label="Note"
  hint="Plain text: up to {longestTitle} characters for the title, and {longestNote} for the note."
>
  <textarea name="note" rows="3" value={note}></textarea>
</Field>
