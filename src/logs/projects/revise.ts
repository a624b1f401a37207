import type { Context } from '../../store/context.js';
import { type FolderClues, folderClues, gatherClues, setProjects } from '../../store/folders.js';
import { groupFolders } from './grouping.js';
import { nameFromPath } from './naming.js';
import { namesFolder } from './patterns.js';

/** Works the folder → project map out again from all that is stored. */
export function reviseProjects(context: Context): void {
  gatherClues(context.db);
  setProjects(context.db, projectsOf(context, folderClues(context.db)));
}

export function projectsOf({ settings, paths }: Context, folders: FolderClues[]): Map<string, string> {
  const aliases = Object.entries(settings.projects.aliases);
  const aliasOf = ({ path, git }: FolderClues): string | undefined =>
    aliases.find(([pattern]) => namesFolder(pattern, [path, git?.main ?? path], [nameFromPath(path)], paths.home))?.[1];
  return groupFolders(folders, aliasOf);
}
