import { findClaude } from '../../../model/claude.js';
import type { Context } from '../../../store/context.js';
import { installedService, serviceEnvironment } from '../service/installed.js';
import { check, type HealthCheck } from './check.js';
import { checkClaude } from './claude.js';
import { checkDelivery } from './delivery.js';
import { checkDatabase, checkLogs, checkProjects, checkSettings } from './files.js';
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
