<script lang="ts">
  import type { ShownFinding } from '@robotswatch/operations';
  import Prose from '$lib/ui/Prose.svelte';
  import SeverityBadge from '$lib/ui/SeverityBadge.svelte';
  import DismissFindings from './DismissFindings.svelte';

  interface Props {
    findings: ShownFinding[];
    /** What leads each row: the site, in a list of many, or else the severity. */
    lead: 'site' | 'severity';
    mayEdit: boolean;
  }

  let { findings, lead, mayEdit }: Props = $props();

  const LINKED_LINES = 10;
</script>

{#snippet linesOf(siteId: string, lines: number[])}
  {#each lines as line, place (line)}{place > 0 ? ', ' : ''}<a
      class="nowrap"
      href="/sites/{siteId}/file#line-{line}"
    >
      {place > 0 ? '' : lines.length > 1 ? 'Lines ' : 'Line '}{line}
    </a>{/each}
{/snippet}

<ul class="rows">
  {#each findings as finding (finding.id)}
    {const { siteId, siteName, severity, lines, message, count, others } = $derived(finding)}
    <li>
      <span class={['anywhere', lead]}>
        {#if lead === 'site'}<a href="/sites/{siteId}">{siteName}</a>{:else}<SeverityBadge {severity} />{/if}
      </span>
      <div class="small anywhere words">
        <p>
          <Prose text={message} />
          {#if lines.length > 0}
            {@render linesOf(siteId, lines.slice(0, LINKED_LINES))}
            {#if lines.length > LINKED_LINES}<a href="/sites/{siteId}/file">and more in the file</a>{/if}
          {/if}
          {#if finding.code === 'ai-policy-unmet'}<a class="nowrap" href="/sites/{siteId}/policy">
              Get the file
            </a>{/if}
        </p>
        {#if others.length > 0}
          <details>
            <summary class="muted">
              {others.length < count - 1 ? `${others.length} of the ` : 'The '}{count > 2
                ? `${count - 1} other cases`
                : 'other case'}
            </summary>
            {#each others as other (other.message)}
              <p>
                <Prose text={other.message} />
                {#if other.line}{@render linesOf(siteId, [other.line])}{/if}
              </p>
            {/each}
          </details>
        {/if}
      </div>
      {#if mayEdit}<DismissFindings findings={[finding]} />{/if}
    </li>
  {/each}
</ul>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.2rem 0.75rem;
  }

  .site {
    flex: 0 1 14rem;
    font-weight: 560;
  }

  .severity {
    flex: 0 0 5.5rem;
  }

  details p {
    margin-top: 0.4rem;
  }

  .words {
    flex: 1 1 18rem;
    min-width: 0;
  }
</style>
