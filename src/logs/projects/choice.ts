import { type Checkout, findCheckout } from '../../common/git.js';
import type { Context } from '../../store/context.js';
import { projectOfFolders } from '../../store/folders.js';
import { nameFromPath } from './naming.js';
import { namesFolder } from './patterns.js';

export interface Placed {
  /** The top of the folder's working tree, or the folder itself. */
  root: string;
  checkout?: Checkout;
  /** Why nothing of it may be stored. */
  refusal?: 'excluded' | 'waiting';
}

/** Applies `projects.include`, `exclude` and `new` to folders, remembering each answer. */
export function folderPlacer(context: Context): (folder: string) => Placed {
  const { include, exclude, new: others = include.length > 0 ? 'ask' : 'include' } = context.settings.projects;
  const { home } = context.paths;
  const known = include.length + exclude.length > 0 ? projectOfFolders(context.db) : new Map<string, string>();
  const placed = new Map<string, Placed>();

  const place = (folder: string): Placed => {
    const checkout = findCheckout(folder, home);
    const root = checkout?.root ?? folder;
    const paths = [folder, checkout?.main ?? root];
    const names = [...paths.map(nameFromPath), known.get(root) ?? ''];
    const includes = (pattern: string): boolean => namesFolder(pattern, paths, names, home);
    // Leaving out too much is the safe mistake, so a bare name excludes every folder below one of that name.
    const excludes = (pattern: string): boolean => namesFolder(pattern, paths, [...names, ...folder.split('/')], home);
    if (exclude.some(excludes)) return { root, checkout, refusal: 'excluded' };
    return { root, checkout, refusal: others === 'ask' && !include.some(includes) ? 'waiting' : undefined };
  };

  return (folder: string): Placed => {
    const result = placed.get(folder) ?? place(folder);
    placed.set(folder, result);
    return result;
  };
}
