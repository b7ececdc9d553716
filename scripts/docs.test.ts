import { existsSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { filled, PAGES, read } from './docs.ts';

const ROOT = new URL('../', import.meta.url);
const filesIn = (folder, recursive = false) =>
  readdirSync(new URL(folder, ROOT), { recursive }).map((name) => posix.join(folder, name));
const proseOf = (path) => read(path).replace(/^ *```.*?^ *```/gms, '');

/** As GitHub makes them from headings. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(#[^)]*)?\)/g)].map(
    ([, path, anchor = '']) => (path ? posix.join(posix.dirname(page), path) : page) + anchor,
  );

function leadsNowhere(link) {
  const [path, anchor] = link.split('#');
  return !existsSync(new URL(path, ROOT)) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
}

it.each(PAGES.filter((page) => read(page).includes('<!-- generated:')))(
  '%s has the tables that `npm run docs` writes',
  async (page) => expect(read(page)).toBe(await filled(read(page))),
);

it('has no link to a page or heading that does not exist', () => {
  const broken = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    linksOf(page)
      .filter(leadsNowhere)
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it('names no such page or heading in the source', () => {
  const workspaces = ['apps', 'packages'].flatMap((folder) => filesIn(folder)).map((path) => `${path}/src`);
  const folders = [...workspaces, 'scripts', 'test'].filter((folder) => existsSync(new URL(folder, ROOT)));
  const broken = [...filesIn('.'), ...folders.flatMap((folder) => filesIn(folder, true))]
    .filter((path) => /\.(ts|js|svelte|yml)$/.test(path))
    .flatMap((path) =>
      (read(path).match(/docs\/[\w-]+\.md(#[\w-]+)?/g) ?? [])
        .filter(leadsNowhere)
        .map((link) => `${path}: ${link}`),
    );
  expect(broken).toEqual([]);
});
