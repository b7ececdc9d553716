<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import type { ActionResult } from '@sveltejs/kit';
  import { untrack } from 'svelte';
  import Plan from '$lib/plan/Plan.svelte';
  import { AI_PURPOSES, intervalName, intervalsWith } from '$lib/sites/choices.ts';
  import HeaderFields from '$lib/sites/HeaderFields.svelte';
  import PauseButton from '$lib/sites/PauseButton.svelte';
  import PolicyFields from '$lib/sites/PolicyFields.svelte';
  import Action from '$lib/ui/Action.svelte';
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Field from '$lib/ui/Field.svelte';
  import Menu from '$lib/ui/Menu.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import ShownValues from '$lib/ui/ShownValues.svelte';
  import { announce, type Announcement } from '$lib/ui/toast.svelte.ts';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();

  const textsOf = ({ primary, pinned, tags, pagesPerDay }: ShownSite) => ({
    pagesPerDay,
    primary: primary.join(', '),
    pinned: pinned.join('\n'),
    tags: tags.join(', '),
  });

  // Filled again only by a save: any other reload of the page's data would undo what is being typed.
  let saved = $state.raw(untrack(() => data.saved));
  let typed = $state(untrack(() => textsOf(saved)));
  let busy = $state(false);

  const { mayEdit } = $derived(data);
  const { intervalSeconds, askAsCrawler } = $derived(saved);
  // To plan a launch, above this form, closes the site.
  const { intent } = $derived(data.saved);
  const stances = $derived(
    Object.fromEntries(AI_PURPOSES.map(({ purpose }) => [purpose, saved.aiPolicy?.[purpose] ?? 'none'])),
  );
  const refused = $derived(form && 'problem' in form ? form : undefined);
  const errors = $derived.by(() => {
    const { primary, pinned, addPinned, addTags, mergeHeaders, pagesPerDay } = refused?.fields ?? {};
    return { primary, pinned: pinned ?? addPinned, tags: addTags, headers: mergeHeaders, pagesPerDay };
  });

  const warningOn = (name: string): string =>
    saved.warnings.flatMap(({ field, detail }) => (field === name ? detail : [])).join(' ');

  const done = ({ changed }: { changed: boolean }): string | Announcement =>
    changed
      ? 'Saved. The site is evaluated again with its new settings.'
      : { tone: 'notice', text: 'Nothing was changed.' };

  function after(result: ActionResult): void {
    if (result.type === 'failure') announce('warning', 'Nothing was saved. See the message in the form.');
    if (result.type === 'success') [saved, typed] = [result.data?.result, textsOf(result.data?.result)];
  }
</script>

<div class="narrow stack">
  {#if !mayEdit}<Notice tone="neutral">
      As a viewer you can read these settings, but not change them.
    </Notice>{/if}
  <Plan site={data.saved} {mayEdit} suggested={data.suggested} windows={data.windows} />
  <form
    method="POST"
    action="?/save"
    {@attach enhanced({ reset: false, done, after, onbusy: (now) => (busy = now) })}
  >
    <ShownValues
      values={{ intent, intervalSeconds, askAsCrawler: String(askAsCrawler), ...stances, ...textsOf(saved) }}
    />
    <input type="hidden" name="strict" value="true" />
    <fieldset class="card stack loose" disabled={!mayEdit}>
      <fieldset>
        <legend>This site is meant to be</legend>
        <div class="stack tight">
          <label class="choice">
            <input type="radio" name="intent" value="open" checked={intent === 'open'} />
            <span>Open to search. <span class="muted">Alert when crawlers are shut out.</span></span>
          </label>
          <label class="choice">
            <input type="radio" name="intent" value="closed" checked={intent === 'closed'} />
            <span>Closed, as staging is. <span class="muted">Alert when crawlers are let in.</span></span>
          </label>
        </div>
      </fieldset>
      <Field
        label="Primary crawlers"
        hint="Blocking one of these crawlers is critical. Separate them with commas."
        error={errors.primary}
        warning={warningOn('primary')}
      >
        <input name="primary" required spellcheck="false" readonly={busy} bind:value={typed.primary} />
      </Field>
      <Field
        label="Pinned URLs"
        hint="Paths or URLs, one to a line, that must stay crawlable and free of noindex. The home page is always included."
        error={errors.pinned}
        warning={warningOn('pinned')}
      >
        <textarea
          class="mono"
          name="pinned"
          rows="4"
          spellcheck="false"
          readonly={busy}
          bind:value={typed.pinned}></textarea>
      </Field>
      <fieldset>
        <legend>AI policy</legend>
        <div class="stack tight">
          <div class="fields"><PolicyFields {stances} /></div>
          <p class="small muted">
            You get a warning when robots.txt contradicts this policy for a crawler that obeys robots.txt.
            {#if saved.aiPolicy}<a href="/sites/{saved.id}/policy">Get the file that meets it</a>{/if}
          </p>
        </div>
      </fieldset>
      <div class="fields">
        <Field label="Check every">
          <select name="intervalSeconds" value={intervalSeconds}>
            {#each intervalsWith(intervalSeconds) as seconds (seconds)}
              <option value={seconds}>{intervalName(seconds)}</option>
            {/each}
          </select>
        </Field>
        <Field
          label="Tags"
          hint="Channels route alerts by tag. Separate them with commas."
          error={errors.tags}
        >
          <input name="tags" readonly={busy} bind:value={typed.tags} />
        </Field>
      </div>
      <Field
        label="Pages read a day"
        hint="Spread over the day. Half go to the most important pages and to samples of each section, and half through all the others in turn."
        error={errors.pagesPerDay}
      >
        <input
          id="pages-per-day"
          type="number"
          name="pagesPerDay"
          min="24"
          max="20000"
          required
          readonly={busy}
          bind:value={typed.pagesPerDay}
        />
      </Field>
      {#key saved}
        <HeaderFields names={saved.headers} error={errors.headers} {busy} {mayEdit} />
      {/key}
      <div class="stack tight">
        <input type="hidden" name="askAsCrawler" value="false" />
        <label class="choice">
          <input type="checkbox" name="askAsCrawler" value="true" checked={askAsCrawler} />
          <strong>Ask as a crawler</strong>
        </label>
        <p class="small muted">
          Also requests robots.txt and the home page with the User-Agent of each primary crawler, and of the
          AI crawlers that the policy allows, to see whether the site treats them differently. Use it only for
          sites that you are responsible for: a firewall may block an IP address that poses as a crawler.
        </p>
      </div>
      {#if refused && !Object.values(errors).some(Boolean)}
        <Notice tone="critical">{refused.problem}</Notice>
      {/if}
      {#if mayEdit}
        <div class="row">
          <button class="primary">Save settings</button>
          {#if refused?.questioned}<button name="strict" value="false">Save as typed</button>{/if}
        </div>
      {/if}
    </fieldset>
  </form>

  {#if mayEdit}
    <div class="card row spread">
      <p class="grow muted">
        Removing the site permanently deletes its versions and incidents. Pausing keeps them.
      </p>
      {#if !data.site.paused}<PauseButton site={data.site} />{/if}
      <Menu label="Remove site" look="danger">
        <Action action="?/remove" done="Removed {saved.name}.">
          <button class="item danger">Yes, remove {saved.name}</button>
        </Action>
      </Menu>
    </div>
  {/if}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(10rem, 1fr));
    gap: 1rem;
  }

  fieldset fieldset :global(label > span) {
    font-weight: 400;
  }
</style>
