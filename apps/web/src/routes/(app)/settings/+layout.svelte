<script lang="ts">
  import { page } from '$app/state';
  import PageHeader from '$lib/ui/PageHeader.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();

  const LABELS = {
    team: 'Team',
    workspaces: 'Workspaces',
    maintenance: 'Maintenance',
    reports: 'Reports',
    keys: 'API keys',
    account: 'Account',
    backup: 'Backup',
  };
  const OWN = ['workspaces', 'keys', 'account'];
  const tabs = $derived(
    Object.entries(LABELS)
      .filter(([name]) => name !== 'backup' || data.user.admin)
      .filter(([name]) => !data.limitedTo || OWN.includes(name))
      .map(([name, label]) => ({
        href: `/settings/${name}`,
        label,
        current: page.url.pathname === `/settings/${name}`,
      })),
  );
</script>

<PageHeader title="Settings">{data.workspace.name}</PageHeader>
<Tabs label="Settings" {tabs} />
<div class="stack narrow">{@render children()}</div>
