import { chmodSync, constants, copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HarvestError, messageOf } from '../../common/errors.js';
import { scratchFolder } from '../../common/scratch.js';
import { Database } from '../../store/database.js';

/**
 * Reads someone else's SQLite file without writing, locking or creating anything beside it. Even a read-only
 * connection does all three in WAL mode, so the file is opened as immutable, or copied if its `-wal` holds changes.
 */
export function withSnapshot<Result>(path: string, work: (db: Database) => Result): Result {
  const modifiedAt = statSync(path).mtimeMs;
  const checkUnchanged = (): void => {
    if (statSync(path).mtimeMs !== modifiedAt) throw new Error('it changed while it was being read');
  };
  const hasChanges = (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;
  const scratch = hasChanges ? scratchFolder() : undefined;
  let db: Database | undefined;
  try {
    db = new Database(scratch ? copyInto(scratch.path, path) : `${pathToFileURL(path)}?immutable=1`);
    checkUnchanged();
    const result = work(db);
    if (!scratch) checkUnchanged();
    return result;
  } catch (cause) {
    const cure = 'If this happens again, close OpenCode and check that it can still open the file.';
    throw new HarvestError(`Cannot read ${path}: ${messageOf(cause)}. ${cure}`, { cause });
  } finally {
    db?.close();
    scratch?.remove();
  }
}

function copyInto(folder: string, path: string): string {
  const copy = join(folder, 'copy.db');
  for (const suffix of ['', '-wal']) {
    copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE);
    chmodSync(copy + suffix, 0o600);
  }
  return copy;
}
