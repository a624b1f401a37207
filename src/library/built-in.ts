import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageFile, readTextIfPresent, writeWhole } from '../common/files.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { BUILT_IN_SKILLS } from '../store/settings/schema.js';
import { removeEmptyFolders } from './disk.js';
import { SKILL_FILE } from './folder.js';

/**
 * Keeps the `wanted` built-in skills as the package has them, and takes the others away, giving their files.
 * One that the person has edited, or a skill of theirs with the same name, is left as it is.
 */
export function syncBuiltIns(context: Context, wanted: readonly string[]): string[] {
  const { db, paths, dryRun } = context;
  return BUILT_IN_SKILLS.flatMap((name) => {
    const path = join(paths.library, name, SKILL_FILE);
    const shipped = readFileSync(packageFile(`plugin/${name}/${SKILL_FILE}`), 'utf8');
    const current = readTextIfPresent(path);
    const lastWritten = `built-in ${path}`;
    if (current !== undefined && current !== shipped && digest(current) !== getFact(db, lastWritten)) return [];
    if (wanted.includes(name)) {
      if (current === shipped) return [];
      writeWhole(path, shipped);
      setFact(db, lastWritten, digest(shipped));
      return [];
    }
    if (current === undefined) return [];
    if (!dryRun) {
      rmSync(path);
      removeEmptyFolders(dirname(path), 1);
    }
    return path;
  });
}
