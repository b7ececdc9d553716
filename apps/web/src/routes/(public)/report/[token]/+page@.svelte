<script lang="ts">
  import Report from '$lib/reports/Report.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { title, subject, brand } = $derived(data.report);
</script>

<svelte:head>
  <title>{title === subject ? `Report for ${subject}` : title} · {brand.name ?? 'robotswatch'}</title>
</svelte:head>

<main class="stack tight">
  <div><button onclick={() => print()}>Print</button></div>
  <Report report={data.report} {brand} alone />
</main>

<style>
  main {
    max-width: 57rem;
    margin: 0 auto;
    padding: 1rem var(--gutter) 3rem;
  }

  div {
    text-align: right;
  }
</style>
