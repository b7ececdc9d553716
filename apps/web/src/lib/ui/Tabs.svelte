<script lang="ts">
  interface Props {
    label: string;
    tabs: { href: string; label: string; current: boolean }[];
    /** They divide one tab of the row above. */
    inner?: boolean;
  }

  let { label, tabs, inner = false }: Props = $props();
</script>

<nav aria-label={label} class={{ inner }}>
  {#each tabs as tab (tab.href)}
    <a href={tab.href} aria-current={tab.current ? 'page' : undefined} data-sveltekit-noscroll>
      {tab.label}
    </a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    gap: 0 1.4rem;
    overflow-x: auto;
    box-shadow: inset 0 -1px var(--line);
    scrollbar-width: none;
  }

  a {
    display: grid;
    place-items: center;
    min-width: var(--touch);
    min-height: 2.5rem;
    border-bottom: 2px solid transparent;
    outline-offset: -2px;
    color: var(--muted);
    font-weight: 540;
    text-decoration: none;
    white-space: nowrap;
  }

  a:hover,
  a[aria-current] {
    color: var(--ink);
  }

  a[aria-current] {
    border-color: var(--accent);
  }

  .inner {
    gap: 0.25rem;
    box-shadow: none;
  }

  .inner a {
    min-height: 2rem;
    padding: 0 0.65rem;
    border: 0;
    border-radius: 6px;
  }

  .inner a[aria-current] {
    background: var(--accent-wash);
  }

  @media (width < 44rem) {
    a,
    .inner a {
      min-height: var(--touch);
    }

    nav {
      flex-wrap: wrap;
    }

    nav:not(.inner):has(a:nth-child(4)) {
      justify-content: space-between;
      column-gap: 0.5rem;
    }

    /* More than fit in a row make two rows of even columns. */
    nav:not(.inner):has(a:nth-child(6)) {
      display: grid;
      grid-template-columns: repeat(4, auto);
      justify-content: stretch;
      column-gap: 0;
    }
  }
</style>
