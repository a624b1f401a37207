import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openDatabase } from '../../src/store/database.js';
import { getFact, setFact } from '../../src/store/facts.js';
import { lockHolder, tryLock, withLock } from '../../src/store/lock.js';
import { sandbox } from '../support/sandbox.js';

it('keeps the database private and rolls a failed transaction back', async () => {
  const { db, paths } = await sandbox().context();
  const work = () => {
    setFact(db, 'a', true);
    throw new Error('stop');
  };
  expect(() => db.transaction(work)).toThrow('stop');
  expect(getFact(db, 'a')).toBeUndefined();
  expect(statSync(paths.database).mode & 0o077).toBe(0);
});

it('lets a dry run see the stored state and keep nothing', async () => {
  const box = sandbox();
  const real = await box.context();
  setFact(real.db, 'a', 1);
  const dry = await box.context({ dryRun: true });
  expect(getFact(dry.db, 'a')).toBe(1);
  setFact(dry.db, 'a', 2);
  expect(getFact(real.db, 'a')).toBe(1);
});

it('refuses a newer format and a damaged file, and leaves them as they are', async () => {
  const box = sandbox();
  const { db, paths } = await box.context();
  db.exec('PRAGMA user_version = 9999');
  expect(() => openDatabase(paths.database)).toThrow(/format 9999.*Upgrade/);
  const damaged = box.write('other/harvest.db', 'not a database, '.repeat(100));
  expect(() => openDatabase(damaged)).toThrow(`Cannot open ${damaged}`);
  expect(readFileSync(damaged, 'utf8')).toBe('not a database, '.repeat(100));
});

it('gives a lock to one holder, and names it when a wait times out', async () => {
  const state = join(sandbox().root, 'state');
  const lock = tryLock(state, 'run');
  expect(tryLock(state, 'run')).toBeUndefined();
  await expect(withLock(state, 'run', () => 1, { timeoutMs: 150 })).rejects.toThrow(`process ${process.pid}`);
  lock.release();
  expect(lockHolder(state, 'run')).toBeUndefined();
  expect(await withLock(state, 'run', () => 1)).toBe(1);
});
