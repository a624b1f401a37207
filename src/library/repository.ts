import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readIfPresent, readTextIfPresent, writeWhole } from '../common/files.js';
import { findCheckout } from '../common/git.js';
import { entriesOf } from './folder.js';

export interface Repository {
  /** The main checkout. A bare repository has none. */
  main: string | undefined;
  worktrees: string[];
  excludeFile: string;
}

export function repositoryOf(folder: string, home: string): Repository | undefined {
  const checkout = findCheckout(folder, home);
  if (!checkout) return undefined;
  const dotGit = join(checkout.main, '.git');
  const kind = statSync(dotGit, { throwIfNoEntry: false });
  // A submodule's `.git` is a file that points to git's folder, and a bare repository is that folder itself.
  const gitDir = kind?.isFile() ? pathIn(dotGit) : kind ? dotGit : checkout.main;
  if (!gitDir || !existsSync(gitDir)) return undefined;
  const worktrees = entriesOf(join(gitDir, 'worktrees'))
    .flatMap((name) => pathIn(join(gitDir, 'worktrees', name, 'gitdir')) ?? [])
    .filter((path) => existsSync(path))
    .map((path) => dirname(path));
  return { main: kind && checkout.main, worktrees, excludeFile: join(gitDir, 'info', 'exclude') };
}

/** Makes `owner`'s block in an exclude file hide exactly these paths. With none, the file is as it was before. */
export function setExcluded(excludeFile: string, owner: string, paths: string[]): void {
  // Latin-1 carries any bytes through unchanged.
  const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
  const opening = bytesOf(`# skill-harvester: links into ${owner}`);
  const closing = '# skill-harvester: end';
  const old = readIfPresent(excludeFile)?.toString('latin1') ?? '';
  const lines = old.split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.trimEnd() === opening);
  const last = lines.findIndex((line, index) => index > first && line.trimEnd() === closing);
  const patterns = paths.map((path) => bytesOf(`/${path.replace(/[\\*?[ ]/g, '\\$&')}`));
  const block = paths.length > 0 ? [opening, ...patterns, closing].map((line) => `${line}\n`) : [];
  // On top, where it needs no line end added to the person's last line.
  if (first < 0 || last < 0) lines.unshift(...block);
  else lines.splice(first, last - first + 1, ...block);
  if (lines.join('') !== old) writeWhole(excludeFile, Buffer.from(lines.join(''), 'latin1'));
}

/** The path that one of git's pointer files holds. */
function pathIn(file: string): string | undefined {
  const path = readTextIfPresent(file)
    ?.replace(/^gitdir:/, '')
    .trim();
  return path ? resolve(dirname(file), path) : undefined;
}
