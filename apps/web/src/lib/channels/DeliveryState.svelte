<script lang="ts">
  import Badge from '$lib/ui/Badge.svelte';
  import { DELIVERY_STATES, hasFailed } from './channel-words.ts';

  let { state, error }: { state: keyof typeof DELIVERY_STATES; error: string | null } = $props();
</script>

{#if !hasFailed({ state, error })}
  <span class="small muted">{DELIVERY_STATES[state].label}</span>
{:else if state === 'pending'}
  <Badge tone="warning" icon="refresh">Retrying</Badge>
{:else}
  <Badge tone={DELIVERY_STATES[state].tone}>{DELIVERY_STATES[state].label}</Badge>
{/if}
