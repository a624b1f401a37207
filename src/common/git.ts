import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { readTextIfPresent } from './files.js';
import { digest } from './text/hash.js';

export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** The top of the main working tree, which all of a repository's worktrees share. */
  main: string;
  /** `origin`, as `host/owner/name`. */
  remote?: string;
  /** The git folder's number on its disk and its time of birth, which a move keeps and a copy does not. */
  id?: string;
  /** A digest of the first entry in its reflog, which a copy keeps too. */
  origin?: string;
}

/** The git checkout that holds a folder, read from its files: a scan meets hundreds of folders and runs no program. */
export function findCheckout(folder: string, home: string): Checkout | undefined {
  try {
    if (!isAbsolute(folder) || !statSync(folder, { throwIfNoEntry: false })) return undefined;
    // A home folder kept in git does not make one project of everything in it.
    for (let root = folder; root !== home && root !== dirname(root); root = dirname(root)) {
      const dotGit = statSync(join(root, '.git'), { throwIfNoEntry: false });
      if (dotGit) return describe(root, dotGit.isDirectory());
    }
  } catch {
    // A folder that is shielded from us is placed by its logs, like one that is gone.
  }
  return undefined;
}

/** The repository that a command's output shows the current folder to belong to. */
export function remoteIn(command: string, output: string): string | undefined {
  if (!/\b(?:git (?:-C \. )?(?:push|remote)|gh pr create)\b/.test(command) || /\bcd (?!\.\s)/.test(command)) {
    return undefined;
  }
  const url = /^(?:To |origin\t)(\S+)|^(https:\/\/\S+)\/pull\/\d+/m.exec(output.slice(-4000));
  return url ? normaliseRemote(url[1] ?? url[2] ?? '') : undefined;
}

function describe(root: string, isMain: boolean): Checkout {
  const pointer = isMain ? undefined : readTextIfPresent(join(root, '.git'))?.replace('gitdir:', '').trim();
  const gitDir = resolve(root, pointer ?? '.git');
  const commonDir = resolve(gitDir, readTextIfPresent(join(gitDir, 'commondir'))?.trim() ?? '.');
  const url = /\[remote "origin"\][^[]*?\burl\s*=\s*(\S+)/.exec(
    readTextIfPresent(join(commonDir, 'config')) ?? '',
  )?.[1];
  // A bare repository is often hidden in the folder that holds its worktrees, as `shop/.bare`.
  const main = commonDir === gitDir ? root : basename(commonDir).startsWith('.') ? dirname(commonDir) : commonDir;
  const stats = statSync(commonDir, { throwIfNoEntry: false, bigint: true });
  const id = stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : undefined;
  const [first] = readTextIfPresent(join(commonDir, 'logs', 'HEAD'))?.split('\n', 1) ?? [];
  return { root, main, remote: url && normaliseRemote(url), id, origin: first ? digest(first) : undefined };
}

export function normaliseRemote(url: string): string | undefined {
  const [, host, path] = /^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/.exec(url) ?? [];
  return host && path?.includes('/') ? `${host}/${path}`.toLowerCase() : undefined;
}
