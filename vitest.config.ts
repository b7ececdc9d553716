import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { NODE_FLAGS } from './test/support/node-flags.ts';

/** What `npm run test:slow` runs. */
const SLOW = [
  // They wait on the real clock, or start process after process.
  'test/{bad-days,faults,infrastructure,service,upgrade}/**/*.test.ts',
  'test/web/{account-commands,history,logs,offline,sign-on,worker-away}.test.ts',
  'test/*.test.ts',
  'apps/worker/src/{on-schedule,checks/connectivity,observe/pages}.test.ts',
  'packages/db/src/{backup/restore,connection/durable}.test.ts',
  // They take a worker through weeks of checks.
  'apps/worker/src/{upkeep/windows,deliveries/reports,observe/move}.test.ts',
  // They walk every page or every route.
  'test/browser/!(first-start).test.ts',
  'test/web/{access,answers,api,limited-viewer,site-headers}.test.ts',
  // They work through files of the largest size, or thousands of generated ones.
  'packages/robots/src/{hostile,properties}.test.ts',
  'packages/db/src/{backup/write,monitor/vacuum,stale-statistics}.test.ts',
];

/** Tests that need no database. */
const UNIT = [
  'packages/{robots,incidents,logs,net,channels,operations}/src/**/*.test.ts',
  'apps/{cli,web}/src/**/*.test.ts',
  'scripts/*.test.ts',
];

// The `service` project takes whatever the two lists leave, so that no file can be left out.
const ALL = ['{apps,packages,scripts,test}/**/*.test.ts'];

const globalSetup = 'test/support/prepare.ts';

function project(name: string, include: string[], exclude: string[], options = {}) {
  return {
    test: {
      name,
      include,
      exclude: ['**/node_modules/**', ...exclude],
      // Generous on purpose: no test passes or fails by its speed.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      // Loading the libraries again for each file would cost more than most files' tests do.
      isolate: false,
      execArgv: NODE_FLAGS,
      ...options,
    },
  };
}

export default defineConfig({
  test: {
    // Many tests wait on a schedule, so there is room for more of them than there are cores.
    maxWorkers: availableParallelism() + 2,
    projects: [
      project('unit', UNIT, SLOW),
      project('service', ALL, [...UNIT, ...SLOW], { globalSetup, provide: { workerDatabase: 'cheapest' } }),
      project('slow', SLOW, [], { globalSetup }),
      // The worker's tests once more. They take over twice as long on the embedded database.
      project('slow-embedded', ['apps/worker/src/**/*.test.ts'], SLOW, {
        globalSetup,
        provide: { workerDatabase: 'embedded' },
      }),
    ],
  },
});
