import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf } from '../common/errors.js';

export interface Problem {
  file: string;
  message: string;
}

// `tool-results` is where Claude Code keeps long outputs, which can quote whole conversations.
const SKIPPED = new Set(['node_modules', '.git', 'tool-results', 'SKILL.md']);

/** The files in these places that may hold conversations, in a steady order. A place that is a file is always taken. */
export function findFiles(places: string[], mayHold: (path: string) => boolean, problems: Problem[]): string[] {
  const files = new Set<string>();
  const followed = new Set<string>();

  const attempt = (path: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return;
      problems.push({ file: path, message: `${messageOf(error)}. Check its permissions.` });
    }
  };
  const walk = (folder: string): void => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (SKIPPED.has(entry.name)) continue;
      const path = join(folder, entry.name);
      if (entry.isDirectory()) attempt(path, () => walk(path));
      else if (entry.isSymbolicLink()) attempt(path, () => follow(path, mayHold(path)));
      else if (entry.isFile() && mayHold(path)) files.add(path);
    }
  };
  const follow = (path: string, isWanted: boolean): void => {
    const stats = statSync(path);
    if (stats.isFile() && isWanted) files.add(path);
    const real = stats.isDirectory() && realpathSync(path);
    if (!real || followed.has(real)) return;
    followed.add(real);
    walk(path);
  };

  for (const place of places) attempt(place, () => follow(place, true));
  return [...files].sort();
}
