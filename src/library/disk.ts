import { lstatSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, HarvestError } from '../common/errors.js';

/** Unlike `existsSync`, true for a link that leads nowhere. */
export function isTaken(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return false;
    throw error;
  }
}

export function isLink(path: string): boolean {
  return lstatSync(path).isSymbolicLink();
}

/** The folder and then its parents, `count` in all, stopping at the first that holds anything. */
export function removeEmptyFolders(folder: string, count: number): void {
  try {
    rmdirSync(folder);
  } catch {
    return;
  }
  if (count > 1) removeEmptyFolders(dirname(folder), count - 1);
}

/** A failure that concerns one file, so that work on the others can go on. */
export function isFileProblem(error: unknown): boolean {
  return error instanceof HarvestError || (error instanceof Error && 'syscall' in error);
}
