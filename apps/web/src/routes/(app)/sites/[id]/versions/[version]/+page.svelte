<script lang="ts">
  import { isAboutFile, hasKnownRules } from '@robotswatch/incidents';
  import type { ShownIncident } from '@robotswatch/operations';
  import { counted } from '@robotswatch/robots';
  import VersionFetches from '$lib/crawls/VersionFetches.svelte';
  import AccessList from '$lib/files/AccessList.svelte';
  import AnswerNotice from '$lib/files/AnswerNotice.svelte';
  import EffectList from '$lib/files/EffectList.svelte';
  import HarmCard from '$lib/files/HarmCard.svelte';
  import Response from '$lib/files/Response.svelte';
  import TextDiff from '$lib/files/TextDiff.svelte';
  import VersionIncidents from '$lib/history/VersionIncidents.svelte';
  import VersionPicker from '$lib/history/VersionPicker.svelte';
  import ApproveVersion from '$lib/plan/ApproveVersion.svelte';
  import CopyButton from '$lib/ui/CopyButton.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Prose from '$lib/ui/Prose.svelte';
  import SeverityBadge from '$lib/ui/SeverityBadge.svelte';
  import Time from '$lib/ui/Time.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { site, from, to, change, access, incidents, mayEdit } = $derived(data);
  const base = $derived(`/sites/${site.id}`);
  /** The version's own change keeps the judgement that it got at the time. */
  const own = $derived(!change || from?.id === to.comparedWith);
  const { severity, summary } = $derived(
    own || !change ? to : { ...change.effect, summary: `${change.effect.summary}.` },
  );
  /** The effect is worked out afresh, and settings and known URLs may have changed since. */
  const rejudged = $derived(
    own && change && change.effect.severity !== severity && change.effect.severity !== 'none',
  );

  const harms = $derived(change?.effect.harms ?? []);
  /** An incident that has ended is told in full only where the page has no other account of it. */
  const inFull = ({ endedAt, version, kind }: ShownIncident): boolean =>
    !endedAt || (version === to.id && !harms.some((harm) => harm.kind === kind));
  const toldByIncident = (kind: string): boolean =>
    own && incidents.items.some((each) => each.kind === kind && each.version === to.id && !each.endedAt);
  /** The fixed file of any other version would undo what has changed since. */
  const live = $derived(to.id === site.currentVersion);
  const fixable = $derived(
    live && incidents.items.some(({ kind, state }) => state === 'open' && isAboutFile(kind)),
  );
</script>

<!-- The clipboard cannot hold bytes that are not UTF-8. The editor's download keeps them. -->
{#snippet copy(fix?: { body: string } | null)}
  {#if fix && !fix.body.includes('\uFFFD')}<CopyButton text={fix.body} label="Copy the fixed file" />{/if}
{/snippet}

<div class="row spread">
  <div class="title">
    <h2 class="row">
      Version {to.id}
      {#if to.source === 'archive'}<span class="tag">archived</span>{/if}
      {#if from || severity !== 'none'}<SeverityBadge {severity} />{/if}
    </h2>
    <p class="small muted">
      {to.source === 'archive' ? 'First captured by the Wayback Machine' : 'Seen'}
      <Time at={to.seenAt} format="full" />{#if change && from}, compared with version {from.id} of <Time
          at={from.seenAt}
          format="full"
        />{/if}
    </p>
  </div>
  <VersionPicker {site} archived={data.archive.versions} from={from?.id} to={to.id} />
</div>

{#if !change?.effect.harms.length || `${change.effect.summary}.` !== summary}
  <p class="summary anywhere"><Prose text={summary} /></p>
{/if}
<VersionIncidents version={to.id} incidents={incidents.items} {inFull} {mayEdit} />
<Pager next={incidents.next} />
{#if fixable}
  {const fix = $derived(harms.find(({ kind }) => toldByIncident(kind))?.fix)}
  <p class="row">
    <a class="button small" href="{base}/try">Fix it in the editor</a>
    {@render copy(fix)}
  </p>
{/if}
<AnswerNotice version={to}>
  {#if !hasKnownRules(to) && to.comparedWith}
    The last file read was <a href="{base}/file?version={to.comparedWith}">version {to.comparedWith}</a>.
  {/if}
</AnswerNotice>
{#if !to.confirmed}
  <Notice tone="neutral">A second fetch got a different response, so this version opened no incident.</Notice>
{/if}
{#if to.folded > 0 && to.foldedAt && from?.id !== to.id}
  <Notice tone="neutral">
    {counted(to.folded, to.inert ? 'more change' : 'more harmless change')}
    {#if to.inert}with no effect{/if} followed, the last <Time at={to.foldedAt} />.
    {#if to.outcome === 'file'}<a href="{base}/versions/{to.id}?from={to.id}">See what differs</a>{/if}
  </Notice>
{/if}
{#if rejudged}
  <Notice tone="neutral">
    This comparison uses the two files, with the site's current settings and pages.
  </Notice>
{/if}

{#if change}
  {#each harms.filter(({ kind }) => !toldByIncident(kind)) as harm (harm.kind)}
    {const missing = $derived(to.outcome === 'missing')}
    <HarmCard
      harm={missing ? { ...harm, cause: 'No file was served, so no rules apply.', fix: null } : harm}
      past={!live}
    >
      {#if live}{@render copy(harm.fix)}{/if}
    </HarmCard>
  {/each}
  {#if change.effect.severity !== 'none'}
    <EffectList effect={change.effect} {site} />
  {/if}
  <TextDiff diff={change.text} />
{:else if access}
  <section class="card flush">
    <header><h2>Who may crawl</h2></header>
    <AccessList groups={access.groups} {site} />
  </section>
{/if}

{#if data.fetches.length > 0}<VersionFetches fetches={data.fetches} {site} />{/if}
<Response version={to} siteId={site.id} latestSize={data.latestSize} />
<div class="row spread">
  {#if to.size > 0}
    <a href="{base}/file?version={to.id}">
      Read the whole {to.outcome === 'file' ? 'file' : 'body'} of version {to.id}
    </a>
  {/if}
  {#if mayEdit && hasKnownRules(to)}
    <ApproveVersion siteId={site.id} version={to.id} label="Make this the approved file" />
  {/if}
</div>

<style>
  .title {
    flex: 1 1 24rem;
    min-width: 0;
  }

  .title h2 {
    font-size: 1.125rem;
  }

  .summary {
    font-size: 1rem;
    font-weight: 540;
  }
</style>
