import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../common/collections.js';
import { HarvestError, messageOf } from '../../common/errors.js';
import { isInside } from '../../common/files.js';
import { isStateEntry } from '../../common/paths.js';
import { removeHooks } from '../../hooks/install.js';
import { removeLinks } from '../../library/links.js';
import { removeBuiltIns } from '../../library/plugin.js';
import type { Context } from '../../store/context.js';
import { lockHolder } from '../../store/lock.js';
import { uninstallService } from './service/install.js';

export interface Removal {
  service: string | null;
  links: string[];
  /** The hooks' files, and the built-in skills. */
  plugin: string[];
  purged: string[];
  /** In our folders, but not known to be ours. */
  left: string[];
}

/** Takes everything that we put outside the library, and the hooks in it. The skills stay. */
export async function uninstallAll(context: Context, { purge }: { purge: boolean }): Promise<Removal> {
  const { stateDir, database } = context.paths;
  const service = (await uninstallService(context)) ?? null;
  const holder = !context.dryRun && (lockHolder(stateDir, 'daemon') ?? lockHolder(stateDir, 'run'));
  if (holder) throw new HarvestError(`${holder} is still running and would put things back. Stop it, then retry.`);

  const links = existsSync(database) ? await removeLinks(context).catch((error) => withoutLinks(context, error)) : [];
  const builtIns = existsSync(database) ? await removeBuiltIns(context).catch(() => []) : [];
  const plugin = [...removeHooks(context), ...builtIns];
  return { service, links, plugin, ...(purge ? purgeState(context) : { purged: [], left: [] }) };
}

/** A damaged database must not keep anyone from leaving. */
function withoutLinks({ reporter, paths }: Context, error: unknown): string[] {
  reporter.say(`${messageOf(error)}\nRemove by hand any link from a project's .claude/skills into ${paths.library}.`);
  return [];
}

function purgeState(context: Context): Pick<Removal, 'purged' | 'left'> {
  const { stateDir, configFile, logDir, library, archive } = context.paths;
  const folders = unique([logDir, stateDir, dirname(configFile)]).filter((folder) => existsSync(folder));
  const entries = folders
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => !folders.includes(path));
  // The platform's folders are ours alone, but HARVEST_HOME may name one that holds other things too.
  const isOurs = (path: string): boolean => !context.env.HARVEST_HOME || isStateEntry(basename(path));
  const purged = entries.filter((path) => isOurs(path) && !isInside(library, path) && !isInside(archive, path));
  if (!context.dryRun) {
    context.close();
    for (const path of purged) rmSync(path, { recursive: true, force: true });
    for (const folder of folders) if (readdirSync(folder).length === 0) rmdirSync(folder);
  }
  return { purged, left: entries.filter((path) => !purged.includes(path)) };
}
