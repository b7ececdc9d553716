<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import Action from '$lib/ui/Action.svelte';
  import { outcome } from './outcome.ts';

  let { site }: { site: ShownSite } = $props();
</script>

<Action
  action="/?/edit"
  fields={{ ids: [site.id], paused: String(!site.paused) }}
  done={site.paused ? outcome(() => 'Checks have resumed.') : outcome(() => 'Paused. Its history is kept.')}
>
  <button>{site.paused ? 'Resume' : 'Pause'}</button>
</Action>
