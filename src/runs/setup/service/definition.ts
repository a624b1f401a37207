import { UsageError } from '../../../common/errors.js';
import { packageFile } from '../../../common/files.js';
import { statePath } from '../../../common/paths.js';
import { ANY_ACCOUNT, payingAccount } from '../../../model/account.js';
import { findClaude } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';
import { carriedEnvironment, withheldVariables } from './environment.js';
import { launchd } from './launchd.js';
import type { Definition, Manager, ManagerName } from './manager.js';
import { systemd } from './systemd.js';

export const CLI = packageFile('dist/cli.js');
export const WITHOUT_A_SERVICE =
  'Keep "harvest daemon" running in some other way, or have cron run "harvest --now" nightly and "harvest curate" weekly.';

export function chooseManager(name: ManagerName | undefined): Manager {
  if (name) return { launchd, systemd }[name];
  if (process.platform === 'darwin') return launchd;
  if (process.platform === 'linux') return systemd;
  throw new UsageError(`There is no service for ${process.platform}. ${WITHOUT_A_SERVICE}`);
}

export async function defineService(context: Context, manager: Manager, launcher: string): Promise<Definition> {
  const { paths, logs = [] } = context;
  const flags = [
    ...logs.flatMap((path) => ['--logs', path]),
    ...(paths.isDefaultLibrary ? [] : ['--library', paths.library]),
  ];
  const claude = findClaude(context.env);
  const needs = withheldVariables(context).join(',');
  const definition = {
    command: [...manager.shell, launcher, process.execPath, CLI, 'daemon', ...flags],
    env: {
      ...carriedEnvironment(context, claude),
      HARVEST_SERVICE: manager.name,
      HARVEST_ACCOUNT: (claude && (await payingAccount(context)).id) || ANY_ACCOUNT,
      ...(needs && { HARVEST_NEEDS: needs }),
    },
    errorFile: statePath(paths.logDir, 'service.err'),
  };
  const unwritable = [...definition.command, ...Object.values(definition.env)].find((text) => /\p{Cc}/u.test(text));
  if (unwritable !== undefined) {
    throw new UsageError(
      `A service file cannot hold the control character in ${JSON.stringify(unwritable)}. Rename it.`,
    );
  }
  return definition;
}
