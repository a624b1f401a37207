import { accessSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import { codeOf, orNothing } from './errors.js';

/** A file shipped with the package, such as `prompts/draft.md`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
}

/** Only a missing file counts as absent; one that cannot be read is an error. */
export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** UTF-8 text without its byte-order mark. */
export function readTextIfPresent(path: string): string | undefined {
  const bytes = readIfPresent(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Readers see the old content or the new, never a part. */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { mode });
}

/** For state: readable by its owner alone. */
export function writePrivate(path: string, content: string | Buffer): void {
  makePrivateFolder(dirname(path));
  writeWhole(path, content, 0o600);
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** True for the folder itself too. Both paths must be absolute and normalised. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The text of `prompts/<name>.md`. */
export function promptFile(name: string): string {
  return readFileSync(packageFile(`prompts/${name}.md`), 'utf8');
}

export function parseJson(text: string): unknown {
  return orNothing(() => JSON.parse(text));
}

/** For Claude Code's own files. From one that is missing or broken, it loads nothing either. */
export function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  return orNothing(() => schema.parse(JSON.parse(readFileSync(path, 'utf8').trim())));
}

/** Whether the path can be used so, such as `constants.R_OK`. */
export function canAccess(path: string, mode: number): boolean {
  return orNothing(() => accessSync(path, mode) ?? true) ?? false;
}
