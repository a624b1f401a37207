import { existsSync } from 'node:fs';
import { basename, dirname, join, normalize } from 'node:path';
import type { Context } from '../store/context.js';
import { pluginSince, setPluginSince } from '../store/facts.js';
import { withLock } from '../store/lock.js';
import { syncBuiltIns } from './built-in.js';
import { createLibrary } from './installation.js';
import { labelSkills, withLibrary } from './journal.js';
import { readManifest, writeManifest } from './manifest.js';
import { setMergeDriver } from './repository.js';

/** Creates the library if need be, with its built-in skills and hooks, and brings them up to date. */
export async function installPlugin(context: Context): Promise<void> {
  const { db, paths } = context;
  if (context.dryRun) return;
  await withLibrary(context, (commit, library) => {
    createLibrary(context);
    labelSkills(context, commit, library);
    setPluginSince(db, paths.library, pluginSince(db, paths.library) ?? context.now());
  });
}

/** For uninstalling: takes away the built-in skills, and gives their files. Only a harvest puts the plugin back. */
export async function removeBuiltIns(context: Context): Promise<string[]> {
  const { db, paths, dryRun } = context;
  if (dryRun) return syncBuiltIns(context, []);
  return withLock(paths.stateDir, 'library', () => {
    setPluginSince(db, paths.library, undefined);
    setMergeDriver(paths.library, false);
    const removed = syncBuiltIns(context, []);
    const gone = removed.map((path) => basename(dirname(path)));
    const isKept = (path: string): boolean => !gone.includes(path) && existsSync(join(paths.library, path));
    const listed = (readManifest(paths.library)?.skills ?? []).map((path) => normalize(path));
    if (gone.length > 0) writeManifest(context, listed.filter(isKept));
    return removed;
  });
}
