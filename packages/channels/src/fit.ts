import { withEntries, type Entry, type Message, type ShownEdit } from '@robotswatch/incidents';
import { printable } from '@robotswatch/robots';

const MAX_SUBJECT = 300;
/** Small enough for a Slack section even if every character needs an entity. */
const MAX_LEAD = 590;
const MAX_PROSE = 1200;
const MAX_LABEL = 70;
const MAX_URLS = 10;
const SHORT_DIFF = 8;
const MAX_ENTRIES = 500;

/** `shortened` is true if anything was left out so that it fits. Entries that were left out are counted in `more`. */
export type Fitted = Message & { shortened?: boolean };

const prose = (text: string | null, limit: number = MAX_PROSE): string | null =>
  text?.trim() ? printable(text, limit) : null;

function tidyEntry(entry: Entry): Entry {
  return {
    ...entry,
    site: {
      ...entry.site,
      name: printable(entry.site.name, MAX_SUBJECT),
      tags: entry.site.tags?.map((tag) => printable(tag, MAX_LABEL)),
    },
    missed: entry.missed && printable(entry.missed, MAX_LEAD),
    effect: printable(entry.effect, MAX_LEAD),
    cause: prose(entry.cause),
    quote: entry.quote.map((line) => ({ ...line, text: printable(line.text) })),
    impact: prose(entry.impact),
    urls: entry.urls.slice(0, MAX_URLS).map((url) => printable(url)),
    diff: entry.diff?.map((line) => printable(line)),
    fix: prose(entry.fix),
    note: prose(entry.note),
  };
}

function tidyEdit({ title, siteCount, cause, fix, diff }: ShownEdit): ShownEdit {
  const lines = diff.map((line) => printable(line));
  return { title: printable(title, MAX_LEAD), siteCount, cause: prose(cause), fix: prose(fix), diff: lines };
}

/** The message with every text on one line, free of control characters, and of a bounded length. */
function tidy(message: Message): Message {
  const bounded = withEntries(message, MAX_ENTRIES);
  return {
    ...bounded,
    subject: printable(message.subject, MAX_SUBJECT),
    lead: prose(message.lead, MAX_LEAD),
    entries: bounded.entries.map(tidyEntry),
    edits: message.edits?.slice(0, MAX_ENTRIES).map(tidyEdit),
    action: { ...message.action, label: printable(message.action.label, MAX_LABEL) },
  };
}

const shortDiff = (diff: string[]): string[] =>
  diff.length > SHORT_DIFF ? [...diff.slice(0, SHORT_DIFF), '@@ The dashboard has the rest. @@'] : diff;

/**
 * Ever shorter forms of a message: with short diffs, without its lists, then a line an entry, then with fewer edits,
 * then with fewer entries. The edit that most sites share goes last.
 */
function* shorterForms(message: Message): Generator<Message> {
  const unlisted = message.entries.map((entry) => ({ ...entry, quote: [], urls: [], diff: undefined }));
  // The worst entry keeps its cause and its fix, which are often those of all.
  const lines = unlisted.map(({ cause, fix, ...entry }, place) => {
    const keeps = place === 0 && `${cause}${fix}`.length <= MAX_LEAD;
    return { ...entry, cause: keeps ? cause : null, fix: keeps ? fix : null, impact: null, note: null };
  });
  const edits = (message.edits ?? []).map((edit) => ({ ...edit, diff: shortDiff(edit.diff) }));
  if (message.brief) yield { ...message, entries: lines };
  else {
    const entries = message.entries.map((entry) => ({ ...entry, diff: entry.diff && shortDiff(entry.diff) }));
    yield { ...message, entries };
    yield { ...message, entries: unlisted };
  }
  const listed = { ...message, entries: lines, brief: true };
  const fewer = (count: number): number => count - Math.max(1, count >> 3);
  const shared = edits.slice(0, 1).filter(({ siteCount }) => siteCount > 1);
  for (let count = edits.length; count > shared.length; count = fewer(count))
    yield { ...listed, edits: edits.slice(0, count) };
  for (const kept of shared.length > 0 ? [shared, []] : [[]])
    for (let count = lines.length; count >= kept.length; count = fewer(count))
      yield withEntries({ ...listed, edits: kept }, count);
}

/** Renders the fullest form of a message that a service's limits allow. */
export function fit<T>(message: Message, render: (message: Fitted) => T, fits: (rendered: T) => boolean): T {
  const whole = tidy(message);
  let rendered = render(whole);
  for (const form of shorterForms(whole)) {
    if (fits(rendered)) break;
    rendered = render({ ...form, shortened: true });
  }
  return rendered;
}

export function jsonBytes(payload: unknown): number {
  return Buffer.byteLength(JSON.stringify(payload));
}
