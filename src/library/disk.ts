import { lstatSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { codeOf, HarvestError } from '../common/errors.js';
import { readTextIfPresent } from '../common/files.js';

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

/** For Claude Code's own files. From one that is missing or broken, it loads nothing either. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readTextIfPresent(path) ?? ''));
  } catch {
    return undefined;
  }
}
