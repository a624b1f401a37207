import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HarvestError, messageOf, UsageError } from '../common/errors.js';
import { isInside, readTextIfPresent, writeWhole } from '../common/files.js';
import { counted } from '../common/text/cut.js';
import type { Context } from '../store/context.js';
import { listRecords } from '../store/skills.js';
import { setMergeDriver } from './repository.js';

const IGNORE_ALL = '# Made from private conversations. Delete this file to commit them.\n*\n';

/** A library that once held skills and is gone may be on a disk that is not there, so nothing is concluded from it. */
export function requireLibrary({ db, paths }: Context): void {
  const { library, archive } = paths;
  if (isInside(library, archive)) {
    throw new UsageError(`library.archiveDir (${archive}) holds the library itself. Give it a folder of its own.`);
  }
  const stats = statSync(library, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return;
  if (stats) throw new UsageError(`${library} is a file. The library must be a folder of skills.`);
  const held = listRecords(db, library).filter(({ rejected, promotedTo }) => !rejected && !promotedTo).length;
  if (held === 0) return;
  throw new HarvestError(
    `The library ${library} is gone, and it held ${counted(held, 'skill')}. Put it back, or create it as an empty ` +
      'folder: harvest curate will then offer to restore each skill.',
  );
}

export function createLibrary({ paths, settings }: Context): void {
  const { library } = paths;
  if (existsSync(library)) return;
  // Made aside and then renamed, so that a crash cannot leave a library without its .gitignore.
  const aside = join(dirname(library), `.${basename(library)}.new`);
  mkdirSync(aside, { recursive: true });
  if (settings.library.ignoreInGit) writeWhole(join(aside, '.gitignore'), IGNORE_ALL);
  renameSync(aside, library);
}

/** Readies a library for being synced by git, unless our `.gitignore` still keeps it out of a repository around it. */
export function prepareForGit({ paths, reporter }: Context, hasPlugin: boolean): void {
  const path = join(paths.library, '.gitignore');
  if (readTextIfPresent(path)?.replaceAll('\r', '') === IGNORE_ALL) {
    // One that the person has made a repository of is meant to be committed.
    if (!existsSync(join(paths.library, '.git'))) return;
    rmSync(path);
    reporter.say(`${paths.library} is a git repository of its own, so the .gitignore that hid its skills is removed.`);
  }
  try {
    if (hasPlugin && paths.isDefaultLibrary) setMergeDriver(paths.library, true);
  } catch (error) {
    reporter.say(`Cannot have git merge the lessons in ${paths.library}: ${messageOf(error)}`);
  }
}
