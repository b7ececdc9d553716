// The layout of a message that gives each site a line, before mail or a chat gives it a form.
import { sharedTags, type Entry, type Message, type ShownEdit } from '@robotswatch/incidents';
import { groupBy } from '@robotswatch/robots';
import { entryLabel } from './wording.ts';

const STAND_IN = 'each site below';

/** Entries that say the same of different sites. `effect` is about them all; a lone entry keeps its own. */
export interface Cluster {
  effect: string;
  entries: [Entry, ...Entry[]];
  /** Their cause and fix, if those read alike and the message has not given them already. */
  details: string[];
}

export type Part =
  { kind: 'edit'; edit: ShownEdit } | { kind: 'tags'; title: string } | { kind: 'cluster'; cluster: Cluster };

const lineOf = ({ effect, missed }: Entry): string =>
  missed ? `${effect}. The incident was: ${missed}` : effect;

function onAll(entry: Entry): string {
  const { name } = entry.site;
  const parts = lineOf(entry).split('`');
  const line = parts
    .map((part, index) => (index % 2 === 0 ? part.replaceAll(name, STAND_IN) : part))
    .join('`');
  return line.startsWith(STAND_IN) ? `E${line.slice(1)}` : line;
}

/** One rule sits on another line of each file, and one error names each host. */
const causeOf = ({ cause, site }: Pick<Entry, 'cause' | 'site'>): string =>
  cause?.replaceAll(site.name, '').replace(/\blines? \d+/gi, '') ?? '';

/** The sites under their tags, less the tags that all have. The tags with the worst news come first. */
function byTags(entries: Entry[]): [string | null, Entry[]][] {
  const common = new Set(sharedTags(entries).map((tag) => tag.toLowerCase()));
  const tagsOf = ({ site }: Entry): string =>
    (site.tags ?? [])
      .filter((tag) => !common.has(tag.toLowerCase()))
      .sort()
      .join(', ');
  const groups = [...groupBy(entries, (entry) => tagsOf(entry).toLowerCase()).values()];
  if (groups.length < 2) return [[null, entries]];
  const tones = [...new Set(entries.map(({ tone }) => tone))];
  return groups
    .map((group) => ({ group, tags: tagsOf(group[0]), rank: tones.indexOf(group[0].tone) }))
    .sort((a, b) => a.rank - b.rank || Number(!a.tags) - Number(!b.tags) || a.tags.localeCompare(b.tags))
    .map(({ group, tags }) => [tags || 'Other sites', group]);
}

/** Shared edits, then the sites, then the edits of single sites. An effect on forty sites is said once, above their names. */
export function briefList({ entries, edits = [] }: Pick<Message, 'entries' | 'edits'>): Part[] {
  const shared = edits.filter(({ siteCount }) => siteCount > 1);
  // Sites that share an edit word its harm with their own lines and URLs, and it is still one cause.
  const harmOf = ({ edit, kind }: Entry): string | undefined => edit && `${edit.key} ${kind}`;
  const explained = new Set(shared.flatMap(({ cause }) => cause ?? []));
  const said = new Set(
    entries.filter(({ cause }) => explained.has(cause!)).flatMap((entry) => harmOf(entry) ?? []),
  );

  function clusterOf(alike: Cluster['entries']): Part {
    const [first] = alike;
    const { tone, cause, fix, site } = first;
    const harms = alike.map(harmOf);
    const isSaid = harms.every((harm) => harm && said.has(harm));
    const tells =
      tone !== 'resolved' &&
      cause &&
      !isSaid &&
      alike.every((each) => !each.cause || causeOf(each) === causeOf(first));
    for (const harm of tells ? harms : []) if (harm) said.add(harm);
    const isAlone = alike.length === 1;
    const details = tells ? [isAlone ? cause : `On ${site.name}: ${cause}`, fix ?? []].flat() : [];
    return {
      kind: 'cluster',
      cluster: { effect: isAlone ? lineOf(first) : onAll(first), entries: alike, details },
    };
  }

  const editPart = (edit: ShownEdit): Part => ({ kind: 'edit', edit });
  return [
    ...shared.map(editPart),
    ...byTags(entries).flatMap(([title, group]): Part[] => [
      ...(title ? [{ kind: 'tags', title } as const] : []),
      ...[...groupBy(group, (entry) => `${entryLabel(entry)} ${onAll(entry)}`).values()].map(clusterOf),
    ]),
    ...edits.filter((edit) => !shared.includes(edit)).map(editPart),
  ];
}
