<script lang="ts">
  let { label, query }: { label: string; query: Record<string, string> } = $props();
</script>

<a class="button" href="/sign-on?{new URLSearchParams(query)}" data-sveltekit-reload>{label}</a>
<p class="small muted">Or with a password:</p>
