import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseJson, readTextIfPresent, writePrivate } from '../../../common/files.js';
import { statePath } from '../../../common/paths.js';
import type { Definition, ManagerName } from './manager.js';

/** What `service install` wrote, kept so that nothing has to parse a unit file. */
export interface Installed extends Definition {
  manager: ManagerName;
  file: string;
}

export function serviceFolder(stateDir: string): string {
  return statePath(stateDir, 'service');
}

export function installedService(stateDir: string): Installed | undefined {
  // The service file is the original. Uninstalling finds it without this copy, and installing writes another.
  return parseJson(readTextIfPresent(recordFile(stateDir)) ?? '') as Installed | undefined;
}

export function saveInstalled(stateDir: string, installed: Installed): void {
  writePrivate(recordFile(stateDir), `${JSON.stringify(installed, null, 2)}\n`);
}

/** The service file, the launcher, node, the package and claude: those that are no longer where they were. */
export function lostPaths({ manager, file, command, env, errorFile }: Installed): string[] {
  const needed = [file, ...command.slice(0, command.indexOf('daemon')), env.HARVEST_CLAUDE_BIN ?? []];
  // launchd starts nothing while the folder of its error file is missing.
  if (manager === 'launchd') needed.push(dirname(errorFile));
  return needed.flat().filter((path) => !existsSync(path));
}

/** The service's own variables, with those that launchd and systemd give every job. */
export function serviceEnvironment({ env }: Definition, { LOGNAME, TMPDIR }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { LOGNAME, TMPDIR, ...env };
}

function recordFile(stateDir: string): string {
  return join(serviceFolder(stateDir), 'installed.json');
}
