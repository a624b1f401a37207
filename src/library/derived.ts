import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside } from '../common/files.js';
import type { Context } from '../store/context.js';
import { pluginSince } from '../store/facts.js';
import { syncAgentLinks } from './agent-links.js';
import { syncBuiltIns } from './built-in.js';
import { removeEmptyFolders } from './disk.js';
import { entriesOf } from './folder.js';
import { prepareForGit } from './installation.js';
import { draftsFolder, isPublished, type Library, type LibrarySkill, readLibrary } from './library.js';
import { syncLinks } from './links.js';
import { writeReport } from './machine-report.js';
import { writeManifest } from './manifest.js';
import { renameForOpenCode } from './opencode.js';

/** Brings every file that follows from the skills up to date. It runs after each change, and writes only what differs. */
export function syncDerived(context: Context): void {
  const { db, paths, settings } = context;
  removeEmptyFolders(draftsFolder(context), 3);
  const hasPlugin = pluginSince(db, paths.library) !== undefined;
  prepareForGit(context, hasPlugin);
  if (hasPlugin) syncBuiltIns(context, settings.library.builtIn);
  let library = readLibrary(context);
  if (renameForOpenCode(context, library)) library = readLibrary(context);
  const published = library.skills.filter(isPublished);
  syncLinks(context, published);
  syncAgentLinks(context, published);
  const listed = published.filter((skill) => isListed(context, library, skill));
  writeManifest(
    context,
    listed.map(({ folder }) => relative(paths.library, folder)),
  );
  writeReport(context, library);
}

/** The manifest loads in every project. Only a library that loads nowhere unless asked for lists projects' skills. */
function isListed({ paths }: Context, { machines }: Library, { project }: LibrarySkill): boolean {
  if (project === null) return true;
  const loaded = join(paths.claudeDir, 'skills');
  const places = [loaded, ...entriesOf(loaded).map((name) => join(loaded, name))].filter((path) => existsSync(path));
  return (
    machines.others.length === 0 && !places.some((path) => isInside(realpathSync(paths.library), realpathSync(path)))
  );
}
