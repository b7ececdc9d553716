<script lang="ts">
  import { counted, listOf } from '@robotswatch/robots';
  import { enhanced } from '$lib/ui/enhanced.ts';
  import { lastSecret } from '$lib/account/last-secret.svelte.ts';
  import Refused from '$lib/account/Refused.svelte';
  import { TEAM_ROLES } from '$lib/account/roles.ts';
  import RowAction from '$lib/account/RowAction.svelte';
  import ShownOnce from '$lib/account/ShownOnce.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Time from '$lib/ui/Time.svelte';
  import MemberRole from './MemberRole.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  const owner = $derived(data.role === 'owner');
  const invited = $derived(form?.result);
  const unmailed = lastSecret(
    () => (invited?.link ? invited : null),
    (invitation) => data.invitations?.items.some(({ id }) => id === invitation.id) ?? false,
  );
  const inUse = $derived(new Set(data.tags.map((tag) => tag.toLowerCase())));
  let invitedAs = $state('editor');
</script>

{#snippet unused(tags: string[] | null)}
  {const missing = $derived(tags?.filter((tag) => !inUse.has(tag.toLowerCase())) ?? [])}
  {#if missing.length > 0}
    <p class="small toned tone-warning anywhere">
      No site has the {missing.length > 1 ? 'tags' : 'tag'}
      {listOf(missing)}.
    </p>
  {/if}
{/snippet}

<Refused {form} />
{#if unmailed.current?.link}
  {const { link, mailError, email } = $derived(unmailed.current)}
  <ShownOnce secret={link!}>
    The invitation was not mailed. {mailError} Give this link to {email}: it works once, for a week.
  </ShownOnce>
{/if}
{#if invited && !invited.link}
  <Notice tone="good">The invitation was mailed to {invited.email}.</Notice>
{:else if form?.removed}
  <Notice tone="good">
    <span class="anywhere">
      {form.removed.email} is no longer a member.
      {#if form.removed.channelsTurnedOff > 0}
        Their mail is turned off, and can be turned on again under <a href="/channels">Channels</a>.
      {/if}
      {#if form.removed.reportsEnded > 0}
        {counted(form.removed.reportsEnded, 'shared report has', 'shared reports have')} ended, and can be shared
        again under <a href="/reports">Reports</a>.
      {/if}
    </span>
  </Notice>
{/if}

<section class="card flush">
  <header><h2>Members</h2></header>
  <ul class="rows">
    {#each data.members.items as member (member.id)}
      {const { id, email, role, tags, admin, getsMail, getsOtherMail } = $derived(member)}
      <li class="row">
        <div class="grow anywhere">
          {email}
          {#if id === data.user.id}<span class="muted">(you)</span>{/if}
          {#if getsMail}<span class="small muted">· has a mail channel</span>{/if}
          {@render unused(tags)}
          {#if getsOtherMail}
            <p class="small toned tone-warning">
              Their <a href="/channels">mail channel</a> covers other sites too. Give it the same tags.
            </p>
          {/if}
        </div>
        {#if owner && (!admin || data.user.admin)}
          {#if id !== data.user.id}
            <RowAction
              action="?/remove"
              {id}
              label="Remove"
              of={email}
              question="Remove {email}, revoke their API keys and end the reports that they shared?{getsMail
                ? ' They have a mail channel here, which will be turned off.'
                : ''}"
            />
          {/if}
          <MemberRole {member} own={id === data.user.id} />
        {:else}
          <span class="tag anywhere">{tags ? `client: ${tags.join(', ')}` : role}</span>
        {/if}
      </li>
    {/each}
  </ul>
</section>
<Pager next={data.members.next} />

{#if data.invitations?.items.length}
  <section class="card flush">
    <header><h2>Invitations</h2></header>
    <ul class="rows">
      {#each data.invitations.items as { id, email, role, tags, expiresAt } (id)}
        <li class="row">
          <div class="grow">
            <p class="anywhere">{email}</p>
            <p class="small muted anywhere">
              Invited as {tags ? `client, for the sites tagged ${tags.join(' or ')}` : role}. The link {expiresAt <
              new Date()
                ? 'ran'
                : 'runs'} out on <Time at={expiresAt} format="date" />.
            </p>
            {@render unused(tags)}
          </div>
          <RowAction action="?/withdraw" {id} label="Withdraw" of="the invitation to {email}" />
        </li>
      {/each}
    </ul>
  </section>
{/if}
{#if data.invitations}<Pager next={data.invitations.next} name="invitations" />{/if}

{#if owner}
  <form
    method="POST"
    action="?/invite"
    class="card stack"
    onreset={() => (invitedAs = 'editor')}
    {@attach enhanced()}
  >
    <h2 class="anywhere">Invite somebody to {data.workspace.name}</h2>
    <Field label="Mail address" hint="To get alerts, nobody needs an account: add an email channel instead.">
      <input name="email" type="email" autocomplete="off" required />
    </Field>
    <fieldset class="stack tight">
      <legend>Role</legend>
      {#each Object.entries(TEAM_ROLES) as [role, words] (role)}
        <label class="choice">
          <input
            type="radio"
            name="role"
            value={role}
            defaultChecked={role === 'editor'}
            onchange={() => (invitedAs = role)}
          />{words}
        </label>
      {/each}
    </fieldset>
    {#if invitedAs === 'client'}
      <Field
        label="Tags"
        hint="Separated by commas. They see the sites with one of these, and nothing of other sites, tags, people or channels."
      >
        <input name="tags" list="tags" autocomplete="off" required />
      </Field>
    {/if}
    <datalist id="tags">
      {#each data.tags as tag (tag)}<option value={tag}></option>{/each}
    </datalist>
    <p><button class="primary">Invite</button></p>
  </form>
{:else}
  <p class="muted">An owner can invite people and change their roles.</p>
{/if}
