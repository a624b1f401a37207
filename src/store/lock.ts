import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { HarvestError } from '../common/errors.js';
import { makePrivateFolder, readTextIfPresent, writePrivate } from '../common/files.js';
import { statePath } from '../common/paths.js';
import { isoTime, MINUTE_MS } from '../common/time.js';
import { Database, isBusy } from './database.js';

export type LockName = 'daemon' | 'run' | 'library';

export interface Lock {
  release(): void;
}

export interface WaitOptions {
  timeoutMs?: number;
  /** Told once, when the lock turns out to be taken. */
  onWait?: (message: string) => void;
}

const POLL_MS = 100;
const TIMEOUT_MS: Record<LockName, number> = { daemon: 0, run: 60 * MINUTE_MS, library: MINUTE_MS / 2 };

// A connection that is garbage-collected gives its lock up silently.
const held = new Set<Database>();

/** Locks are exclusive SQLite transactions, so one dies with its holder and no stored process id is ever trusted. */
export function tryLock(stateDir: string, name: LockName): Lock | undefined {
  makePrivateFolder(statePath(stateDir, 'locks'));
  const db = seize(lockFile(stateDir, name));
  if (!db) return undefined;
  held.add(db);
  const release = (): void => {
    if (held.delete(db)) letGo(db);
  };
  try {
    const command = ['harvest', ...process.argv.slice(2, 3)].join(' ');
    writePrivate(holderFile(stateDir, name), `${command} (process ${process.pid}, since ${isoTime(Date.now())})`);
  } catch (error) {
    release();
    throw error;
  }
  return { release };
}

/** Not re-entrant: `work` must not ask for the same lock. */
export async function withLock<Result>(
  stateDir: string,
  name: LockName,
  work: () => Result | Promise<Result>,
  { timeoutMs = TIMEOUT_MS[name], onWait }: WaitOptions = {},
): Promise<Result> {
  const deadline = Date.now() + timeoutMs;
  let lock = tryLock(stateDir, name);
  if (!lock) onWait?.(`Waiting for ${describeHolder(stateDir, name)} to finish.`);
  while (!lock) {
    if (Date.now() >= deadline) {
      throw new HarvestError(
        `Gave up waiting for the ${name} lock, held by ${describeHolder(stateDir, name)}. Retry when it has finished.`,
      );
    }
    await sleep(POLL_MS);
    lock = tryLock(stateDir, name);
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Who holds the lock, or nothing when it is free. */
export function lockHolder(stateDir: string, name: LockName): string | undefined {
  const file = lockFile(stateDir, name);
  if (!existsSync(file)) return undefined;
  const db = seize(file);
  if (!db) return describeHolder(stateDir, name);
  letGo(db);
  return undefined;
}

function seize(file: string): Database | undefined {
  const db = new Database(file);
  try {
    db.exec('PRAGMA busy_timeout = 50; BEGIN EXCLUSIVE');
    return db;
  } catch (error) {
    db.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

function letGo(db: Database): void {
  db.exec('ROLLBACK');
  db.close();
}

function describeHolder(stateDir: string, name: LockName): string {
  return readTextIfPresent(holderFile(stateDir, name)) ?? 'another harvest';
}

function lockFile(stateDir: string, name: LockName): string {
  return statePath(stateDir, 'locks', `${name}.lock`);
}

// Kept beside the lock: a holder that opened the lock file itself would lose the lock.
function holderFile(stateDir: string, name: LockName): string {
  return statePath(stateDir, 'locks', `${name}.holder`);
}
