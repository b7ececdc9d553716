import { page } from '$app/state';
import type { ImportProgress, ImportReport, UrlListReport } from '@robotswatch/operations';
import { limits } from '../ui/limits.ts';

const CUT_SHORT = 'The import was interrupted. Try again to add the rest.';

/** A request that was not refused for what it held, so that another try may work. */
export class RequestFailed extends Error {
  constructor(
    readonly status?: number,
    message?: string,
  ) {
    super(message);
  }
}

async function send(method: 'POST' | 'PUT', path: string, content: Blob | string): Promise<Response> {
  const body = new Blob([content], { type: 'application/octet-stream' });
  if (body.size > limits().importBytes) throw new Error(limits().importTooLarge);
  const headers = { 'shown-workspace': page.data.workspace.id };
  const response = await fetch(`/api/v1/${path}`, { method, headers, body }).catch(() => null);
  if (response?.ok) return response;
  const problem = (await response?.json().catch(() => null)) as { detail?: string } | null;
  const refused = response && response.status !== 401 && response.status < 500;
  throw refused && problem?.detail
    ? new Error(problem.detail)
    : new RequestFailed(response?.status, problem?.detail);
}

/** Its `plan` has what an update would change in the sites that are watched already. */
export async function previewImport(list: Blob | string): Promise<ImportReport> {
  const preview = async (query: string): Promise<ImportReport> =>
    (await send('POST', `sites/import?dryRun=true${query}`, list)).json();
  const report = await preview('');
  return report.existing > 0 ? preview('&update=true') : report;
}

/** Gives how many sites were changed. */
export async function runUpdate(list: Blob | string): Promise<number> {
  const { plan } = (await (await send('POST', 'sites/import?update=true', list)).json()) as ImportReport;
  return plan.filter(({ action }) => action === 'change').length;
}

export async function runImport(
  list: Blob | string,
  onProgress: (progress: ImportProgress) => void,
): Promise<void> {
  const reader = (await send('POST', 'sites/import/stream', list))
    .body!.pipeThrough(new TextDecoderStream())
    .getReader();
  let unread = '';
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new RequestFailed(undefined, CUT_SHORT);
    const lines = (unread + value).split('\n');
    unread = lines.pop()!;
    if (lines.length === 0) continue;
    const progress = JSON.parse(lines.at(-1)!) as ImportProgress;
    onProgress(progress);
    if (progress.done === progress.total) return;
  }
}

/** For one site, or with null for all those that it has URLs of. */
export async function uploadUrls(
  siteId: string | null,
  list: Blob | string,
  dryRun: boolean,
): Promise<UrlListReport> {
  return (await send('PUT', `${siteId ? `sites/${siteId}/` : ''}urls?dryRun=${dryRun}`, list)).json();
}
