import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { packageFile, readIfPresent, readTextIfPresent, writeWhole } from '../common/files.js';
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

/** Makes `owner`'s block in an exclude file hide exactly these paths. */
export function setExcluded(excludeFile: string, owner: string, paths: string[]): void {
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
  setBlock(excludeFile, `links into ${owner}`, patterns);
}

/**
 * Where two machines have each added a lesson, git would stop with a conflict. This has it merge them, in this clone
 * alone. Where that program fails or is gone, git merges as it always does.
 */
export function setMergeDriver(library: string, isOn: boolean): void {
  const repository = existsSync(library) ? repositoryOf(realpathSync(library), '') : undefined;
  if (!repository?.main) return;
  const quoted = (path: string): string => `'${path.replaceAll("'", "'\\''").replaceAll('%', '%%')}'`;
  const driver = `${quoted(process.execPath)} ${quoted(packageFile('dist/library/merge-driver.js'))} %O %A %B`;
  const usual = 'git merge-file -L ours -L base -L theirs';
  const command = `if ${usual} -p %A %O %B >/dev/null || ! ${driver}; then ${usual} %A %O %B; fi`;
  const pattern = join('/', relative(repository.main, realpathSync(library)), '**', 'SKILL*.md');
  const [info, title] = [dirname(repository.excludeFile), `merges of lessons in ${library}`];
  setBlock(
    join(info, '../config'),
    title,
    isOn ? ['[merge "skill-harvester"]', `\tdriver = ${JSON.stringify(command)}`] : [],
  );
  // Proposals are one machine's own, and two libraries that were begun apart would both bring the file.
  setBlock(repository.excludeFile, title, isOn ? ['.curator-proposals*.md'] : []);
  setBlock(join(info, 'attributes'), title, isOn ? [`${JSON.stringify(pattern)} merge=skill-harvester`] : []);
}

/** Keeps our lines in a file of git's between two comments. With no lines, the file is as it was before. */
function setBlock(file: string, title: string, wanted: string[]): void {
  // Latin-1 carries any bytes through unchanged.
  const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');
  const opening = bytesOf(`# skill-harvester: ${title}`);
  const closing = '# skill-harvester: end';
  const old = readIfPresent(file)?.toString('latin1') ?? '';
  const lines = old.split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.trimEnd() === opening);
  const last = lines.findIndex((line, index) => index > first && line.trimEnd() === closing);
  const block = wanted.length > 0 ? [opening, ...wanted.map(bytesOf), closing].map((line) => `${line}\n`) : [];
  // On top, where it needs no line end added to the person's last line.
  if (first < 0 || last < 0) lines.unshift(...block);
  else lines.splice(first, last - first + 1, ...block);
  if (lines.join('') !== old) writeWhole(file, Buffer.from(lines.join(''), 'latin1'));
}

/** The path that one of git's pointer files holds. */
function pathIn(file: string): string | undefined {
  const path = readTextIfPresent(file)
    ?.replace(/^gitdir:/, '')
    .trim();
  return path ? resolve(dirname(file), path) : undefined;
}
