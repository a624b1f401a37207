import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compareText, groupBy, sharedCount, sum, unique } from '../../common/collections.js';
import { isInside } from '../../common/files.js';
import type { FolderClues } from '../../store/folders.js';
import { comparablePath, guessRepository, isTellingName, nameFromPath, plainPath, portablePath } from './naming.js';

const MIN_SHARED_FILES = 5;
const MIN_SHARED_SHARE = 0.25;
const MIN_FOUND_SHARE = 0.75;
const MAX_STRAY_CONVERSATIONS = 2;

interface Group {
  members: FolderClues[];
  alias?: string;
  /** Main working trees, remotes and git folders. */
  identities: Set<string>;
  remotes: Set<string>;
  /** Its folders as they would be written on any machine. */
  places: Set<string>;
  /** Those of them at which git was at work, each with a closing slash. */
  tops: Set<string>;
  origins: Set<string>;
  files: Set<string>;
  /** Git itself has said which repository it is. */
  isCertain: boolean;
  /** Some folder of it is on this machine now. */
  isPresent: boolean;
}

/**
 * Folder → project name, whatever order the folders come in. Joining two clients' projects is worse than splitting
 * one, so a name alone joins nothing. `reserved` are the names of projects that are not among these folders.
 */
export function groupFolders(
  folders: FolderClues[],
  aliasOf: (folder: FolderClues) => string | undefined,
  { home, reserved = [] }: { home?: string; reserved?: string[] } = {},
): Map<string, string> {
  let groups = folders.toSorted((a, b) => compareText(a.path, b.path)).map((one) => toGroup(one, aliasOf(one), home));
  for (const belongTogether of [haveSameIdentity, haveSamePlace, isNested, hasMoved, editSameFiles]) {
    groups = merge(groups, belongTogether);
  }
  groups = [...groupBy(groups, (group) => usualName(group).toLowerCase()).values()].flatMap(joinNamesakes);

  // A project keeps the name that its skills are filed under, and then the oldest comes first.
  groups.sort((a, b) => firstSeen(a) - firstSeen(b));
  const names = new Map<Group, string>();
  const taken = new Set<string>();
  const give = (group: Group, name: string | undefined): void => {
    if (!name || names.has(group) || taken.has(name)) return;
    names.set(group, name);
    taken.add(name);
  };
  for (const group of groups) give(group, group.alias);
  for (const group of groups.toSorted((a, b) => sizeOf(b) - sizeOf(a))) give(group, heldName(group));
  for (const name of reserved) taken.add(name);
  for (const group of groups) give(group, usualName(group));
  for (const group of groups) for (let n = 2; !names.has(group); n++) give(group, `${usualName(group)}-${n}`);
  return new Map([...names].flatMap(([{ members }, name]) => members.map(({ path }) => [path, name] as const)));
}

/** What is the same for every folder of one repository, and for no other. */
export function identitiesOf({ path, git, remotes }: FolderClues): string[] {
  const main = guessRepository(git?.main ?? path);
  const known = git ? [plainPath(git.main), git.id ?? []] : main.isManaged ? [] : [main.folder];
  return [plainPath(path), ...known, git?.remote ?? remotes].flat();
}

