import type { Message } from '@robotswatch/incidents';
import { briefList } from '../brief-list.ts';
import { inWorkspace, linkTo, messageLabel, leftOut, soleEntry } from '../wording.ts';
import { aside, badge, details, listPart, paragraph, prose, section, siteAndTime } from './entry-html.ts';
import type { MailLinks } from './links.ts';
import { markup, type Markup } from './markup.ts';
import { agencyMark, reportContent } from './report-html.ts';
import { ACCENT, INK, MUTED, PAPER, RULE, SANS, STYLE_SHEET, WRAP } from './theme.ts';

/** The subject without the label that the badge shows above it. A name such as robots.txt keeps its small letter. */
function titleOf(message: Message): string {
  const { subject } = message;
  const label = `${messageLabel(message)}: `;
  if (!subject.startsWith(label)) return subject;
  return subject
    .slice(label.length)
    .replace(/^(?!robotswatch)[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

function button({ action }: Message, publicUrl: string): Markup {
  return markup`
<table role="presentation" cellpadding="0" cellspacing="0" style="margin:24px 0 0"><tr><td class="button" style="padding:11px 20px;border-radius:6px;background:${ACCENT}"><a href="${linkTo(publicUrl, action.path)}" style="display:block;${SANS};font-size:15px;font-weight:600;color:#ffffff;text-decoration:none">${action.label}</a></td></tr></table>`;
}

function content(message: Message, publicUrl: string): Markup {
  if (message.report) return reportContent(message, message.report, button(message, publicUrl), publicUrl);
  const sole = soleEntry(message);
  const heading = markup`${badge(message.tone, messageLabel(message))}
<h1 style="margin:14px 0 0;font-size:23px;line-height:1.28;letter-spacing:-.01em">${sole ? prose(sole.effect) : titleOf(message)}</h1>`;
  const lead = paragraph(message.lead);
  const action = button(message, publicUrl);
  const more = aside(leftOut(message));
  if (sole) return markup`${[heading, siteAndTime(sole), lead, details(sole, publicUrl), more, action]}`;

  const entries = message.brief
    ? briefList(message).map((part) => listPart(part, publicUrl))
    : message.entries.map((entry) => section(entry, publicUrl));
  if (!message.brief || entries.length === 0) return markup`${[heading, lead, entries, more, action]}`;
  // A list can be long, so the button comes before it.
  return markup`${[heading, lead, action]}<div style="margin:24px 0 0;font-size:14px;line-height:1.45">${entries}</div>${more}`;
}

function footer({ publicUrl, unsubscribeUrl, workspaceId }: MailLinks, { report }: Message): Markup {
  const link = (url: string, text: string): Markup =>
    markup`<a class="muted" href="${url}" style="color:${MUTED}">${text}</a>`;
  const home = linkTo(publicUrl, inWorkspace('/', workspaceId));
  // A report's reader may have no account.
  return markup`Sent by ${report ? 'robotswatch' : link(home, 'robotswatch')}, which watches robots.txt files.${unsubscribeUrl && [' ', link(unsubscribeUrl, 'Unsubscribe')]}`;
}

export function mailHtml(message: Message, links: MailLinks): string {
  const first = message.entries[0];
  // What an inbox shows after the subject.
  const preview = (message.lead ?? first?.cause ?? first?.note ?? '').replaceAll('`', '');
  const mark =
    (message.report && agencyMark(message.report)) ??
    markup`robots<span class="accent" style="color:${ACCENT}">watch</span>`;
  return markup`<!doctype html>
<html lang="en-GB"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"><meta name="format-detection" content="telephone=no,date=no,address=no">
<title>${message.subject}</title><style>${STYLE_SHEET}</style></head>
<body style="margin:0;background:${PAPER}"><div style="display:none">${preview}</div>
<table role="presentation" width="100%" cellpadding="0" cellspacing="0"><tr><td class="page" align="center" style="padding:32px 16px;background:${PAPER}">
<table role="presentation" width="620" cellpadding="0" cellspacing="0" style="width:100%;max-width:620px;table-layout:fixed;text-align:left">
<tr><td class="ink" style="padding:0 4px 14px;${SANS};font-size:17px;font-weight:700;letter-spacing:-.02em;color:${INK}">${mark}</td></tr>
<tr><td class="card ink rule" style="padding:30px 32px 32px;border:1px solid ${RULE};border-radius:10px;background:#ffffff;${SANS};font-size:16px;line-height:1.55;color:${INK};${WRAP}">${content(message, links.publicUrl)}</td></tr>
<tr><td class="muted" style="padding:16px 4px 0;${SANS};font-size:13px;line-height:1.5;color:${MUTED}">${footer(links, message)}</td></tr>
</table></td></tr></table></body></html>
`.source;
}
