<script lang="ts">
  import type { ShownFinding } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import Action from '$lib/ui/Action.svelte';
  import type { Announcement } from '$lib/ui/toast.svelte.ts';

  /** They have one severity, and are all dismissed, or none is. */
  let { findings }: { findings: ShownFinding[] } = $props();

  const restores = $derived(findings[0]!.dismissed);
  const which = $derived(findings.length > 1 ? ` these ${findings.length}` : '');
  // The form is gone, with its props, by the time that the answer comes.
  const done = $derived.by(() => {
    const [verb, asked] = [restores ? 'Brought back' : 'Dismissed', findings.length];
    return ({ changed }: { changed: number }): Announcement => {
      const text = `${verb} ${counted(changed, 'finding')}.`;
      if (changed === asked) return { text, tone: 'good' };
      return {
        text: `${text} ${counted(asked - changed, 'finding')} had changed since this page was shown.`,
        tone: 'warning',
      };
    };
  });
</script>

<Action
  action="/findings?/dismiss"
  fields={{
    ids: findings.map(({ id }) => id),
    dismissed: String(!restores),
    severity: findings[0]!.severity,
  }}
  {done}
>
  <button class="small quiet">{restores ? 'Bring back' : 'Dismiss'}{which}</button>
</Action>
