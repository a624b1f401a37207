import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HarvestError, messageOf, UsageError } from '../../../common/errors.js';
import { makePrivateFolder, packageFile, writeWhole } from '../../../common/files.js';
import { statePath } from '../../../common/paths.js';
import { ANY_ACCOUNT, accountFault, payingAccount } from '../../../model/account.js';
import { findClaude } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';
import { lockHolder } from '../../../store/lock.js';
import { lastDaemon } from '../../../store/schedule.js';
import { carriedEnvironment, withheldVariables } from './environment.js';
import { installedService, saveInstalled, serviceEnvironment, serviceFolder } from './installed.js';
import { type Definition, launchd, type Manager, type ManagerName, systemd } from './manager.js';

export interface ServiceFile {
  manager: ManagerName;
  file: string;
  content: string;
}

export interface Installation extends ServiceFile {
  /** Of the daemon that came up; absent in a dry run. */
  pid?: number;
  notes: string[];
}

const STOPS_WITHIN_MS = 6000;
const STARTS_WITHIN_MS = 20_000;

export const CLI = packageFile('dist/cli.js');
const WITHOUT_A_SERVICE =
  'Keep "harvest daemon" running in some other way, or have cron run "harvest --now" nightly and "harvest curate" weekly.';

/** The file as it stands or would stand. Before any install it names the package's launcher, so it works as printed. */
export async function printService(context: Context, name?: ManagerName): Promise<ServiceFile> {
  const manager = chooseManager(name);
  const launcher = existsSync(launcherOf(context)) ? launcherOf(context) : manager.launcher;
  const content = manager.render(await defineService(context, manager, launcher));
  return { manager: manager.name, file: manager.file(context), content };
}

export async function installService(context: Context, name?: ManagerName): Promise<Installation> {
  const { stateDir, logDir } = context.paths;
  const manager = chooseManager(name);
  const definition = await defineService(context, manager, launcherOf(context));
  const [file, content] = [manager.file(context), manager.render(definition)];
  const installation = {
    manager: manager.name,
    file,
    content,
    notes: [...(await warnings(context, definition)), manager.advice],
  };
  if (context.dryRun) return installation;

  await manager.probe(context).catch((cause: unknown) => {
    throw new HarvestError(`${manager.name} is not there for you: ${messageOf(cause)} ${WITHOUT_A_SERVICE}`, { cause });
  });
  const earlier = installedService(stateDir);
  const earlierFile = earlier?.manager === manager.name ? earlier.file : file;
  const wasInstalled = existsSync(file) || existsSync(earlierFile);
  if (wasInstalled) await manager.stop(context).catch(() => {});
  if (!(await until(() => !lockHolder(stateDir, 'daemon'), wasInstalled ? STOPS_WITHIN_MS : 0))) {
    const holder = lockHolder(stateDir, 'daemon');
    throw new HarvestError(`A daemon is running outside the service: ${holder}. Stop it, then install again.`);
  }

  // launchd fails with status 78 when the folder of its error file is missing.
  makePrivateFolder(logDir);
  makePrivateFolder(serviceFolder(stateDir));
  writeWhole(launcherOf(context), readFileSync(systemd.launcher), 0o700);
  if (earlierFile !== file) rmSync(earlierFile, { force: true });
  writeWhole(file, content, 0o644);
  saveInstalled(stateDir, { manager: manager.name, file, ...definition });
  const startedAt = Date.now();
  await manager.start(context);

  const isUp = (): boolean => (lastDaemon(stateDir)?.startedAt ?? 0) >= startedAt && !!lockHolder(stateDir, 'daemon');
  if (await until(isUp, STARTS_WITHIN_MS)) return { ...installation, pid: lastDaemon(stateDir)?.pid };
  const log = manager.startupLog(definition);
  throw new HarvestError(`${file} is installed, but the daemon did not come up. See ${log} and run: harvest doctor`);
}

/** Gives the service file that was removed, if there was one. */
export async function uninstallService(context: Context, name?: ManagerName): Promise<string | undefined> {
  const { stateDir } = context.paths;
  const installed = installedService(stateDir);
  const manager = chooseManager(name ?? installed?.manager);
  const isRecorded = installed?.manager === manager.name;
  const file = isRecorded ? installed.file : manager.file(context);
  if (!isRecorded && !existsSync(file)) return undefined;
  if (context.dryRun) return file;

  const failure = await manager.stop(context).catch(messageOf);
  const hasStopped = await until(() => !lockHolder(stateDir, 'daemon'), STOPS_WITHIN_MS);
  if (failure && !hasStopped) throw new HarvestError(`The service is still running: ${failure} Stop it, then retry.`);
  rmSync(file, { force: true });
  if (isRecorded || !installed) rmSync(serviceFolder(stateDir), { recursive: true, force: true });
  // This makes systemd forget the unit.
  await manager.probe(context).catch(() => {});
  return file;
}

async function warnings({ env: shell, settings }: Context, definition: Definition): Promise<string[]> {
  if (settings.writer === 'offline') return [];
  if (!definition.env.HARVEST_CLAUDE_BIN) {
    return ['claude was not found, so drafts are written offline and wait for you. Install again once it is there.'];
  }
  const service = { env: serviceEnvironment(definition, shell), settings };
  const account = await payingAccount(service);
  const fault = accountFault(service, account);
  return [fault ? fault.message : account.description];
}

function launcherOf({ paths }: Context): string {
  return join(serviceFolder(paths.stateDir), 'skill-harvester');
}

async function until(isMet: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  while (!isMet()) {
    if (Date.now() >= deadline) return false;
    await sleep(100);
  }
  return true;
}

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
