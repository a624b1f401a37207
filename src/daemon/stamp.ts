import { statSync } from 'node:fs';
import { codeOf } from '../common/errors.js';

export const MISSING = 'missing';

/** Differs whenever one of the files has been written, replaced, made or removed. */
export function stampOf(paths: string[]): string {
  return paths.map(stampOfFile).join();
}

function stampOfFile(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : MISSING;
  } catch (error) {
    return codeOf(error) ?? MISSING;
  }
}
