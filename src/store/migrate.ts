import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarvestError } from '../common/errors.js';
import { packageFile } from '../common/files.js';
import { carryOver } from './carry-over.js';
import type { Database } from './database.js';

/** Applies each `migrations/NNN-name.sql` newer than the database, in order, all in one transaction. */
export function migrate(db: Database, path: string): void {
  const folder = packageFile('migrations');
  const migrations = readdirSync(folder)
    .filter((name) => /^\d+-.+\.sql$/.test(name))
    .sort()
    .map((name) => ({ name, version: Number.parseInt(name, 10) }));
  const latest = migrations.at(-1)?.version ?? 0;
  if (versionOf(db) === latest) return;

  db.transaction(() => {
    // Read again under the lock: another process may have just migrated.
    const current = versionOf(db);
    if (current > latest) {
      throw new HarvestError(
        `${path} is in format ${current}, and this skill-harvester knows formats up to ${latest}. Upgrade skill-harvester.`,
      );
    }
    for (const { name, version } of migrations) {
      if (version <= current) continue;
      if (version === 19) carryOver(db);
      db.exec(readFileSync(join(folder, name), 'utf8'));
    }
    db.exec(`PRAGMA user_version = ${latest}`);
  });
}

function versionOf(db: Database): number {
  return db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
}
