// A clock that jumps and a disk that fills, for processes of our own. The machine's own are left alone.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const LIBFAKETIME = (existsSync('/usr/lib') ? readdirSync('/usr/lib') : [])
  .map((folder) => join('/usr/lib', folder, 'faketime', 'libfaketimeMT.so.1'))
  .find(existsSync);

/** PostgreSQL runs as another user, which must be able to read it. */
function sharedFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'robotswatch-machine-'));
  chmodSync(folder, 0o755);
  return folder;
}

/** Processes that are started with `env` see the time of day that `setOffset` gives, within a second. */
export function createFakeClock() {
  const folder = sharedFolder();
  const file = join(folder, 'offset');
  function setOffset(seconds) {
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}`);
    renameSync(`${file}.new`, file);
  }
  setOffset(0);
  return {
    setOffset,
    env: {
      LD_PRELOAD: LIBFAKETIME,
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_CACHE_DURATION: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      NO_FAKE_STAT: '1',
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}

/** A file system of its own, in memory. Null where this user may not mount one. */
export function createSmallDisk(megabytes = 400) {
  const folder = sharedFolder();
  const filler = join(folder, 'filler');
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', folder]).status !== 0)
    return (rmSync(folder, { recursive: true }), null);
  return {
    /** Temporary folders, and so the test databases, are made on it. */
    env: { TMPDIR: folder },
    /** Takes what is free now. A database gives space back as it goes, so call it again to keep the disk full. */
    fill: () =>
      void spawnSync('dd', ['if=/dev/zero', `of=${filler}`, 'bs=64k', 'oflag=append', 'conv=notrunc']),
    free: () => rmSync(filler),
    remove() {
      execFileSync('umount', ['--lazy', folder]);
      rmSync(folder, { recursive: true });
    },
  };
}

/** Runs `start` with more in this process's environment, which the servers that it starts inherit. */
export async function withEnv(env, start) {
  const before = { ...process.env };
  Object.assign(process.env, env);
  try {
    return await start();
  } finally {
    for (const name of Object.keys(env))
      if (name in before) process.env[name] = before[name];
      else delete process.env[name];
  }
}
