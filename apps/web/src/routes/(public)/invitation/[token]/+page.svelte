<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import NewPassword from '$lib/account/NewPassword.svelte';
  import Refused from '$lib/account/Refused.svelte';
  import SignOnLink from '$lib/account/SignOnLink.svelte';
  import Field from '$lib/ui/Field.svelte';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import type { PageProps } from './$types';

  let { data, form, params }: PageProps = $props();
</script>

<PageHeader title="Join {data.workspaceName}">
  You are invited {data.tags
    ? `to view the sites tagged ${data.tags.join(' or ')}`
    : `with the role ${data.role}`}.
</PageHeader>
<form method="POST" class="stack" {@attach enhanced()}>
  <Refused {form} />
  {#if data.signOn && !data.signedIn}<SignOnLink
      label="Join with single sign-on"
      query={{ invitation: params.token }}
    />{/if}
  <Field label="Mail address"><input value={data.email} autocomplete="username" readonly /></Field>
  {#if !data.hasAccount}
    <NewPassword />
  {:else if !data.signedIn}
    <Field label="Password" hint="This address has an account already.">
      <input name="password" type="password" autocomplete="current-password" required />
    </Field>
    <p class="small"><a href="/reset-password">Forgotten your password?</a></p>
  {/if}
  <button class="primary">Join</button>
</form>
