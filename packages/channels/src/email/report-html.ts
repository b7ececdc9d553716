// A report's mail goes to an agency's client: it bears the agency's name, and leads only to the report.
import type { Message, ReportHead } from '@robotswatch/incidents';
import { counted, groupBy } from '@robotswatch/robots';
import { linkTo } from '../wording.ts';
import { aside } from './entry-html.ts';
import { markup, type Markup } from './markup.ts';
import { ACCENT, MUTED, RULE, TONES } from './theme.ts';

export const LOGO_CID = 'logo@robotswatch';
const NAMED_SITES = 5;
const LOGO_BOX = { width: 200, height: 48 };

/** Null if the workspace has neither a name nor a logo. Outlook sizes an image only by its attributes. */
export function agencyMark({ agency, logo }: ReportHead): Markup | null {
  if (!logo) return agency ? markup`${agency}` : null;
  const scale = Math.min(1, LOGO_BOX.width / logo.width, LOGO_BOX.height / logo.height);
  const [width, height] = [Math.ceil(logo.width * scale), Math.ceil(logo.height * scale)];
  return markup`<img src="cid:${LOGO_CID}" alt="" width="${width}" height="${height}" style="margin-right:12px;vertical-align:middle;background:#ffffff"> ${agency}`;
}

/** Sites that fared alike share a row, and many are only counted. */
function siteRows({ entries, action }: Message, publicUrl: string): Markup[] {
  const link = (path: string, text: string): Markup =>
    markup`<div><a class="accent" href="${linkTo(publicUrl, path)}" style="color:${ACCENT}">${text}</a></div>`;
  return [...groupBy(entries, ({ effect }) => effect)].map(([effect, alike]) => {
    const { tone } = alike[0];
    const names =
      alike.length > NAMED_SITES && tone === 'notice'
        ? link(action.path, counted(alike.length, 'site'))
        : alike.map(({ site, path }) => link(path, site.name));
    const sign =
      tone !== 'notice' &&
      markup`<span class="${tone}" aria-hidden="true" style="color:${TONES[tone].colour}">${TONES[tone].sign}&nbsp;</span>`;
    return markup`
<div class="rule" style="padding:12px 0;border-top:1px solid ${RULE}">${names}${sign}${effect}.</div>`;
  });
}

export function reportContent(message: Message, head: ReportHead, button: Markup, publicUrl: string): Markup {
  const { title, period, verdict, note } = head;
  const tone = verdict.tone === 'good' ? 'resolved' : verdict.tone === 'neutral' ? 'notice' : verdict.tone;
  const noteLines = note?.split('\n').map((line, place) => markup`${place > 0 && markup`<br>`}${line}`);
  return markup`<h1 style="margin:0;font-size:23px;line-height:1.28;letter-spacing:-.01em">${title}</h1>
<p class="muted" style="margin:6px 0 0;font-size:14px;color:${MUTED}">Search engine access, ${period} (UTC)</p>
<div class="tint-${tone}" style="margin:20px 0 0;padding:14px 16px;border-radius:6px;background:${TONES[tone].tint}"><strong>${verdict.headline}</strong>${verdict.others.map((other) => markup`<div style="margin:6px 0 0;font-size:14px">${other}</div>`)}</div>
${noteLines ? markup`<p style="margin:20px 0 0">${noteLines}</p>` : null}${button}
<div style="margin:24px 0 0;font-size:14px;line-height:1.55">${siteRows(message, publicUrl)}</div>${aside(message.more > 0 ? `The report has ${counted(message.more, 'more site')}.` : null)}`;
}
