<script lang="ts">
  import { page } from '$app/state';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
</script>

<PageHeader title="Single sign-on did not work" />
<div class="stack anywhere">
  <Notice tone="critical">{page.error?.message}</Notice>
  <p class="small muted">
    {page.status === 403
      ? 'To use another account, sign out at the provider first.'
      : 'You can try again, or sign in with a password.'}
  </p>
  <a class="button primary" href="/sign-in">Back to sign-in</a>
</div>
