<script lang="ts">
  import { page } from '$app/state';
  import Action from '$lib/ui/Action.svelte';
  import { enhanced } from '$lib/ui/enhanced.ts';
  import Menu from '$lib/ui/Menu.svelte';
  import Wordmark from '$lib/ui/Wordmark.svelte';
  import { capped, type Frame } from './frame.ts';

  let { data }: { data: Frame } = $props();

  /** A phone leaves out the `rest` of a label. */
  const SECTIONS: { href: string; label: string; rest?: string; also: string[] }[] = [
    { href: '/', label: 'Sites', also: ['sites', 'import', 'reports'] },
    { href: '/inbox', label: 'Inbox', also: ['incidents'] },
    { href: '/findings', label: 'Findings', also: [] },
    { href: '/ai', label: 'AI', rest: ' crawlers', also: [] },
    { href: '/channels', label: 'Channels', also: ['deliveries'] },
    { href: '/settings', label: 'Settings', also: [] },
  ];
  const sections = $derived(SECTIONS.filter(({ href }) => href !== '/channels' || !data.limitedTo));
  const MOST_WORKSPACES = 10;
  const others = $derived(data.joined.filter(({ id }) => id !== data.workspace.id));
  const first = $derived(page.url.pathname.split('/')[1] ?? '');
  const open = $derived(data.attention.openIncidents);
</script>

<header>
  <div class="bar">
    <a class="plain home" href="/"><Wordmark /></a>
    <nav aria-label="Main">
      {#each sections as { href, label, rest = '', also } (href)}
        <a {href} aria-current={href === `/${first}` || also.includes(first) ? 'true' : undefined}>
          <span>{label}<span class="wide-only">{rest}</span></span>
          {#if href === '/inbox' && open > 0}
            <span class="count">{capped(open, data.countCap)}<span class="visually-hidden"> open</span></span>
          {/if}
        </a>
      {/each}
    </nav>
    <Menu label={data.workspace.name} look="quiet">
      <p class="small muted anywhere">
        {data.user.email}, {data.role}{data.limitedTo
          ? ` of the sites tagged ${data.limitedTo.join(' or ')}`
          : ''}
      </p>
      {#each others.slice(0, MOST_WORKSPACES) as { id, title } (id)}
        <Action action="/settings/workspaces?/switch" fields={{ id }}>
          <button class="item anywhere">Switch to {title}</button>
        </Action>
      {/each}
      <a class="button item" href="/settings/workspaces">
        {others.length > MOST_WORKSPACES ? `All ${data.joined.length} workspaces` : 'Manage workspaces'}
      </a>
      <hr />
      <form method="POST" action="/sign-out" {@attach enhanced({ endsSession: true })}>
        <button class="item">Sign out</button>
      </form>
    </Menu>
  </div>
</header>

<style>
  header {
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }

  .bar {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 0 2rem;
    max-width: 80rem;
    margin: 0 auto;
    padding: 0 var(--gutter);
  }

  .home {
    display: flex;
    padding: 0.75rem 0;
  }

  nav {
    display: flex;
    flex: 1;
    align-self: stretch;
    gap: 1.25rem;
    margin-bottom: -1px;
  }

  nav a {
    position: relative;
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 0.35rem;
    min-width: var(--touch);
    min-height: var(--touch);
    border-block: 2px solid transparent;
    outline-offset: -2px;
    color: var(--muted);
    font-weight: 540;
    text-decoration: none;
    white-space: nowrap;
  }

  nav a:is(:hover, [aria-current]) {
    color: var(--ink);
  }

  nav a[aria-current] {
    border-bottom-color: var(--accent);
  }

  .count {
    padding: 0 0.38rem;
    border-radius: 1rem;
    background: var(--ink);
    color: var(--surface);
    font-size: 0.6875rem;
    font-weight: 650;
  }

  @media print {
    header {
      display: none;
    }
  }

  @media (width < 58rem) {
    .bar {
      flex-wrap: wrap;
      gap: 0;
    }

    nav {
      flex-basis: 100%;
      justify-content: space-between;
      order: 1;
      gap: 0.25rem;
      overflow-x: auto;
    }

    nav a {
      flex: none;
    }

    .bar :global(summary) {
      min-height: var(--touch);
    }
  }
</style>
