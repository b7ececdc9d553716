import { printable, SIZE_LIMIT } from '@robotswatch/robots';
import { structuredPatch, type StructuredPatchHunk } from 'diff';

const MOST_LINES = 40;
const MOST_EDITS = 1000;

/** The text with a site's own host left out, with or without its www. */
function withoutHost(text: string, name: string): string {
  return text
    .replaceAll(`www.${name}`, '')
    .replaceAll(name, '')
    .replaceAll(name.replace(/^www\./, ''), '');
}

const AGENT = /^\s*user-agent\s*:/i;

/** Each changed line, and for a rule the User-agent line that it stands under. */
function changedLines(hunks: StructuredPatchHunk[], after: string[]): string {
  let [agent, passed] = ['', 0];
  return hunks
    .flatMap(({ newStart, lines }) => {
      agent =
        after.slice(passed, Math.max(passed, newStart - 1)).findLast((line) => AGENT.test(line)) ?? agent;
      passed = Math.max(passed, newStart - 1);
      return lines.flatMap((line) => {
        if (AGENT.test(line.slice(1))) agent = line.slice(1);
        if (!/^[+-]\s*\S/.test(line)) return [];
        return /^.\s*(dis)?allow/i.test(line) ? `${agent.trim().toLowerCase()} ${line}` : line;
      });
    })
    .join('\n');
}

/** A unified diff without its file header, and what `changed`, which is equal for the same edit on another site. */
export function editBetween(
  before: Uint8Array,
  after: Uint8Array,
  siteName: string,
): { diff: string[]; changed: string } {
  const [old, now] = [before, after].map((bytes) =>
    new TextDecoder()
      .decode(bytes.subarray(0, SIZE_LIMIT))
      .replace(/\r\n?/g, '\n')
      .replace(/([^\n])$/, '$1\n'),
  );
  const patch = structuredPatch('', '', old!, now!, '', '', { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) {
    const said = `@@ Over ${MOST_EDITS.toLocaleString('en-GB')} lines differ. The dashboard has them all. @@`;
    return { diff: [said], changed: withoutHost(`${old}\n${now}`, siteName) };
  }
  const lines = patch.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart} @@`, ...lines]);
  const rest = lines.length - MOST_LINES;
  return {
    diff: [
      ...lines.slice(0, MOST_LINES).map((line) => printable(line)),
      ...(rest > 0 ? [`@@ The dashboard has ${rest.toLocaleString('en-GB')} more. @@`] : []),
    ],
    changed: withoutHost(changedLines(patch.hunks, now!.split('\n')), siteName),
  };
}
