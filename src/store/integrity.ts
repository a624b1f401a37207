import { messageOf } from '../common/errors.js';
import { oneLine } from '../common/text/cut.js';
import type { Database } from './database.js';

/** The first damage that SQLite finds, if any. */
export function integrityProblem(db: Database): string | undefined {
  try {
    const verdict = db.get<{ integrity_check: string }>('PRAGMA integrity_check(1)')?.integrity_check;
    return verdict === 'ok' ? undefined : oneLine(verdict ?? 'the check could not run');
  } catch (error) {
    return messageOf(error);
  }
}
