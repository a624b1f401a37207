import { compareText, groupBy, unique } from '../../common/collections.js';
import { readTextIfPresent, writePrivate } from '../../common/files.js';
import { findCheckout } from '../../common/git.js';
import { digest } from '../../common/text/hash.js';
import type { Context } from '../../store/context.js';
import {
  type FolderClues,
  folderClues,
  gatherClues,
  noteFolder,
  setProjects,
  storedFolders,
} from '../../store/folders.js';
import { renameProjects } from '../../store/renaming.js';
import { groupFolders, identitiesOf } from './grouping.js';
import { nameFromPath } from './naming.js';
import { folderPattern, spellingsOf } from './patterns.js';

/** Works the folder → project map out again, and moves what is filed under a name that has changed. */
export function reviseProjects(context: Context): void {
  const { db, paths, dryRun } = context;
  for (const { path } of storedFolders(db)) noteFolder(db, path, findCheckout(path, paths.home));
  gatherClues(db);
  const folders = withRememberedNames(context, folderClues(db));
  const projects = projectsOf(context, folders);
  setProjects(db, projects);

  const renamed = [...groupBy(folders, ({ project }) => project)].flatMap(([old, own]) => {
    const names = own
      .toSorted((a, b) => b.conversations - a.conversations)
      .map(({ path }) => projects.get(path) ?? old);
    return old && !names.includes(old) ? [[old, names[0] ?? old] as const] : [];
  });
  const moves = new Map(renamed);
  renameProjects(db, moves);

  const names = new Map([...rememberedNames(context)].map(([mark, name]) => [mark, moves.get(name) ?? name]));
  for (const folder of folders) for (const mark of marksOf(folder)) names.set(mark, projects.get(folder.path) ?? '');
  const text = [...names]
    .map(([mark, name]) => `${mark} ${name}\n`)
    .sort(compareText)
    .join('');
  if (!dryRun && text !== (readTextIfPresent(paths.projectNames) ?? '')) writePrivate(paths.projectNames, text);
}

export function projectsOf(context: Context, given: FolderClues[]): Map<string, string> {
  const { settings, paths } = context;
  const aliases = Object.entries(settings.projects.aliases).map(([text, name]) => ({
    ...folderPattern(text, paths.home),
    name,
  }));
  const aliasOf = ({ path, git }: FolderClues): string | undefined =>
    aliases.find(({ matches }) => matches([path, git?.main ?? ''].flatMap(spellingsOf), [nameFromPath(path)]))?.name;
  const folders = withRememberedNames(context, given);
  const held = new Set(folders.map(({ project }) => project));
  const reserved = unique(rememberedNames(context).values()).filter((name) => !held.has(name));
  return groupFolders(folders, aliasOf, { home: paths.home, reserved });
}

function withRememberedNames(context: Context, folders: FolderClues[]): FolderClues[] {
  const names = rememberedNames(context);
  const nameOf = (folder: FolderClues): string =>
    marksOf(folder)
      .map((mark) => names.get(mark))
      .find(Boolean) ?? '';
  return folders.map((folder) => (folder.project ? folder : { ...folder, project: nameOf(folder) }));
}

/** Kept outside the database, since losing that must not give one client's `api` the name and skills of another's. */
function rememberedNames({ paths }: Context): Map<string, string> {
  const lines = (readTextIfPresent(paths.projectNames) ?? '').matchAll(/^(\w+) (.+)$/gm);
  return new Map([...lines].map(([, mark = '', name = '']) => [mark, name]));
}

function marksOf(folder: FolderClues): string[] {
  return identitiesOf(folder).map((identity) => digest(identity));
}
