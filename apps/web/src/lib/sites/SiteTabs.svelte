<script lang="ts">
  import type { ShownSite } from '@robotswatch/operations';
  import Tabs from '$lib/ui/Tabs.svelte';

  /** `path` is what follows the site's own address. */
  let { site, path }: { site: ShownSite; path: string } = $props();

  /** Each tab has its pages by their paths, and opens on the first. */
  const sections = $derived(
    Object.entries({
      Overview: { '': 'Overview' },
      Pages: {
        urls: 'Page indexing',
        inspect: 'Inspect a URL',
        crawlers: 'Crawl stats',
        ...(site.movedTo && { move: 'Move' }),
      },
      'robots.txt': {
        file: 'File',
        try: 'Try a change',
        policy: 'AI policy',
        ...(site.approvedAt && { approved: 'Approved' }),
      },
      History: { versions: 'Changes', history: 'What was blocked', log: 'Activity' },
      Settings: { settings: 'Settings' },
    }).map(([label, pages]) => {
      const inner = Object.entries(pages).map(([own, label]) => ({
        label,
        href: `/sites/${site.id}${own && `/${own}`}`,
        current: own === path,
      }));
      return { label, href: inner[0]!.href, current: inner.some(({ current }) => current), inner };
    }),
  );
  const section = $derived(sections.find(({ current }) => current));
</script>

<div class="stack tight">
  <Tabs label="This site" tabs={sections} />
  {#if section && section.inner.length > 1}<Tabs label={section.label} tabs={section.inner} inner />{/if}
</div>
