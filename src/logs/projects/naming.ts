/** Where worktree managers put a repository's working trees. The capture is the repository's name. */
const WORKTREE_LAYOUTS = [
  /\/\.codex\/worktrees\/[^/]+\/([^/]+)/,
  /\/(?:conductor\/workspaces|\.cursor\/worktrees|\.claude-worktrees)\/([^/]+)\/[^/]+/,
  /\/([^/]+)\/(?:\.claude\/worktrees|\.conductor)\/[^/]+/,
  /^~\/\.?worktrees\/([^/]+)\/[^/]+/,
  /\/([^/]+)[-._/]\.?worktrees\/[^/]+/,
];

/** Names that say nothing of which project a folder is. */
const COMMON_NAME =
  /^(?:apps?|api|web|www|site|website|server|client|backend|frontend|src|code|repo|projects?|workspaces?|main|docs|test|tmp|demo|service|infra|mobile|ui|cli|lib|core|dashboard|admin|platform|~|)$/i;

/** With forward slashes and `~` for its home, so that one path on two machines is equal. */
export function portablePath(folder: string): string {
  return folder.replaceAll('\\', '/').replace(/^(?:[A-Za-z]:)?\/(?:Users|home)\/[^/]+|^\/root(?=\/|$)/, '~');
}

/** The name of the repository that a path suggests. */
export function nameFromPath(folder: string): string {
  const path = portablePath(folder);
  for (const layout of WORKTREE_LAYOUTS) {
    const name = layout.exec(path)?.[1];
    if (name) return name;
  }
  return (
    path
      .split('/')
      .findLast(Boolean)
      ?.replace(/\.git$/, '') ?? ''
  );
}

export function isTellingName(name: string): boolean {
  return !COMMON_NAME.test(name);
}
