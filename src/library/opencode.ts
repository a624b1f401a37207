import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '../common/errors.js';
import { isInside, makePrivateFolder, writeWhole } from '../common/files.js';
import type { Context } from '../store/context.js';
import { isLink, isTaken, removeEmptyFolders } from './disk.js';
import { entriesOf, SKILL_FILE, UNLISTED_FILE } from './folder.js';
import { isPublished, type Library, type LibrarySkill } from './library.js';
import type { Shelf } from './links.js';

// OpenCode loads `~/.claude/skills/**/SKILL.md`, through dot-folders and links, and reads no manifest. So a skill that
// is not for every project has its file renamed. It stays in the library, where a sync and the journal expect it.

export function hasOpenCode({ env, paths }: Context): boolean {
  const { home } = paths;
  if (!isInside(paths.library, join(home, '.claude', 'skills'))) return false;
  const folders = [
    env.XDG_CONFIG_HOME || join(home, '.config'),
    env.XDG_DATA_HOME || join(home, '.local', 'share'),
    join(home, '.opencode', 'bin'),
    ...(env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder)),
  ];
  return folders.some((folder) => existsSync(join(folder, 'opencode')));
}

/** The skills that OpenCode would load in every project, and should not. */
export function exposedSkills(context: Context, { skills }: Library): LibrarySkill[] {
  return skills.filter((skill) => isUnlisted(context, skill) && basename(skill.path) === SKILL_FILE);
}

/** Gives each skill's file the name that is due. All machines follow any one that has OpenCode. True if one changed. */
export function renameForOpenCode(context: Context, library: Library): boolean {
  const isNeeded = hasOpenCode(context) || library.machines.peers.some((peer) => peer.hasOpenCode);
  const hidden = isNeeded ? exposedSkills(context, library) : [];
  const shown = library.skills.filter(
    (skill) => basename(skill.path) === UNLISTED_FILE && !(isNeeded && isUnlisted(context, skill)),
  );
  for (const skill of [...hidden, ...shown]) {
    const to = join(skill.folder, hidden.includes(skill) ? UNLISTED_FILE : SKILL_FILE);
    try {
      if (!isTaken(to) && !isLink(skill.folder)) renameSync(skill.path, to);
    } catch (error) {
      context.reporter.say(`Cannot rename ${skill.path} to ${basename(to)}: ${messageOf(error)}`);
    }
  }
  return hidden.length + shown.length > 0;
}

/** What a project's link leads to: the skill's folder, or a view in which its renamed file is SKILL.md again. */
export function linkTarget({ paths }: Context, { folder, path, name }: LibrarySkill, shelf: Shelf): string {
  return basename(path) === UNLISTED_FILE ? join(paths.views, shelf, name) : folder;
}

/** A view is a folder of links. Codex skips a SKILL.md that is a link, so other agents get a read-only copy of it. */
export function syncViews(context: Context, published: LibrarySkill[], shelf: Shelf): void {
  const views = join(context.paths.views, shelf);
  const viewed = published.filter((skill) => linkTarget(context, skill, shelf) !== skill.folder);
  const due = new Map(
    viewed.flatMap(({ name, folder }) =>
      entriesOf(folder).map((entry) => [
        join(views, name, entry === UNLISTED_FILE ? SKILL_FILE : entry),
        join(folder, entry),
      ]),
    ),
  );
  const isCopy = (path: string): boolean => shelf === '.agents' && basename(path) === SKILL_FILE;
  for (const name of entriesOf(views)) {
    for (const path of entriesOf(join(views, name)).map((entry) => join(views, name, entry))) {
      const home = due.get(path) ?? join(context.paths.library, name);
      // A file that an editor has put in place of a link is the person's.
      if (!isLink(path) && !isCopy(path))
        context.reporter.say(`${path} was saved apart from the library. Move it to ${home}.`);
      else if (!due.has(path)) rmSync(path);
    }
    removeEmptyFolders(join(views, name), 1);
  }
  for (const [path, real] of due) {
    makePrivateFolder(dirname(path));
    if (isCopy(path)) writeWhole(path, readFileSync(real), 0o444);
    else if (!isTaken(path)) symlinkSync(real, path);
  }
}

function isUnlisted({ paths }: Context, skill: LibrarySkill): boolean {
  return isInside(skill.folder, paths.library) && (skill.project !== null || !isPublished(skill));
}
