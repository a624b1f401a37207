import { unique } from '../../../common/collections.js';
import { redact } from '../../../common/redact/redact.js';
import { counted } from '../../../common/text/cut.js';
import { isoTime } from '../../../common/time.js';
import type { Context } from '../../../store/context.js';
import { lockHolder } from '../../../store/lock.js';
import { JOBS, lastDaemon, lastRun } from '../../../store/schedule.js';
import { carriedEnvironment, withheldVariables } from '../service/environment.js';
import { CLI, chooseManager } from '../service/install.js';
import { type Installed, installedService, lostPaths } from '../service/installed.js';
import type { CheckResult } from './check.js';

const REINSTALL = 'Run: harvest service install';
export const NO_ACCOUNT = 'The service was installed by an older version, which did not record the account to use.';
/** They differ between any two shells, and other checks cover what depends on them. */
const MAY_DIFFER = /^(PATH|TZ|USER|HARVEST_(?!HOME).*)$/;

export function checkRuns({ paths }: Context): CheckResult {
  for (const job of JOBS) {
    const { failures, error } = lastRun(paths.stateDir, job);
    if (failures === 0) continue;
    const retry = `Once that is mended, run: harvest ${job === 'harvest' ? '--now' : job}`;
    return { detail: `${job} failed ${counted(failures, 'time')} in a row`, fix: `${error} ${retry}` };
  }
  const { succeededAt } = lastRun(paths.stateDir, 'harvest');
  return { detail: succeededAt ? `the last harvest succeeded at ${isoTime(succeededAt)}` : 'no harvest yet' };
}

export function checkDaemon({ paths }: Context): CheckResult {
  const holder = lockHolder(paths.stateDir, 'daemon');
  if (holder) return { detail: holder, fix: lastDaemon(paths.stateDir)?.problems.join('\n') };
  const service = installedService(paths.stateDir);
  if (!service) return { detail: 'not running, and no service is installed; "harvest service install" sets one up' };
  const log = chooseManager(service.manager).startupLog(service);
  return { detail: 'the service is installed, but not running', fix: `See ${log} for the cause. ${REINSTALL}` };
}

export function checkServicePaths(service: Installed): CheckResult {
  const lost = lostPaths(service);
  if (lost.length > 0) return { detail: `gone: ${lost.join(', ')}`, fix: REINSTALL };
  if (!service.env.HARVEST_ACCOUNT) return { detail: NO_ACCOUNT, fix: REINSTALL };
  if (service.command.includes(CLI)) return { detail: `all that ${service.file} names is there` };
  return { detail: `the service runs another copy of skill-harvester than ${CLI}`, fix: REINSTALL };
}

export function checkServiceEnvironment(context: Context, service: Installed): CheckResult {
  const shell = carriedEnvironment(context, undefined);
  const differences = unique([...Object.keys(shell), ...Object.keys(service.env)])
    .filter((name) => !MAY_DIFFER.test(name) && shell[name] !== service.env[name])
    .map((name) =>
      redact(`${name} is ${shell[name] ?? 'unset'} here and ${service.env[name] ?? 'unset'} in the service`),
    );
  if (differences.length > 0) {
    return {
      detail: differences.join('; '),
      fix: `To give the service this shell's values, run: harvest service install`,
    };
  }
  const withheld = withheldVariables(context);
  return { detail: `the same as this shell's${withheld.length > 0 ? `, without ${withheld.join(', ')}` : ''}` };
}