function toGroup(folder: FolderClues, alias: string | undefined, home = '~'): Group {
  const { path, git, usesGit } = folder;
  const portable = (one: string): string =>
    comparablePath(portablePath(isInside(one, home) ? `~${one.slice(home.length)}` : plainPath(one)));
  return {
    members: [folder],
    alias,
    identities: new Set(identitiesOf(folder)),
    remotes: new Set(git?.remote ? [git.remote] : folder.remotes),
    places: new Set([portable(git?.main ?? guessRepository(path).folder)]),
    tops: new Set((git || usesGit) && portable(path) !== '~' ? [`${portable(path)}/`] : []),
    origins: new Set(git?.origin ? [git.origin] : []),
    files: new Set(folder.files),
    isCertain: git !== undefined,
    isPresent: existsSync(path),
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
  into.isPresent ||= other.isPresent;
  for (const key of ['identities', 'remotes', 'places', 'tops', 'origins', 'files'] as const) {
    for (const value of other[key]) into[key].add(value);
  }
  return into;
}

function haveSameIdentity(a: Group, b: Group): boolean {
  return sharedCount(a.identities, b.identities) > 0;
}

/** Of groups that share no identity. Two that are both here to ask, or that both have a remote, are two projects. */
function mayBeSame(a: Group, b: Group): boolean {
  return !(a.isCertain && b.isCertain && a.isPresent && b.isPresent) && (a.remotes.size === 0 || b.remotes.size === 0);
}

/** One path under the homes of two machines, or in one folder of a worktree manager. */
function haveSamePlace(a: Group, b: Group): boolean {
  return sharedCount(a.places, b.places) > 0 && mayBeSame(a, b);
}

/** A conversation that began in a subfolder of a repository that is no longer here to ask. */
function isNested(a: Group, b: Group): boolean {
  const holds = ({ tops }: Group, { isCertain, remotes, places }: Group): boolean =>
    !isCertain && remotes.size === 0 && [...places].some((place) => [...tops].some((top) => place.startsWith(top)));
  return holds(a, b) || holds(b, a);
}

/** The same history, and only one of them is left: a copy that stands beside its original is a project of its own. */
function hasMoved(a: Group, b: Group): boolean {
  return sharedCount(a.origins, b.origins) > 0 && mayBeSame(a, b);
}

/** A repository that was renamed, or cloned under another name. */
function editSameFiles(a: Group, b: Group): boolean {
  if (a.isCertain && b.isCertain && !mayBeSame(a, b)) return false;
  const least = Math.max(MIN_SHARED_FILES, MIN_SHARED_SHARE * Math.min(a.files.size, b.files.size));
  return sharedCount(a.files, b.files) >= least;
}

/** A manager's worktrees go with the project of their name, and a stray with its repository, if there is only one. */
function joinNamesakes(namesakes: Group[]): Group[] {
  const groups = merge(namesakes, (a, b) => mayBeSame(a, b) && (holdsFiles(a, b) || holdsFiles(b, a)));
  const takesStrays = groups.some((group) => isRepository(group) && isTellingName(usualName(group)));
  const isManaged = ({ members }: Group): boolean =>
    members.every(({ path, git }) => !git && guessRepository(path).isManaged);
  const own = groups.filter((group) => !isManaged(group) && !(takesStrays && isStray(group)));
  return own.length <= 1 && groups.filter(({ remotes }) => remotes.size > 0).length <= 1
    ? merge(groups, () => true)
    : groups;
}

/** A folder that moved before git could be asked: most of the files that were edited in it are in its namesake. */
function holdsFiles(here: Group, gone: Group): boolean {
  if (!here.isPresent || gone.isPresent) return false;
  const found = [...gone.files].filter((file) => here.members.some(({ path }) => existsSync(join(path, file))));
  return found.length >= Math.max(MIN_SHARED_FILES, MIN_FOUND_SHARE * gone.files.size);
}

/** A folder that is not here to ask, shows no repository of its own, and has too few conversations to teach a lesson. */
function isStray(group: Group): boolean {
  return !group.isPresent && !isRepository(group) && sizeOf(group) <= MAX_STRAY_CONVERSATIONS;
}

function isRepository({ tops, remotes }: Group): boolean {
  return tops.size > 0 || remotes.size > 0;
}

/** The repository's name: from git, or one that its remote or its other folders bear out, or the one most worked in. */
function usualName({ members, remotes }: Group): string {
  const certain = members.filter(({ git }) => git);
  const here = certain.filter(({ path }) => existsSync(path));
  const best = [here, certain].find(({ length }) => length > 0) ?? members;
  const byName = groupBy(best, ({ path, git }) => nameFromPath(git?.main ?? path));
  const weight = (name: string): number => sum(byName.get(name)?.map(({ conversations }) => conversations) ?? []);
  const names = [...byName.keys()].sort((a, b) => weight(b) - weight(a) || compareText(a, b));
  const [usual = ''] = names;
  const repositories = [...remotes].map((remote) => remote.slice(remote.lastIndexOf('/') + 1));
  // A worktree is often `shop-fix` beside `shop`, or `shop/fix`.
  const stem = [...names, ...(certain.length > 0 ? [] : repositories)].find((one) =>
    ['-', '_', '.'].some((joint) => usual.startsWith(one + joint)),
  );
  const parent =
    plainPath(best[0]?.git?.main ?? best[0]?.path ?? '')
      .split('/')
      .at(-2) ?? '';
  const isInParent = repositories.includes(parent.toLowerCase()) && !repositories.includes(usual.toLowerCase());
  const name = stem ?? (isInParent ? parent : usual);
  return !name || name === '~' ? 'home' : name;
}

/** The name that it has now, while that fits: `api-2` stays `api-2` when `api` is forgotten. */
function heldName(group: Group): string | undefined {
  const name = usualName(group);
  const held = unique(group.members.map(({ project }) => project)).sort(compareText);
  return held.find((one) => one === name || one?.replace(/-\d+$/, '') === name);
}

function sizeOf({ members }: Group): number {
  return sum(members.map(({ conversations }) => conversations));
}

function firstSeen({ members }: Group): number {
  return Math.min(...members.map((member) => member.firstSeen));
}
