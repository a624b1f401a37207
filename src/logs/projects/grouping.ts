import { commonest, compareText, groupBy, sharedCount, sum, unique } from '../../common/collections.js';
import type { FolderClues } from '../../store/folders.js';
import { isTellingName, nameFromPath, portablePath } from './naming.js';

const MIN_SHARED_FILES = 5;
const MIN_SHARED_SHARE = 0.25;

/**
 * Folder → project name, whatever order the folders come in. Git decides where it can; otherwise paths and logs do.
 * Joining two clients' projects is worse than splitting one, so each sign here is a strong one.
 */
export function groupFolders(
  folders: FolderClues[],
  aliasOf: (folder: FolderClues) => string | undefined,
): Map<string, string> {
  const sorted = folders.toSorted((a, b) => compareText(a.path, b.path));
  let groups = sorted.map((folder) => toGroup(folder, aliasOf(folder)));
  for (const belongTogether of [haveSameIdentity, haveSameName, isNested, editSameFiles]) {
    groups = merge(groups, belongTogether);
  }
  const projects = new Map<string, string>();
  const named = groupBy(groups, (group) => group.alias ?? usualName(group));
  for (const [name, namesakes] of named) {
    // The oldest keeps the plain name, so that a newcomer renames nothing.
    namesakes.sort((a, b) => Number(!a.alias) - Number(!b.alias) || firstSeen(a) - firstSeen(b));
    let number = 0;
    for (const group of namesakes) {
      number = Math.max(number + 1, numberOf(group, name));
      for (const { path } of group.members) projects.set(path, number === 1 ? name : `${name}-${number}`);
    }
  }
  return projects;
}

/** `api-2` stays `api-2` when `api` is forgotten, since its skills are filed under that name. */
function numberOf({ members, alias }: Group, name: string): number {
  const [current = '', ...others] = unique(members.flatMap(({ project }) => project || []));
  const suffix = !alias && others.length === 0 && current.startsWith(`${name}-`) ? current.slice(name.length + 1) : '';
  return /^\d\d?$/.test(suffix) ? Number(suffix) : 1;
}

interface Group {
  members: FolderClues[];
  alias?: string;
  /** Main working trees and remotes. */
  identities: Set<string>;
  remotes: Set<string>;
  names: Set<string>;
  files: Set<string>;
  /** Git itself says which repository it is. */
  isCertain: boolean;
}

function toGroup(folder: FolderClues, alias: string | undefined): Group {
  const main = folder.git?.main ?? folder.path;
  const remotes = folder.git?.remote ? [folder.git.remote] : folder.remotes;
  const name = nameFromPath(main);
  return {
    members: [folder],
    alias,
    identities: new Set([main, ...remotes]),
    remotes: new Set(remotes),
    names: new Set([isTellingName(name) ? name.toLowerCase() : portablePath(main)]),
    // Shallow paths such as src/index.ts are in every project.
    files: new Set(folder.files.filter((path) => path.split('/').length > 2 && !/^[~/]/.test(path))),
    isCertain: folder.git !== undefined,
  };
}

function merge(groups: Group[], belongTogether: (a: Group, b: Group) => boolean): Group[] {
  let merged: Group[] = [];
  for (const group of groups) {
    let joined = group;
    merged = merged.filter((other) => {
      const joins = joined.alias && other.alias ? joined.alias === other.alias : belongTogether(other, joined);
      if (joins) joined = absorb(other, joined);
      return !joins;
    });
    merged.push(joined);
  }
  return merged;
}

function absorb(into: Group, other: Group): Group {
  into.members.push(...other.members);
  into.alias ??= other.alias;
  into.isCertain ||= other.isCertain;
  for (const key of ['identities', 'remotes', 'names', 'files'] as const) {
    for (const value of other[key]) into[key].add(value);
  }
  return into;
}

function haveSameIdentity(a: Group, b: Group): boolean {
  return sharedCount(a.identities, b.identities) > 0;
}

function haveSameName(a: Group, b: Group): boolean {
  const differ = (a.isCertain && b.isCertain) || (a.remotes.size > 0 && b.remotes.size > 0);
  return sharedCount(a.names, b.names) > 0 && (!differ || editSameFiles(a, b));
}

/** A conversation that began in a subfolder of a repository that is no longer here to ask. */
function isNested(a: Group, b: Group): boolean {
  const holds = (outer: Group, inner: Group): boolean =>
    !inner.isCertain &&
    inner.remotes.size === 0 &&
    outer.members.some(
      ({ path, usesGit }) =>
        usesGit && portablePath(path) !== '~' && inner.members.some((member) => member.path.startsWith(`${path}/`)),
    );
  return holds(a, b) || holds(b, a);
}

/** A repository that was renamed, or cloned under another name. */
function editSameFiles(a: Group, b: Group): boolean {
  if (a.isCertain && b.isCertain) return false;
  const shared = sharedCount(a.files, b.files);
  return shared >= MIN_SHARED_FILES && shared >= MIN_SHARED_SHARE * Math.min(a.files.size, b.files.size);
}

function usualName({ members }: Group): string {
  const byName = groupBy(members, ({ path, git }) => nameFromPath(git?.main ?? path));
  const weighted = [...byName].flatMap(([name, folders]) =>
    Array<string>(sum(folders.map(({ conversations }) => conversations))).fill(name),
  );
  const name = commonest(weighted.sort(compareText));
  return !name || name === '~' ? 'home' : name;
}

function firstSeen({ members }: Group): number {
  return Math.min(...members.map((member) => member.firstSeen));
}
