import { join } from 'node:path';
import { UsageError } from '../../../common/errors.js';
import { packageFile } from '../../../common/files.js';
import { findClaude } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';
import { carriedEnvironment } from './environment.js';
import { launchd } from './launchd.js';
import type { Definition, Manager, ManagerName } from './manager.js';
import { systemd } from './systemd.js';

export const SHIPPED_LAUNCHER = packageFile('systemd/start.sh');
export const CLI = packageFile('dist/cli.js');
export const WITHOUT_A_SERVICE =
  'Keep "harvest daemon" running in some other way, or have cron run "harvest --now" nightly and "harvest curate" weekly.';

export function chooseManager(name: ManagerName | undefined): Manager {
  if (name) return { launchd, systemd }[name];
  if (process.platform === 'darwin') return launchd;
  if (process.platform === 'linux') return systemd;
  throw new UsageError(`There is no service for ${process.platform}. ${WITHOUT_A_SERVICE}`);
}

export function defineService(context: Context, manager: Manager, launcher: string): Definition {
  const { paths, logs = [] } = context;
  const flags = [
    ...logs.flatMap((path) => ['--logs', path]),
    ...(paths.isDefaultLibrary ? [] : ['--library', paths.library]),
  ];
  const definition = {
    command: ['/bin/sh', launcher, process.execPath, CLI, 'daemon', ...flags],
    env: { ...carriedEnvironment(context, findClaude(context.env)), HARVEST_SERVICE: manager.name },
    errorFile: join(paths.logDir, 'service.err'),
  };
  const unwritable = [...definition.command, ...Object.values(definition.env)].find((text) => /\p{Cc}/u.test(text));
  if (unwritable !== undefined) {
    throw new UsageError(
      `A service file cannot hold the control character in ${JSON.stringify(unwritable)}. Rename it.`,
    );
  }
  return definition;
}
