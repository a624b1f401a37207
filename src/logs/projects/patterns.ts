import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type Picomatch from 'picomatch';
import { unique } from '../../common/collections.js';
import { comparablePath, pathFrom, portablePath } from './naming.js';

/**
 * A pattern from the settings. It names a folder as a path at or above it, as a name, or as a glob of either.
 * A path that ends in `/.` names that one folder, without what is below it.
 */
export interface FolderPattern {
  /** For a path: the folder that it names, or that its glob starts from. */
  base?: string;
  isOneFolder: boolean;
  /** `paths` come from `spellingsOf`. */
  matches(paths: string[], names: string[]): boolean;
}

const GLOB = /[*?{]/;

/**
 * Leaving out too much is the safe mistake. So with `widely`, a name holds for every folder below one of that name,
 * `~` for every machine's home, and a folder for where the links in it lead.
 */
export function folderPattern(
  text: string,
  home: string,
  { widely = false }: { widely?: boolean } = {},
): FolderPattern {
  if (!/^(?:[~/\\]|[a-z]:[/\\]|\$\{?HOME\b)/i.test(text)) {
    const name = comparablePath(text);
    const matchesGlob = /[*?{/]/.test(name) ? globOf([`**/${name}`]) : undefined;
    const matches: FolderPattern['matches'] = (paths, names) => {
      const all = [...names.map(comparablePath), ...(widely ? paths.flatMap((path) => path.split('/')) : [])];
      return all.includes(name) || (matchesGlob !== undefined && [...paths, ...all].some(matchesGlob));
    };
    return { isOneFolder: false, matches };
  }
  const [path, isOneFolder] = [pathFrom('/', text, home), /[/\\]\.$/.test(text)];
  const base = path.replace(/\/[^/]*[*?{].*/, '');
  const isOnAnyMachine = widely && text.startsWith('~');
  const bases = [...spellingsOf(base), ...(isOnAnyMachine ? [`~${comparablePath(base.slice(home.length))}`] : [])];
  const wanted = bases.map((each) => each + comparablePath(path.slice(base.length)));
  const matchesGlob = GLOB.test(path) ? globOf(wanted) : undefined;
  const matchesOne = (one: string): boolean =>
    wanted.some((each) => one === each || (!isOneFolder && one.startsWith(each.replace(/\/?$/, '/')))) ||
    (matchesGlob?.(one) ?? false);
  if (widely && !isOneFolder) {
    const links = foldersIn(base).filter((child) => matchesOne(comparablePath(child)));
    wanted.push(...links.map((link) => comparablePath(realPathOf(link))));
  }
  const matches = (paths: string[]): boolean =>
    paths.some((one) => matchesOne(one) || (isOnAnyMachine && matchesOne(portablePath(one))));
  return { base, isOneFolder, matches };
}

/** A path as it is written and as its links lead, both in the form for comparing. */
export function spellingsOf(path: string): string[] {
  return path ? unique([path, realPathOf(path)].map(comparablePath)) : [];
}

/** The folders and links directly in a folder. One that is gone or shielded from us has none. */
export function foldersIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isFile() ? [] : join(folder, entry.name)));
  } catch {
    return [];
  }
}

/** Follows the links in as much of the path as exists. */
function realPathOf(path: string): string {
  if (!isAbsolute(path) || path === dirname(path)) return path;
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  } catch {
    return path;
  }
  return join(realPathOf(dirname(path)), basename(path));
}

function globOf(globs: string[]): (path: string) => boolean {
  const picomatch: typeof Picomatch = createRequire(import.meta.url)('picomatch');
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  return (path: string): boolean => matches(path);
}
