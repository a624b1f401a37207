import { existsSync } from 'node:fs';
import { memoised, unique } from '../../common/collections.js';
import { type Checkout, findCheckout } from '../../common/git.js';
import type { Context } from '../../store/context.js';
import { storedFolders } from '../../store/folders.js';
import { guessRepository, nameFromPath } from './naming.js';
import { folderPattern, spellingsOf } from './patterns.js';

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
  const includes = include.map((text) => folderPattern(text, home));
  const excludes = exclude.map((text) => folderPattern(text, home, { widely: true }));
  const knownAs = include.length + exclude.length > 0 ? folderNamer(context) : undefined;
  return memoised((folder: string): Placed => {
    const checkout = findCheckout(folder, home);
    const root = checkout?.root ?? folder;
    const [paths, names] = knownAs?.(folder, checkout) ?? [[], []];
    if (excludes.some(({ matches }) => matches(paths, names))) return { root, checkout, refusal: 'excluded' };
    const waits = others === 'ask' && !includes.some(({ matches }) => matches(paths, names));
    return { root, checkout, refusal: waits ? 'waiting' : undefined };
  });
}

/** The stored projects of which every folder is left out. Nothing made from them may go to the model. */
export function refusedProjects(context: Context): Set<string> {
  const [place, folders] = [folderPlacer(context), storedFolders(context.db)];
  const allowed = new Set(folders.flatMap(({ path, project }) => (place(path).refusal ? [] : project)));
  return new Set(folders.flatMap(({ project }) => (allowed.has(project) ? [] : project)));
}

/** A message for each pattern that names no stored folder, none of those `skipped`, and none on this machine. */
export function unmatchedPatterns(context: Context, skipped: string[]): string[] {
  const { settings, paths, db } = context;
  const { include, exclude } = settings.projects;
  if (include.length + exclude.length === 0) return [];
  const knownAs = folderNamer(context);
  const folders = unique([...storedFolders(db).map(({ path }) => path), ...skipped]);
  const known = folders.map((folder) => knownAs(folder, findCheckout(folder, paths.home)));
  return Object.entries({ exclude, include }).flatMap(([key, texts]) =>
    texts.flatMap((text) => {
      const { base, matches } = folderPattern(text, paths.home, { widely: key === 'exclude' });
      const isThere = base !== undefined && existsSync(base) && matches(spellingsOf(base), []);
      if (isThere || known.some((each) => matches(...each))) return [];
      return `projects.${key} in ${paths.configFile}: "${text}" matches no folder in the logs. Check its spelling; "harvest init" lists the projects.`;
    }),
  );
}

/** Gives every path and name that a folder goes by. What is stored of it holds when it is gone. */
function folderNamer({ db }: Context): (folder: string, checkout?: Checkout) => [paths: string[], names: string[]] {
  const stored = new Map(storedFolders(db).map((folder) => [folder.path, folder]));
  return (folder, checkout) => {
    const known = stored.get(checkout?.root ?? folder);
    const paths = unique([folder, (checkout ?? known?.git)?.main ?? guessRepository(folder).folder]);
    return [paths.flatMap(spellingsOf), [...paths.map(nameFromPath), known?.project ?? ''].filter(Boolean)];
  };
}
