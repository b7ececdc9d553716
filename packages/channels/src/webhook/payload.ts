import type { Entry, Message } from '@robotswatch/incidents';
import { fit, jsonBytes, type Fitted } from '../fit.ts';
import { linkTo, rollbackLink } from '../wording.ts';

/** What Standard Webhooks recommends. */
const MAX_BYTES = 20_000;

// Receivers rely on these names, so each is listed: a field added to Entry does not leak into the payload.
function entryData(entry: Entry, publicUrl: string): object {
  const { event, tone, kind, incidentId, site, effect, cause, quote, impact, urls, urlCount, fix, note, at } =
    entry;
  return {
    event,
    tone,
    kind,
    incidentId,
    site: { id: site.id, name: site.name, origin: site.origin },
    effect,
    cause,
    quote: quote.map(({ line, text, deciding }) => ({ line, text, deciding })),
    impact,
    urls,
    urlCount,
    fix,
    note,
    severity: entry.severity ?? null,
    rollbackUrl: rollbackLink(entry, publicUrl)?.url ?? null,
    diff: entry.diff ?? null,
    missed: entry.missed !== undefined,
    lastedSeconds: entry.lastedSeconds ?? null,
    stillOpen: (entry.stillOpen ?? []).map(({ kind, severity, effect }) => ({ kind, severity, effect })),
    at,
    url: linkTo(publicUrl, entry.path),
  };
}

export function webhookPayload(message: Message, publicUrl: string, now: Date): object {
  const render = ({
    type,
    tone,
    subject,
    lead,
    entries,
    brief,
    edits,
    more,
    shortened,
    action,
  }: Fitted): object => ({
    type: `robotswatch.${type}`,
    timestamp: message.entries[0]?.at ?? now.toISOString(),
    data: {
      tone,
      subject,
      lead,
      url: linkTo(publicUrl, action.path),
      entries: entries.map((entry) => entryData(entry, publicUrl)),
      edits: (brief ? (edits ?? []) : []).map(({ title, siteCount, diff }) => ({ title, siteCount, diff })),
      ...(message.report && { note: message.report.note, agency: message.report.agency }),
      more,
      shortened: shortened ?? false,
    },
  });
  return fit(message, render, (payload) => jsonBytes(payload) <= MAX_BYTES);
}
