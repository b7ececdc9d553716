<script lang="ts">
  import type { Access } from '@robotswatch/robots';
  import { accessWords } from './access.ts';

  interface Props {
    access: Access;
    /** How many are blocked, where that is known. */
    paths?: number;
    /** Closed is often intended, so it is red only where it is alarming. */
    alarming?: boolean;
  }

  let { access, paths, alarming = false }: Props = $props();
</script>

<span class={['tone-critical', { toned: alarming && access === 'closed' }]}>
  <span class="access {access}"></span>&nbsp;{accessWords(access, paths)}
</span>
