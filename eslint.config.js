import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/*.fixture.ts'];

/** Which workspaces each one may import. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  'packages/robots': [],
  'packages/net': ['robots'],
  'packages/incidents': ['robots'],
  'packages/logs': ['robots'],
  'packages/channels': ['robots', 'incidents', 'net'],
  'packages/db': ['robots', 'incidents', 'logs', 'channels/table'],
  'packages/operations': ['robots', 'incidents', 'logs', 'channels/table', 'db'],
  'apps/worker': ['robots', 'incidents', 'logs', 'net', 'channels', 'db'],
  'apps/web': ['robots', 'incidents', 'operations'],
  'apps/cli': ['robots', 'incidents', 'logs', 'net', 'channels', 'db', 'operations', 'worker'],
};
const PURE = ['packages/robots', 'packages/incidents'];
const OUTBOUND = { undici: 'packages/net', nodemailer: 'packages/channels' };

const WEB = 'apps/web/src';
const SERVER_CODE = [`${WEB}/{host,lib/server}/**/*.ts`, `${WEB}/**/{*.server,+server}.ts`];

const NO_HTTP = {
  regex: '^(@sveltejs/|svelte($|/)|\\$|node:http|better-auth(?!/crypto$))',
  message: 'Operations know nothing of SvelteKit or HTTP.',
};
const NO_SERVER_CODE = {
  regex: '(^|/)(server|host)/|\\.server(\\.ts)?$',
  message: 'Components import no server code.',
};
const ONLY_TYPES = {
  regex: '^@robotswatch/operations',
  allowTypeImports: true,
  message: 'Components import only types from operations. Pass values through a load.',
};

const NO_COMPONENTS = {
  regex: '^\\$lib/(?!server/)|\\.svelte(\\.ts)?$|^\\.\\./(?!(lib/server|api|auth)/|[\\w-]+\\.ts$)',
  message: 'Server code imports no component folder.',
};

/**
 * The import rules for a workspace, or for some of its `files`. ESLint keeps only the last that matches a
 * file, so each has all of the workspace's rules, with the workspaces in `also` allowed and `bans` added.
 */
function boundary(workspace, { files = [`${workspace}/src/**/*.{ts,svelte}`], also = [], bans = [] } = {}) {
  const allowed = [...MAY_IMPORT[workspace], ...also];
  const otherWorkspace = {
    regex: `^@robotswatch/(?!(${allowed.join('|')})(/[a-z0-9-]+)?$)`,
    message: `This part of ${workspace} may import: ${allowed.join(', ') || 'no other workspace'}.`,
  };
  const patterns = [
    otherWorkspace,
    {
      regex: '^(\\.\\./)+((apps|packages)/)?[a-z]+/src/',
      message: 'Import another workspace by its name.',
    },
    ...Object.entries(OUTBOUND)
      .filter(([, owner]) => owner !== workspace)
      .map(([name, owner]) => ({ regex: `^${name}(/|$)`, message: `Only ${owner} uses ${name}.` })),
    ...bans,
  ];
  if (PURE.includes(workspace))
    patterns.push({ regex: '^node:', message: `${workspace} runs in a browser too.` });
  // no-restricted-imports does not see `import()`.
  const dynamicImports = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files,
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-syntax': ['error', ...dynamicImports],
    },
  };
}

export default defineConfig(
  globalIgnores(['**/dist', '**/build', '**/.svelte-kit', '**/.turbo', 'data', 'coverage']),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  svelte.configs.prettier,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // The dashboard is always served from the root of its origin.
    rules: { 'svelte/no-navigation-without-resolve': 'off' },
  },
  {
    files: ['{apps,packages}/*/src/**/*.ts'],
    ignores: [...TESTS, '**/*.svelte.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  Object.keys(MAY_IMPORT).map((workspace) => boundary(workspace)),
  boundary('packages/operations', { bans: [NO_HTTP] }),
  boundary('apps/cli', { files: ['apps/cli/src/service/start.ts'], also: ['web'] }),
  boundary('apps/web', { bans: [NO_SERVER_CODE, ONLY_TYPES] }),
  // The editor runs the API's own test of a file, in the browser.
  boundary('apps/web', {
    files: [`${WEB}/lib/editor/trial.worker.ts`],
    bans: [NO_SERVER_CODE, { ...ONLY_TYPES, regex: '^@robotswatch/operations(?!/trial$)' }],
  }),
  boundary('apps/web', { files: [...SERVER_CODE, `${WEB}/app.d.ts`], bans: [NO_COMPONENTS] }),
  // Only start-up and sessions reach the database without an operation.
  boundary('apps/web', {
    files: [`${WEB}/host/*.ts`, `${WEB}/lib/server/auth/session.ts`],
    also: ['db'],
    bans: [NO_COMPONENTS],
  }),
  {
    files: ['{packages/operations,apps/web,apps/cli}/src/**/*.ts'],
    ignores: ['packages/operations/src/operation.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'handle', message: 'Call an operation with `perform`, which checks role and input.' },
      ],
    },
  },
  {
    files: ['packages/operations/src/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['Request', 'Response', 'Headers', 'fetch'].map((name) => ({ name, message: NO_HTTP.message })),
      ],
    },
  },
);
