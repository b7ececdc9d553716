import type { Entry, Tone } from '@robotswatch/incidents';
import { splitQuotes } from '@robotswatch/robots';
import type { Cluster, Part } from '../brief-list.ts';
import { briefNote, entryLabel, impactOf, linkTo, moreUrls, rollbackLink, timeOf } from '../wording.ts';
import { markup, type Markup } from './markup.ts';
import { ACCENT, INK, MONO, MUTED, PAPER, RULE, TONES, WRAP } from './theme.ts';

/** As an inline block, a rule moves to the next line whole, and wraps only if it is longer than a line. */
const CODE = `${MONO};display:inline-block;font-size:.88em;line-height:1.3;background:#f0ede5;padding:0 4px;border-radius:4px`;

export function prose(text: string): Markup {
  const parts = splitQuotes(text);
  return markup`${parts.map((part) => (part.quoted ? markup`<code style="${CODE}">${part.text}</code>` : part.text))}`;
}

export function paragraph(text: string | null): Markup | null {
  return text === null ? null : markup`<p style="margin:16px 0 0">${prose(text)}</p>`;
}

export function aside(text: string | null): Markup | null {
  if (text === null) return null;
  return markup`<p class="muted" style="margin:16px 0 0;font-size:14px;color:${MUTED}">${prose(text)}</p>`;
}

export function badge(tone: Tone, label: string): Markup {
  const { colour, tint, sign } = TONES[tone];
  return markup`<span class="${tone} tint-${tone}" style="display:inline-block;padding:3px 10px;border-radius:12px;font-size:13px;font-weight:600;color:${colour};background:${tint}"><span aria-hidden="true">${sign}</span>&nbsp; ${label}</span>`;
}

export function siteAndTime(entry: Entry): Markup {
  return markup`<p class="muted" style="margin:6px 0 0;font-size:14px;color:${MUTED}">${entry.site.name} · <span style="white-space:nowrap">${timeOf(entry)}</span></p>`;
}

function quotedFile({ quote, tone }: Entry): Markup | null {
  if (quote.length === 0) return null;
  const { colour, tint } = TONES[tone];
  const rows = quote.map(({ line, text, deciding }, index) => {
    const skips = index > 0 && line > (quote[index - 1]?.line ?? line) + 1;
    const cell = `padding:3px 12px;vertical-align:top${skips ? `;border-top:1px dashed ${RULE}` : ''}`;
    const row = deciding ? markup` class="tint-${tone}" style="background:${tint};font-weight:700"` : null;
    return markup`<tr${row}><td class="rule ${deciding ? tone : 'muted'}" width="1" align="right" style="${cell};padding-right:0;white-space:nowrap;color:${deciding ? colour : MUTED}">${deciding && '› '}${line}</td><td class="rule ink" style="${cell};white-space:pre-wrap;${WRAP};color:${INK}">${text}</td></tr>`;
  });
  return markup`<div class="well rule" style="margin:16px 0 0;padding:8px 0;border:1px solid ${RULE};border-radius:6px;background:${PAPER}"><table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="${MONO};font-size:13px;line-height:1.5">${rows}</table></div>`;
}

const DIFF_TONES: Record<string, Tone | undefined> = { '+': 'resolved', '-': 'critical' };

function textDiff({ diff = [] }: Pick<Entry, 'diff'>): Markup | null {
  if (diff.length === 0) return null;
  const lines = diff.map((line) => {
    const tone = DIFF_TONES[line.charAt(0)];
    const [look, style] = tone
      ? [`ink tint-${tone}`, `color:${INK};background:${TONES[tone].tint}`]
      : ['muted', `color:${MUTED}`];
    return markup`<div class="${look}" style="padding:1px 12px;white-space:pre-wrap;${WRAP};${style}">${line}</div>`;
  });
  return markup`<div class="well rule" style="margin:16px 0 0;padding:8px 0;border:1px solid ${RULE};border-radius:6px;background:${PAPER};${MONO};font-size:13px;line-height:1.5">${lines}</div>`;
}

function urlList(entry: Entry): Markup | null {
  if (entry.urls.length === 0) return null;
  const more = moreUrls(entry);
  return markup`<div class="rule" style="margin:10px 0 0;padding:0 0 0 14px;border-left:2px solid ${RULE};font-size:13px;line-height:1.7">${entry.urls.map((url) => markup`<div style="${MONO}">${url}</div>`)}${more && markup`<div class="muted" style="color:${MUTED}">${more}</div>`}</div>`;
}

function fixBox(fix: string | null, rollback: ReturnType<typeof rollbackLink> = null): Markup | null {
  if (fix === null) return null;
  const link =
    rollback &&
    markup` <a class="accent" href="${rollback.url}" style="color:${ACCENT}">${rollback.text}</a>`;
  const label = /^[^:`]{1,60}:/.exec(fix)?.[0] ?? '';
  return markup`<p class="tint-notice" style="margin:20px 0 0;padding:12px 16px;border-radius:6px;background:${TONES.notice.tint}"><strong>${label}</strong>${prose(fix.slice(label.length))}${link}</p>`;
}

/** All that follows the effect: cause, quoted lines, impact, URLs, fix, what to expect, and any diff. */
export function details(entry: Entry, publicUrl: string): Markup {
  return markup`${[paragraph(entry.cause), quotedFile(entry), paragraph(impactOf(entry)), urlList(entry), fixBox(entry.fix, rollbackLink(entry, publicUrl)), aside(entry.note), textDiff(entry)]}`;
}

/** One of several entries, told in full. */
export function section(entry: Entry, publicUrl: string): Markup {
  return markup`
<div class="rule" style="margin:24px 0 0;padding:24px 0 0;border-top:1px solid ${RULE}">${badge(entry.tone, entryLabel(entry))}
<h2 style="margin:10px 0 0;font-size:17px;line-height:1.35">${prose(entry.effect)}</h2>${siteAndTime(entry)}${details(entry, publicUrl)}
<p style="margin:14px 0 0;font-size:14px"><a class="accent" href="${linkTo(publicUrl, entry.path)}" style="color:${ACCENT}">See the details</a></p></div>`;
}

/** One effect in a list, with the sites that it is about. */
function row({ effect, entries, details }: Cluster, publicUrl: string): Markup {
  const [first] = entries;
  const { colour, sign } = TONES[first.tone];
  const names = entries.map(
    (entry) =>
      markup`<div><a class="accent" href="${linkTo(publicUrl, entry.path)}" style="color:${ACCENT}">${entry.site.name}</a>${briefNote(entry)}</div>`,
  );
  return markup`
<div class="rule" style="padding:12px 0;border-top:1px solid ${RULE}"><span class="${first.tone}" style="font-size:12px;font-weight:600;color:${colour}">${sign}&nbsp;${entryLabel(first)}</span>&nbsp; ${prose(effect)}<div style="margin:4px 0 0;line-height:1.9">${names}</div>${details.map((text) => markup`<p class="muted" style="margin:4px 0 0;color:${MUTED}">${prose(text)}</p>`)}</div>`;
}

export function listPart(part: Part, publicUrl: string): Markup {
  if (part.kind === 'cluster') return row(part.cluster, publicUrl);
  if (part.kind === 'tags') return markup`<h2 style="margin:20px 0 8px;font-size:17px">${part.title}</h2>`;
  const { title, cause, fix } = part.edit;
  return markup`
<div style="margin:20px 0 24px"><h2 style="margin:0 0 -6px;font-size:15px">${title}</h2>${[textDiff(part.edit), paragraph(cause), fixBox(fix)]}</div>`;
}
