import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HarvestError, UsageError } from '../common/errors.js';
import { isInside, readTextIfPresent, writeWhole } from '../common/files.js';
import { counted } from '../common/text/cut.js';
import type { Context } from '../store/context.js';
import { getFact } from '../store/facts.js';
import { listRecords } from '../store/skills.js';

const MARK = '.harvest-installation';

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
  if (settings.library.ignoreInGit) {
    writeWhole(join(aside, '.gitignore'), '# Made from private conversations. Delete this file to commit them.\n*\n');
  }
  renameSync(aside, library);
}

/** True when another installation of skill-harvester looks after this library, and so holds its uses. */
export function isForeign(context: Context): boolean {
  const owner = readTextIfPresent(join(context.paths.library, MARK))?.trim();
  return Boolean(owner) && owner !== installationId(context);
}

/** Marks the library as this installation's. One that is another's is taken only with `force`. */
export function claimLibrary(context: Context, force = false): void {
  const path = join(context.paths.library, MARK);
  if (context.dryRun || (!force && existsSync(path))) return;
  writeWhole(path, `${installationId(context)}\n`);
}

function installationId({ db }: Context): string | undefined {
  return getFact<string>(db, 'database-id');
}
