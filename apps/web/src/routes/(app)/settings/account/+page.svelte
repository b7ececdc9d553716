<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import NewPassword from '$lib/account/NewPassword.svelte';
  import Refused from '$lib/account/Refused.svelte';
  import RowAction from '$lib/account/RowAction.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
</script>

<Refused {form} />
{#if form?.passwordChanged}<Notice tone="good">
    Your password is changed, and your other browsers are signed out.
  </Notice>{/if}

<form method="POST" action="?/password" class="card stack" {@attach enhanced()}>
  <h2>{data.hasPassword ? 'Change your password' : 'Set a password'}</h2>
  <input value={data.user.email} autocomplete="username" hidden />
  {#if data.hasPassword}
    <Field label="Current password">
      <input name="currentPassword" type="password" autocomplete="current-password" required />
    </Field>
  {:else}
    <p>
      You have none. With one, you can sign in while single sign-on is down.
      {#if data.signOn === 'connected'}
        Unless you have just signed in, <a href="/sign-on?next=/settings/account" data-sveltekit-reload>
          sign in again
        </a> first.
      {/if}
    </p>
  {/if}
  <NewPassword label="New password" />
  <p><button class="primary">{data.hasPassword ? 'Change the password' : 'Set the password'}</button></p>
</form>

{#if data.signOn === 'connected'}
  <form method="POST" action="?/disconnect" class="card stack" {@attach enhanced()}>
    <h2>Single sign-on</h2>
    <p>Your account is connected to the provider.</p>
    {#if data.hasPassword}<p><button>Disconnect</button></p>{/if}
  </form>
{:else if data.signOn === 'available' && data.hasPassword}
  <form method="POST" action="?/connect" class="card stack" {@attach enhanced()}>
    <h2>Single sign-on</h2>
    <p>Connect your account at the provider, to sign in without this password.</p>
    <Field label="Your password here">
      <input name="currentPassword" type="password" autocomplete="current-password" required />
    </Field>
    <p>
      {#if form?.providerUrl}
        <!-- The policy's `form-action` would stop a redirect to the provider. -->
        <a class="button" href={form.providerUrl} rel="external" {@attach (link) => link.click()}>
          Continue at the provider
        </a>
      {:else}
        <button>Connect</button>
      {/if}
    </p>
  </form>
{/if}

<section class="card flush">
  <header><h2>Where you are signed in</h2></header>
  <ul class="rows">
    {#each data.sessions.items as { id, current, ipAddress, userAgent, createdAt } (id)}
      <li class="row">
        <div class="grow anywhere">
          <p>Since <Time at={createdAt} format="full" />{ipAddress ? `, from ${ipAddress}` : ''}</p>
          <p class="small muted">{userAgent}</p>
        </div>
        {#if current}
          <Badge tone="good">This browser</Badge>
        {:else}
          <RowAction action="?/revoke" {id} label="Sign out" of="this other browser" />
        {/if}
      </li>
    {/each}
  </ul>
</section>
<Pager next={data.sessions.next} />
