import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Context } from '../context.js';
import { withLock } from '../store/lock.js';
import { syncBuiltIns } from './built-in.js';
import { removeHooks } from './hooks.js';
import { createLibrary } from './installation.js';
import { withLibrary } from './journal.js';
import { listedNames, writeManifest } from './manifest.js';

/** Creates the library if need be, with its built-in skills and hooks, and brings them up to date. */
export async function installPlugin(context: Context): Promise<void> {
  if (!context.dryRun) await withLibrary(context, () => createLibrary(context));
}

/** For uninstalling: takes away the hooks and the built-in skills, and gives their files. */
export async function removePlugin(context: Context): Promise<string[]> {
  const { library, stateDir } = context.paths;
  if (!existsSync(library)) return [];
  const remove = (): string[] => {
    const hooks = removeHooks(context);
    const skills = syncBuiltIns(context, []);
    const gone = skills.map((path) => basename(dirname(path)));
    const listed = [...(listedNames(context) ?? [])].filter((name) => !gone.includes(name));
    if (gone.length > 0 && !context.dryRun) writeManifest(context, listed.filter((name) => existsSync(`${library}/${name}`)));
    return [...hooks, ...skills];
  };
  return context.dryRun ? remove() : withLock(stateDir, 'library', remove);
}
