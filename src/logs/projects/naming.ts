import { posix } from 'node:path';

/** Layouts that keep a repository's working trees in it or beside it. The capture is its main folder. */
const BESIDE_MAIN = [
  /^(.+?)\/(?:\.claude\/worktrees|\.conductor|\.worktrees)\/[^/]+/,
  /^(.+?[^/])[-._]worktrees\/[^/]+/,
];
/** Layouts of worktree managers, which give only the repository's name. The captures are its folder and that name. */
const MANAGED = [
  /^(.*\/\.codex\/worktrees\/[^/]+\/([^/]+))/,
  /^(.*\/(?:conductor\/workspaces|\.claude-worktrees)\/([^/]+))\/[^/]+/,
  /^(~\/\.worktrees\/([^/]+))\/[^/]+/,
  /^((?!.*\/\.claude\/worktrees\/).*\/worktrees\/([^/]+))\/[^/]+/,
];

const HOME = /^(?:[A-Za-z]:)?\/(?:[Uu]sers|home)\/[^/]+|^\/root(?=\/|$)/;
/** ASCII with no backslash, and no slash at the end. */
const PLAIN = /^[ -[\]-~]*(?<!\/)$/;

/** Names that say nothing of which project a folder is. */
const COMMON_NAME =
  /^(?:apps?|api|web|www|site|website|server|client|backend|frontend|src|code|repo|projects?|workspaces?|main|docs|test|tmp|demo|service|infra|mobile|ui|cli|lib|core|dashboard|admin|platform|~|)$/i;

/** What a path alone says of the repository that it is in. */
export interface RepositoryGuess {
  /** Its main folder, or the one in which a manager keeps its working trees. */
  folder: string;
  name: string;
  isManaged: boolean;
}

export function guessRepository(path: string): RepositoryGuess {
  const portable = portablePath(plainPath(path));
  const expand = (folder: string): string => folder.replace(/^~/, () => homeOf(path) ?? '~');
  const [, managed, name] = MANAGED.map((layout) => layout.exec(portable)).find(Boolean) ?? [];
  if (managed && name) return { folder: expand(managed), name, isManaged: true };
  const main = BESIDE_MAIN.map((layout) => layout.exec(portable)?.[1]).find((one) => one && one !== '~') ?? portable;
  return { folder: expand(main), name: posix.basename(main).replace(/\.git$/, ''), isManaged: false };
}

export function nameFromPath(folder: string): string {
  return guessRepository(folder).name;
}

export function isTellingName(name: string): boolean {
  return !COMMON_NAME.test(name);
}

/** With forward slashes and `~` for its home, so that one path on two machines is equal. */
export function portablePath(folder: string): string {
  return folder.replaceAll('\\', '/').replace(HOME, '~');
}

/** The home folder that a path is in, on whichever machine. */
export function homeOf(path: string): string | undefined {
  return HOME.exec(plainPath(path))?.[0];
}

/** With composed letters, forward slashes and none at the end. */
export function plainPath(path: string): string {
  if (PLAIN.test(path)) return path;
  return path
    .normalize()
    .replace(/^\\\\\?\\/, '')
    .replaceAll('\\', '/')
    .replace(/(?<=[^/])\/+$/, '');
}

/** Equal for every way of writing one path, those of Git Bash and WSL for a Windows drive too. */
export function comparablePath(path: string): string {
  return plainPath(path)
    .toLowerCase()
    .replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])(?=\/|$)/, '$1:');
}

/** As `isInside`, on any system's paths. */
export function isWithin(path: string, folder: string): boolean {
  return `${comparablePath(path)}/`.startsWith(comparablePath(folder).replace(/\/?$/, '/'));
}

/** The absolute path that a shell in `folder` means by a word, on any system. */
export function pathFrom(folder: string, word: string, home: string): string {
  const path = plainPath(word).replace(/^(?:~|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE)(?=\/|$)/i, () => home);
  return plainPath(posix.normalize(/^(?:[a-z]:)?\//i.test(path) ? path : `${plainPath(folder)}/${path}`));
}
