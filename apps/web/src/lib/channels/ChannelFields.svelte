<script lang="ts">
  import type { ChannelForm, getChannel, Result } from '@robotswatch/operations';
  import { on } from 'svelte/events';
  import HeaderFields from '$lib/sites/HeaderFields.svelte';
  import Field from '$lib/ui/Field.svelte';
  import ShownValues from '$lib/ui/ShownValues.svelte';
  import { LEAST_SEVERITIES } from './channel-words.ts';

  interface Props {
    type: ChannelForm;
    /** The channel that is being changed, if any. */
    channel?: Result<typeof getChannel.output>;
    mayEdit?: boolean;
  }

  let { type, channel, mayEdit = true }: Props = $props();

  const choices = $derived(
    Object.entries({
      ...LEAST_SEVERITIES,
      escalation: 'Only critical incidents that nobody acknowledges',
    }).filter(([value]) => !(type.isPager && value === 'notice')),
  );
  const usual = $derived(
    channel?.escalateAfterMinutes
      ? 'escalation'
      : (channel?.leastSeverity ?? (type.isPager ? 'critical' : 'notice')),
  );
  let gets: string = $derived(usual);

  const isSaved = (name: string): boolean => channel?.secrets.includes(name) ?? false;

  function labelOf({ name, label, required, choices }: ChannelForm['fields'][number]): string {
    if (isSaved(name)) return `New ${label.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`;
    return required || choices ? label : `${label} (optional)`;
  }

  function hintOf({ name, hint, secret, required }: ChannelForm['fields'][number]): string | undefined {
    if (isSaved(name)) return 'The saved one is secret. Leave this empty to keep it.';
    return [hint, secret && required && 'It is never shown again.'].filter(Boolean).join(' ') || undefined;
  }
</script>

{#if channel}
  {const { name, everyChange, escalateAfterMinutes, tags, settings } = $derived(channel)}
  <ShownValues
    values={{
      ...Object.fromEntries(type.fields.map((field) => [field.name, settings[field.name] ?? ''])),
      name,
      leastSeverity: usual,
      escalateAfterMinutes: escalateAfterMinutes ?? '',
      everyChange: String(everyChange),
      tags: tags.join(', '),
    }}
  />
{:else}
  <p class="small muted">{type.hint}</p>
{/if}
{#each type.fields as field (field.name)}
  {const { name } = $derived(field)}
  <Field label={labelOf(field)} hint={hintOf(field)}>
    {#if field.choices}
      <select {name}>
        {#each Object.entries(field.choices) as [value, words] (value)}
          <option {value} selected={value === channel?.settings[name]}>{words}</option>
        {/each}
      </select>
    {:else}
      <!-- No password field: a browser would fill that with the password for robotswatch. -->
      <input
        {name}
        type={field.input ?? 'text'}
        value={channel?.settings[name]}
        required={field.required && !isSaved(name)}
        autocomplete={field.input === 'email' ? undefined : 'off'}
        autocapitalize="off"
        spellcheck="false"
      />
    {/if}
  </Field>
  {#if isSaved(name) && !field.required}
    <label class="choice">
      <input type="checkbox" name="removeSecret" value={name} />
      Remove the saved {field.label.toLowerCase()}
    </label>
  {/if}
{/each}
{#if type.takesHeaders}
  <HeaderFields
    names={channel?.headers ?? []}
    busy={false}
    {mayEdit}
    hint="Optional, such as Authorization. They are sent only to this URL's server."
  />
{/if}
<Field label={channel ? 'Name' : 'Name (optional)'}>
  <input name="name" value={channel?.name} autocomplete="off" />
</Field>
<Field label="What it gets">
  {#key usual}
    <select
      name="leastSeverity"
      {@attach ({ form }) => on(form!, 'reset', () => (gets = usual))}
      onchange={(event) => (gets = event.currentTarget.value)}
    >
      {#each choices as [value, words] (value)}
        <option {value} selected={value === usual}>{words}</option>
      {/each}
    </select>
  {/key}
</Field>
{#if gets === 'escalation'}
  <Field
    label="Minutes to wait"
    hint="It hears nothing of an incident that is acknowledged, accepted, snoozed or resolved in this time."
  >
    <input
      name="escalateAfterMinutes"
      type="number"
      min="1"
      max="1440"
      value={channel?.escalateAfterMinutes ?? 15}
      required
    />
  </Field>
{:else if !type.isPager}
  <input type="hidden" name="everyChange" value="false" />
  <label class="choice">
    <input type="checkbox" name="everyChange" value="true" checked={channel?.everyChange} />
    Also every change that affects a crawler, immediately and with its diff
  </label>
{/if}
<Field
  label="Only sites tagged"
  hint="Separate tags with commas. A site needs only one of them. Leave this empty for all sites."
>
  <input name="tags" value={channel?.tags.join(', ')} autocomplete="off" />
</Field>
