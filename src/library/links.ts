import { existsSync, mkdirSync, readlinkSync, realpathSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { unique, uniqueBy } from '../common/collections.js';
import { messageOf } from '../common/errors.js';
import type { Context } from '../store/context.js';
import { listProjects } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import { withLock } from '../store/lock.js';
import { isLink, isTaken, removeEmptyFolders } from './disk.js';
import type { LibrarySkill } from './library.js';
import { type Repository, repositoryOf, setExcluded } from './repository.js';

export interface Link {
  skill: string;
  path: string;
  target: string;
  /** Empty for a link that lies in no project. */
  excludeFile: string;
  /** The link's path as git sees it. */
  excluded: string;
}

/** Whose folder of skills a link lies in: Claude Code's, or the one that other agents share. */
export type Shelf = '.claude' | '.agents';

/** Links each project's skills into its checkouts, takes away links that are no longer due, and names those linked. */
export function syncLinks(context: Context, published: LibrarySkill[]): Set<string> {
  const wanted = context.paths.isDefaultLibrary ? projectLinks(context, published, '.claude') : [];
  const failed = new Set(replaceLinks(context, wanted, '.claude').map(({ skill }) => skill));
  // A skill that is listed after all must not show twice.
  const kept = wanted.filter(({ skill }) => !failed.has(skill));
  if (failed.size > 0) replaceLinks(context, kept, '.claude');
  return new Set(kept.map(({ skill }) => skill));
}

/** Skills that load in their own project only. */
export function linkedNames(context: Context): Set<string> {
  return new Set(knownLinks(context, '.claude').map(({ skill }) => skill));
}

/** For uninstalling: removes every link and exclude line, and gives the links' paths. */
export async function removeLinks(context: Context, shelves: Shelf[] = ['.claude', '.agents']): Promise<string[]> {
  const paths = shelves.flatMap((shelf) => knownLinks(context, shelf).map(({ path }) => path));
  const remove = (): unknown => shelves.map((shelf) => replaceLinks(context, [], shelf));
  if (!context.dryRun) await withLock(context.paths.stateDir, 'library', remove);
  return paths;
}

/** The links of each project's skills. A skill gets all of its links or none. */
export function projectLinks(context: Context, published: LibrarySkill[], shelf: Shelf): Link[] {
  const { home, claudeDir } = context.paths;
  return listProjects(context.db).flatMap(({ name, folders }) => {
    const skills = published.filter(({ project }) => project === name);
    if (skills.length === 0) return [];
    const found = folders.flatMap((folder) => repositoryOf(folder, home) ?? []);
    // In a repository of dotfiles, `.claude/skills` is the folder that every project loads.
    const repositories = uniqueBy(found, ({ excludeFile }) => excludeFile).filter(
      ({ main }) => !main || join(main, '.claude') !== claudeDir,
    );
    const checkouts = repositories.flatMap((repository) =>
      checkoutsToLink(repository, shelf).map((root) => ({ root, excludeFile: repository.excludeFile })),
    );
    return skills.flatMap(({ name: skill, folder: target }) => {
      const links = checkouts.map(({ root, excludeFile }) => {
        const path = join(root, shelf, 'skills', skill);
        return { skill, path, target, excludeFile, excluded: relative(realpathSync(root), realParent(path)) };
      });
      return links.every(isPossible) ? links : [];
    });
  });
}

/** Its name is free, and it lies inside the checkout, where it loads for this project alone. */
export function isPossible(link: Link): boolean {
  const isFree = !existsSync(link.path) || isOurs(link);
  return isFree && !link.excluded.startsWith('../');
}

/** In a worktree, Claude Code alone loads the main checkout's skills, unless there is a `.claude/skills` too. */
function checkoutsToLink({ main, worktrees }: Repository, shelf: Shelf): string[] {
  const needsOwn = (root: string): boolean => shelf !== '.claude' || existsSync(join(root, '.claude', 'skills'));
  return main ? [main, ...worktrees.filter(needsOwn)] : worktrees;
}

/** Gives the links that could not be made. */
export function replaceLinks(context: Context, wanted: Link[], shelf: Shelf): Link[] {
  const { db, reporter } = context;
  const owner = ownerOf(context, shelf);
  const known = knownLinks(context, shelf);
  const due = new Set(wanted.map(({ path }) => path));
  const all = [...known.filter(({ path }) => !due.has(path)), ...wanted];
  if (all.length === 0) return [];
  // Noted before they are made, so that no crash leaves a link that we do not know of.
  setFact(db, `links ${owner}`, all);
  const failed: Link[] = [];
  const stuck: Link[] = [];
  const attempt = (link: Link, work: () => void): void => {
    try {
      work();
    } catch (error) {
      const isDue = due.has(link.path);
      (isDue ? failed : stuck).push(link);
      const instead = shelf === '.claude' ? 'is listed for every project instead' : 'is not there for other agents';
      const consequence = isDue ? `${link.skill} ${instead}.` : 'Remove it by hand.';
      reporter.say(`Cannot ${isDue ? 'make' : 'remove'} the link ${link.path}: ${messageOf(error)}. ${consequence}`);
    }
  };
  for (const link of all) if (!due.has(link.path)) attempt(link, () => unlink(link));
  for (const link of uniqueBy(all.toReversed(), ({ excludeFile }) => excludeFile)) {
    if (!link.excludeFile) continue;
    const hidden = wanted.filter(({ excludeFile }) => excludeFile === link.excludeFile);
    attempt(link, () => setExcluded(link.excludeFile, owner, unique(hidden.map(({ excluded }) => excluded))));
  }
  const exposed = new Set(failed.map(({ excludeFile }) => excludeFile));
  for (const link of wanted) {
    if (exposed.has(link.excludeFile)) failed.push(link);
    else attempt(link, () => makeLink(link));
  }
  setFact(db, `links ${owner}`, [...wanted, ...stuck]);
  return failed;
}

function makeLink(link: Link): void {
  if (isOurs(link)) return;
  mkdirSync(dirname(link.path), { recursive: true });
  symlinkSync(link.target, link.path);
}

function unlink(link: Link): void {
  if (!isOurs(link)) return;
  unlinkSync(link.path);
  removeEmptyFolders(dirname(link.path), 2);
}

function isOurs({ path, target }: Link): boolean {
  return isTaken(path) && isLink(path) && readlinkSync(path) === target;
}

/** `.claude` or `.claude/skills` may itself be a link, and git sees only where it leads. */
function realParent(path: string): string {
  const parent = dirname(path);
  return join(existsSync(parent) ? realpathSync(parent) : realParent(parent), basename(path));
}

export function knownLinks(context: Context, shelf: Shelf): Link[] {
  return getFact<Link[]>(context.db, `links ${ownerOf(context, shelf)}`) ?? [];
}

/** Names a set of links, in the database and in exclude files. */
function ownerOf({ paths }: Context, shelf: Shelf): string {
  return shelf === '.claude' ? paths.library : `${paths.library} for other agents`;
}
