<script lang="ts">
  import { enhanced } from '$lib/ui/enhanced.ts';
  import { TEAM_ROLES } from '$lib/account/roles.ts';

  interface Props {
    member: { id: string; email: string; role: string; tags: string[] | null };
    own: boolean;
  }

  let { member, own }: Props = $props();
  const { id, email } = $derived(member);
  const role = $derived(member.tags ? 'client' : member.role);
  const tags = $derived(member.tags?.join(', ') ?? '');
  let chosen = $derived(role);
  let typed = $derived(tags);

  const question = $derived.by(() => {
    const named = `${['editor', 'owner'].includes(chosen) ? 'an' : 'a'} ${chosen}`;
    if (own) return `Make yourself ${named}? Only another owner can undo this.`;
    if (role === 'client' && chosen !== role) return `Make ${email} ${named}? They will see every site.`;
    if (chosen === 'client' && chosen !== role)
      return `Make ${email} ${named}? Any reports that they shared will end.`;
    return undefined;
  });
</script>

<form
  method="POST"
  action="?/role"
  class="row"
  {@attach enhanced({
    question,
    reset: false,
    after: ({ type }) => {
      if (type === 'success' || chosen !== 'client') [chosen, typed] = [role, tags];
    },
  })}
>
  <input type="hidden" name="id" value={id} />
  <select name="role" aria-label="Role of {email}" bind:value={chosen}>
    {#each Object.keys(TEAM_ROLES) as name (name)}<option>{name}</option>{/each}
  </select>
  {#if chosen === 'client'}
    <input
      name="tags"
      list="tags"
      aria-label="Tags of {email}"
      placeholder="Tags"
      autocomplete="off"
      required
      bind:value={typed}
    />
  {/if}
  {#if chosen !== role || (chosen === 'client' && typed !== tags)}<button class="primary">Save</button>{/if}
</form>

<style>
  select {
    width: auto;
  }

  input {
    width: 10rem;
  }
</style>
