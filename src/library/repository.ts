import { existsSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { unique } from '../collections.js';
import { readIfPresent, readTextIfPresent, writeWhole } from '../files.js';
import { entriesOf } from './folder.js';

export interface Repository {
  /** The main checkout. A bare repository and a submodule have none that git's own folder leads to. */
  main: string | undefined;
  worktrees: string[];
  excludeFile: string;
}

/** The git repository that holds a folder. Read from git's files, as a service may have no git on its PATH. */
export function repositoryOf(folder: string): Repository | undefined {
  if (!isAbsolute(folder) || !existsSync(folder)) return undefined;
  let root = folder;
  while (!existsSync(join(root, '.git'))) {
    if (root === dirname(root)) return undefined;
    root = dirname(root);
  }
  const dotGit = join(root, '.git');
  const gitDir = statSync(dotGit).isDirectory() ? dotGit : pathIn(dotGit);
  if (!gitDir || !existsSync(gitDir)) return undefined;
  const common = pathIn(join(gitDir, 'commondir')) ?? gitDir;
  const main = basename(common) === '.git' ? dirname(common) : undefined;
  const registered = entriesOf(join(common, 'worktrees'))
    .flatMap((name) => pathIn(join(common, 'worktrees', name, 'gitdir')) ?? [])
    .map((path) => dirname(path));
  const worktrees = unique([root, ...registered]).filter((path) => path !== main && existsSync(path));
  return { main, worktrees, excludeFile: join(common, 'info', 'exclude') };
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
