import { existsSync, mkdirSync, readlinkSync, realpathSync, statSync, symlinkSync, unlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { groupBy, unique, uniqueBy } from '../common/collections.js';
import { messageOf } from '../common/errors.js';
import { isInside } from '../common/files.js';
import { findCheckout } from '../common/git.js';
import type { Context } from '../store/context.js';
import { getFact, setFact } from '../store/facts.js';
import { type FolderClues, folderClues } from '../store/folders.js';
import { withLock } from '../store/lock.js';
import { isLink, isTaken, removeEmptyFolders } from './disk.js';
import { entriesOf, type LibraryProblem } from './folder.js';
import { isPublished, type Library, type LibrarySkill } from './library.js';
import { linkTarget, syncViews } from './opencode.js';
import { type Repository, repositoryOf, setExcluded } from './repository.js';

export interface Link {
  skill: string;
  path: string;
  target: string;
  /** Empty for a link that lies in no repository. */
  excludeFile: string;
  /** The link's path as git sees it. */
  excluded: string;
}

/** Whose folder of skills a link lies in: Claude Code's, or the one that other agents share. */
export type Shelf = '.claude' | '.agents';

export interface LinkProblem extends LibraryProblem {
  skill: string;
  /** `no-folder`: the project is not on this machine, which is no fault. `missing`: the next run makes the link. */
  kind: 'no-folder' | 'blocked' | 'missing';
}

export interface LinkPlan {
  links: Link[];
  problems: LinkProblem[];
  /** Folders that could not be looked into. Their links are left as they are. */
  unchecked: string[];
}

/** Makes the links that are due, and takes the others away. It says once why a skill cannot be linked. */
export function syncLinks(context: Context, published: LibrarySkill[]): void {
  if (context.paths.isDefaultLibrary) syncViews(context, published, '.claude');
  const plan = projectLinks(context, published, '.claude');
  const messages = [...plan.problems, ...replaceLinks(context, plan, '.claude')].map(({ message }) => message);
  const factKey = `link problems ${context.paths.library}`;
  const said = getFact<string[]>(context.db, factKey) ?? [];
  for (const message of messages) if (!said.includes(message)) context.reporter.say(message);
  if (messages.length + said.length > 0) setFact(context.db, factKey, messages);
}

/** Changes nothing. Gives the links that are in order, and what is wrong with the rest. */
export function checkLinks(context: Context, { skills }: Library): Omit<LinkPlan, 'unchecked'> {
  const { links, problems } = projectLinks(context, skills.filter(isPublished), '.claude');
  const lost = links.filter((link) => targetOf(link.path) !== link.target || !existsSync(link.path));
  const missing = lost.map(
    ({ skill, path }): LinkProblem => ({ skill, path, kind: 'missing', message: `The link ${path} is missing.` }),
  );
  return { links: links.filter((link) => !lost.includes(link)), problems: [...problems, ...missing] };
}

/** For uninstalling: removes every link and exclude line, and gives the links' paths. */
export async function removeLinks(context: Context, shelves: Shelf[] = ['.claude', '.agents']): Promise<string[]> {
  const paths = shelves.flatMap((shelf) => knownLinks(context, shelf).map(({ path }) => path));
  const remove = (): unknown => shelves.map((shelf) => replaceLinks(context, { links: [], unchecked: [] }, shelf));
  if (!context.dryRun) await withLock(context.paths.stateDir, 'library', remove);
  return paths;
}

/** The links of each project's skills. A skill that cannot be linked loads nowhere. */
export function projectLinks(context: Context, published: LibrarySkill[], shelf: Shelf): LinkPlan {
  const plan: LinkPlan = { links: [], problems: [], unchecked: [] };
  const byProject = groupBy(
    published.filter(({ project }) => project !== null),
    ({ project }) => project,
  );
  if (byProject.size === 0 || !context.paths.isDefaultLibrary) return plan;
  const folders = folderClues(context.db);
  for (const [project, skills] of byProject) {
    const refuse = ({ name, path }: LibrarySkill, kind: LinkProblem['kind'], why: string): unknown =>
      plan.problems.push({ skill: name, path, kind, message: `${name} cannot be linked into ${project}: ${why}.` });
    const refusals: string[] = [];
    const places = folders
      .filter((folder) => folder.project === project && folder.path)
      .flatMap((folder) => {
        try {
          return placesToLink(context, folder, folders, shelf, refusals);
        } catch (error) {
          plan.unchecked.push(folder.path, folder.git?.main ?? folder.path);
          for (const skill of skills)
            refuse(skill, 'blocked', `${messageOf(error)}. Give skill-harvester access to ${folder.path}`);
          return [];
        }
      });
    for (const skill of skills) {
      for (const { root, excludeFile, inside } of uniqueBy(places, ({ root }) => root)) {
        const path = join(root, shelf, 'skills', skill.name);
        const link = {
          skill: skill.name,
          path,
          target: linkTarget(context, skill, shelf),
          excludeFile,
          excluded: join(inside, skill.name),
        };
        if (inside.startsWith('../'))
          refuse(skill, 'blocked', `${dirname(path)} leads out of the project. Make it a folder`);
        else if (!isFree(context, link)) refuse(skill, 'blocked', `${path} already exists. Rename or move it`);
        else plan.links.push(link);
      }
      if (places.length > 0 || plan.problems.some((problem) => problem.skill === skill.name)) continue;
      const absent = `no folder of it is known on this machine. After a conversation there, the next run links it; if the project has changed, correct metadata.project and metadata.remote in ${skill.path}`;
      refuse(skill, 'no-folder', refusals[0] ?? absent);
    }
  }
  return plan;
}

/** Where a link loads for this project alone. Throws when the folder cannot be looked into. */
function placesToLink(
  { paths: { home, claudeDir } }: Context,
  { path, project, git }: FolderClues,
  folders: FolderClues[],
  shelf: Shelf,
  refusals: string[],
): { root: string; excludeFile: string; inside: string }[] {
  if (!isTaken(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  const checkout = findCheckout(path, home);
  const repository = repositoryOf(path, home);
  const roots = repository ? checkoutsToLink(repository, shelf) : [path];
  // These throw where the search for a checkout has taken a shielded folder for one without git.
  for (const root of roots) isTaken(join(root, shelf, 'skills', '.git'));
  const known = folders.flatMap((folder) => (folder.project === project ? (folder.git?.remote ?? []) : []));
  // Agents also load the skills of the folders above, and without git nothing stops them.
  const holdsOthers = !repository && folders.some((other) => other.project !== project && isInside(other.path, path));
  const isEverywhere = roots.some((root) => isInside(home, root) || join(root, '.claude') === claudeDir);
  const isReplaced =
    (checkout?.remote && known.length > 0 && !known.includes(checkout.remote)) ||
    (git && checkout && !isInside(checkout.root, path));
  if (holdsOthers || isEverywhere) refusals.push(`a skill in ${path} would load in other projects too`);
  else if (isReplaced) refusals.push(`${path} now belongs to another repository`);
  if (holdsOthers || isEverywhere || isReplaced) return [];
  return roots.map((root) => ({
    root,
    excludeFile: repository?.excludeFile ?? '',
    inside: relative(realpathSync(root), realFolder(join(root, shelf, 'skills'))),
  }));
}

/** Nothing is in its place but, at most, a link of ours. */
export function isFree(context: Context, { path }: Link): boolean {
  return !isTaken(path) || isOurs(context, path);
}

/** In a worktree, Claude Code alone loads the main checkout's skills, unless there is a `.claude/skills` too. */
function checkoutsToLink({ main, worktrees }: Repository, shelf: Shelf): string[] {
  const needsOwn = (root: string): boolean => shelf !== '.claude' || existsSync(join(root, '.claude', 'skills'));
  return main ? [main, ...worktrees.filter(needsOwn)] : worktrees;
}

/** Gives what could not be done. */
export function replaceLinks(
  context: Context,
  { links: wanted, unchecked }: Omit<LinkPlan, 'problems'>,
  shelf: Shelf,
): LinkProblem[] {
  const owner = ownerOf(context, shelf);
  const undue = knownLinks(context, shelf).filter(({ path }) => !wanted.some((link) => link.path === path));
  // One in a folder that is shielded from us, or on a disk that is not there, is dealt with when it can be seen.
  const isUnseen = ({ path }: Link): boolean => {
    const root = join(path, '../../..');
    return unchecked.some((folder) => isInside(path, folder)) || !existsSync(root);
  };
  const kept = undue.filter(isUnseen);
  const surplus = undue.filter((link) => !kept.includes(link));
  if (wanted.length + surplus.length === 0) return [];
  // Noted before they are made, so that no crash leaves a link that we do not know of.
  setFact(context.db, `links ${owner}`, [...undue, ...wanted]);
  const problems: LinkProblem[] = [];
  const attempt = (link: Link, work: () => void): boolean => {
    try {
      work();
      return true;
    } catch (error) {
      const { skill, path } = link;
      const what = wanted.includes(link)
        ? `${skill} cannot be linked as ${path}`
        : `The link ${path} cannot be removed`;
      problems.push({ skill, path, kind: 'blocked', message: `${what}: ${messageOf(error)}.` });
      return false;
    }
  };
  const stuck = surplus.filter((link) => !attempt(link, () => unlink(context, link.path)));
  for (const [file, links] of groupBy([...wanted, ...surplus], ({ excludeFile }) => excludeFile)) {
    const hidden = [...wanted, ...kept, ...stuck].filter(({ excludeFile }) => excludeFile === file);
    const hide = (): void => setExcluded(file, owner, unique(hidden.map(({ excluded }) => excluded)));
    // A link that git would see is not made.
    if (file && links[0] && !attempt(links[0], hide)) continue;
    for (const link of links) if (wanted.includes(link)) attempt(link, () => makeLink(context, link));
  }
  // A database that was lost knew of links to skills that have left since.
  for (const folder of unique(wanted.map(({ path }) => dirname(path)))) {
    for (const path of entriesOf(folder).map((name) => join(folder, name)))
      if (!existsSync(path)) unlink(context, path);
  }
  setFact(context.db, `links ${owner}`, [...wanted, ...kept, ...stuck]);
  return problems;
}

function makeLink(context: Context, link: Link): void {
  if (targetOf(link.path) === link.target) return;
  unlink(context, link.path);
  mkdirSync(dirname(link.path), { recursive: true });
  symlinkSync(link.target, link.path);
}

function unlink(context: Context, path: string): void {
  if (!isOurs(context, path)) return;
  unlinkSync(path);
  removeEmptyFolders(dirname(path), 2);
}

/** It leads to a skill of its own name, in any category or view. */
function isOurs({ paths }: Context, path: string): boolean {
  const target = targetOf(path);
  return basename(target) === basename(path) && [paths.library, paths.views].some((folder) => isInside(target, folder));
}

/** Empty for what is no link. */
function targetOf(path: string): string {
  return isTaken(path) && isLink(path) ? readlinkSync(path) : '';
}

/** `.claude` or `.claude/skills` may itself be a link, and git sees only where it leads. */
function realFolder(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realFolder(dirname(path)), basename(path));
}

function knownLinks(context: Context, shelf: Shelf): Link[] {
  return getFact<Link[]>(context.db, `links ${ownerOf(context, shelf)}`) ?? [];
}

/** Names a set of links, in the database and in exclude files. */
function ownerOf({ paths }: Context, shelf: Shelf): string {
  return shelf === '.claude' ? paths.library : `${paths.library} for other agents`;
}
