<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Refused from '$lib/account/Refused.svelte';
  import SignOnLink from '$lib/account/SignOnLink.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
</script>

<PageHeader title="Sign in" />
<form method="POST" class="stack" {@attach enhanced()}>
  {#if data.passwordChanged && !form}<Notice tone="good">Your new password is set.</Notice>{/if}
  <Refused {form} />
  {#if data.signOn}<SignOnLink label="Sign in with single sign-on" query={{ next: data.next }} />{/if}
  <Field label="Mail address"><input name="email" type="email" autocomplete="username" required /></Field>
  <Field label="Password">
    <input name="password" type="password" autocomplete="current-password" required />
  </Field>
  <button class="primary">Sign in</button>
</form>
<p class="small"><a href="/reset-password">Forgotten your password?</a></p>
