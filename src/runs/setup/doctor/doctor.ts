import { constants, existsSync } from 'node:fs';
import { messageOf } from '../../../common/errors.js';
import { canAccess } from '../../../common/files.js';
import { resolvePath } from '../../../common/paths.js';
import { counted } from '../../../common/text/cut.js';
import { findFiles, type Problem } from '../../../logs/find-files.js';
import { lastSkipped, placesToRead } from '../../../logs/ingest.js';
import { readers } from '../../../logs/readers.js';
import { findClaude } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';
import { listProjects } from '../../../store/conversations.js';
import { integrityProblem } from '../../../store/database.js';
import { loadSettings } from '../../../store/settings/load.js';
import { installedService, serviceEnvironment } from '../service/installed.js';
import { describeSkipped } from '../skipped.js';
import { type CheckResult, check, type HealthCheck } from './check.js';
import { checkClaude } from './claude.js';
import { checkDelivery } from './delivery.js';
import { checkListing } from './listing.js';
import { checkDaemon, checkRuns, checkServiceEnvironment, checkServicePaths } from './service.js';

/** Runs every check that can tell something. One that depends on a failed check is left out. */
export async function examine(context: Context): Promise<HealthCheck[]> {
  const checks: HealthCheck[] = [];
  const passes = async (name: string, look: Parameters<typeof check>[1]): Promise<boolean> => {
    context.reporter.progress(`Checking ${name}`);
    const result = await check(name, look);
    checks.push(result);
    return result.ok;
  };

  await passes('settings', () => checkSettings(context));
  await passes('logs', () => checkLogs(context));
  const hasDatabase = await passes('database', () => checkDatabase(context));
  if (hasDatabase) {
    await passes('projects', () => checkProjects(context));
    checks.push(...(await checkDelivery(context)));
  }
  // Spend is recorded before a call starts, which takes the database.
  const mayCall = hasDatabase && !context.dryRun;
  checks.push(...(await checkClaude(context, context.env, { prefix: '', mayCall })));
  const isLinked = checks.every(({ name, ok }) => ok || name !== 'links');
  if (hasDatabase && isLinked && findClaude(context.env)) await passes('skills-listed', () => checkListing(context));

  await passes('runs', () => checkRuns(context));
  await passes('daemon', () => checkDaemon(context));
  const service = installedService(context.paths.stateDir);
  if (!service) return checks;
  await passes('service-paths', () => checkServicePaths(service));
  await passes('service-environment', () => checkServiceEnvironment(context, service));
  const env = serviceEnvironment(service, context.env);
  return [...checks, ...(await checkClaude(context, env, { prefix: 'service-', mayCall }))];
}

async function checkSettings({ paths: { configFile } }: Context): Promise<CheckResult> {
  try {
    await loadSettings(configFile);
    return { detail: existsSync(configFile) ? configFile : `the defaults (there is no ${configFile})` };
  } catch (error) {
    return { detail: 'not valid, so the other checks use the defaults', fix: messageOf(error) };
  }
}

function checkLogs(context: Context): CheckResult {
  const { settings, paths } = context;
  const gone = settings.logs.paths.filter((path) => !existsSync(resolvePath(path, paths.home)));
  if (gone.length > 0) return { detail: `gone: ${gone.join(', ')}`, fix: `Correct logs.paths in ${paths.configFile}.` };

  const places = placesToRead(context);
  const problems: Problem[] = [];
  const files = findFiles(places, (path) => readers.some((reader) => reader.mayHold(path)), problems);
  const unreadable = [...problems.map(({ file }) => file), ...files.filter((file) => !canAccess(file, constants.R_OK))];
  if (unreadable.length > 0) {
    return {
      detail: `${counted(unreadable.length, 'path')} cannot be read, such as ${unreadable[0]}`,
      fix: 'Give yourself read permission (chmod -R u+rX). On macOS, keep logs out of Desktop, Documents and Downloads.',
    };
  }
  if (files.length > 0) return { detail: `${counted(files.length, 'file')}, all readable` };
  return {
    detail: `none in ${places[0]}${places.length > 1 ? ` or ${counted(places.length - 1, 'other place')}` : ''}`,
    fix: 'Have a conversation with your agent first. If its logs are elsewhere, set CLAUDE_CONFIG_DIR or logs.paths.',
  };
}

function checkDatabase(context: Context): CheckResult {
  const { database } = context.paths;
  let problem: string | undefined;
  try {
    problem = integrityProblem(context.db);
  } catch (error) {
    return { detail: `${database} cannot be opened`, fix: messageOf(error) };
  }
  if (!problem) return { detail: `${database} is sound` };
  return {
    detail: `${database} is damaged: ${problem}`,
    fix: 'Stop the daemon. Restore a backup, or move the file aside with its -wal and -shm files: your skills stay.',
  };
}

function checkProjects(context: Context): CheckResult {
  const count = listProjects(context.db).length;
  const left = lastSkipped(context);
  const skipped = describeSkipped(left);
  const detail = [`${counted(count, 'project')} read`, ...skipped].join('; ');
  if (count > 0 || skipped.length === 0) return { detail };
  const isForgotten = left.every(({ reason }) => reason === 'forgotten');
  return {
    detail,
    fix: `Every conversation is left out. Run: harvest ${isForgotten ? 'forget --lift FOLDER' : 'init'}`,
  };
}
