import { existsSync, realpathSync } from 'node:fs';
import { UsageError } from '../../common/errors.js';
import type { Project } from '../../common/events.js';
import { isInside } from '../../common/files.js';
import { findCheckout } from '../../common/git.js';
import { resolvePath } from '../../common/paths.js';
import type { Context } from '../../store/context.js';
import { listProjects } from '../../store/conversations.js';
import { type FolderClues, folderClues, noteFolder, storedFolders } from '../../store/folders.js';
import { projectsOf, reviseProjects } from './revise.js';

/** The project of any folder, whether or not a conversation was held there. Stores nothing. */
export function projectOf(context: Context, folder: string): Project {
  const { path, git } = placeOf(context, folder);
  const stored = folderClues(context.db);
  const isNew = !stored.some((each) => each.path === path);
  const blank = { project: '', conversations: 0, firstSeen: context.now(), remotes: [], files: [], usesGit: false };
  const names = projectsOf(context, isNew ? [...stored, { path, git, ...blank }] : stored);
  const known = listProjects(context.db).find(({ folders }) =>
    folders.some((one) => names.get(one) === names.get(path)),
  );
  return known ?? { name: names.get(path) ?? '', folders: [path], remote: git?.remote };
}

/** The same, and from now on the folder is known as the project's. Call it before filing anything under the name. */
export function keepProjectOf(context: Context, folder: string): Project {
  const { path, git } = placeOf(context, folder);
  context.db.transaction(() => {
    noteFolder(context.db, path, git, true);
    reviseProjects(context);
  });
  return projectOf(context, folder);
}

/** For `--project NAME|FOLDER`. With `keep`, a folder becomes known as by `keepProjectOf`. */
export function findProject(context: Context, typed: string, { keep = false }: { keep?: boolean } = {}): Project {
  const projects = listProjects(context.db);
  const fold = (name: string): string => name.normalize().toLowerCase();
  const path = resolvePath(typed, context.paths.home);
  const known =
    projects.find(({ name }) => name === typed) ??
    projects.find(({ name, remote }) => [fold(name), remote].includes(fold(typed))) ??
    projects.find(({ folders }) => folders.includes(typed) || folders.includes(path));
  if (known) return known;
  // A mistyped name that happens to be a subfolder here must not stand for the whole repository.
  const isFolder = existsSync(path) && (/^[.~]|\//.test(typed) || placeOf(context, path).path === realpathSync(path));
  if (isFolder) return (keep ? keepProjectOf : projectOf)(context, path);
  const names = projects.length > 0 ? `, or one of: ${projects.map(({ name }) => name).join(', ')}` : '';
  throw new UsageError(`There is no project or folder "${typed}". Give a project's folder${names}.`);
}

/** The top of its working tree; without git, the nearest folder at or above it that is already a project's. */
function placeOf({ db, paths: { home } }: Context, folder: string): Pick<FolderClues, 'path' | 'git'> {
  const typed = resolvePath(folder, home);
  const path = existsSync(typed) ? realpathSync(typed) : typed;
  const git = findCheckout(path, home);
  if (git) return { path: git.root, git };
  const stored = storedFolders(db).map(({ path, project }) => [path, project] as const);
  const above = stored.filter(([each]) => isInside(path, each) && !isInside(home, each));
  const [nearest = path, project] = above.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  // A folder such as ~/code, which holds other projects, claims none of what is below it.
  return { path: stored.some(([each, other]) => other !== project && isInside(each, nearest)) ? path : nearest };
}
