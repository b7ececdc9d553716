// `npm run docs` writes the manual's reference tables from the code, between `<!-- generated:NAME -->` and
// `<!-- /generated -->`. docs.test.ts fails while a page is out of date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { format } from 'prettier';
import { program } from '../apps/cli/src/program.ts';
import { Environment } from '../apps/cli/src/settings.ts';
import { KINDS } from '../packages/incidents/src/kinds/table.ts';
import { NAMED_FORMATS } from '../packages/logs/src/formats/named.ts';
import { QUOTED_FORMATS } from '../packages/logs/src/formats/quoted.ts';
import { CSV_COLUMNS, settingsInput } from '../packages/operations/src/sites/settings.ts';
import { CRAWLERS, groupBy, MAJOR_CRAWLERS, PRESETS, type Crawler } from '../packages/robots/src/index.ts';
import { FINDINGS } from '../packages/robots/src/lint/finding.ts';

type Row = (string | undefined)[];

const ROOT = new URL('../', import.meta.url);

export const PAGES = [
  'README.md',
  ...readdirSync(new URL('docs', ROOT)).map((name) => `docs/${name}`),
].filter((path) => path.endsWith('.md'));

const code = (text: string): string => `\`${text}\``;

function table(head: string[], rows: Row[]): string {
  const lacking = rows.find((row) => row.includes(undefined));
  if (lacking) throw new Error(`${lacking[0]} needs a description beside its definition.`);
  return [head, head.map(() => '-'), ...rows]
    .map((row) => `| ${row.map((cell) => cell!.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

function commandRows(command: Command, path: string[]): Row[] {
  if (command.commands.length > 0)
    return command.commands.flatMap((each) => commandRows(each, [...path, each.name()]));
  const text = command.description();
  const options = command.options.map(({ long }) => code(long!)).join(', ');
  return [[code(path.join(' ')), text.charAt(0).toUpperCase() + text.slice(1), options]];
}

const names = (crawlers: readonly Crawler[]): string => crawlers.map(({ name }) => name).join(', ');

function byPurpose(crawlers: readonly Crawler[]): string {
  const current = crawlers.filter(({ obsolete }) => !obsolete);
  return table(
    ['Purpose', 'Said to obey', 'May ignore robots.txt', 'Not stated'],
    [...groupBy(current, ({ purpose }) => purpose)].map(([purpose, all]) => [
      code(purpose),
      names(all.filter(({ obeys }) => obeys)),
      names(all.filter(({ ignores }) => ignores)),
      names(all.filter(({ obeys, ignores }) => !obeys && !ignores)),
    ]),
  );
}

function groupsOf({ fallbacks, readsStar }: Crawler): string {
  return [...fallbacks, ...(readsStar ? ['*'] : [])].map(code).join(', then ') || 'No other group';
}

const TABLES: Record<string, () => string> = {
  settings: () =>
    table(
      ['Name', 'Default', 'Meaning'],
      Object.entries(Environment.shape).map(([name, schema]) => {
        const value = String(schema.parse(undefined) ?? '');
        return [code(name), value && code(value), schema.description];
      }),
    ),
  commands: () => table(['Command', 'What it does', 'Options'], commandRows(program, [])),
  'site-settings': () =>
    table(
      ['In the API', 'CSV column', 'Meaning'],
      Object.entries(settingsInput.shape).map(([name, schema]) => [
        code(name),
        CSV_COLUMNS.flatMap((column) => (column.setting === name ? code(column.name) : [])).join(', '),
        schema.unwrap().description,
      ]),
    ),
  kinds: () =>
    table(
      ['Kind', 'Critical when', 'A warning when'],
      Object.entries(KINDS).map(([kind, { when }]) => [code(kind), when.critical ?? '', when.warning ?? '']),
    ),
  'lint-codes': () =>
    Object.entries({ critical: 'Critical', warning: 'Warnings', notice: 'Notices' })
      .flatMap(([level, heading]) => [
        `\n## ${heading}\n`,
        ...Object.entries(FINDINGS).flatMap(([name, [severity, meaning]]) =>
          severity === level ? `- ${code(name)}: ${meaning}` : [],
        ),
      ])
      .join('\n'),
  'major-crawlers': () => byPurpose(MAJOR_CRAWLERS),
  'minor-crawlers': () => byPurpose(CRAWLERS.filter(({ minor }) => minor)),
  fallbacks: () =>
    table(
      ['Crawler', 'With no group of its own, it follows'],
      [
        ...groupBy(
          CRAWLERS.filter(({ obsolete }) => !obsolete),
          groupsOf,
        ),
      ].flatMap(([groups, all]) => (groups === code('*') ? [] : [[names(all), groups]])),
    ),
  'log-formats': () =>
    table(
      ['Source', 'Log'],
      [...QUOTED_FORMATS, ...NAMED_FORMATS].map(({ name, about }) => [name, about]),
    ),
  presets: () =>
    table(
      ['Preset', 'Effect'],
      Object.entries(PRESETS).map(([name, { about }]) => [code(name), about]),
    ),
};

export const read = (path: string): string => readFileSync(new URL(path, ROOT), 'utf8');

/** The page with its tables as the code has them now. */
export async function filled(page: string): Promise<string> {
  if (!page.includes('<!-- generated:')) return page;
  const text = page.replace(/^<!-- generated:(\S+) -->$.*?^<!-- \/generated -->$/gms, (_, name: string) => {
    if (!TABLES[name]) throw new Error(`There is no table called ${name}.`);
    return `<!-- generated:${name} -->\n\n${TABLES[name]()}\n\n<!-- /generated -->`;
  });
  return format(text, { ...JSON.parse(read('.prettierrc.json')), parser: 'markdown', plugins: [] });
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const path of PAGES) writeFileSync(new URL(path, ROOT), await filled(read(path)));
