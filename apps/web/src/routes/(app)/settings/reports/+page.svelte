<script lang="ts">
  import Refused from '$lib/account/Refused.svelte';
  import Action from '$lib/ui/Action.svelte';
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Field from '$lib/ui/Field.svelte';
  import ShownValues from '$lib/ui/ShownValues.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();

  const { brand, limits } = $derived(data);

  /** So that a large file is not uploaded only to be refused. */
  function checkSize({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    input.setCustomValidity((input.files?.[0]?.size ?? 0) > limits.logoBytes ? limits.logoTooLarge : '');
    input.reportValidity();
  }
</script>

<Refused {form} />
<section class="card stack">
  <h2>Your name and logo</h2>
  <p class="muted">
    They head every <a href="/reports">report</a> of this workspace: in print, on a link and in mail.
  </p>
  {#if data.role === 'owner'}
    <form
      method="POST"
      action="?/name"
      class="row bottom"
      {@attach enhanced({ reset: false, done: 'Saved the name.' })}
    >
      <ShownValues values={{ name: brand.name ?? '' }} />
      <div class="grow">
        <Field label="Agency's name"><input name="name" value={brand.name ?? ''} /></Field>
      </div>
      <button>Save</button>
    </form>
    <form
      method="POST"
      action="?/logo"
      enctype="multipart/form-data"
      class="row bottom"
      {@attach enhanced({ done: 'Saved the logo.' })}
    >
      <div class="grow">
        <Field label="Logo: PNG, JPEG or GIF, up to {limits.logoBytes / 1000} kB">
          <input type="file" name="file" accept="image/png,image/jpeg,image/gif" onchange={checkSize} />
        </Field>
      </div>
      <button>Upload</button>
    </form>
  {:else}
    <p class="anywhere">{brand.name ?? 'No name is set'}. Only an owner can change these.</p>
  {/if}
  {#if brand.logo}
    <div class="row spread">
      <img src={brand.logo} alt="The logo" />
      {#if data.role === 'owner'}
        <Action action="?/removeLogo" done="Removed the logo.">
          <button class="danger">Remove the logo</button>
        </Action>
      {/if}
    </div>
  {/if}
</section>

<style>
  img {
    max-width: 13rem;
    max-height: 3.25rem;
    background: #fff;
  }
</style>
