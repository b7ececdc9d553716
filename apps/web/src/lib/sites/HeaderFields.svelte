<script lang="ts">
  import Field from '$lib/ui/Field.svelte';

  interface Props {
    /** Of the stored headers. Their values never reach the browser. */
    names: string[];
    error?: string;
    busy: boolean;
    mayEdit: boolean;
    hint?: string;
  }

  let { names, error, busy, mayEdit, hint }: Props = $props();
  let removed: string[] = $state([]);
  let user = $state('');
  let password = $state('');

  const hasLogin = $derived(names.some((name) => name.toLowerCase() === 'authorization'));

  // Not password fields: a browser would fill those with the password for robotswatch, and that would be sent.
  const typing = $derived({
    class: 'mono',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: false,
    readonly: busy,
  } as const);
</script>

<fieldset>
  <legend>Basic authentication</legend>
  <div class="stack tight">
    <div class="login">
      <Field label="User name">
        <input {...typing} name="basicUser" required={password !== ''} bind:value={user} />
      </Field>
      <Field label="Password">
        <input {...typing} name="basicPassword" required={user !== ''} bind:value={password} />
      </Field>
    </div>
    <p class="small muted">
      {hasLogin
        ? 'An Authorization header is saved, below. A user name and password typed here replace it.'
        : `${hint ? 'Optional' : 'For a site that asks for a password, as staging often does'}. It is saved as the Authorization header.`}
    </p>
  </div>
</fieldset>

<fieldset>
  <legend>Request headers</legend>
  <div class="stack tight">
    {#each names as name (name)}
      <div class="header">
        <span class="mono anywhere">{name}</span>
        <input
          {...typing}
          name="header.{name}"
          aria-label="New value of {name}"
          placeholder={mayEdit ? 'Hidden; type to replace' : 'Hidden'}
          disabled={removed.includes(name)}
        />
        <label class="choice">
          <input type="checkbox" name="removeHeader" value={name} bind:group={removed} />
          <span>Remove <span class="visually-hidden">{name}</span></span>
        </label>
      </div>
    {/each}
    <div class="header">
      <input {...typing} name="newHeaderName" aria-label="Name of a header to add" placeholder="Name" />
      <input {...typing} name="newHeaderValue" aria-label="Value of a header to add" placeholder="Value" />
    </div>
    {#if error}<p class="small toned tone-critical" role="alert">{error}</p>{/if}
    <p class="small muted">
      {#if hint}{hint}{:else}For a firewall's bypass token or a User-Agent. They are sent only to this site,
        and to the www, apex or https address that it redirects to.{/if} A saved value is never shown again.
    </p>
  </div>
</fieldset>

<style>
  .login {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 1rem;
  }

  .header {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) 5rem;
    align-items: center;
    gap: 0.25rem 0.5rem;
  }

  @media (width < 34rem) {
    .header {
      grid-template-columns: minmax(0, 1fr) 5rem;
    }

    .header > :first-child {
      grid-column: 1 / -1;
    }

    .header:last-of-type > * {
      grid-column: 1 / -1;
    }
  }
</style>
