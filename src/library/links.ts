import { existsSync, mkdirSync, readlinkSync, realpathSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { unique, uniqueBy } from '../collections.js';
import type { Context } from '../context.js';
import { messageOf } from '../errors.js';
import { listProjects } from '../store/conversations.js';
import { getFact, setFact } from '../store/facts.js';
import { withLock } from '../store/lock.js';
import { isLink, isTaken, removeEmptyFolders } from './disk.js';
import type { LibrarySkill } from './library.js';
import { type Repository, repositoryOf, setExcluded } from './repository.js';

interface Link {
  skill: string;
  path: string;
  target: string;
  excludeFile: string;
  /** The link's path as git sees it. */
  excluded: string;
}

/** Links each project's skills into its checkouts, takes away links that are no longer due, and names those linked. */
export function syncLinks(context: Context, published: LibrarySkill[]): Set<string> {
  const wanted = context.paths.isDefaultLibrary ? wantedLinks(context, published) : [];
  const failed = new Set(replaceLinks(context, wanted).map(({ skill }) => skill));
  // A skill that is listed after all must not show twice.
  const kept = wanted.filter(({ skill }) => !failed.has(skill));
  if (failed.size > 0) replaceLinks(context, kept);
  return new Set(kept.map(({ skill }) => skill));
}

/** Skills that load in their own project only. */
export function linkedNames(context: Context): Set<string> {
  return new Set(knownLinks(context).map(({ skill }) => skill));
}

/** For uninstalling: removes every link and exclude line, and gives the links' paths. */
export async function removeLinks(context: Context): Promise<string[]> {
  const paths = knownLinks(context).map(({ path }) => path);
  if (!context.dryRun) await withLock(context.paths.stateDir, 'library', () => replaceLinks(context, []));
  return paths;
}

function wantedLinks(context: Context, published: LibrarySkill[]): Link[] {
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
      checkoutsToLink(repository).map((root) => ({ root, excludeFile: repository.excludeFile })),
    );
    return skills.flatMap(({ name: skill, folder: target }) => {
      const links = checkouts.map(({ root, excludeFile }) => {
        const path = join(root, '.claude', 'skills', skill);
        return { skill, path, target, excludeFile, excluded: relative(realpathSync(root), realParent(path)) };
      });
      return links.every(isPossible) ? links : [];
    });
  });
}

/** Its name is free, and it lies inside the checkout, where it loads for this project alone. */
function isPossible(link: Link): boolean {
  const isFree = !existsSync(link.path) || isOurs(link);
  return isFree && !link.excluded.startsWith('../');
}

/** A worktree loads the main checkout's skills, unless it has a `.claude/skills` of its own. */
function checkoutsToLink({ main, worktrees }: Repository): string[] {
  return main ? [main, ...worktrees.filter((root) => existsSync(join(root, '.claude', 'skills')))] : worktrees;
}

/** Gives the links that could not be made. */
function replaceLinks(context: Context, wanted: Link[]): Link[] {
  const { db, paths, reporter } = context;
  const known = knownLinks(context);
  const due = new Set(wanted.map(({ path }) => path));
  const all = [...known.filter(({ path }) => !due.has(path)), ...wanted];
  if (all.length === 0) return [];
  // Noted before they are made, so that no crash leaves a link that we do not know of.
  setFact(db, factKey(context), all);
  const failed: Link[] = [];
  const stuck: Link[] = [];
  const attempt = (link: Link, work: () => void): void => {
    try {
      work();
    } catch (error) {
      const isDue = due.has(link.path);
      (isDue ? failed : stuck).push(link);
      const consequence = isDue ? `${link.skill} is listed for every project instead.` : 'Remove it by hand.';
      reporter.say(`Cannot ${isDue ? 'make' : 'remove'} the link ${link.path}: ${messageOf(error)}. ${consequence}`);
    }
  };
  for (const link of all) if (!due.has(link.path)) attempt(link, () => unlink(link));
  for (const link of uniqueBy(all.toReversed(), ({ excludeFile }) => excludeFile)) {
    const hidden = wanted.filter(({ excludeFile }) => excludeFile === link.excludeFile);
    attempt(link, () => setExcluded(link.excludeFile, paths.library, unique(hidden.map(({ excluded }) => excluded))));
  }
  const exposed = new Set(failed.map(({ excludeFile }) => excludeFile));
  for (const link of wanted) {
    if (exposed.has(link.excludeFile)) failed.push(link);
    else attempt(link, () => makeLink(link));
  }
  setFact(db, factKey(context), [...wanted, ...stuck]);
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

function knownLinks(context: Context): Link[] {
  return getFact<Link[]>(context.db, factKey(context)) ?? [];
}

function factKey({ paths }: Context): string {
  return `links ${paths.library}`;
}
